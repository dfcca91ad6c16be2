package dev.lakemark.engine.python;

import static dev.lakemark.engine.python.WorkerProtocol.decodeResult;
import static dev.lakemark.engine.python.WorkerProtocol.decodeStringList;
import static dev.lakemark.engine.python.WorkerProtocol.encodeTable;
import static dev.lakemark.engine.python.WorkerProtocol.encodeTables;

import dev.lakemark.spi.Operation;
import dev.lakemark.spi.engine.Capability.CsvFiles;
import dev.lakemark.spi.engine.Capability.Maintenance;
import dev.lakemark.spi.engine.Capability.QueryWrites;
import dev.lakemark.spi.engine.Capability.SourceTables;
import dev.lakemark.spi.engine.Capability.Transactions;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.FileRowLimit;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.explain.ExecutedStatement;
import dev.lakemark.spi.explain.StatementLog;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.table.TableSchema;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** The single session of a worker. Each statement commits on its own. */
final class PythonCatalogConnection
    implements CatalogConnection, QueryWrites, Transactions, Maintenance, CsvFiles, SourceTables {
  private static final AtomicLong NEXT_STATEMENT_ID = new AtomicLong();

  private final WorkerProcess worker;
  private final Map<String, String> delegateLibraries;
  private final int maxFilesPerLoad;
  private Map<String, FileRowLimit> rowLimits = Map.of();

  PythonCatalogConnection(
      WorkerProcess worker, Map<String, String> delegateLibraries, int maxFilesPerLoad) {
    this.maxFilesPerLoad = maxFilesPerLoad;
    this.worker = worker;
    this.delegateLibraries = delegateLibraries;
  }

  @Override
  public Session getSession() {
    return this::executeStatement;
  }

  @Override
  public void setRowLimits(Map<String, FileRowLimit> limits) {
    rowLimits = maxFilesPerLoad > 0 ? limits : Map.of();
  }

  @Override
  public void loadTable(TableSchema table, List<String> files) {
    FileRowLimit limit = rowLimits.get(table.name());
    // Batches that are sorted separately would overlap, unlike the files of other engines.
    List<List<String>> batches =
        limit == null || !table.layout().sortedBy().isEmpty()
            ? List.of(files)
            : limit.partitionFiles(files, maxFilesPerLoad);
    batches.forEach(
        batch -> worker.call("load", Map.of("table", encodeTable(table), "files", batch)));
  }

  @Override
  public void writeTable(TableSchema table, String select) {
    StatementLog.add(ExecutedStatement.withoutPlan(select));
    worker.call("write_table", Map.of("table", encodeTable(table), "select", select));
  }

  @Override
  public void registerTables(List<TableSchema> tables) {
    worker.callWithTimeout("register_tables", Map.of("tables", encodeTables(tables)));
  }

  @Override
  public void registerSourceTables(List<SourceTable> tables) {
    worker.callWithTimeout(
        "register_sources",
        Map.of("sources", tables.stream().map(WorkerProtocol::encodeSource).toList()));
  }

  @Override
  public void registerCsv(TableSchema table, String file) {
    worker.callWithTimeout("register_csv", Map.of("table", encodeTable(table), "file", file));
  }

  @Override
  public void stageFiles(TableSchema schema, List<String> files) {
    worker.callWithTimeout("stage_files", Map.of("table", encodeTable(schema), "files", files));
  }

  @Override
  public int executeInTransaction(List<String> statements) {
    return getSession().executeAll(statements).size();
  }

  @Override
  public String explainQuery(String sql) {
    return worker.callWithTimeout("explain", Map.of("sql", sql)).getAsString();
  }

  @Override
  public List<String> compactTable(String table) {
    return decodeStringList(worker.call("compact", Map.of("table", table)));
  }

  @Override
  public List<String> vacuumTable(String table) {
    return decodeStringList(worker.call("vacuum", Map.of("table", table)));
  }

  @Override
  public Optional<String> findDelegateLibrary(Operation operation) {
    return Optional.ofNullable(delegateLibraries.get(operation.name().toLowerCase(Locale.ROOT)));
  }

  @Override
  public void cancel() {
    worker.kill();
  }

  /** The worker discards its tables on the next attach request. */
  @Override
  public void close() {}

  /** The rows stay in the worker until they are first accessed, which is after the timer stops. */
  private QueryResult executeStatement(String sql) {
    StatementLog.add(ExecutedStatement.withoutPlan(sql));
    long statementId = NEXT_STATEMENT_ID.incrementAndGet();

    return worker.call("run", Map.of("sql", sql, "statement_id", statementId)).getAsBoolean()
        ? QueryResult.ofDeferred(() ->
            decodeResult(worker.callWithTimeout("fetch", Map.of("statement_id", statementId))))
        : QueryResult.EMPTY;
  }
}
