package dev.lakemark.engine.duckdb;

import static dev.lakemark.engine.duckdb.dialect.DuckDbTableDialect.CATALOG;
import static dev.lakemark.spi.Sql.quoteIdentifier;
import static dev.lakemark.spi.Sql.quoteLiteral;

import dev.lakemark.engine.DmlStatement;
import dev.lakemark.engine.TemporaryViews;
import dev.lakemark.engine.duckdb.dialect.DeltaDialect;
import dev.lakemark.engine.duckdb.dialect.DuckDbSourceViews;
import dev.lakemark.engine.duckdb.dialect.DuckDbTableDialect;
import dev.lakemark.engine.duckdb.dialect.ParquetDialect;
import dev.lakemark.engine.duckdb.importer.DuckDbImporter;
import dev.lakemark.engine.jdbc.JdbcCatalogConnection;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.engine.Capability.CsvFiles;
import dev.lakemark.spi.engine.Capability.Maintenance;
import dev.lakemark.spi.engine.Capability.RowPositions;
import dev.lakemark.spi.engine.Capability.SourceTables;
import dev.lakemark.spi.engine.Capability.TimeTravel;
import dev.lakemark.spi.engine.Capability.Transactions;
import dev.lakemark.spi.engine.FileRowLimit;
import dev.lakemark.spi.engine.Importer;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.engine.ShadowTables;
import dev.lakemark.spi.jdbc.JdbcSession;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** A catalog attached to DuckDB. */
final class DuckDbCatalogConnection extends JdbcCatalogConnection
    implements TimeTravel, Transactions, Maintenance, CsvFiles, SourceTables, RowPositions {
  private final DuckDbTableDialect dialect;
  private final Supplier<JdbcSession> sessionFactory;

  private final String version;
  private final DuckDbPlanSource planSource;
  private final Map<TableSchema, List<String>> listedFiles = new HashMap<>();
  private Map<String, FileRowLimit> rowLimits = Map.of();
  private final Consumer<SourceTable> prepareSource;
  private final DuckDbSourceViews sourceViews;
  private String schema = "memory";
  private boolean hasSourceTables;

  /** {@code prepareSource} loads the extensions and creates the secrets that a table needs. */
  DuckDbCatalogConnection(
      DuckDbTableDialect dialect,
      Supplier<JdbcSession> sessionFactory,
      String version,
      Consumer<SourceTable> prepareSource) {
    super(sessionFactory.get(), dialect::attachCatalog);
    this.dialect = dialect;
    this.version = version;
    this.sessionFactory = sessionFactory;
    this.prepareSource = prepareSource;
    sourceViews = new DuckDbSourceViews(session);
    planSource = new DuckDbPlanSource(session);
    session.setPlanSource(planSource);
  }

  @Override
  public Session openSession() {
    return addSession(sessionFactory.get(), this::setSearchPath);
  }

  private void setSearchPath(Session target) {
    target.execute(
        hasSourceTables
            ? "set search_path = " + quoteLiteral(DuckDbSourceViews.SCHEMA + "," + schema)
            : "use " + schema);
  }

  @Override
  public void setRowLimits(Map<String, FileRowLimit> limits) {
    rowLimits = dialect.writesOneFilePerInsert() ? limits : Map.of();
  }

  @Override
  public void loadTable(TableSchema table, List<String> files) {
    FileRowLimit limit = rowLimits.get(table.name());
    if (limit == null || !table.layout().sortedBy().isEmpty()) {
      writeTable(table, buildSelect(table, files));
      return;
    }
    for (List<String> batch : limit.partitionFiles(files, 1)) {
      if (limit.countRows(batch) > limit.maxRowsPerFile()) {
        writeTable(table, buildSelect(table, batch));
      } else {
        dialect.writeTable(session, table, buildSelect(table, batch));
      }
    }
  }

  @Override
  public void writeTable(TableSchema table, String select) {
    String orderBy = "\n" + getOrderByClause(table.layout());
    FileRowLimit limit = rowLimits.get(table.name());
    if (limit == null) {
      dialect.writeTable(session, table, select + orderBy);
      return;
    }
    // The temporary table numbers the rows, so that each insert can take one file's range.
    session.execute("create or replace temporary table lakemark_rows as " + select + orderBy);
    long rowCount = session.execute("select count(*) from temp.main.lakemark_rows").getLong(0, 0);
    for (long offset = 0; offset == 0 || offset < rowCount; offset += limit.maxRowsPerFile()) {
      String range =
          "rowid >= %s and rowid < %s".formatted(offset, offset + limit.maxRowsPerFile());
      dialect.writeTable(
          session, table, "select * from temp.main.lakemark_rows where " + range + orderBy);
    }
    session.execute("drop table temp.main.lakemark_rows");
  }

  /** The name of a Delta table resolves to a view, which cannot be a target. */
  @Override
  public String prepareWrite(String sql) {
    return DmlStatement.parse(sql)
        .filter(_ -> dialect instanceof DeltaDialect)
        .map(dml -> dml.replaceTarget(dialect.getRelation(dml.getTable())))
        .orElse(sql);
  }

  @Override
  public void appendRows(TableSchema table, String select) {
    session.execute("insert into " + dialect.getRelation(table.name()) + " " + select);
  }

  /** DuckDB 2.0 reorders rows by partition while writing, unless they arrive in that order. */
  private String getOrderByClause(TableLayout layout) {
    String clause = layout.toOrderByClause(Sql::quoteIdentifier);
    if (clause.isEmpty()) {
      return clause;
    }
    StringBuilder orderBy = new StringBuilder("order by ");
    layout.partitions().forEach(partition -> orderBy.append(getPartitionKey(partition) + ", "));
    return orderBy + clause.strip().substring("order by ".length());
  }

  private String getPartitionKey(TableLayout.Partition partition) {
    String column = quoteIdentifier(partition.column());
    return switch (partition.transform()) {
      // A truncation preserves the order of its column.
      case IDENTITY, TRUNCATE -> column;
      case YEAR, MONTH, DAY, HOUR ->
          "date_trunc('%s', %s)".formatted(partition.transform().name(), column);
      case BUCKET -> dialect.getBucketExpression(column, partition.buckets());
    };
  }

  @Override
  public void registerTables(List<TableSchema> tables) {
    tables.forEach(table -> dialect.registerTable(session, table));
    schema = dialect.getSchema();
    setSearchPath(session);
  }

  @Override
  public void registerSourceTables(List<SourceTable> tables) {
    for (SourceTable table : tables) {
      prepareSource.accept(table);
      sourceViews.createView(table);
      hasSourceTables = true;
    }
    setSearchPath(session);
  }

  @Override
  public boolean registerFiles(Map<TableSchema, List<String>> filesByTable) {
    listedFiles.putAll(filesByTable);
    filesByTable.forEach((table, files) ->
        session.execute(
            "create or replace view %s as %s"
                .formatted(dialect.getRelation(table.name()), buildSelect(table, files))));
    registerTables(List.of());
    return true;
  }

  @Override
  public void stageFiles(TableSchema view, List<String> files) {
    getViews(session).createView(view.name(), buildSelect(view, files));
  }

  @Override
  public Session openSessionAsOf(Map<String, String> versions) {
    return getViews(openSession()).pinVersions(versions, dialect::getRelationAsOf);
  }

  private static TemporaryViews getViews(Session target) {
    return new TemporaryViews(target, Sql::quoteIdentifier);
  }

  /** A Parquet or Delta table is a view, which has no virtual columns. */
  @Override
  public Optional<Map<String, BitSet>> findLiveRows(String table) {
    return dialect instanceof ParquetDialect || dialect instanceof DeltaDialect
        ? Optional.empty()
        : DuckDbRowPositions.findLiveRows(session, dialect.getRelation(table));
  }

  @Override
  public <T> T readRowsBefore(String table, int position, Function<String, T> reader) {
    return reader.apply(
        DuckDbRowPositions.buildRelationBefore(dialect.getRelation(table), position));
  }

  @Override
  public List<String> vacuumTable(String table) {
    return session.executeAll(dialect.buildVacuumStatements(table));
  }

  @Override
  public List<String> compactTable(String table) {
    return session.executeAll(dialect.buildCompactionStatements(table));
  }

  @Override
  public List<String> compactChangedPartitions(String table) {
    return session.executeAll(dialect.buildPartitionCompactionStatements(table));
  }

  @Override
  public ShadowTables createShadowTables(List<TableSchema> tables, List<String> changes) {
    List<DmlStatement.Change> parsedChanges =
        changes.stream().flatMap(sql -> DmlStatement.parseChange(sql, tables).stream()).toList();
    List<TableSchema> mutableTables =
        parsedChanges.stream().map(DmlStatement.Change::table).distinct().toList();
    return dialect instanceof ParquetDialect files && parsedChanges.size() == changes.size()
        ? new OverlayShadowTables(session, files, listedFiles, mutableTables)
        : super.createShadowTables(tables, changes);
  }

  @Override
  public boolean canUpdateAndDeleteInOneMerge() {
    // Before 2.0, the iceberg extension has the same limit as ducklake.
    return dialect.canUpdateAndDeleteInOneMerge() && !version.startsWith("1.");
  }

  @Override
  public int executeInTransaction(List<String> statements) {
    if (!dialect.supportsMultiTableCommit()) {
      // DuckDB 2.0 rejects a transaction that the catalog cannot commit atomically.
      return session.executeAll(statements).size();
    }
    session.execute("begin");
    try {
      statements.forEach(session::execute);
    } catch (RuntimeException e) {
      session.execute("rollback");
      throw e;
    }
    session.execute("commit");
    return 1;
  }

  @Override
  public Optional<Importer> findImporter() {
    return Optional.of(new DuckDbImporter(session));
  }

  @Override
  public void close() {
    super.close();
    // Uses a new connection, because an existing one may be in a failed transaction.
    try (JdbcSession cleanupSession = sessionFactory.get()) {
      String attached =
          "select database_name from duckdb_databases() where starts_with(database_name, '%s')"
              .formatted(CATALOG);
      for (List<?> row : cleanupSession.execute(attached).rows()) {
        cleanupSession.execute("detach " + quoteIdentifier(String.valueOf(row.getFirst())));
      }
    }
  }

  private static String buildSelect(TableSchema table, List<String> files) {
    return DuckDbTableDialect.buildParquetSelect(
        table, files.stream().map(Sql::escapeGlob).toList());
  }

  @Override
  public boolean setProfilerEnabled(boolean enabled) {
    planSource.setProfilerEnabled(enabled);
    return true;
  }

  @Override
  public String explainQuery(String sql) {
    return session.execute("explain " + sql).getString(0, 1);
  }

  @Override
  public void registerCsv(TableSchema table, String file) {
    String columns =
        Sql.formatColumns(
            table,
            column -> quoteLiteral(column.name()) + ": '" + Sql.formatType(column.type()) + "'");
    String scan =
        "from read_csv(%s, header = true, auto_detect = false, columns = {%s})"
            .formatted(quoteLiteral(Sql.escapeGlob(file)), columns);
    getViews(session).createView(table.name(), scan);
  }
}
