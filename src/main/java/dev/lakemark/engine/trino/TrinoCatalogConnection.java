package dev.lakemark.engine.trino;

import static dev.lakemark.spi.Sql.quoteIdentifier;
import static dev.lakemark.spi.Sql.quoteLiteral;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.lakemark.engine.jdbc.CleanupLog;
import dev.lakemark.engine.jdbc.JdbcCatalogConnection;
import dev.lakemark.engine.jdbc.JdbcEndpoint;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.engine.Capability.Maintenance;
import dev.lakemark.spi.engine.Capability.Statistics;
import dev.lakemark.spi.engine.Capability.TimeTravel;
import dev.lakemark.spi.engine.Capability.Transactions;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * An Iceberg namespace in Trino. Trino has no temporary views, so source files and old snapshots
 * are exposed in schemas of the Hive catalog, which are dropped when the connection closes.
 */
final class TrinoCatalogConnection extends JdbcCatalogConnection
    implements TimeTravel, Transactions, Maintenance, Statistics {
  private final JdbcEndpoint endpoint;
  private final TrinoCatalogs catalogs;
  private final String catalogName;
  private final String catalog;
  private final String namespace;
  private final WriteSettings writeSettings;

  private final CleanupLog cleanupLog;
  private final Map<String, String> stagedViews = new ConcurrentHashMap<>();
  private final Set<String> registeredTables = new LinkedHashSet<>();
  private final Supplier<String> sourceSchema = Suppliers.memoize(this::createTemporarySchema);
  private int externalTableCount;

  TrinoCatalogConnection(
      JdbcEndpoint endpoint,
      TrinoCatalogs catalogs,
      NamespaceHandle.Iceberg handle,
      EngineContext context) {
    super(endpoint.openSession(), _ -> {});
    this.endpoint = endpoint;
    this.catalogs = catalogs;
    writeSettings = handle.writeSettings();
    catalogName = catalogs.icebergCatalog().orElseGet(ExternalTables::createTemporaryName);
    catalog = quoteIdentifier(catalogName);
    namespace = catalog + "." + quoteIdentifier(handle.namespace());

    cleanupLog = CleanupLog.open(context, endpoint.url(), session::execute);
    try {
      if (catalogs.icebergCatalog().isEmpty()) {
        String createStatement = catalogs.buildCreateCatalog(catalog, handle.catalog());
        cleanupLog.add("drop catalog if exists " + catalog);
        session.execute(createStatement);
      }
      configureSession(session, namespace);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public Session getSession() {
    return sql -> session.execute(TrinoSqlRewriter.replaceNames(sql, stagedViews));
  }

  @Override
  public Session openSession() {
    return addSession(endpoint.openSession(), opened -> configureSession(opened, namespace));
  }

  @Override
  public Session openSessionAsOf(Map<String, String> versions) {
    String snapshotSchema = createTemporarySchema();
    for (String table : Sets.union(registeredTables, versions.keySet())) {
      String version = versions.get(table);
      String view = snapshotSchema + "." + quoteIdentifier(table);
      String asOf = version == null ? "" : " for version as of " + Long.parseLong(version);
      session.execute("create view " + view + " as select * from " + getRelation(table) + asOf);
    }
    return addSession(endpoint.openSession(), opened -> configureSession(opened, snapshotSchema));
  }

  @Override
  public void loadTable(TableSchema table, List<String> files) {
    writeTable(table, buildSelect(table, files));
  }

  @Override
  public void writeTable(TableSchema table, String select) {
    List<String> sortColumns = table.layout().sortedBy();
    // Trino ignores an insert's ORDER BY, and sorts each file by the table's sort order.
    if (!sortColumns.isEmpty()) {
      session.execute(
          "alter table %s set properties sorted_by = %s"
              .formatted(getRelation(table.name()), formatArray(sortColumns)));
    }
    getSession().execute("insert into " + getRelation(table.name()) + " " + select);
  }

  @Override
  public void analyzeTable(TableSchema table) {
    session.execute(
        "analyze %s with (columns = %s)"
            .formatted(getRelation(table.name()), formatArray(table.layout().analyzed())));
  }

  @Override
  public void registerTables(List<TableSchema> tables) {
    tables.forEach(table -> registeredTables.add(table.name()));
  }

  @Override
  public void stageFiles(TableSchema schema, List<String> files) {
    String view = sourceSchema.get() + "." + quoteIdentifier(schema.name());
    session.execute("create or replace view " + view + " as " + buildSelect(schema, files));
    stagedViews.put(schema.name(), view);
  }

  @Override
  public List<String> compactTable(String table) {
    // By default, files of 100 MB or more are skipped.
    String optimize =
        "alter table %s execute optimize(file_size_threshold => '1TB')"
            .formatted(getRelation(table));
    return session.executeAll(List.of(optimize));
  }

  @Override
  public List<String> vacuumTable(String table) {
    List<String> statements = new ArrayList<>();
    for (String procedure : List.of("expire_snapshots", "remove_orphan_files")) {
      // The default minimum retention is seven days.
      session.execute("set session %s.%s_min_retention = '0s'".formatted(catalog, procedure));
      statements.add(
          "alter table %s execute %s(retention_threshold => '0s')"
              .formatted(getRelation(table), procedure));
    }
    return session.executeAll(statements);
  }

  @Override
  protected void cleanUp() {
    cleanupLog.close();
  }

  /** A server that lacks one of these session properties reads the table's property instead. */
  private void applyWriteSettings(Session target) {
    String codec = writeSettings.compression().replace(WriteSettings.UNCOMPRESSED, "none");
    setPropertyIfExists(target, "compression_codec", codec.toUpperCase(Locale.ROOT));
    setPropertyIfExists(target, "target_max_file_size", writeSettings.targetFileSize() + "B");
  }

  private void setPropertyIfExists(Session target, String name, String value) {
    String pattern = catalogName.toLowerCase(Locale.ROOT) + "." + name;
    if (target.execute("show session like " + quoteLiteral(pattern)).getRowCount() > 0) {
      target.execute("set session %s.%s = %s".formatted(catalog, name, quoteLiteral(value)));
    }
  }

  /** Disables statistics on write, because they are a separate step, as in the other engines. */
  private void configureSession(Session target, String schema) {
    target.execute("use " + schema);
    target.execute("set session " + catalog + ".collect_extended_statistics_on_write = false");
    applyWriteSettings(target);
  }

  private String buildSelect(TableSchema table, List<String> files) {
    List<String> uris = files.stream().map(catalogs::toFileUri).toList();
    return ExternalTables.buildSelect(table, uris, this::createExternalTable);
  }

  private String createExternalTable(TableSchema table, String location) {
    String name = sourceSchema.get() + ".files_" + externalTableCount++;
    String columns =
        Sql.formatColumns(
            table, column -> quoteIdentifier(column.name()) + " " + getHiveType(column));
    if (table.columns().stream().anyMatch(column -> column.type().equals(ColumnType.TIMESTAMP))) {
      // The Hive connector accepts only timestamps of the session's precision.
      session.execute(
          "set session %s.timestamp_precision = 'MICROSECONDS'"
              .formatted(quoteIdentifier(catalogs.sourceCatalog())));
    }
    session.execute(
        "create table %s (%s) with (format = 'PARQUET', external_location = %s)"
            .formatted(name, columns, quoteLiteral(location)));
    return name;
  }

  private static String getHiveType(Column column) {
    ColumnType type = column.type();
    return type.equals(ColumnType.TIMESTAMP) ? "TIMESTAMP(6)" : Sql.formatType(type);
  }

  /** Dropping the schema's external tables does not delete their files. */
  private String createTemporarySchema() {
    String schema =
        quoteIdentifier(catalogs.sourceCatalog()) + "." + ExternalTables.createTemporaryName();
    cleanupLog.add("drop schema if exists " + schema + " cascade");
    session.execute("create schema " + schema);
    return schema;
  }

  private String getRelation(String table) {
    return namespace + "." + quoteIdentifier(table);
  }

  private static String formatArray(List<String> names) {
    return names.stream().map(Sql::quoteLiteral).collect(joining(", ", "array[", "]"));
  }

  @Override
  public int executeInTransaction(List<String> statements) {
    return getSession().executeAll(statements).size();
  }
}
