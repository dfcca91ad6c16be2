package dev.lakemark.catalog.ducklake;

import static dev.lakemark.testing.SourceFormatTester.hashFiles;
import static dev.lakemark.testing.SourceFormatTester.queryRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lakemark.io.Directories;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.testing.Postgres;
import dev.lakemark.testing.S3Server;
import dev.lakemark.testing.SharedEngines;
import dev.lakemark.testing.SourceFormatTester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The DuckLake extension writes the tables, and its rows are the expected ones. */
class DuckLakeSourceFormatTest {
  private static final String ROWS =
      """
      select i::integer as id, ['eu', 'a b', null][i %% 3 + 1] as region, 'é''' || i as note,
        (i / 8)::decimal(9, 3) as amount, (i / 3)::float as ratio, i %% 2 = 0 as paid,
        date '1969-12-01' + i::integer as due, timestamptz '2026-01-01 00:00:00.000001+02' as seen,
        ('\\xFF' || i)::blob as payload, (4000000000 + i)::uinteger as big,
        {'zip': i, 'tags': [i, null]} as address, map {'k': i, 'n': null} as attributes
      from range(%s, %s) as numbers(i)
      """;

  @TempDir Path directory;
  private SourceFormatTester tester;
  private Location source;
  private Location metadataFile;

  @BeforeEach
  void createTester() {
    tester = new SourceFormatTester(new DuckLakeSourceFormat(), directory.resolve("work"));
    source = new LocalLocation(Directories.create(directory.resolve("it's été")));
    metadataFile = source.resolve("shop.ducklake");
  }

  @ParameterizedTest
  @Tag("slow")
  @CsvSource({"duckdb-1.5, ''", "duckdb, sqlite:"})
  void readsAndClonesEarlierSnapshots(String writer, String prefix) {
    var handle = createHandle(prefix + metadataFile.getAddress());
    NavigableMap<Long, List<String>> rowsBySnapshot = writeHistory(writer, handle);
    Map<String, String> digests = hashFiles(source);
    rowsBySnapshot.forEach((snapshot, expected) -> {
      SourceTable table = tester.resolveSnapshot(metadataFile, snapshot);
      assertThat(tester.readRows(table)).as("snapshot %s", snapshot).isEqualTo(expected);
      // Later merges, deletes and flushes have rewritten the files of these snapshots.
      if (!Set.of(1L, 4L, 6L, rowsBySnapshot.lastKey()).contains(snapshot)) {
        return;
      }
      try (TableClone clone = createClone(table, "clone" + snapshot);
          CatalogConnection connection = connect(writer, clone.getHandle())) {
        // These commits reuse the ids of the source's later snapshots.
        for (int index = 0; index < 3; index++) {
          connection.getSession().execute("create table lake.main.other" + index + " (c integer)");
        }
        assertThat(queryRows(connection.getSession(), "from lake.main.t"))
            .as("clone of snapshot %s", snapshot)
            .isEqualTo(expected);
        // DuckDB may answer the first from statistics, which also cover the later snapshots.
        String bounds = "select count(*), min(id%1$s), max(id%1$s) from lake.main.t";
        assertThat(queryRows(connection.getSession(), bounds.formatted("")))
            .isEqualTo(queryRows(connection.getSession(), bounds.formatted("::varchar::bigint")));
      }
    });
    assertThat(hashFiles(source)).isEqualTo(digests);
  }

