package dev.lakemark.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.io.Directories;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.testing.S3Server;
import dev.lakemark.testing.SharedEngines;
import dev.lakemark.verify.TableChecksum;
import dev.lakemark.verify.compare.ExpectedResult;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that Polars and delta-rs write must be readable by the writer and by DuckDB. */
@Tag("slow")
class PythonWritersTest {
  private static final TableSchema TABLE =
      TableSchema.of(
          "kinds",
          new Column("id", ColumnType.INTEGER),
          new Column("big", ColumnType.BIGINT),
          new Column("small", ColumnType.SMALLINT),
          new Column("fare", ColumnType.DOUBLE),
          new Column("price", ColumnType.decimal(7, 2)),
          new Column("paid", ColumnType.BOOLEAN),
          new Column("due", ColumnType.DATE),
          new Column("seen", ColumnType.TIMESTAMP),
          new Column("note", ColumnType.TEXT));

  /** Enough rows for several batches, and for sums that exceed 32 bits. */
  private static final String ROWS =
      """
      select (i * 7919 % 100003)::integer as id, i * -12345678901234 as big,
        (i % 32768)::smallint as small, (i * -1.25)::double as fare,
        (nullif(i % 999, 0) / 100)::decimal(7, 2) as price, i % 3 = 0 as paid,
        date '1969-01-01' + (i % 800)::integer as due,
        timestamp '1969-12-31 23:59:59.999999' + to_seconds(i) as seen,
        ['', 'émigré', 'Zebra', null][i % 4 + 1] as note
      from range(100000) as numbers(i)
      """;

  @TempDir static Path sources;
  private static String file;
  private static ExpectedResult expected;
  @TempDir Path directory;

  @BeforeAll
  static void writeSourceFile() throws SQLException {
    file = sources.resolve("[1].parquet").toString();
    try (PlainDuckDb duckDb = new PlainDuckDb()) {
      duckDb.run("copy (" + ROWS + ") to '" + file + "'");
      expected = ExpectedResult.of(duckDb.run(TableChecksum.buildSql(TABLE, "(" + ROWS + ")")));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "polars, parquet",
    "polars, delta",
    "polars, local",
    "polars-streaming, delta",
    "polars-streaming, local",
    "duckdb-deltars, parquet",
    "duckdb-deltars, delta"
  })
  void writesSortedTableInDirectoryWithSpecialCharacters(String engine, String type) {
    Path workDirectory = directory.resolve("it's été");
    writeAndRead(
        engine,
        "type: " + type,
        workDirectory,
        TABLE.withLayout(new TableLayout(List.of(), List.of("id"), List.of())));

    assertThat(
            PlainDuckDb.queryLines(
                """
                select count(*), count(*) filter (id < before) from (
                  select id, lag(id) over (partition by filename order by file_row_number) as before
                  from read_parquet('%s/**/*.parquet', filename = true, file_row_number = true))
                """
                    .formatted(directory)))
        .containsExactly("100000|0|");
  }

  @ParameterizedTest
  @CsvSource({"polars, parquet", "polars, delta", "polars, local", "duckdb-deltars, delta"})
  void writesTableOnS3(String engine, String type) {
    S3Server server = S3Server.getShared();
    String address = server.getLocation(engine + "-" + type).getAddress();
    String catalog = "type: " + type + "\nwarehouse_path: " + address + server.getCatalogYaml();
    writeAndRead(engine, catalog, directory, TABLE);
  }

