package dev.lakemark.dataset.custom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.importer.TableFormatCheck;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.testing.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that a suite file's table, whose types come from its files, is imported without loss. */
class SuiteFileImportTest {
  private static final int JULIAN_DAY_OF_9999_12_31 = 5_373_484;

  @TempDir Path directory;
  private PlainDuckDb duckDb;

  @BeforeEach
  void openDuckDb() throws SQLException {
    duckDb = new PlainDuckDb();
  }

  @AfterEach
  void closeDuckDb() throws SQLException {
    duckDb.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          20000001::bigint | 7::float | DOUBLE | 20000001.0 | 7.0
          0.1::float | 2.7::float | FLOAT | 0.1 | 2.7
          1::tinyint | 3000000000 | BIGINT | 1 | 3000000000
          1.25 | 2000000000 | DECIMAL(12,2) | 1.25 | 2000000000.00
          'caf\\xC3\\xA9'::blob | 'tea' | VARCHAR | café | tea
          'a' | '\\xFF'::blob | BLOB | a | \\xFF
          [1::tinyint, null] | [3000000000] | BIGINT[] | [1, NULL] | [3000000000]
          {'a': 1} | {'b, c': ['x'::blob], 'A': 2.5} | "STRUCT(a DECIMAL(11,1), ""b, c"" BLOB[])" | {'a': 1.0, 'b, c': NULL} | {'a': 2.5, 'b, c': [x]}
          map {1: [2]} | map {3: [0.5]} | MAP(INTEGER, DECIMAL(11,1)[]) | {1=[2.0]} | {3=[0.5]}
          null::struct(a tinyint) | {'a': null::integer} | STRUCT(a INTEGER) | | {'a': NULL}
          timestamp '9999-12-31' | timestamp_ns '2020-01-01 00:00:00.000001' | TIMESTAMP | 9999-12-31 00:00:00 | 2020-01-01 00:00:00.000001
          timestamptz '2023-03-11 21:15:00-05' | timestamptz_ns '2023-03-12 03:15:00+00' | TIMESTAMP | 2023-03-12 02:15:00 | 2023-03-12 03:15:00
          """)
  void partsKeepTheirValues(
      String first, String second, String type, String expectedFirst, String expectedSecond) {
    writeParquet("sales/1.parquet", first + " as amount");
    writeParquet("sales/2.parquet", second + " as AMOUNT");
    assertThat(queryCopy("sales", "typeof(amount), amount::varchar"))
        .containsExactly(
            Arrays.asList(type, expectedFirst).toString(),
            List.of(type, expectedSecond).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          7::double | 1152921504606846977 | 1152921504606846977
          '007' | 42 | 42
          [7::double] | [1152921504606846977] | 1152921504606846977
          {'at': timestamp '2020-01-01'} | {'at': timestamp_ns '2020-01-01 00:00:00.000000001'} | amount.at
          timestamp '2020-01-01' | timestamp_ns '2020-01-01 00:00:00.000000001' | 00.000000001
          timestamptz '2020-01-01' | timestamptz_ns '2020-01-01 00:00:00.000000001+00' | 00.000000001
          """)
  void lossyValueIsRejectedWithFileColumnAndValue(String first, String second, String shownValue) {
    writeParquet("sales/1.parquet", first + " as amount");
    writeParquet("sales/2.parquet", second + " as amount");
    assertRejected("sales", "sales/2.parquet", "column amount", shownValue);
  }

  @Test
  void nestingIsLimitedToEightLevels() {
    writeParquet("sales/1.parquet", "[[[[[[[[1]]]]]]]] as deep");
    assertThat(queryCopy("sales", "deep::varchar")).containsExactly("[[[[[[[[[1]]]]]]]]]");
    writeParquet("sales/1.parquet", "[[[[[[[[[1]]]]]]]]] as deep");
    assertRejected("sales", "sales.deep", "8 levels", "ignore_columns");
  }

