package dev.lakemark.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.engine.spark.dialect.SparkSql;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.engine.Capability.ConcurrentSessions;
import dev.lakemark.spi.engine.Capability.Maintenance;
import dev.lakemark.spi.engine.Capability.TimeTravel;
import dev.lakemark.spi.engine.Capability.Transactions;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.testing.SharedEngines;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests Spark-specific behavior that the contract suite does not cover. */
class SparkTest {
  private static final TableSchema NUMBERS =
      TableSchema.of("t", new Column("n", ColumnType.BIGINT));

  @TempDir static Path temporaryDirectory;
  private static Path directory;
  private static Engine spark;

  @BeforeAll
  static void startEngine() {
    directory = Directories.create(temporaryDirectory.resolve("it's [a] {b,c} 100% été=1 ${x}"));
    spark = SharedEngines.getEngine("spark");
  }

  @Test
  void loadsExactlyTheGivenFilesAndLeavesOnlyParquet() throws SQLException {
    writeNumbersFile("in/other.parquet", 100);
    List<String> files =
        List.of(
            writeNumbersFile("in/[1].parquet", 3),
            writeNumbersFile("in/a,b.parquet", 4),
            writeNumbersFile("k=1/c.parquet", 5));
    try (CatalogConnection connection = connectToParquet()) {
      connection.loadTable(NUMBERS, files);
    }
    try (CatalogConnection connection = connectToParquet()) {
      connection.registerTables(List.of(NUMBERS));
      assertThat(countRows(connection.getCapability(ConcurrentSessions.class).openSession()))
          .isEqualTo(12);
    }
    assertThat(Directories.listFilesRecursively(directory.resolve("parquet")))
        .allMatch(file -> file.toString().endsWith(".parquet"));
  }

  @Test
  void deltaSupportsSubqueryDeleteAndPurgesFewDeletedRows() throws SQLException {
    Path root = directory.resolve("delta");
    try (CatalogConnection connection =
        spark.connect(new NamespaceHandle.Delta(new LocalLocation(root)))) {
      Session session = connection.getSession();
      session.execute(
          "create table lakemark.t (n bigint) using delta location %s tblproperties (%s = true)"
              .formatted(
                  SparkSql.quoteLiteral(root.resolve("t").toString()),
                  "delta.enableDeletionVectors"));
      connection.loadTable(NUMBERS, List.of(writeNumbersFile("many.parquet", 1000)));
      connection.registerTables(List.of(NUMBERS));
      connection
          .getCapability(Transactions.class)
          .stageFiles(
              new TableSchema("gone", NUMBERS.columns()),
              List.of(writeNumbersFile("few.parquet", 2)));

      session.execute("delete from t where n in (select n from gone)");
      assertThat(countRows(session)).isEqualTo(998);
      session.execute(
          "-- rows 2 and 9\nDELETE FROM t x WHERE x.n in (select n + 1 from gone) or n in (select 9);");
      connection.getCapability(Maintenance.class).compactTable("t");

      assertThat(countRows(session)).isEqualTo(996);
      assertThat(
              countRows(
                  connection.getCapability(TimeTravel.class).openSessionAsOf(Map.of("t", "1"))))
          .isEqualTo(1000);
      assertThat(session.execute("describe history t limit 1").rows().toString())
          .contains("[numDeletionVectorsRemoved, 1]");
    }
  }

  @Test
  void deltaTakesTheMinimumOfADateFromItsStatistics() {
    Path root = directory.resolve("dates");
    try (CatalogConnection connection =
        spark.connect(new NamespaceHandle.Delta(new LocalLocation(root)))) {
      Session session = connection.getSession();
      String table = "delta.`" + root.resolve("t") + "`";
      session.execute("create table " + table + " using delta as select date '2026-07-01' as day");

      assertThat(session.execute("select min(day) from " + table).rows().getFirst())
          .containsExactly(LocalDate.of(2026, 7, 1));
    }
  }

  @Test
  void returnsPlainValuesInUtcAndNullForADivisionByZero() {
    try (CatalogConnection connection = connectToParquet()) {
      String sql =
          "select date '1500-03-01', timestamp '2020-01-01 02:00:00+02:00', 1 / 0, "
              + SparkSql.quoteLiteral("it's \\ ${env:HOME}");
      assertThat(connection.getSession().execute(sql).rows().getFirst())
          .containsExactly(
              LocalDate.of(1500, 3, 1),
              LocalDateTime.of(2020, 1, 1, 0, 0),
              null,
              "it's \\ ${env:HOME}");
    }
  }

  @Test
  void errorsNameTheCauseWithoutPlansOrTraces() {
    Map.of(
            "select nope from range(1)", "`nope` cannot be resolved",
            "selec 1", "Syntax error",
            "select raise_error('boom ' || id) from range(1)", "boom 0")
        .forEach((sql, cause) -> {
          try (CatalogConnection connection = connectToParquet()) {
            assertThatThrownBy(() -> connection.getSession().execute(sql))
                .isInstanceOf(EngineException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("\n");
          }
        });
  }

  @Test
  void recordsEffectiveSettings() {
    assertThat(spark.getSettings())
        .containsEntry("spark.master", "local[2]")
        .containsEntry("spark.sql.ansi.enabled", "false")
        .containsKeys("spark.driver.memory", "spark.sql.shuffle.partitions", "version.delta");
  }

  private static CatalogConnection connectToParquet() {
    return spark.connect(
        new NamespaceHandle.Parquet(new LocalLocation(directory.resolve("parquet"))));
  }

  private static long countRows(Session session) {
    return session.execute("select count(n) from t").getLong(0, 0);
  }

  private static String writeNumbersFile(String name, int rowCount) throws SQLException {
    Path file = directory.resolve(name);
    Directories.create(file.getParent());
    try (PlainDuckDb duckDb = new PlainDuckDb()) {
      duckDb.run(
          "copy (select range as n from range(%s)) to %s"
              .formatted(rowCount, Sql.quoteLiteral(file.toString())));
    }
    return file.toString();
  }
}
