package dev.lakemark.catalog;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.CommitHistory;
import dev.lakemark.spi.catalog.CommitHistory.Commit;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.engine.Capability.Maintenance;
import dev.lakemark.spi.engine.Capability.Transactions;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.testing.SharedEngines;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares the commits in a table's history with listings taken after each statement. */
class CommitHistoryTest {
  private static final String TABLE_NAME = "events";
  private static final TableSchema TABLE =
      TableSchema.of(
              TABLE_NAME,
              new Column("id", ColumnType.BIGINT),
              new Column("due", ColumnType.DATE),
              new Column("price", ColumnType.decimal(18, 2)))
          .withLayout(
              new TableLayout(
                  List.of(new TableLayout.Partition(TableLayout.Transform.IDENTITY, "due", 0)),
                  List.of(),
                  List.of()));

  private static final String DELETE_CLAUSE = "when matched and s.id < 300 then delete\n";
  private static final String UPSERT_CLAUSES =
      """
      when matched then update set price = t.price + 1
      when not matched and s.id > 300 then insert (id, due, price) values (s.id, s.due, s.price)
      """;

  /** A double cannot hold this price. */
  private static final String INSERT =
      "insert into events values (-1, date '2026-01-01', 1234567890123456.78), (-2, date '2026-01-02', null)";

  private record Listing(TableFiles files, long dataWrittenBytes, long metadataBytes) {}

  @TempDir static Path sources;
  @TempDir Path directory;