  @Test
  void sourceHasTheRowsOfTheCopyAndSkipsPartitions() {
    writeParquet(
        "sales/day=2020-01-31/zip=007/city=a%20b/a.parquet",
        "1::tinyint as id, {'a': [1]} as item");
    writeParquet(
        "sales/day=2020-02-01/zip=12/city=__HIVE_DEFAULT_PARTITION__/a.parquet",
        "2::tinyint as id, {'a': [2]} as item");
    SuiteFiles suite = new SuiteFiles(directory, "sales", "");
    assertThat(suite.querySource(duckDb, "columns(*)::varchar, typeof(columns(*))"))
        .isEqualTo(queryCopy("sales", "columns(*)::varchar, typeof(columns(*))"));
    String plan =
        duckDb
            .run("explain from " + suite.buildView(duckDb) + " where day = '2020-02-01'")
            .getString(0, 1);
    assertThat(plan).contains("1/2");

    writeParquet("sales/day=2020-02-02/zip=1/city=NULL/a.parquet", "3::tinyint as id");
    assertThat(suite.querySource(duckDb, "id, city is null"))
        .containsExactly("[1, false]", "[2, true]", "[3, false]");
  }

  @Test
  void partsWithSeveralTypesAreRefusedInPlace() {
    writeParquet("sales/1.parquet", "1 as id");
    writeParquet("sales/2.parquet", "1.5 as id");
    assertThat(new SuiteFiles(directory, "sales", "").resolveTable().checkInPlace().orElseThrow())
        .contains("id as INTEGER and DECIMAL(2,1)", "name another catalog");
  }

  @Test
  void pinDetectsChangedFiles() {
    writeParquet("sales/1.parquet", "1 as id");
    SuiteFiles suite = new SuiteFiles(directory, "sales", "");
    RunOptions pinned =
        suite
            .getOptions()
            .withSourceSettings(
                Map.of("sales", suite.resolveTable().snapshot().getPin()), "duckdb");
    assertThat(suite.parseSuite(pinned).getTables()).hasSize(1);
    writeParquet("sales/1.parquet", "2 as id, 'more' as note");
    assertThatThrownBy(() -> suite.parseSuite(pinned)).hasMessageContaining("sales have changed");
  }

  @Test
  void int96IsRejectedOnlyWithNanoseconds() throws IOException {
    writeInt96("sales/1.parquet", 1000);
    assertThat(queryCopy("sales", "seen::varchar")).containsExactly("[9999-12-31 00:00:00.000001]");
    writeInt96("sales/2.parquet", 1001);
    assertRejected("sales", "sales/2.parquet", "column seen", "9999-12-31 00:00:00.000001001");
  }

  @Test
  void columnThatOnlyLaterPartsHaveIsNullInEarlierOnes() {
    writeParquet("sales/1.parquet", "1 as id");
    writeParquet("sales/2.parquet", "'new' as note, 2 as id");
    assertThat(queryCopy("sales", "*")).containsExactly("[1, null]", "[2, new]");
  }

  @Test
  void partitionValuesComeOnlyFromBelowTheTableDirectory() {
    String table = "id=9/sf=1/sales";
    writeParquet(table + "/Name=NULL/zip=007/_year=2020/day=2020-01-31/a.parquet", "1 as id");
    writeParquet(table + "/Name=a+%C3%A9%2F5%/zip=12/_year=-1/day=2020-02-01/a.parquet", "2 as id");
    writeParquet(table + "/Name=__HIVE_DEFAULT_PARTITION__/zip=/a.parquet", "3 as id");
    assertThat(queryCopy(table, "*, name is null, typeof(_year), typeof(day)"))
        .containsExactlyInAnyOrder(
            "[1, NULL, 007, 2020, 2020-01-31, false, BIGINT, DATE]",
            "[2, a+é/5%, 12, -1, 2020-02-01, false, BIGINT, DATE]",
            "[3, null, , null, null, true, BIGINT, DATE]");
  }

