package dev.lakemark.catalog.delta;

import static dev.lakemark.testing.SourceFormatTester.hashFiles;
import static dev.lakemark.testing.SourceFormatTester.queryRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.io.Directories;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.testing.S3Server;
import dev.lakemark.testing.SharedEngines;
import dev.lakemark.testing.SourceFormatTester;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeltaSourceFormatTest {
  private static final TableSchema SCHEMA =
      TableSchema.of(
          "t", new Column("id", ColumnType.BIGINT), new Column("region", ColumnType.TEXT));

  @TempDir Path directory;
  private SourceFormatTester tester;
  private Location root;
  private Location table;

  @BeforeEach
  void createTester() {
    tester = new SourceFormatTester(new DeltaSourceFormat(), directory.resolve("work"));
    root = new LocalLocation(directory.resolve("shop"));
    table = root.resolve("t");
  }

  @Test
  @Tag("slow")
  void readsAndClonesSparkTableWithExpiredLog() {
    String relation = "delta.`" + table.getAddress() + "`";
    List<String> expected =
        executeAll(
            "spark",
            new NamespaceHandle.Delta(root),
            """
            create table %s using delta partitioned by (region) tblproperties (
              'delta.enableDeletionVectors' = 'true', 'delta.columnMapping.mode' = 'name',
              'delta.checkpointPolicy' = 'v2', 'delta.checkpointInterval' = '2')
            as select id, if(id < 50, 'a b', null) as region, cast(id / 4 as decimal(7, 2)) as amount,
              cast(id as tinyint) as small, timestamp_micros(-id) as seen, binary('b') as payload,
              named_struct('tags', array(id, null)) as address, map('k', id) as attributes
            from range(0, 100, 1, 1)
            """
                .formatted(relation),
            "alter table %s rename column amount to Price".formatted(relation),
            "delete from %s where id %% 10 = 0".formatted(relation),
            "alter table %s add column address.city string".formatted(relation),
            "select * from " + relation);
    expireCommits(2);
    Map<String, String> digests = hashFiles(table);

    SourceTable source = tester.resolveLatest(table);
    assertThat(tester.readRows(source)).hasSize(90).isEqualTo(expected);
    assertThat(source.schema().getColumnNames()).startsWith("id", "region", "Price");
    assertThat(source.schema().layout().getIdentityPartitionColumns()).containsExactly("region");
    assertThat(source.features())
        .containsExactlyInAnyOrder(
            TableFeature.DELETION_VECTORS,
            TableFeature.COLUMN_MAPPING,
            TableFeature.MAPPED_PARTITION_COLUMNS,
            TableFeature.SCHEMA_EVOLUTION,
            TableFeature.V2_CHECKPOINTS,
            TableFeature.NESTED_COLUMNS);
    assertThatThrownBy(() -> tester.resolveSnapshot(table, 1))
        .hasMessageEndingWith("has no snapshot 1. Its versions are 2 to 3.");

    Location cloneRoot = new LocalLocation(directory.resolve("clone"));
    try (TableClone clone = tester.format().createClone(source, cloneRoot, tester.getContext())) {
      SourceFormatTester.assertLinked(clone, source);
      List<String> links = clone.listFiles().dataFiles();
      String target = "delta.`" + cloneRoot.resolve("t").getAddress() + "`";
      executeAll(
          "spark",
          clone.getHandle(),
          "update %s set Price = 0 where id = 1".formatted(target),
          "merge into %s t using (select id from range(90, 100)) s on t.id = s.id when matched then delete"
              .formatted(target),
          "optimize " + target,
          "set spark.databricks.delta.retentionDurationCheck.enabled = false",
          "vacuum %s retain 0 hours".formatted(target));
      assertThat(links)
          .as("links that VACUUM removed")
          .anyMatch(link -> Files.notExists(Path.of(link)));
      assertThat(tester.readRows(tester.resolveLatest(cloneRoot.resolve("t")))).hasSize(81);
    }
    cloneRoot.delete();
    assertThat(hashFiles(table)).isEqualTo(digests);
  }

  @Test
  void readsAndClonesDeltaRsTableOnS3() {
    S3Server server = S3Server.getShared();
    Location warehouse = server.getLocation("delta-source");
    Location remote = warehouse.resolve("shop/t");
    new DeltaLog(remote).create(SCHEMA, Map.of());
    executeAll(
        "duckdb-deltars",
        new NamespaceHandle.Delta(warehouse.resolve("shop")),
        "insert into t select range as id, 'x' as region from range(3)",
        "delete from t where id = 1");
    Map<String, String> digests = hashFiles(remote);
    String catalog =
        "type: delta\nwarehouse_path: " + warehouse.getAddress() + server.getCatalogYaml();
    SourceTable source = tester.resolveInCatalog(catalog, "shop.t");
    assertThat(source.features()).isEmpty();
    assertThat(tester.readRows(source)).containsExactly("[0, x]", "[2, x]");
    assertThat(tester.readRows(tester.resolveSnapshot(remote, 1))).hasSize(3);
    assertThatThrownBy(() -> tester.resolveInCatalog(catalog, "shop.other"))
        .hasMessageStartingWith("The catalog prod has no table shop.other");

    for (Location cloneRoot : List.of(server.getLocation("delta-clone"), root)) {
      try (TableClone clone = tester.format().createClone(source, cloneRoot, tester.getContext())) {
        executeAll("duckdb-deltars", clone.getHandle(), "delete from t where id = 0");
        assertThat(tester.readRows(tester.resolveLatest(cloneRoot.resolve("t"))))
            .containsExactly("[2, x]");
      }
      cloneRoot.delete();
    }
    assertThat(hashFiles(remote)).isEqualTo(digests);
  }

  @Test
  void snapshotIsPinnedWhileWriterCommits() {
    new DeltaLog(table).create(SCHEMA, Map.of());
    SourceTable first = tester.resolveLatest(table);
    String insert = "insert into t select 1::bigint as id, 'x' as region";
    String[] inserts = Collections.nCopies(15, insert).toArray(String[]::new);
    var writes =
        CompletableFuture.runAsync(
            () -> executeAll("duckdb-1.5", new NamespaceHandle.Delta(root), inserts));
    do {
      SourceTable source = tester.resolveLatest(table);
      assertThat(tester.readRows(source)).hasSize(Integer.parseInt(source.snapshot().getVersion()));
    } while (!writes.isDone());
    writes.join();
    assertThat(tester.readRows(tester.resolveLatest(table))).hasSize(15);
    assertThat(tester.resolvePinned(table, first)).isEqualTo(first);
  }

  @Test
  void readsMultiPartCheckpointAndAbsolutePath() throws SQLException {
    Path external = directory.resolve("a b.parquet");
    new DeltaLog(table).create(SCHEMA, Map.of());
    try (PlainDuckDb duckDb = new PlainDuckDb()) {
      duckDb.run("copy (select 7::bigint as id, 'x' as region) to '%s'".formatted(external));
      writeCommit(
          1,
          "{'add':{'path':'%s','size':%s,'partitionValues':{},'modificationTime':0,'dataChange':true}}"
              .formatted(external.toUri(), external.toFile().length()));
      KernelCheckpointWriter.writeCheckpoint(table, 1);
      String prefix = table.resolve("_delta_log/" + "0".repeat(19) + "1.checkpoint").getAddress();
      for (int part = 1; part <= 2; part++) {
        duckDb.run(
            "copy (from '%1$s.parquet' where (add is null) = %2$s) to '%1$s.000000000%3$s.0000000002.parquet'"
                .formatted(prefix, part == 1, part));
      }
      Directories.deleteRecursively(Path.of(prefix + ".parquet"));
    }
    expireCommits(1);
    SourceTable source = tester.resolveLatest(table);
    assertThat(source.features()).containsExactly(TableFeature.ABSOLUTE_PATHS);
    assertThat(source.files().dataFiles()).containsExactly(external.toString());
    assertThat(tester.readRows(tester.resolveLatest(table, "region"))).containsExactly("[7]");
    Location cloneRoot = root.resolve("clone");
    try (TableClone clone = tester.format().createClone(source, cloneRoot, tester.getContext())) {
      assertThat(clone.listFiles()).isEqualTo(source.files());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "region"})
  void emptyPartitionValueIsNull(String column) {
    var partition = new TableLayout.Partition(TableLayout.Transform.IDENTITY, column, 0);
    new DeltaLog(table)
        .create(
            SCHEMA.withLayout(new TableLayout(List.of(partition), List.of(), List.of())), Map.of());
    Path file = table.resolve("a.parquet").getLocalPath().orElseThrow();
    PlainDuckDb.queryLines(
        "copy (select * exclude (%s) from (select 7::bigint as id, 'x' as region)) to '%s'"
            .formatted(column, file));
    writeCommit(
        1,
        "{'add':{'path':'a.parquet','size':%s,'partitionValues':{'%s':''},'modificationTime':0,'dataChange':true}}"
            .formatted(file.toFile().length(), column));
    assertThat(tester.readRows(tester.resolveLatest(table)))
        .containsExactly(column.equals("id") ? "[null, x]" : "[7, null]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"futureFeature", "catalogManaged"})
  void unknownReaderFeatureIsRejectedByName(String feature) {
    writeProtocol("'" + feature + "'", "'" + feature + "','inCommitTimestamp'");
    assertThatThrownBy(() -> tester.resolveLatest(table))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(table.getAddress() + " needs the reader feature " + feature + ",");
  }

  @Test
  void tableThatCommitsElsewhereIsReadableButNotCloned() {
    writeProtocol("", "'redirectWriterOnly-preview'");
    SourceTable source = tester.resolveLatest(table);
    assertThatThrownBy(() -> tester.format().createClone(source, root, tester.getContext()))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("redirectWriterOnly-preview");
  }

  @Test
  void invalidRequestsAreNamed() {
    new DeltaLog(table).create(SCHEMA, Map.of());
    assertThatThrownBy(() -> tester.resolveLatest(table, "regoin"))
        .hasMessageStartingWith("ignore_columns names t.regoin,");
    writeCommit(
        1,
        "{'add':{'path':'vacuumed.parquet','size':9,'partitionValues':{},'modificationTime':0,'dataChange':true}}");
    assertThatThrownBy(() -> tester.resolveLatest(root))
        .hasMessage("%s is not a Delta table: it has no _delta_log.", root.getAddress());
    assertThatThrownBy(() -> tester.resolveLatest(table.resolve("region=x")))
        .hasMessageContaining("region=x is inside the Delta table " + table.getAddress());
    assertThatThrownBy(() -> tester.resolveSnapshot(table, 2))
        .hasMessageEndingWith("has no snapshot 2. Its versions are 0 to 1.");
    assertThatThrownBy(() -> tester.resolveSnapshot(table, 1))
        .hasMessageContaining("vacuumed.parquet, which is missing");
    writeCommit(3, "{}");
    assertThatThrownBy(() -> tester.resolveLatest(table))
        .isInstanceOf(LakemarkException.class)
        .hasMessageStartingWith("Cannot read the Delta table " + table.getAddress());
  }

  /** Returns the rows of the last statement. */
  private static List<String> executeAll(
      String engine, NamespaceHandle handle, String... statements) {
    try (CatalogConnection connection = SharedEngines.getEngine(engine).connect(handle)) {
      if (!engine.equals("spark")) {
        connection.registerTables(List.of(SCHEMA));
      }
      return Stream.of(statements)
          .map(sql -> engine.equals("duckdb-1.5") ? sql.replace(" t ", " lake_t ") : sql)
          .map(sql -> queryRows(connection.getSession(), sql))
          .toList()
          .getLast();
    }
  }

  private void writeProtocol(String readerFeatures, String writerFeatures) {
    new DeltaLog(table).create(SCHEMA, Map.of());
    writeCommit(
        1,
        "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':[%s],'writerFeatures':[%s]}}"
            .formatted(readerFeatures, writerFeatures));
  }

  private void writeCommit(int version, String action) {
    new DeltaLog(table).getCommitFile(version).writeString(action.replace('\'', '"'));
  }

  private void expireCommits(int commitCount) {
    for (int version = 0; version < commitCount; version++) {
      new DeltaLog(table).getCommitFile(version).delete();
    }
  }
}