  @BeforeAll
  static void writeSourceFile() throws SQLException {
    try (PlainDuckDb duckDb = new PlainDuckDb()) {
      duckDb.run(
          "copy (select i as id, date '2026-01-01' + (i // 500)::integer as due, i::decimal(18, 2) as price from range(901) as numbers(i)) to '%s'"
              .formatted(getSourceFile()));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "duckdb | type: ducklake | position-deletes",
        "duckdb | type: ducklake, metadata_path: \"sqlite:@/meta\", data_path: \"@/files\" | position-deletes",
        "duckdb | type: ducklake, data_inlining_row_limit: 100 | inlined",
        "duckdb-1.5 | type: local | position-deletes",
        "duckdb | type: local, table_properties: {write.metadata.previous-versions-max: 2} | position-deletes",
        "duckdb | type: local, format_version: 3 | deletion-vectors"
      })
  void commitsMatchListings(String engine, String catalogKeys, String deleteFormat) {
    runOnTable(engine, catalogKeys, namespace -> checkCommits(namespace, deleteFormat));
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "duckdb-deltars | type: delta, write_mode: copy-on-write | ''",
        "polars | type: delta, write_mode: copy-on-write | ''"
      })
  void commitsOfOtherWritersMatchListings(String engine, String catalogKeys, String deleteFormat) {
    commitsMatchListings(engine, catalogKeys, deleteFormat);
  }

  /** The contract suite also reads the history of Spark's Delta commits. */
  @Test
  @Tag("slow")
  @Tag("extended")
  void sparkDeltaCommitsMatchListings() {
    commitsMatchListings("spark", "type: delta", "deletion-vectors");
  }

  /**
   * DuckLake's merge removes the metadata rows of its inputs, some of which it has just written.
   */
  @ParameterizedTest
  @CsvSource({"type: ducklake", "'type: ducklake, data_inlining_row_limit: 100'", "type: local"})
  void compactionMatchesListings(String catalogKeys) {
    runOnTable(
        "duckdb",
        catalogKeys,
        namespace -> {
          mergeBatch(namespace, 1);
          CommitHistory history = namespace.getOperations().openHistory(TABLE_NAME).orElseThrow();
          Maintenance maintenance = namespace.getConnection().getCapability(Maintenance.class);

          Listing expected = listChanges(namespace, () -> maintenance.compactTable(TABLE_NAME));

          List<Commit> commits = history.readNewCommits().orElseThrow();
          assertTotals(commits.getLast(), expected.files());
          assertThat(commits.stream().mapToLong(Commit::dataWrittenBytes).sum())
              .isEqualTo(expected.dataWrittenBytes());
        });
  }

  @Test
  void expiredCommitsMakeTheHistoryIncomplete() {
    runOnTable(
        "duckdb",
        "type: ducklake",
        namespace -> {
          CommitHistory history = namespace.getOperations().openHistory(TABLE_NAME).orElseThrow();
          mergeBatch(namespace, 1);
          mergeBatch(namespace, 2);
          namespace.getConnection().getCapability(Maintenance.class).vacuumTable(TABLE_NAME);

          assertThat(history.readNewCommits()).isEmpty();
        });
  }

  private static void checkCommits(ManagedNamespace namespace, String deleteFormat) {
    CommitHistory history = namespace.getOperations().openHistory(TABLE_NAME).orElseThrow();
    assertThat(history.readNewCommits()).contains(List.of());
    List<Listing> listings = new ArrayList<>();
    List<Commit> commits = new ArrayList<>();
    listings.add(listChanges(namespace, () -> mergeBatch(namespace, 1)));
    commits.addAll(history.readNewCommits().orElseThrow());
    // In DuckLake this makes a snapshot, which is not a commit of the table.
    namespace.getOperations().writeMarker("{ }");
    listings.add(listChanges(namespace, () -> mergeBatch(namespace, 2)));
    listings.add(listChanges(namespace, () -> mergeBatch(namespace, 3)));
    var session = namespace.getConnection().getSession();
    listings.add(listChanges(namespace, () -> session.execute(INSERT)));
    commits.addAll(history.readNewCommits().orElseThrow());

    assertThat(commits)
        .zipSatisfy(
            listings,
            (commit, listing) -> {
              assertTotals(commit, listing.files());
              assertThat(commit.dataWrittenBytes()).isEqualTo(listing.dataWrittenBytes());
              assertThat(commit.metadataBytes().orElse(0)).isEqualTo(listing.metadataBytes());
            })
        .map(commit -> commit.deleteFormats().stream().map(String::valueOf).collect(joining()))
        .containsExactly(deleteFormat, deleteFormat, deleteFormat, "");
    assertThat(session.execute("select count(*) from events").getLong(0, 0)).isEqualTo(897);
    assertThat(session.execute("select price from events where id = -1").getString(0, 0))
        .isEqualTo("1234567890123456.78");
  }

  private static void assertTotals(Commit commit, TableFiles expected) {
    assertThat(commit.dataFileCount()).isEqualTo(expected.dataFiles().size());
    assertThat(commit.deleteFileCount()).isEqualTo(expected.deleteFiles().size());
    assertThat(commit.totalBytes()).isEqualTo(expected.totalBytes());
  }

  private static Listing listChanges(ManagedNamespace namespace, Runnable write) {
    Location table = namespace.getOperations().getDirectory().orElseThrow().resolve(TABLE_NAME);
    Map<String, Long> before =
        table.listFiles().stream().collect(toMap(Location.Entry::path, Location.Entry::bytes));
    write.run();
    long dataBytes = 0;
    long metadataBytes = 0;
    for (Location.Entry file : table.listFiles()) {
      long addedBytes = before.containsKey(file.path()) ? 0 : file.bytes();
      if (file.path().matches("(metadata|_delta_log)/.*")) {
        metadataBytes += addedBytes;
      } else {
        dataBytes += addedBytes;
      }
    }
    return new Listing(namespace.listFiles(List.of(TABLE_NAME)), dataBytes, metadataBytes);
  }

  /** Deletes 3 rows, updates 6 and inserts 1. Every batch changes the same data files. */
  private static void mergeBatch(ManagedNamespace namespace, int batchIndex) {
    String header =
        """
        merge into events as t
        using (select id + %s as id, due, price from incoming where id %% 100 = 0) as s
        on t.id = s.id and t.due = s.due
        """
            .formatted(batchIndex);
    Transactions transactions = namespace.getConnection().getCapability(Transactions.class);
    transactions.executeInTransaction(
        transactions.canUpdateAndDeleteInOneMerge()
            ? List.of(header + DELETE_CLAUSE + UPSERT_CLAUSES)
            : List.of(header + DELETE_CLAUSE, header + UPSERT_CLAUSES));
  }

  private void runOnTable(String engine, String catalogKeys, Consumer<ManagedNamespace> check) {
    String yaml = "{" + catalogKeys.replace("@", directory.toString()) + "}";
    CatalogConfig config =
        CatalogConfig.of(new ConfigFile("tested", ConfigSection.parse("tested.yml", yaml)));
    try (Catalog catalog = config.factory().create(config, directory);
        ManagedNamespace namespace =
            ManagedNamespace.open(
                catalog, "history", () -> SharedEngines.getEngine(engine, config))) {
      namespace.getOperations().writeMarker("{}");
      namespace.loadTable(TABLE, List.of(getSourceFile()));
      namespace.getConnection().registerTables(List.of(TABLE));
      namespace
          .getConnection()
          .getCapability(Transactions.class)
          .stageFiles(new TableSchema("incoming", TABLE.columns()), List.of(getSourceFile()));
      check.accept(namespace);
    }
  }

  private static String getSourceFile() {
    return sources.resolve("rows.parquet").toString();
  }
}