  @Test
  void readsAndClonesPostgresCatalog() {
    String address = "postgres:" + Postgres.createDatabase();
    List<String> expected = writeHistory("duckdb", createHandle(address)).lastEntry().getValue();
    SourceTable table =
        tester.resolveInCatalog("type: ducklake\nmetadata_path: " + address, "main.T");
    assertThat(tester.readRows(table)).isEqualTo(expected);
    assertThat(table.features())
        .containsExactlyInAnyOrder(
            TableFeature.POSITION_DELETES,
            TableFeature.INLINED_DATA,
            TableFeature.SCHEMA_EVOLUTION,
            TableFeature.DEFAULT_VALUES,
            TableFeature.TYPE_WIDENING,
            TableFeature.PARTITION_EVOLUTION,
            TableFeature.NESTED_COLUMNS);
    assertThat(table.schema().layout().partitions())
        .containsExactly(
            new TableLayout.Partition(TableLayout.Transform.IDENTITY, "paid", 0),
            new TableLayout.Partition(TableLayout.Transform.MONTH, "due", 0));
    try (TableClone clone = createClone(table, "clone");
        CatalogConnection connection = connect("duckdb", clone.getHandle())) {
      assertThat(queryRows(connection.getSession(), "from lake.main.t")).isEqualTo(expected);
    }
  }

  @Test
  void readsDeletionVectors() {
    executeAll(
        createHandle(metadataFile.getAddress()),
        "call lake.set_option('write_deletion_vectors', true)",
        "create table t as select range as id from range(100)",
        "delete from t where id < 20",
        "delete from t where id < 97");
    SourceTable table = tester.resolveLatest(metadataFile);
    assertThat(table.features()).containsExactly(TableFeature.DELETION_VECTORS);
    assertThat(tester.readRows(table)).containsExactly("[97]", "[98]", "[99]");
    long previous = Long.parseLong(table.snapshot().getVersion()) - 1;
    assertThat(tester.readRows(tester.resolveSnapshot(metadataFile, previous))).hasSize(80);
  }

  @Test
  void maintenanceOfCloneLeavesSourceUnchanged() {
    String external = Sql.quoteLiteral(source.resolve("external").getAddress());
    executeAll(
        createHandle(metadataFile.getAddress()),
        "create table t as select range as id, 'x' as region from range(100)",
        "copy (select range as id, 'a b' as region from range(100, 200)) to %s (format parquet, partition_by region)"
            .formatted(external),
        "call ducklake_add_data_files('lake', 't', %s || '/*/*.parquet')".formatted(external),
        "create table other as from t",
        "delete from t where id % 4 = 0",
        "delete from t where id % 4 = 1",
        "drop table other");
    Map<String, String> digests = hashFiles(source);
    SourceTable table = tester.resolveLatest(metadataFile);
    assertThat(table.features()).contains(TableFeature.ABSOLUTE_PATHS);
    assertThat(tester.readRows(table)).hasSize(100).contains("[2, x]", "[102, a b]");
    try (TableClone clone = createClone(table, "clone")) {
      SourceFormatTester.assertLinked(clone, table);
      List<String> links = clone.listFiles().dataFiles();
      assertThat(runMaintenance(clone)).containsExactly("[130, 50]");
      assertThat(links).noneMatch(link -> Files.exists(Path.of(link)));
    }
    Directories.deleteRecursively(directory.resolve("clone"));
    assertThat(hashFiles(source)).isEqualTo(digests);
  }

  @Test
  void cloneOnAnotherFileSystemHasSymbolicLinks() throws IOException {
    Path memory = Path.of("/dev/shm");
    assumeTrue(
        Files.isWritable(memory)
            && !Files.getFileStore(memory).equals(Files.getFileStore(directory)));
    executeAll(
        createHandle(metadataFile.getAddress()),
        "create table t as select range as id, if(id < 50, 'x', 'a b') as region from range(100)");
    Map<String, String> digests = hashFiles(source);
    SourceTable table = tester.resolveLatest(metadataFile);
    Location target = new LocalLocation(Files.createTempDirectory(memory, "lakemark-test"));
    try (TableClone clone = tester.format().createClone(table, target, tester.getContext())) {
      assertThat(Path.of(clone.listFiles().dataFiles().getFirst())).isSymbolicLink();
      assertThat(runMaintenance(clone)).containsExactly("[130, 50]");
      tester.format().createClone(table, target.resolve("unused"), tester.getContext()).close();
    } finally {
      target.delete();
    }
    assertThat(hashFiles(source)).isEqualTo(digests);
  }