  @ParameterizedTest
  @CsvSource({"polars, delta", "polars, local", "duckdb-deltars, delta"})
  void writesPartitionedTable(String engine, String type) {
    TableLayout.Partition paid =
        new TableLayout.Partition(TableLayout.Transform.IDENTITY, "paid", 0);
    writeAndRead(
        engine,
        "type: " + type,
        directory,
        TABLE.withLayout(new TableLayout(List.of(paid), List.of(), List.of())));

    assertThat(Directories.listFilesRecursively(directory))
        .filteredOn(path -> path.toString().endsWith(".parquet"))
        .hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "when not matched then do nothing",
        "when matched then do nothing",
        "when not matched then insert values (1)"
      })
  void unsupportedMergeFormIsRejected(String clauses) {
    String merge = "merge into kinds as t using (select 1 as id) as s on t.id = s.id " + clauses;
    try (CatalogConnection namespace =
        SharedEngines.getEngine("duckdb-deltars")
            .connect(new NamespaceHandle.Delta(new LocalLocation(directory)))) {
      assertThatThrownBy(() -> namespace.getSession().execute(merge))
          .isInstanceOf(EngineException.class)
          .hasMessageContaining("Only this form of MERGE");
    }
  }

  /** DuckDB applies the same statements to a table in memory. */
  @ParameterizedTest
  @ValueSource(strings = {"polars", "duckdb-deltars"})
  void dmlThroughDeltaRsChangesTheExpectedRows(String engine) throws SQLException {
    List<String> statements =
        List.of(
            "delete from kinds as k where k.ID / 2 > 500.25",
            "update kinds set Price = price * 1.05, fare = fare * 0.1, note = 'it''s' where paid",
            "insert into kinds (note, id) select note, id + 2000 from kinds where id < 100",
            """
            merge into kinds using (select id * 2 as Key, price from kinds where id < 700) as s
            on kinds.id = s.key
            when matched and s.price > 5 then delete
            when matched then update set price = s.price + 0.01
            when not matched then insert (id, price) values (key, price)
            when not matched by source and id > 2050 then update set note = 'unmatched'
            """,
            "merge into kinds t using kinds s on t.id = s.id when matched then update set *",
            "delete from kinds where note is null");
    CatalogConfig config =
        CatalogConfig.of(
            new ConfigFile("tested", ConfigSection.parse("tested.yml", "type: delta")));
    String checksumSql = TableChecksum.buildSql(TABLE, TABLE.name());
    try (PlainDuckDb duckDb = new PlainDuckDb();
        Catalog catalog = config.factory().create(config, directory);
        ManagedNamespace namespace =
            ManagedNamespace.open(
                catalog, "kinds", () -> SharedEngines.getEngine(engine, config))) {
      duckDb.run("create table kinds as " + ROWS);
      namespace.getOperations().writeMarker("{}");
      namespace.loadTable(TABLE, List.of(file));
      namespace.getConnection().registerTables(List.of(TABLE));

      for (String statement : statements) {
        duckDb.run(statement);
        namespace.getConnection().getSession().execute(statement);

        QueryResult actual = namespace.getConnection().getSession().execute(checksumSql);
        assertThat(ExpectedResult.of(duckDb.run(checksumSql)).findDifference(actual))
            .as(statement)
            .isEmpty();
      }
    }
  }

  private static void writeAndRead(
      String writer, String yaml, Path workDirectory, TableSchema table) {
    CatalogConfig config =
        CatalogConfig.of(new ConfigFile("tested", ConfigSection.parse("tested.yml", yaml)));
    try (Catalog catalog = config.factory().create(config, workDirectory)) {
      try (ManagedNamespace namespace =
          ManagedNamespace.open(catalog, "kinds", () -> SharedEngines.getEngine(writer, config))) {
        namespace.getOperations().writeMarker("{}");
        namespace.loadTable(table, List.of(file));
        namespace.getOwnership().checkNoForeignFiles(table.name(), "a drop would leave it behind");
      }
      for (String reader : List.of(writer, "duckdb")) {
        try (ManagedNamespace namespace =
            ManagedNamespace.open(
                catalog, "kinds", () -> SharedEngines.getEngine(reader, config))) {
          namespace.getConnection().registerTables(List.of(table));
          QueryResult checksum =
              namespace
                  .getConnection()
                  .getSession()
                  .execute(TableChecksum.buildSql(table, table.name()));
          assertThat(expected.findDifference(checksum)).as(reader).isEmpty();
        }
      }
    }
  }
}
