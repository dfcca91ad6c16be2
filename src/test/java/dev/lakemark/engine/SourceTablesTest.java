package dev.lakemark.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.engine.Capability.ConcurrentSessions;
import dev.lakemark.spi.engine.Capability.SourceTables;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.testing.S3Server;
import dev.lakemark.testing.SharedEngines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries tables in place with each real engine, after a commit that follows their snapshot. */
@Tag("slow")
class SourceTablesTest {
  static final List<String> ENGINES =
      List.of(
          "duckdb",
          "duckdb-1.5",
          "spark",
          "polars",
          "sail",
          "daft",
          "duckdb-deltars",
          "clickhouse");

  private static final List<String> TABLE_NAMES =
      List.of("delta", "iceberg", "iceberg_history", "ducklake", "parquet", "hive", "csv", "json");

  private static final List<String> PARTITIONED_NAMES = List.of("delta", "iceberg", "hive");
  private static final String SPECIAL_NAME = "it's [a] été";

  @TempDir static Path directory;
  private static List<SourceTable> localTables;
  private static List<SourceTable> s3Tables;
  private static SourceTableFixture partitionedFixture;
  private static List<SourceTable> partitionedTables;

  @BeforeAll
  static void writeTables() throws IOException {
    localTables = writeTables(createFixture("local", createDirectory(SPECIAL_NAME)), TABLE_NAMES);
    s3Tables =
        writeTables(
            createFixture("s3", S3Server.getSimulator().getLocation("sources")), TABLE_NAMES);
    partitionedFixture = createFixture("partitioned", createDirectory("tables"));
    partitionedTables = writeTables(partitionedFixture, PARTITIONED_NAMES);
  }

  @ParameterizedTest
  @FieldSource("ENGINES")
  void localTablesResolveToTheirSnapshotAndStayUnchanged(String engine) {
    Location root = createDirectory(SPECIAL_NAME);
    List<Location.Entry> originalFiles = root.listFiles();

    assertPinnedRows(engine, selectSupported(engine, localTables));

    assertThat(root.listFiles()).containsExactlyInAnyOrderElementsOf(originalFiles);
  }

  @ParameterizedTest
  @CsvSource({
    "duckdb,         iceberg iceberg_history ducklake parquet hive csv json",
    "duckdb-1.5,     delta iceberg iceberg_history ducklake parquet hive csv json",
    "spark,          delta iceberg iceberg_history parquet hive csv json",
    "polars,         delta iceberg iceberg_history parquet hive csv json",
    "sail,           delta iceberg iceberg_history parquet csv json",
    "daft,           delta iceberg parquet hive",
    "duckdb-deltars, delta parquet hive",
    "clickhouse,     delta iceberg iceberg_history parquet hive csv json",
  })
  void tablesOnS3ResolveWithTheCredentialsOfTheirLocation(String engine, String expectedNames) {
    List<SourceTable> tables = selectSupported(engine, s3Tables);

    assertThat(tables)
        .map(table -> table.getName().replace("_orders", ""))
        .containsExactly(expectedNames.split(" "));
    assertPinnedRows(engine, tables);
  }

