package dev.lakemark.workload.standard;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.state.NamespaceSpec;
import dev.lakemark.catalog.state.TableStateManager;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.result.Metric;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.engine.Capability.Statistics;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.verify.VerificationQuery;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.ChangedBytes;
import dev.lakemark.workload.Phase;
import dev.lakemark.workload.QueryPhases;
import dev.lakemark.workload.StepId;
import dev.lakemark.workload.StepOutcome;
import dev.lakemark.workload.Workload;
import dev.lakemark.workload.WriteVerifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Loads every table of a suite from Parquet into an empty namespace. */
public final class LoadWorkload implements Workload {
  @Override
  public List<VerificationQuery> listVerificationQueries(BenchmarkCase benchmarkCase) {
    return benchmarkCase.getSuite().getTables().stream()
        .map(VerificationQuery::forChecksum)
        .toList();
  }

  @Override
  public List<Query> listStatements(BenchmarkCase benchmarkCase) {
    return List.of();
  }

  @Override
  public Supplier<Iteration> prepare(
      BenchmarkCase benchmarkCase, TableStateManager tables, Engine engine) {
    ManagedNamespace namespace = tables.prepareForTimedLoad();
    benchmarkCase.computeExpectedResults();
    QueryPhases queries = new QueryPhases(benchmarkCase, tables, engine);
    BenchmarkTarget target = benchmarkCase.target();
    Dataset dataset = benchmarkCase.suiteData().getOrCreateDataset();
    NamespaceSpec spec = tables.getNamespaceSpec();
    return () -> {
      tables.beginTimedLoad(namespace);
      List<Phase> steps = new ArrayList<>();
      for (TableSchema table : spec.tables()) {
        List<String> files = dataset.getFileLocations(table.name());
        Supplier<StepOutcome> verifier =
            () -> {
              VerificationQuery expected = benchmarkCase.getChecksumQuery(table, 0);
              var checksum = queries.verifyChecksum(namespace, table, expected);
              var result = new WriteVerifier(namespace, target).verifyLoad(checksum, table);
              return addMetrics(result, benchmarkCase, namespace, List.of(table.name()));
            };
        StepId id = StepId.of("load_" + table.name());
        steps.add(Phase.write(id, () -> namespace.loadTable(table, files), verifier));
        if (!table.layout().analyzed().isEmpty()) {
          steps.add(createAnalyzeStep(namespace, table));
        }
      }
      UnaryOperator<StepOutcome> addTotals =
          result ->
              addMetrics(result, benchmarkCase, namespace, spec.getTableNames())
                  .with(Metric.ofString("analyze"), target.getAnalyzeMode().toString());
      return new Iteration(
          new Phase.ParentStep(StepId.of("load"), steps, addTotals), namespace::finishLoad);
    };
  }

  private static Phase createAnalyzeStep(ManagedNamespace namespace, TableSchema table) {
    Statistics statistics = namespace.getConnection().getCapability(Statistics.class);
    List<String> columns = table.layout().analyzed();
    return Phase.write(
        StepId.of("analyze_" + table.name()),
        () -> statistics.analyzeTable(table),
        () -> {
          Set<String> missing = new TreeSet<>(columns);
          missing.removeAll(namespace.getAnalyzedColumns(table.name()));
          String difference = "There are no statistics on " + String.join(", ", missing) + ".";
          return StepOutcome.of(
                  "the catalog's list of statistics", missing.isEmpty() ? "" : difference)
              .with(Metric.ofString("columns"), String.join(" ", columns));
        });
  }

  private static StepOutcome addMetrics(
      StepOutcome result,
      BenchmarkCase benchmarkCase,
      ManagedNamespace namespace,
      List<String> tables) {
    Dataset dataset = benchmarkCase.suiteData().getOrCreateDataset();
    TableFiles files = namespace.listFiles(tables);
    return result
        .withRowCount(tables.stream().mapToLong(dataset::getRowCount).sum())
        .withFilesAfter(files)
        .withMetrics(new ChangedBytes(benchmarkCase).computeForLoad(files))
        .withPerformer(namespace.getConnection().findDelegateLibrary(Operation.LOAD));
  }
}