  @Test
  void partitionValueMustEqualTheStoredColumn() {
    writeParquet("sales/shop=1/a.parquet", "1 as shop");
    assertThat(queryCopy("sales", "*")).containsExactly("[1]");
    writeParquet("sales/shop=2/a.parquet", "3 as shop");
    assertRejected("sales", "column shop holds \"3\"", "shop=2/a.parquet");
  }

  @Test
  void linkedPartitionIsRead() throws IOException {
    writeParquet("sales/year=2023/a.parquet", "1 as id");
    writeParquet("disk2/elsewhere/a.parquet", "2 as id");
    Files.createSymbolicLink(directory.resolve("sales/year=2024"), Path.of("../disk2/elsewhere"));
    assertThat(queryCopy("sales", "*")).containsExactly("[1, 2023]", "[2, 2024]");
  }

  @ParameterizedTest
  @CsvSource({
    "., would be repeated",
    "2023, would be repeated",
    "link, has no target",
    "unmounted, has no target",
    "../delta/part, inside the Delta or Iceberg table"
  })
  void invalidLinkIsRejected(String target, String expectedMessage) throws IOException {
    writeParquet("sales/2023/a.parquet", "1 as id");
    writeParquet("delta/part/a.parquet", "2 as id");
    Directories.create(directory.resolve("delta/_delta_log"));
    Files.createSymbolicLink(directory.resolve("sales/link"), Path.of(target));
    assertRejected("sales", "sales/link", expectedMessage);
  }

  @ParameterizedTest
  @CsvSource({
    "t/data, t/metadata/v1.metadata.json, Iceberg",
    "t/data/day=1/a.parquet, t/metadata/v1.metadata.json.gz, Iceberg",
    "t/data/day=1, t/_delta_log/0.json, Delta",
    "t/data, t/data/day=1/ducklake-019a1b2c-7d3e-7000-8000-0123456789ab.parquet, DuckLake"
  })
  void dataOfATableFormatIsRejected(String tablePath, String markerFile, String format) {
    writeParquet("t/data/day=1/a.parquet", "1 as id");
    AtomicFiles.writeString(directory.resolve(markerFile), "{}");
    assertRejected(tablePath, format, "may hold deleted rows");
  }

  @Test
  void dataOfATableFormatIsRejectedOnS3() {
    Location table = S3Server.getShared().getLocation("format-check/table");
    Location partition = table.resolve("data/day=1");
    partition.resolve("a.parquet").writeString("unread");
    TableFormatCheck.requireOutsideTable(partition);
    table.resolve("metadata/v1.metadata.json").writeString("{}");
    assertThatThrownBy(() -> TableFormatCheck.requireOutsideTable(partition))
        .hasMessageContaining("inside the Delta or Iceberg table " + table.getAddress() + ",");
  }

  @Test
  void numberedPartIsMissingOnlyFromADirectory() {
    writeParquet("sales/data_2.parquet", "1 as id");
    assertRejected("sales", "no part 1", "sales/data_<n>.parquet");
    assertThat(queryCopy("sales/data_2.parquet", "*")).containsExactly("[1]");
  }

  private void writeParquet(String path, String selectList) {
    Path file = directory.resolve(path);
    Directories.createParent(file);
    duckDb.run("copy (select %s) to '%s' (format parquet)".formatted(selectList, file));
  }

  private void writeInt96(String path, long nanosecondOfDay) throws IOException {
    Path file = directory.resolve(path);
    Directories.createParent(file);
    MessageType schema = MessageTypeParser.parseMessageType("message m { required int96 seen; }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(schema).build()) {
      writer.write(
          new SimpleGroup(schema)
              .append("seen", new NanoTime(JULIAN_DAY_OF_9999_12_31, nanosecondOfDay)));
    }
  }

  /** Imports {@code tablePath} as the table sales, and returns the selected values of each row. */
  private List<String> queryCopy(String tablePath, String selectList) {
    return new SuiteFiles(directory, tablePath, "").queryCopy(duckDb, selectList);
  }

  private void assertRejected(String tablePath, String... expectedParts) {
    assertThatThrownBy(() -> queryCopy(tablePath, "*"))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll(expectedParts);
  }
}