  @Test
  void readsAndClonesOnS3() {
    S3Server server = S3Server.getShared();
    Location data = server.getLocation("ducklake-source");
    executeAll(
        new NamespaceHandle.DuckLake(metadataFile.getAddress(), data, "main", 0, false, false),
        "create table t as select range as id, if(id < 100, 'x', 'a b') as region from range(200)",
        "delete from t where id % 4 < 2");
    Map<String, String> digests = hashFiles(data);
    String catalog = "type: ducklake\nmetadata_path: " + metadataFile.getAddress();
    SourceTable table = tester.resolveInCatalog(catalog + server.getCatalogYaml(), "main.t");
    assertThat(tester.readRows(table)).hasSize(100);
    Location cloneDirectory = server.getLocation("ducklake-clone");
    try (TableClone clone =
        tester.format().createClone(table, cloneDirectory, tester.getContext())) {
      assertThat(runMaintenance(clone)).containsExactly("[130, 50]");
    }
    assertThat(hashFiles(data)).isEqualTo(digests);
  }

  @Test
  void snapshotIsPinnedWhileWriterHoldsMetadataFile() throws SQLException {
    SharedEngines.getEngine("duckdb").loadComponents(TableFormat.DUCKLAKE, "local");
    try (PlainDuckDb writer = new PlainDuckDb()) {
      writer.run(
          "attach %s as w".formatted(Sql.quoteLiteral("ducklake:" + metadataFile.getAddress())));
      writer.run("create table w.t as select 0 as id");
      SourceTable first = tester.resolveLatest(metadataFile);
      var writes =
          CompletableFuture.runAsync(() -> {
            for (int id = 1; id <= 20; id++) {
              writer.run("insert into w.t values (%s)".formatted(id));
            }
          });
      do {
        SourceTable table = tester.resolveLatest(metadataFile);
        assertThat(tester.readRows(table)).hasSize(Integer.parseInt(table.snapshot().getVersion()));
      } while (!writes.isDone());
      writes.join();
      assertThat(tester.readRows(tester.resolveLatest(metadataFile))).hasSize(21);
      assertThat(tester.readRows(tester.resolvePinned(metadataFile, first))).containsExactly("[0]");
    }
  }

  @Test
  void olderFormatIsMigratedOnlyInCopy() throws SQLException {
    var handle = createHandle(metadataFile.getAddress());
    try (CatalogConnection connection = connect("duckdb-1.5", handle)) {
      connection.getSession().execute("create table lake.main.t as from range(30)");
    }
    try (PlainDuckDb duckDb = new PlainDuckDb()) {
      duckDb.run("attach %s as m".formatted(Sql.quoteLiteral(metadataFile.getAddress())));
      duckDb.run("update m.ducklake_metadata set value = '0.4' where key = 'version'");
    }
    Map<String, String> digests = hashFiles(source);
    assertThat(tester.readRows(tester.resolveLatest(metadataFile))).hasSize(30);
    assertThat(hashFiles(source)).isEqualTo(digests);
  }

  @Test
  void invalidRequestsAreNamed() {
    executeAll(
        createHandle(metadataFile.getAddress()),
        "create schema lake.a; create schema lake.b",
        "create table lake.a.t (id integer, Pause interval)",
        "create table lake.b.t (id integer)");
    String lake = "The DuckLake " + metadataFile.getAddress();
    String catalog = "type: ducklake\nmetadata_path: " + metadataFile.getAddress();
    assertRejected(
        () -> tester.resolveLatest(metadataFile), lake + " has a table t in the schemas a, b.");
    assertRejected(() -> tester.resolveSnapshot(metadataFile, 99), lake + " has no snapshot 99.");
    assertRejected(
        () -> tester.resolveSnapshot(metadataFile, 0), lake + " has no table t at snapshot 0.");
    assertRejected(() -> tester.resolveInCatalog(catalog, "c.t"), lake + " has no table c.t");
    assertRejected(() -> tester.resolveInCatalog(catalog, "a.t"), "t.Pause has the type interval,");
    assertRejected(
        () -> tester.resolveLatest(source),
        source.getAddress() + " is not a DuckLake metadata file.");
    Location plain = source.resolve("plain.duckdb");
    PlainDuckDb.queryLines("attach " + Sql.quoteLiteral(plain.getAddress()));
    assertRejected(
        () -> tester.resolveLatest(plain), plain.getAddress() + " is a database without");
  }