  @ParameterizedTest
  @FieldSource("ENGINES")
  void partitionFilterSkipsTheFileOfAnotherPartition(String engine) throws IOException {
    List<SourceTable> tables = selectSupported(engine, partitionedTables);
    assertThat(tables).isNotEmpty();
    try (CatalogConnection connection = connect(engine, tables)) {
      for (SourceTable table : tables) {
        Path file =
            partitionedFixture
                .getDataFile(table.getName().replace("_orders", ""), 1)
                .getLocalPath()
                .orElseThrow();
        byte[] content = Files.readAllBytes(file);
        Files.write(file, new byte[content.length]);
        try {
          String sql = "select id from " + table.getName() + " where region = '007'";
          assertThat(formatRows(connection.getSession().execute(sql)))
              .as(sql)
              .containsExactly("[0]");
        } finally {
          Files.write(file, content);
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "duckdb-1.5, 0, MAPPED_PARTITION_COLUMNS, 'DuckDB cannot read mapped partition columns, which the Delta table delta_orders has'",
    "spark-4.3, 1, NESTED_COLUMNS, 'its engine file has formats: [delta, parquet], without iceberg'",
    "polars, 0, COLUMN_MAPPING,   'polars cannot read column mapping, which the Delta table delta_orders has'",
    "daft,   0, DELETION_VECTORS, 'daft cannot read deletion vectors, which the Delta table delta_orders has'",
    "daft,   1, EQUALITY_DELETES, 'daft cannot read equality deletes, which the Iceberg table iceberg_orders has'",
  })
  void skipReasonNamesTheFeatureOrFormat(
      String engine, int index, TableFeature feature, String expected) {
    SourceTable table = partitionedTables.get(index);

    assertThat(
            checkSupport(
                engine,
                new SourceTable(
                    table.schema(), table.snapshot(), Set.of(feature), TableFiles.EMPTY)))
        .contains(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark", "sail", "polars"})
  void writeInAnotherNamespaceReadsThePinnedSnapshot(String engine) throws IOException {
    Location root = createDirectory("target-" + engine);
    TableSchema target = createFixture(engine, root).writeTable("delta").schema();
    try (CatalogConnection connection =
        SharedEngines.getEngine(engine).connect(new NamespaceHandle.Delta(root))) {
      connection.registerTables(List.of(new TableSchema("delta", target.columns())));
      connection
          .getCapability(SourceTables.class)
          .registerSourceTables(partitionedTables.subList(0, 2));
      Session session = connection.getSession();

      session.execute(
          """
          merge into delta t using (select a.id from delta_orders a join iceberg_orders b on a.id = b.id) s
          on t.id = s.id when matched then delete
          """);

      assertThat(formatRows(session.execute("select id from delta"))).containsExactly("[2]");
    }
  }

  private static void assertPinnedRows(String engine, List<SourceTable> tables) {
    try (CatalogConnection connection = connect(engine, tables)) {
      // A session that opens after the registration must resolve the names too.
      Session otherSession =
          connection instanceof ConcurrentSessions sessions
              ? sessions.openSession()
              : connection.getSession();
      assertThat(tables)
          .isNotEmpty()
          .allSatisfy(table -> {
            QueryResult result =
                connection.getSession().execute("select * from " + table.getName());
            assertThat(result.columnNames()).containsExactly("id", "created", "region");
            assertThat(formatRows(result))
                .containsExactlyInAnyOrder(
                    "[0, 2026-01-01T23:30, 007]", "[1, 2026-01-02T23:30, eu]");
            String filtered =
                "select id from %s where created > timestamp '2026-01-02 23:00:00'"
                    .formatted(table.getName());
            assertThat(formatRows(otherSession.execute(filtered))).containsExactly("[1]");
          });
    }
  }

  private static CatalogConnection connect(String engine, List<SourceTable> tables) {
    CatalogConnection connection =
        SharedEngines.getEngineForSimulator(engine)
            .connectReadOnly(new NamespaceHandle.Parquet(createDirectory("empty")));
    try {
      connection.getCapability(SourceTables.class).registerSourceTables(tables);
      return connection;
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static List<SourceTable> selectSupported(String engine, List<SourceTable> tables) {
    return tables.stream().filter(table -> checkSupport(engine, table).isEmpty()).toList();
  }

  private static Optional<String> checkSupport(String engine, SourceTable table) {
    return SharedEngines.loadConfig(engine).checkSourceSupport(List.of(table));
  }

  private static Stream<String> formatRows(QueryResult result) {
    return result.rows().stream().map(List::toString);
  }

  private static Location createDirectory(String name) {
    return new LocalLocation(Directories.create(directory.resolve(name)));
  }

  private static SourceTableFixture createFixture(String name, Location root) {
    return new SourceTableFixture(root, Directories.create(directory.resolve(name)));
  }

  private static List<SourceTable> writeTables(SourceTableFixture fixture, List<String> names)
      throws IOException {
    List<SourceTable> tables = new ArrayList<>();
    for (String name : names) {
      tables.add(fixture.writeTable(name));
    }
    return tables;
  }
}
