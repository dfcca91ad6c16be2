package dev.lakemark.dataset.custom;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.dataset.text.TextProfile;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.testing.S3Server;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the types and values of a suite file's CSV and JSON tables, in the copy and in place. */
class TextImportTest {
  private static final String VALUES = "columns(*)::varchar";
  private static final String CLEAN =
      "id,city,amount,day\n1,\"Köln, DE\",1234.50,2024-01-31\n2,,-0.25,2024-02-01\n";
  private static final List<String> CLEAN_ROWS =
      List.of("[1, Köln, DE, 1234.50, 2024-01-31]", "[2, null, -0.25, 2024-02-01]");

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

  static Stream<String> listStandardFiles() {
    return Stream.of(
        CLEAN,
        "\uFEFF" + CLEAN.replace("\n", "\r\n"),
        "ID\tCity\tAMOUNT\tDay\n1\tKöln, DE\t1234.5\t2024-01-31\n2\t\"\"\t-0.25\t2024-02-01");
  }

  @ParameterizedTest
  @MethodSource("listStandardFiles")
  void standardCsvHasTheSameRowsInPlace(String text) {
    SuiteFiles suite = writeFile("sales.csv", text);
    assertThat(suite.queryCopy(duckDb, VALUES)).isEqualTo(CLEAN_ROWS);
    assertThat(suite.querySource(duckDb, VALUES)).isEqualTo(CLEAN_ROWS);
  }

  static Stream<String> listSpreadsheetFiles() {
    return Stream.of(
        "Sales;;;\nExported;31.01.2024;;\n\nid;city;amount;day\n1;Köln, DE;1.234,50;31.01.2024\n;;;\n2;;-0,25;1.2.2024\n",
        "id, city, amount, day,\n1, \"Köln, DE\", \"1,234.50\", 1/31/2024,\n2, , -.25, 2/1/2024,\n\n",
        "id|city|amount|day\r1|Köln, DE|1234.5|31-Jan-2024\r2||-0.25|February 1, 2024\r",
        CLEAN.replaceFirst("31\n", "31\r\n"));
  }

  @ParameterizedTest
  @MethodSource("listSpreadsheetFiles")
  void spreadsheetCsvIsConvertedAndRefusedInPlace(String text) {
    SuiteFiles suite = writeFile("sales.csv", text);
    assertThat(suite.queryCopy(duckDb, VALUES)).isEqualTo(CLEAN_ROWS);
    assertThat(suite.resolveTable().checkInPlace().orElseThrow())
        .contains("sales.csv", "name another catalog");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          12                   | 007                       | VARCHAR       | 007
          12                   | +4915112345               | VARCHAR       | +4915112345
          1                    | 9223372036854775807       | BIGINT        | 9223372036854775807
          1                    | 9223372036854775808       | DECIMAL(38,0) | 9223372036854775808
          1                    | 1.234                     | DECIMAL(18,3) | 1.234
          1                    | 0.30000000000000004       | DOUBLE        | 0.30000000000000004
          1                    | 0.123456789012345678901   | DECIMAL(38,21) | 0.123456789012345678901
          1e3                  | 12345678901234567891      | DECIMAL(38,0) | 12345678901234567891
          1                    | 1e999                     | VARCHAR       | 1e999
          1                    | (20.25)                   | DECIMAL(18,2) | -20.25
          1                    | 20.25-                    | DECIMAL(18,2) | -20.25
          1                    | (2)                       | VARCHAR       | (2)
          1                    | N/A                       | BIGINT        |
          DE                   | NA                        | VARCHAR       | NA
          false                | TRUE                      | BOOLEAN       | true
          2024-01-31           | 2024-02-30                | VARCHAR       | 2024-02-30
          2024-01-31           | 2024-02-01T01:00:00+02:00 | TIMESTAMP     | 2024-01-31 23:00:00
          1/31/2024 1:00 PM    | 2/1/2024 12:05 AM         | TIMESTAMP     | 2024-02-01 00:05:00
          2024-01-31T00:00:00Z | 2024-01-31 00:00:00.5     | TIMESTAMP     | 2024-01-31 00:00:00.5
          2024-01-31 00:00:00  | 2024-01-31 00:00:00.0000001 | VARCHAR     | 2024-01-31 00:00:00.0000001
          """)
  void lastRowDecidesTheType(String frequent, String last, String type, String expected) {
    SuiteFiles suite =
        writeFile("sales.csv", "id,v\n" + ("1," + frequent + "\n").repeat(200) + "2," + last);
    assertThat(suite.queryCopy(duckDb, "typeof(v), v::varchar").getLast())
        .isEqualTo(Arrays.asList(type, expected).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.csv   | id,day~1,01/02/2024           | "01/02/2024" in line 2 of | the day or the month
          a.csv   | id,day~1,31/01/24             | sales.day                 | century
          a.csv   | id;n~1;1.234                  | "1.234" in line 2 of      | decimals or thousands
          a.csv   | id;n~1;1.5~2;1,5              | "1,5" in line 3 of        | mixes two notations
          a.csv   | id,n~1,2~3~4,5                | line 3 has 1 fields       | the header has 2
          a.csv   | id,n~1,2~3,"4                 | a.csv                     | quote
          a.csv   | 1,a~2,b                       | needs a header            | line 1
          a.csv   | id,ID~1,2                     | column ID twice           | a.csv
          a.csv   | id,n~1,2~Total,2              | line 3                    | totals
          a.csv.zst | id                          | only gzip                 | a.csv.zst
          a.json  | {"a": 1}~{"a": }              | line 2 is not valid JSON  | a.json
          a.json  | [{"a": 1}, 2]                 | element 2                 | not a JSON object
          a.jsonl | {"a": 1, "A": 2}              | two keys                  | line 1
          """)
  void ambiguousOrInvalidFileIsRejected(String name, String lines, String part, String otherPart) {
    assertThatThrownBy(writeFile(name, lines.replace('~', '\n'))::resolveTable)
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll(part, otherPart);
  }

