package dev.lakemark.dataset.custom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.DatasetSource;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.testing.SampleDeltaTable;
import dev.lakemark.testing.TestCache;
import dev.lakemark.verify.VerificationQuery;
import dev.lakemark.workload.SuiteData;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the entries of a suite file's tables, and its parameters. */
class SuiteFileTablesTest {
  @TempDir Path directory;
  private SampleDeltaTable orders;

  @BeforeEach
  void writeTable() throws SQLException {
    orders =
        new SampleDeltaTable(directory.resolve("orders")).appendRows(0, "eu").appendRows(1, "us");
    AtomicFiles.writeString(directory.resolve("sql/q.sql"), "select 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          orders                      | 1
          orders/                     | 1
          {path: orders, snapshot: 0} | 0
          {Path: ./orders}            | 1
          """)
  void entryResolvesToItsSnapshot(String entry, String expectedVersion) {
    SourceTable table = parseSuite("tables: {Orders: " + entry + "}").sourceTables().getFirst();

    assertThat(table.describe()).isEqualTo("orders (Delta, snapshot " + expectedVersion + ")");
    assertThat(table.schema().layout().getIdentityPartitionColumns()).containsExactly("region");
  }

  @Test
  void pinSelectsTheSnapshotAndItsFingerprintAfterALaterCommit() throws SQLException {
    CustomSuite before = parseSuite("tables: {orders: orders}");
    String pin = before.sourceTables().getFirst().snapshot().getPin();
    orders.appendRows(2, "eu");

    RunOptions pinned = getOptions().withSourceSettings(Map.of("orders", pin), "duckdb");
    Suite child = new CustomSuiteParser(directory.resolve("shop.yml")).parseSuite(pinned);

    assertThat(getFingerprint(child))
        .isEqualTo(getFingerprint(before))
        .isNotEqualTo(getFingerprint(parseSuite("tables: {orders: orders}")));
  }

  @Test
  void partitionByReplacesThePartitioning() {
    assertThat(parseLayout("[]").partitions()).isEmpty();
    assertThat(parseLayout("['bucket(4, ID)']").partitions())
        .containsExactly(new TableLayout.Partition(TableLayout.Transform.BUCKET, "id", 4));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {snapshot: 1}                        | either path or catalog is required
          {path: orders, catalog: a.yml}       | either path or catalog is required
          {path: orders, table: a.b}           | table requires catalog
          {path: orders, snapshot: latest}     | snapshot must be a version number or a snapshot id, but is "latest"
          {path: orders, snapshots: 1}         | snapshots
          {path: orders, partition_by: regoin} | regoin
          {path: sql, snapshot: 1}             | snapshot requires a Delta, Iceberg or DuckLake table, but there is none at sql
          {catalog: missing.yml, table: a.b}   | missing.yml does not exist
          {catalog: parquet, table: a.b}       | the catalog parquet has no table format
          {catalog: delta}                     | table is missing
          """)
  void invalidEntryIsRejected(String entry, String expectedMessage) {
    assertThatThrownBy(() -> parseSuite("tables: {orders: " + entry + "}"))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(expectedMessage);
  }

  @Test
  void workDirectoryInsideATableIsRejected() {
    parseSuite("tables: {orders: orders}");
    RunOptions options = RunOptions.inWorkDir(directory.resolve("orders/work"), directory);

    assertThatThrownBy(
            () -> new CustomSuiteParser(directory.resolve("shop.yml")).parseSuite(options))
        .hasMessageContaining("is inside the read-only input table");
  }

  @Test
  void parameterInsideAStringLiteralStaysText() {
    AtomicFiles.writeString(
        directory.resolve("sql/q.sql"),
        "select '$${day}' -- it's\nfrom orders where a = '${name}' and b in (${list}) and c = date '${day}'");

    CustomSuite suite =
        parseSuite(
            "tables: {orders: orders}\nparameters: {day: 2026-07-01, name: O'Brien, list: \"'a', 'b'\"}");

    assertThat(suite.getQueries(ScaleFactor.ONE).getFirst().loadSql(List.of()))
        .isEqualTo(
            "select '${day}' -- it's\nfrom orders where a = 'O''Brien' and b in ('a', 'b') and c = date '2026-07-01'");
  }

  @Test
  void undefinedParameterIsRejectedWithItsFile() {
    AtomicFiles.writeString(directory.resolve("sql/q.sql"), "select ${day}");

    assertThatThrownBy(() -> parseSuite("tables: {orders: orders}"))
        .hasMessageContaining("q.sql has ${day}, but there is no such parameter");
  }

  @Test
  void readersThatDisagreeLeaveNoExpectedResult() throws SQLException {
    CustomSuite suite = parseSuite("tables: {orders: orders}");
    TestCache.linkDrivers(directory.resolve("work"));
    SuiteData data =
        SuiteData.forPreparation(
            suite,
            ScaleFactor.ONE,
            getOptions(),
            directory.resolve("temp"),
            ProgressListener.SILENT);
    // The reference engine reads the copy, and the second reader the changed file.
    data.getOrCreateDataset();
    orders.writeDataFile("region=eu/0.parquet", 2);
    var queries = List.of(VerificationQuery.of(data.getQueries().getFirst()));

    assertThatThrownBy(() -> data.getExpectedResults().computeMissing(queries))
        .hasMessageContainingAll(
            "read different rows from orders (Delta, snapshot 1)", "amount_checksum");
    assertThat(data.getExpectedResults().findMissing(queries)).isEqualTo(queries);
  }

  private TableLayout parseLayout(String partitionBy) {
    return parseSuite("tables: {orders: {path: orders, partition_by: " + partitionBy + "}}")
        .getTables()
        .getFirst()
        .layout();
  }

  private String getFingerprint(Suite suite) {
    return DatasetSource.of(suite, ScaleFactor.ONE, getOptions()).getFingerprint();
  }

  private CustomSuite parseSuite(String yaml) {
    Path file = directory.resolve("shop.yml");
    AtomicFiles.writeString(file, yaml + "\nqueries: sql");
    return (CustomSuite) new CustomSuiteParser(file).parseSuite(getOptions());
  }

  private RunOptions getOptions() {
    return RunOptions.inWorkDir(directory.resolve("work"), directory.resolve("results"));
  }
}
