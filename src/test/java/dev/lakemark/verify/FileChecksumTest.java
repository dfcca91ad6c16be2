package dev.lakemark.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.OwnershipMarker;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.engine.Capability.Maintenance;
import dev.lakemark.spi.engine.Capability.QueryWrites;
import dev.lakemark.spi.engine.Capability.RowPositions;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.testing.SharedEngines;
import dev.lakemark.verify.compare.ExpectedResult;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileChecksumTest {
  private static final TableSchema TABLE =
      TableSchema.of(
          "t",
          new Column("id", ColumnType.BIGINT),
          new Column("large", ColumnType.BIGINT),
          new Column("coded", ColumnType.INTEGER),
          new Column("price", ColumnType.decimal(7, 2)),
          new Column("total", ColumnType.decimal(18, 2)),
          new Column("wide", ColumnType.decimal(28, 4)),
          new Column("ratio", ColumnType.DOUBLE),
          new Column("flag", ColumnType.BOOLEAN),
          new Column("sold", ColumnType.DATE),
          new Column("seen", ColumnType.TIMESTAMP),
          new Column("word", ColumnType.TEXT),
          new Column("note", ColumnType.TEXT),
          new Column("absent", ColumnType.TEXT));

  /** Plain and dictionary pages, with NULLs in runs and at pseudorandom positions. */
  private static final String ROWS_SQL =
      """
      select i as id, i * -12345678901234 as large,
        case when hash(i) % 3 > 0 then (hash(i, 1) % 701)::integer - 300 end as coded,
        case when i // 1000 % 2 > 0 then (i * 0.01 - 99)::decimal(7, 2) end as price,
        [0, -0.01, 999999999999.99, -1000000000000.00, null][i % 5 + 1]::decimal(18, 2) as total,
        (i * -7.0001 + 5000)::decimal(28, 4) as wide,
        [i / 7, -1e15, 'nan'::double, null][i % 4 + 1] as ratio,
        [true, false, null][(hash(i, 3) % 3)::integer + 1] as flag,
        date '1969-01-01' + (i % 9000)::integer as sold,
        timestamp '1969-12-25' + to_milliseconds(i * 100003) as seen, word,
        case when hash(i, 2) % 9 > 0 then word || i || 'e,' end as note, null::text as absent
      from (
        select i, ['', null, ' ', 'éme', '😀e😀x', 'odd', 'even', 'Z' || chr(127)][i % 8 + 1] as word
        from range(ROW_COUNT) r(i)
      )
      """;

  @TempDir Path workDirectory;
  private final FileChecksum fileChecksum = new FileChecksum();
  private Catalog catalog;
  private TableFormat format;
  private Engine engine;
  private ManagedNamespace namespace;
  private CatalogConnection connection;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          duckdb     | type: ducklake
          duckdb     | type: ducklake, compression: gzip
          duckdb     | type: ducklake, compression: none
          duckdb     | type: local, compression: zstd
          duckdb     | type: local, format_version: 3
          duckdb-1.5 | type: ducklake
          """)
  void resultEqualsTheEnginesAfterEachChange(String engineName, String keys) {
    createTable(engineName, keys, 20_000);
    assertEqualToEngine();
    for (String change :
        List.of(
            "delete from t where id < 5000",
            "delete from t where hash(id) % 11 = 0",
            "update t set note = 'changed' where id % 3 = 0",
            "insert into t select * from t where id = 7001 or id = 7002")) {
      connection.getSession().execute(change);
      assertEqualToEngine();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"type: local", "type: delta"})
  @Tag("slow")
  void resultEqualsSparksAndLeavesItsSettings(String keys) {
    String file = workDirectory.resolve("rows.parquet").toString();
    try (var writer =
        SharedEngines.getEngine("duckdb")
            .connect(new NamespaceHandle.Parquet(new LocalLocation(workDirectory)))) {
      writer.getSession().execute("copy (%s) to '%s'".formatted(buildRowsSql(20_000), file));
    }
    createEmptyTable("spark", keys);
    connection.loadTable(TABLE, List.of(file));
    connection.registerTables(List.of(TABLE));
    // Spark would read several of these files in one task.
    connection.getSession().execute("insert into t select /*+ repartition(4) */ * from t");
    connection.getSession().execute("delete from t where id < 100 or id % 11 = 0");
    var settings = connection.getSession().execute("set").rows();

    assertEqualToEngine();
    assertThat(fileChecksum.getScanCount()).isGreaterThan(3);
    assertThat(connection.getSession().execute("set").rows()).isEqualTo(settings);

    // A small table is fetched. One that should be smaller still shows an extra row.
    QueryResult fetched = computeFromFiles(TABLE, 10, connection).orElseThrow();
    assertThat(fetched.getLong(0, 0)).isEqualTo(11);
  }

  @Test
  void listedFilesCountOnlyIfTheEngineReadsTheSameRows() {
    createTable("duckdb", "type: parquet", 20_000);
    Session session = connection.getSession();
    assertEqualToEngine();

    session.execute("create temporary table original as from t");
    for (String select :
        List.of(
            "from original where id <> 19000",
            "select * replace (null::text as note) from original",
            "select * replace (round(price) as price) from original",
            "select * replace (sold + 1 as sold) from original")) {
      session.execute("create or replace temporary view t as " + select);
      assertThat(computeFromFiles()).as(select).isEmpty();
    }
  }

  @Test
  void onlyChangedRowGroupsAreScannedAgain() {
    createTable("duckdb", "type: ducklake", 300_000);
    assertEqualToEngine();
    long rowGroupCount = fileChecksum.getScanCount();
    assertThat(rowGroupCount).isGreaterThan(2);

    assertEqualToEngine();
    assertThat(fileChecksum.getScanCount()).isEqualTo(rowGroupCount);

    connection.getSession().execute("delete from t where id = 200000");
    assertEqualToEngine();
    assertThat(fileChecksum.getScanCount()).isEqualTo(rowGroupCount + 1);

    connection.getSession().execute("delete from t where id between 60000 and 270000");
    assertEqualToEngine();
    connection.getCapability(Maintenance.class).compactTable("t");
    assertEqualToEngine();
  }

  @Test
  void fileThatIsEditedInPlaceIsReadAgain() throws IOException {
    createTable("duckdb", "type: ducklake, compression: none", 20_000);
    QueryResult original = computeFromFiles().orElseThrow();
    Path file = Path.of(namespace.listFiles(List.of("t")).dataFiles().getFirst());

    String content = Files.readString(file, ISO_8859_1);
    assertThat(content).contains("odd19997e,");
    Files.writeString(file, content.replace("odd19997e,", "odd19997e."), ISO_8859_1);

    assertThat(ExpectedResult.of(original).findDifference(computeFromFiles().orElseThrow()))
        .hasValueSatisfying(difference -> assertThat(difference).contains("note_checksum"));
  }

  @Test
  void columnThatOnlyTheMetadataLostChangesTheResult() {
    createTable("duckdb", "type: ducklake", 20_000);
    QueryResult original = computeFromFiles().orElseThrow();

    connection.getSession().execute("alter table t drop column note");
    connection.getSession().execute("alter table t add column note text");

    assertThat(ExpectedResult.of(original).findDifference(computeFromFiles().orElseThrow()))
        .hasValueSatisfying(difference -> assertThat(difference).contains("note_count"));
  }

  @Test
  void fileThatIsRegisteredTwiceGivesNoResult() {
    createTable("duckdb", "type: ducklake", 20_000);
    String file = namespace.listFiles(List.of("t")).dataFiles().getFirst();
    String catalogName =
        connection.getSession().execute("select current_catalog()").getString(0, 0);

    connection
        .getSession()
        .execute(
            "call ducklake_add_data_files('%s', 't', '%s', schema => 'written')"
                .formatted(catalogName, file));

    assertThat(connection.getSession().execute("select count(*) from t").getLong(0, 0))
        .isEqualTo(40_000);
    assertThat(computeFromFiles()).isEmpty();
  }

  @Test
  void fileThatThePositionsOmitGivesNoResult() {
    createTable("duckdb", "type: ducklake", 20_000);
    var stalePositions = connection.getCapability(RowPositions.class).findLiveRows("t");
    var staleConnection =
        (CatalogConnection)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {CatalogConnection.class, RowPositions.class},
                (_, method, arguments) ->
                    method.getName().equals("findLiveRows")
                        ? stalePositions
                        : method.invoke(connection, arguments));
    assertThat(computeFromFiles(TABLE, 1_000_000, staleConnection)).isPresent();

    connection.getSession().execute("insert into t select * from t");

    assertThat(computeFromFiles(TABLE, 1_000_000, staleConnection)).isEmpty();
  }

  @Test
  void filesAreNotReadIfTheyLackThePartitionColumn() {
    createTable("duckdb", "type: parquet", 20_000);
    var partition = new TableLayout.Partition(TableLayout.Transform.IDENTITY, "word", 0);
    TableSchema partitioned =
        TABLE.withLayout(new TableLayout(List.of(partition), List.of(), List.of()));

    assertThat(computeFromFiles(partitioned, 1_000_000, connection)).isEmpty();
    assertThat(fileChecksum.getScanCount()).isZero();
  }

  @AfterEach
  void closeNamespace() {
    namespace.close();
    catalog.close();
  }

  private void assertEqualToEngine() {
    QueryResult expected = TableChecksum.compute(TABLE, engine, connection.getSession());
    assertThat(ExpectedResult.of(expected).findDifference(computeFromFiles().orElseThrow()))
        .isEmpty();
  }

  private Optional<QueryResult> computeFromFiles() {
    // Without the row count of a large table, the engine's own scan would be faster.
    return computeFromFiles(TABLE, 1_000_000, connection);
  }

  private Optional<QueryResult> computeFromFiles(
      TableSchema table, long rowCount, CatalogConnection reader) {
    return fileChecksum.computeIfFaster(
        table, rowCount, format, () -> namespace.listFiles(List.of("t")), engine, reader);
  }

  private static String buildRowsSql(int rowCount) {
    return ROWS_SQL.replace("ROW_COUNT", Integer.toString(rowCount));
  }

  private void createTable(String engineName, String keys, int rowCount) {
    createEmptyTable(engineName, keys);
    connection.getCapability(QueryWrites.class).writeTable(TABLE, buildRowsSql(rowCount));
    connection.registerTables(List.of(TABLE));
  }

  private void createEmptyTable(String engineName, String keys) {
    CatalogConfig config =
        CatalogConfig.of(
            new ConfigFile("written", ConfigSection.parse("written.yml", "{" + keys + "}")));
    catalog = config.factory().create(config, workDirectory.resolve("work directory"));
    format = config.factory().getTableFormat();
    engine = SharedEngines.getEngine(engineName);
    namespace = ManagedNamespace.open(catalog, "written", () -> engine);
    namespace.beginLoad(
        OwnershipMarker.create(
            "test",
            ScaleFactor.parse("1"),
            "",
            engineName,
            "",
            Map.of("t", 0L),
            /* kept= */ false));
    namespace.createTable(TABLE);
    connection = namespace.getConnection();
  }
}
