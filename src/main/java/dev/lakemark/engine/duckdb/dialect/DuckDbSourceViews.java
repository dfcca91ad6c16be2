package dev.lakemark.engine.duckdb.dialect;

import static dev.lakemark.spi.Sql.quoteIdentifier;
import static dev.lakemark.spi.Sql.quoteLiteral;

import dev.lakemark.engine.duckdb.importer.DuckDbImporter;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableSnapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Views of users' tables, in an in-memory database that all sessions share. They cast no column of
 * a table format, because DuckDB skips no file by a filter on a cast.
 */
public final class DuckDbSourceViews {
  /** Starts with {@link DuckDbTableDialect#CATALOG}, so that the connection detaches it. */
  private static final String DATABASE = "lakemark_sources";

  public static final String SCHEMA = DATABASE + ".main";

  private final Session session;
  private final Map<String, String> databasesByMetadata = new HashMap<>();

  public DuckDbSourceViews(Session session) {
    this.session = session;
  }

  public static List<String> getRequiredExtensions(TableSnapshot snapshot) {
    return switch (snapshot) {
      case TableSnapshot.Files _ -> List.of();
      case TableSnapshot.DuckLake duckLake ->
          new DuckLakeDialect(duckLake.lake(), /* readOnly= */ true).getRequiredExtensions();
      default -> DuckDbTableDialect.getFormatExtensions(snapshot.getFormat());
    };
  }

  /** Returns the URI under which DuckDB opens {@code address}, a file of {@code snapshot}. */
  public static String toUri(TableSnapshot snapshot, String address) {
    return snapshot instanceof TableSnapshot.Delta ? DeltaDialect.toKernelUri(address) : address;
  }

  public void createView(SourceTable table) {
    session.execute("attach if not exists ':memory:' as " + DATABASE);
    String view = SCHEMA + "." + quoteIdentifier(table.getName());
    session.execute("create or replace view " + view + " as " + buildSelect(table));
  }

  private String buildSelect(SourceTable table) {
    String select = "select " + Sql.formatColumnList(table.schema()) + " from ";
    return switch (table.snapshot()) {
      case TableSnapshot.Delta delta ->
          select
              + "delta_scan(%s, version => %s)"
                  .formatted(
                      quoteLiteral(toUri(delta, delta.location().getAddress())), delta.version());
      case TableSnapshot.Iceberg iceberg -> select + buildIcebergScan(iceberg);
      case TableSnapshot.DuckLake duckLake ->
          select
              + "%s.%s.%s at (version => %s)"
                  .formatted(
                      attachDuckLake(duckLake.lake()),
                      quoteIdentifier(duckLake.lake().schema()),
                      quoteIdentifier(duckLake.table()),
                      duckLake.snapshotId());
      case TableSnapshot.Files files -> DuckDbImporter.buildSelect(session, table.schema(), files);
      default -> throw new UsageException(table.describeUnreadableFormat("DuckDB"));
    };
  }

  private static String buildIcebergScan(TableSnapshot.Iceberg snapshot) {
    StringBuilder arguments = new StringBuilder(quoteLiteral(snapshot.metadataFile()));
    if (snapshot.metadataFile().matches(".*(\\.gz\\.metadata\\.json|\\.metadata\\.json\\.gz)")) {
      arguments.append(", metadata_compression_codec => 'gzip'");
    }
    // An id also selects the snapshot's own schema, which may be older than the current one.
    if (!snapshot.isCurrent()) {
      snapshot.snapshotId().ifPresent(id -> arguments.append(", snapshot_from_id => " + id));
    }
    return "iceberg_scan(" + arguments + ")";
  }

  /** Returns the name of the database. DuckDB cannot attach a metadata file twice. */
  private String attachDuckLake(NamespaceHandle.DuckLake lake) {
    String database = databasesByMetadata.get(lake.metadata());
    if (database == null) {
      database = DATABASE + "_" + databasesByMetadata.size();
      new DuckLakeDialect(lake, /* readOnly= */ true).attachCatalogAs(session, database);
      databasesByMetadata.put(lake.metadata(), database);
    }
    return database;
  }
}