  private static void assertRejected(Runnable request, String expectedPrefix) {
    assertThatThrownBy(request::run)
        .isInstanceOf(UsageException.class)
        .hasMessageStartingWith(expectedPrefix);
  }

  /** Returns the rows after each statement, by its snapshot. */
  private static NavigableMap<Long, List<String>> writeHistory(
      String writer, NamespaceHandle handle) {
    NavigableMap<Long, List<String>> rowsBySnapshot = new TreeMap<>();
    try (CatalogConnection connection = connect(writer, handle)) {
      Session session = connection.getSession();
      session.execute("use lake.main");
      for (String statement :
          List.of(
              "create table t as " + ROWS.formatted(0, 60),
              "insert into t " + ROWS.formatted(60, 90),
              "call ducklake_merge_adjacent_files('lake')",
              "delete from t where id % 5 = 0",
              "delete from t where id % 5 = 1",
              "insert into t " + ROWS.formatted(90, 93),
              "update t set note = null where id in (2, 91)",
              "call ducklake_flush_inlined_data('lake')",
              "insert into t " + ROWS.formatted(93, 96) + "; delete from t where id = 3",
              """
              alter table t add column score double default 1.5;
              alter table t rename column note to Remark;
              alter table t alter column id type bigint;
              alter table t alter column ratio type double;
              alter table t drop column big;
              alter table t add column address.city varchar;
              alter table t set partitioned by (paid, year(due), month(due))
              """,
              "insert into t (id, paid, due) select range, true, date '2026-01-31' from range(20)")) {
        session.execute(statement);
        long snapshot = session.execute("from ducklake_current_snapshot('lake')").getLong(0, 0);
        rowsBySnapshot.put(snapshot, queryRows(session, "from t"));
      }
    }
    return rowsBySnapshot;
  }

  /** Returns the row count and the updated rows' count after the writes, compaction and vacuum. */
  private static List<String> runMaintenance(TableClone clone) {
    return executeAll(
        clone.getHandle(),
        "update t set region = 'new' where region = 'a b'",
        "merge into t using range(1000, 1030) s on id = range when not matched then insert values (range, 'x')",
        "call ducklake_rewrite_data_files('lake', delete_threshold => 0.0)",
        "call ducklake_merge_adjacent_files('lake')",
        "call ducklake_expire_snapshots('lake', older_than => now())",
        "call ducklake_cleanup_old_files('lake', cleanup_all => true)",
        "call ducklake_delete_orphaned_files('lake', cleanup_all => true)",
        "select count(*), count(*) filter (region = 'new') from t");
  }

  /** Returns the rows of the last statement. */
  private static List<String> executeAll(NamespaceHandle handle, String... statements) {
    try (CatalogConnection connection = connect("duckdb", handle)) {
      connection.getSession().execute("use lake.main");
      return Stream.of(statements)
          .map(statement -> queryRows(connection.getSession(), statement))
          .toList()
          .getLast();
    }
  }

  private static CatalogConnection connect(String engine, NamespaceHandle handle) {
    return SharedEngines.getEngine(engine).connect(handle);
  }

  private NamespaceHandle.DuckLake createHandle(String metadata) {
    return new NamespaceHandle.DuckLake(metadata, source.resolve("data"), "main", 10, false, false);
  }

  private TableClone createClone(SourceTable table, String name) {
    Location cloneDirectory = new LocalLocation(directory.resolve(name));
    return tester.format().createClone(table, cloneDirectory, tester.getContext());
  }
}
