package dev.lakemark.engine.spark;

import static dev.lakemark.engine.spark.dialect.SparkSql.quoteIdentifier;

import dev.lakemark.engine.TemporaryViews;
import dev.lakemark.engine.spark.dialect.DirectoryDialect;
import dev.lakemark.engine.spark.dialect.ParquetScanSql;
import dev.lakemark.engine.spark.dialect.SparkSql;
import dev.lakemark.engine.spark.dialect.ViewShadowTables;
import dev.lakemark.spi.engine.Capability.ConcurrentSessions;
import dev.lakemark.spi.engine.Capability.CsvFiles;
import dev.lakemark.spi.engine.Capability.Maintenance;
import dev.lakemark.spi.engine.Capability.QueryWrites;
import dev.lakemark.spi.engine.Capability.Statistics;
import dev.lakemark.spi.engine.Capability.TimeTravel;
import dev.lakemark.spi.engine.Capability.Transactions;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.FileRowLimit;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.engine.ShadowTables;
import dev.lakemark.spi.spark.SparkTableDialect;
import dev.lakemark.spi.table.TableSchema;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Executes the statements of a table format's dialect over a transport to Spark. */
public class SparkCatalogConnection
    implements CatalogConnection,
        ConcurrentSessions,
        TimeTravel,
        QueryWrites,
        Transactions,
        Maintenance,
        Statistics,
        CsvFiles {
  private final SparkTableDialect dialect;
  private final SparkTransport transport;
  private final RowLimitedSession session;
  private final Map<String, List<String>> columnsByTable = new ConcurrentHashMap<>();
  private final Map<String, TableSchema> registeredTables = new ConcurrentHashMap<>();

  public SparkCatalogConnection(SparkTableDialect dialect, SparkTransport transport) {
    this.dialect = dialect;
    this.transport = transport;
    try {
      session = new RowLimitedSession(dialect.wrapSession(transport.openSession(), columnsByTable));
      dialect.buildSetupStatements().forEach(session::execute);
    } catch (RuntimeException e) {
      transport.close();
      throw e;
    }
  }

  @Override
  public Session getSession() {
    return session;
  }

  @Override
  public Session openSession() {
    Session newSession = dialect.wrapSession(transport.openSession(), columnsByTable);
    newSession.executeAll(dialect.buildRegisterStatements(registeredTables.values()));
    return newSession;
  }

  @Override
  public void loadTable(TableSchema table, List<String> files) {
    writeTable(table, ParquetScanSql.createScan(session, "load", table, files));
  }

  @Override
  public void writeTable(TableSchema table, String select) {
    declareTable(table);
    session.applyLimit(table.name());
    session.executeAll(
        dialect.buildInsertStatements(
            table, select + "\n" + table.layout().toOrderByClause(SparkSql::quoteIdentifier)));
  }

  @Override
  public void appendRows(TableSchema table, String select) {
    session.executeAll(dialect.buildInsertStatements(table, select));
  }

  @Override
  public void setRowLimits(Map<String, FileRowLimit> limits) {
    if (dialect instanceof DirectoryDialect) {
      session.setLimits(limits);
    }
  }

  /** OPTIMIZE has a limit in bytes, and a row limit would split its files again. */
  @Override
  public List<String> compactTable(String table) {
    session.removeLimit();
    return session.executeAll(dialect.buildCompactionStatements(table));
  }

  @Override
  public List<String> compactChangedPartitions(String table) {
    session.removeLimit();
    return session.executeAll(dialect.buildPartitionCompactionStatements(table));
  }

  @Override
  public void analyzeTable(TableSchema table) {
    session.execute(dialect.buildAnalyzeStatement(table));
  }

  @Override
  public void registerTables(List<TableSchema> tables) {
    tables.forEach(this::declareTable);
    tables.forEach(table -> registeredTables.put(table.name(), table));
    session.executeAll(dialect.buildRegisterStatements(tables));
  }

  private void declareTable(TableSchema table) {
    session.executeAll(dialect.buildDeclareStatements(table));
    columnsByTable.put(table.name().toLowerCase(Locale.ROOT), table.getColumnNames());
  }

  @Override
  public void stageFiles(TableSchema view, List<String> files) {
    String scan = ParquetScanSql.createScan(session, "stage_" + view.name(), view, files);
    getViews(session).createView(view.name(), scan);
  }

  @Override
  public Session openSessionAsOf(Map<String, String> versions) {
    return getViews(openSession()).pinVersions(versions, dialect::getRelationAsOf);
  }

  private static TemporaryViews getViews(Session target) {
    return new TemporaryViews(target, SparkSql::quoteIdentifier);
  }

  @Override
  public List<String> vacuumTable(String table) {
    return session.executeAll(dialect.buildVacuumStatements(table));
  }

  @Override
  public ShadowTables createShadowTables(List<TableSchema> tables, List<String> changes) {
    session.execute(ViewShadowTables.SETUP_STATEMENT);
    return new ViewShadowTables(tables);
  }

  @Override
  public int executeInTransaction(List<String> statements) {
    return session.executeAll(statements).size();
  }

  @Override
  public void cancel() {
    transport.cancel();
  }

  @Override
  public void close() {
    try (transport) {
      if (!transport.isBroken()) {
        dialect.buildTeardownStatements().forEach(session::execute);
      }
    }
  }

  @Override
  public String explainQuery(String sql) {
    return session.execute("explain " + sql).getString(0, 0);
  }

  @Override
  public void registerCsv(TableSchema table, String file) {
    String columns = SparkSql.formatColumnDefinitions(table);
    session.execute(
        "create or replace temporary view %s (%s) using csv options (path %s, header true, escape '\"', __globPaths__ false)"
            .formatted(quoteIdentifier(table.name()), columns, SparkSql.quoteLiteral(file)));
  }
}
