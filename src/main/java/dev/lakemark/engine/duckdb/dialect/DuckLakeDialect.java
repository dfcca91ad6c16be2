package dev.lakemark.engine.duckdb.dialect;

import static dev.lakemark.spi.Sql.quoteIdentifier;
import static dev.lakemark.spi.Sql.quoteLiteral;
import static java.util.stream.Collectors.joining;

import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import java.util.ArrayList;
import java.util.List;

/** DuckLake tables. */
record DuckLakeDialect(NamespaceHandle.DuckLake handle, boolean readOnly)
    implements DuckDbTableDialect {
  @Override
  public List<String> getRequiredExtensions() {
    if (handle.metadata().startsWith("postgres:")) {
      return List.of("postgres_scanner", "ducklake");
    }
    return isSqlite() ? List.of("sqlite_scanner", "ducklake") : List.of("ducklake");
  }

  @Override
  public void attachCatalog(Session session) {
    attachCatalogAs(session, CATALOG);
  }

  void attachCatalogAs(Session session, String database) {
    session.execute(
        "attach %s as %s (data_path %s, override_data_path %s, data_inlining_row_limit %s%s)"
            .formatted(
                quoteLiteral("ducklake:" + handle.metadata()),
                database,
                quoteLiteral(handle.dataLocation().getAddress() + "/"),
                handle.overrideDataPath(),
                handle.inliningRowLimit(),
                getAccessOptions()));
  }

  private String getAccessOptions() {
    String busyTimeout = isSqlite() ? ", meta_busy_timeout 20000" : "";
    if (readOnly || handle.readOnly()) {
      // Otherwise the first checkpoint upgrades a metadata file to this version's storage format.
      return busyTimeout + ", read_only";
    }
    // In its default journal mode, SQLite blocks readers during a write.
    return isSqlite() ? busyTimeout + ", meta_journal_mode 'WAL'" : "";
  }

  @Override
  public void writeTable(Session session, TableSchema table, String select) {
    String relation = getRelation(table.name());
    if (table.layout().partitions().isEmpty()) {
      session.execute("create table " + relation + " as " + select);
      return;
    }
    session.execute("create table " + relation + " as " + select + " limit 0");
    session.execute(
        table.layout().partitions().stream()
            .map(DuckLakeDialect::formatPartitionKey)
            .collect(joining(", ", "alter table " + relation + " set partitioned by (", ")")));
    session.execute("insert into " + relation + " " + select);
  }

  @Override
  public boolean canUpdateAndDeleteInOneMerge() {
    return false;
  }

  @Override
  public String getSchema() {
    return CATALOG + "." + quoteIdentifier(handle.schema());
  }

  @Override
  public List<String> buildCompactionStatements(String table) {
    String name = quoteLiteral(table);
    String schema = quoteLiteral(handle.schema());
    String arguments = "'%s', %s, schema => %s".formatted(CATALOG, name, schema);
    List<String> statements = new ArrayList<>();
    if (handle.inliningRowLimit() > 0) {
      statements.add(
          "call ducklake_flush_inlined_data('%s', table_name => %s, schema_name => %s)"
              .formatted(CATALOG, name, schema));
    }
    // Merging skips files with deletes, and by default only a 95 % deleted file is rewritten.
    statements.add("call ducklake_rewrite_data_files(" + arguments + ", delete_threshold => 0.0)");
    statements.add("call ducklake_merge_adjacent_files(" + arguments + ")");
    return statements;
  }

  /** Both calls are catalog-wide, so vacuum is supported only in a catalog with one namespace. */
  @Override
  public List<String> buildVacuumStatements(String table) {
    return List.of(
        "call ducklake_expire_snapshots('" + CATALOG + "', older_than => now())",
        "call ducklake_cleanup_old_files('" + CATALOG + "', cleanup_all => true)");
  }

  @Override
  public String getBucketExpression(String column, int bucketCount) {
    return "(murmur3_32(%s) & %s) %% %s".formatted(column, Integer.MAX_VALUE, bucketCount);
  }

  /** DuckLake's month and day transforms are cyclic, so they are combined with the larger units. */
  private static String formatPartitionKey(TableLayout.Partition partition) {
    String template =
        switch (partition.transform()) {
          case IDENTITY -> "@";
          case YEAR -> "year(@)";
          case MONTH -> "year(@), month(@)";
          case DAY -> "year(@), month(@), day(@)";
          case HOUR -> "year(@), month(@), day(@), hour(@)";
          case TRUNCATE -> throw new IllegalArgumentException("DuckLake has no truncate transform");
          case BUCKET -> "bucket(" + partition.buckets() + ", @)";
        };
    return template.replace("@", quoteIdentifier(partition.column()));
  }

  private boolean isSqlite() {
    return handle.metadata().startsWith("sqlite:");
  }
}
