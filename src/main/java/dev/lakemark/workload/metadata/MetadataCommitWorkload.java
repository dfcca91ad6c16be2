package dev.lakemark.workload.metadata;

import com.google.common.collect.Sets;
import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.state.TableStateManager;
import dev.lakemark.parquet.FooterReader;
import dev.lakemark.result.Metric;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.engine.Capability.QueryWrites;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.suite.metadata.EventStatements;
import dev.lakemark.verify.VerificationQuery;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.Phase;
import dev.lakemark.workload.PhasedWorkload;
import dev.lakemark.workload.QueryPhases;
import dev.lakemark.workload.StepId;
import dev.lakemark.workload.StepOutcome;
import dev.lakemark.workload.WriteVerifier;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Appends one row to a table of {@code fileCount} files, which is restored for each iteration. */
public final class MetadataCommitWorkload extends PhasedWorkload {
  @Override
  public List<VerificationQuery> listVerificationQueries(BenchmarkCase benchmarkCase) {
    return List.of();
  }

  @Override
  public List<Query> listStatements(BenchmarkCase benchmarkCase) {
    return List.of(MetadataCases.getStatements(benchmarkCase).getAppendSource());
  }

  @Override
  public Optional<String> checkSupport(BenchmarkCase benchmarkCase) {
    return MetadataCases.checkSupport(benchmarkCase);
  }

  @Override
  protected Iteration prepareIteration(BenchmarkCase benchmarkCase, QueryPhases queries) {
    EventStatements statements = MetadataCases.getStatements(benchmarkCase);
    TableSchema table = statements.table().schema();
    TableStateManager tables = queries.getTables();
    tables.beginChange(0);
    ManagedNamespace namespace = tables.getNamespace();
    TableFiles before = namespace.listFiles(List.of(table.name()));
    // A restore clears the engine's caches, which a writer that keeps committing has filled.
    tables.getNamespaceSpec().loadMetadata(namespace);
    QueryWrites writes = namespace.getConnection().getCapability(QueryWrites.class);
    String select = queries.getSql(statements.getAppendSource());
    StepId id =
        StepId.of(benchmarkCase.getStepName())
            .with(Metric.TABLE_FILES, (long) before.dataFiles().size())
            .with(Metric.TABLE_BYTES, before.totalBytes());
    Phase step =
        Phase.write(
            id,
            () -> writes.appendRows(table, select),
            () -> verifyAppend(benchmarkCase, queries, before));
    return new Iteration(step, queries::restoreRetainedTables);
  }

  /**
   * The old files are immutable, so the table is correct if it still has all of them, and a query
   * of the highest ids finds the new row once.
   */
  private static StepOutcome verifyAppend(
      BenchmarkCase benchmarkCase, QueryPhases queries, TableFiles before) {
    EventStatements statements = MetadataCases.getStatements(benchmarkCase);
    TableSchema table = statements.table().schema();
    ManagedNamespace namespace = queries.getTables().getNamespace();
    CatalogConnection connection = namespace.getConnection();
    connection.registerTables(List.of(table));
    Query check = statements.getAppendCheck();
    QueryResult rows = connection.getSession().execute(queries.getSql(check));
    TableFiles after = namespace.listFiles(List.of(table.name()));
    List<String> added =
        List.copyOf(Sets.difference(Set.copyOf(after.dataFiles()), Set.copyOf(before.dataFiles())));
    List<RangeInputFile> newFiles = namespace.openDataFiles(table.name(), added);
    StepOutcome state =
        StepOutcome.combine(
            List.of(
                MetadataCases.verifyResult(statements, check, rows),
                StepOutcome.of(
                    "the table's file list", findFileDifference(before, after, newFiles))));
    return new WriteVerifier(namespace, benchmarkCase.target())
        .verifyDataFiles(state, newFiles, /* partitioned= */ true)
        .withFilesAfter(after)
        .withRowCount(1)
        .withPerformer(connection.findDelegateLibrary(Operation.LOAD));
  }

  /** There is no new file if DuckLake inlines the row. */
  private static String findFileDifference(
      TableFiles before, TableFiles after, List<RangeInputFile> newFiles) {
    int keptCount = after.dataFiles().size() - newFiles.size();
    if (keptCount != before.dataFiles().size() || !after.deleteFiles().isEmpty()) {
      return "After the append, the table has %s of its %s earlier data files, and %s delete files."
          .formatted(keptCount, before.dataFiles().size(), after.deleteFiles().size());
    }
    long newRowCount =
        newFiles.stream()
            .flatMap(file -> FooterReader.readRowGroupSizes(file).stream())
            .mapToLong(FooterReader.RowGroupSize::rowCount)
            .sum();
    return newRowCount > 1 ? "The append wrote %s rows instead of 1.".formatted(newRowCount) : "";
  }
}
