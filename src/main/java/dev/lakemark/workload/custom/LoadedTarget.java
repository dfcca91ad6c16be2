package dev.lakemark.workload.custom;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.dataset.custom.WriteStatement;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.QueryPhases;
import dev.lakemark.workload.StepOutcome;
import dev.lakemark.workload.WriteVerifier;
import dev.lakemark.workload.cdc.CommitMetrics;
import java.util.List;
import java.util.Map;

/** The copy of a user's table that Lakemark loaded, restored from its savepoint. */
final class LoadedTarget implements WriteTarget {
  private final BenchmarkCase benchmarkCase;
  private final QueryPhases queries;
  private final ManagedNamespace namespace;
  private final String table;
  private final Operation operation;
  private final TableFiles filesBefore;
  private final CommitMetrics commits;

  LoadedTarget(BenchmarkCase benchmarkCase, QueryPhases queries, WriteStatement statement) {
    this.benchmarkCase = benchmarkCase;
    this.queries = queries;
    table = statement.table().name();
    operation = statement.form().kind().getOperation();
    queries.getTables().beginChange(0);
    namespace = queries.getTables().getNamespace();
    filesBefore = namespace.listFiles(List.of(table));
    commits = new CommitMetrics(namespace, table);
  }

  @Override
  public NamespaceHandle getHandle() {
    return namespace.getOperations().getHandle();
  }

  @Override
  public CatalogConnection connect() {
    CatalogConnection connection = namespace.getConnection();
    connection.registerTables(benchmarkCase.getSuite().getTables());
    return connection;
  }

  @Override
  public void disconnect() {
    namespace.disconnect();
  }

  @Override
  public StepOutcome verifyFiles(StepOutcome state) {
    TableFiles filesAfter = namespace.listFiles(List.of(table));
    StepOutcome result = state.withMetrics(commits.collect(1).getFirst());
    return new WriteVerifier(namespace, benchmarkCase.target())
        .verifyChange(
            FileChanges.addMetrics(result, filesBefore, filesAfter),
            operation,
            Map.of(table, filesBefore));
  }

  @Override
  public void discardChanges() {
    queries.restoreRetainedTables();
  }
}