  @Test
  void otherColumnsAndIgnoreColumnsResolveAnAmbiguity() {
    assertThat(
            writeFile("a.csv", "a;b;c;d\n1.234;0,5;01/02/2024;13/02/2024")
                .queryCopy(duckDb, VALUES))
        .containsExactly("[1234, 0.5, 2024-02-01, 2024-02-13]");
    writeFile("b.csv", "id,day\n1,01/02/2024");
    assertThat(
            new SuiteFiles(directory, "b.csv", "ignore_columns: [sales.day]")
                .querySource(duckDb, "*"))
        .containsExactly("[1]");
  }

  @Test
  void otherEncodingIsRejected() throws IOException {
    Files.writeString(directory.resolve("a.csv"), CLEAN, StandardCharsets.ISO_8859_1);
    assertThatThrownBy(new SuiteFiles(directory, "a.csv", "")::resolveTable)
        .hasMessageContaining("not UTF-8");
  }

  @Test
  void directoryMayHavePartitionsGzipAndSeveralHeaders() throws IOException {
    writeFile("sales/README", "not data");
    writeFile("sales/year=2023/a.csv", "id,note\n1,\"two\nlines\"\n");
    Path compressed = Directories.create(directory.resolve("sales/year=2024")).resolve("a.csv.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(compressed))) {
      out.write("id,note\n2, x \n".getBytes(UTF_8));
    }
    SuiteFiles suite = new SuiteFiles(directory, "sales", "");
    assertThat(suite.querySource(duckDb, "*"))
        .containsExactly("[1, two\nlines, 2023]", "[2,  x , 2024]");

    writeFile("sales/year=2025/a.tsv", "price\tID\n0.5\t3\n");
    assertThat(suite.queryCopy(duckDb, "*"))
        .containsExactly(
            "[1, two\nlines, null, 2023]", "[2,  x , null, 2024]", "[3, null, 0.5, 2025]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s\n\n%s\n", " [%s,\n%s]"})
  void jsonKeepsItsNestedValuesInPlace(String template) {
    SuiteFiles suite =
        writeFile(
            "sales.json",
            template.formatted(
                "{\"Id\": 9007199254740993, \"zip\": \"12\", \"at\": \"2024-01-31T10:00:00Z\", \"items\": [{\"price\": 1.1}]}",
                "{\"items\": [null, {\"price\": 2.25, \"tags\": {}}], \"Id\": null}"));
    List<String> expected =
        List.of(
            "[9007199254740993, 12, 2024-01-31 10:00:00, [{'price': 1.10, 'tags': NULL}]]",
            "[null, null, null, [NULL, {'price': 2.25, 'tags': {}}]]");
    assertThat(suite.queryCopy(duckDb, VALUES)).isEqualTo(expected);
    assertThat(suite.querySource(duckDb, VALUES)).isEqualTo(expected);
  }

  @Test
  void jsonWithLongNumbersMixedTypesAndManyKeysIsConverted() {
    String keys =
        IntStream.range(0, 300)
            .mapToObj(index -> "\"k%s\": %s".formatted(index, index == 7 ? "0.5" : "1"))
            .collect(joining(", "));
    SuiteFiles suite =
        writeFile(
            "sales.ndjson",
            "{\"n\": [1234567890123456789.01], \"v\": 1.50, \"m\": {"
                + keys
                + "}}\n{\"v\": {\"a\": true}}");
    assertThat(suite.queryCopy(duckDb, "n::varchar, v, m['k7'], typeof(m)"))
        .containsExactly(
            "[[1234567890123456789.01], 1.50, 0.5, MAP(VARCHAR, DECIMAL(18,1))]",
            "[null, {\"a\":true}, null, MAP(VARCHAR, DECIMAL(18,1))]");
    assertThat(suite.resolveTable().checkInPlace().orElseThrow())
        .contains("sales.n", "more digits");
  }

  @Test
  void cachedProfileGivesTheSameRows() {
    Path workDirectory = Directories.create(directory.resolve("work"));
    SuiteFiles suite = writeFile("sales.csv", listSpreadsheetFiles().findFirst().orElseThrow());
    suite.resolveTable();
    assertThat(TextProfile.listCachedFiles(workDirectory)).hasSize(1);
    assertThat(suite.queryCopy(duckDb, VALUES)).isEqualTo(CLEAN_ROWS);
  }

  @Test
  void profileIsReadFromS3() {
    Location root = S3Server.getShared().getLocation("text-import");
    root.resolve("sales.csv").writeString(CLEAN);
    TextProfile profile = TextProfile.load("sales", root, root.listFiles(), Set.of(), directory);
    assertThat(profile.getLayout().columns())
        .extracting(Column::type)
        .containsExactly(
            ColumnType.BIGINT, ColumnType.TEXT, ColumnType.decimal(18, 2), ColumnType.DATE);
  }

  private SuiteFiles writeFile(String path, String text) {
    AtomicFiles.writeString(directory.resolve(path), text);
    return new SuiteFiles(directory, path, "");
  }
}
