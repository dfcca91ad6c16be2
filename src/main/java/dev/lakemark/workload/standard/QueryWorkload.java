package dev.lakemark.workload.standard;

import static java.util.stream.Collectors.toSet;

import dev.lakemark.catalog.state.TableStateManager;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.sql.SqlToken;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.verify.VerificationQuery;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.Phase;
import dev.lakemark.workload.QueryPhases;
import dev.lakemark.workload.StepId;
import dev.lakemark.workload.StepOutcome;
import dev.lakemark.workload.Workload;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs the query that the benchmark method names, after {@code dmRounds} maintenance rounds. */
public class QueryWorkload implements Workload {
  @Override
  public List<VerificationQuery> listVerificationQueries(BenchmarkCase benchmarkCase) {
    return List.of(
        VerificationQuery.of(findQuery(benchmarkCase))
            .withRefreshCount(benchmarkCase.getRefreshCount()));
  }

  @Override
  public List<Query> listStatements(BenchmarkCase benchmarkCase) {
    return List.of(findQuery(benchmarkCase));
  }

  @Override
  public int getUntimedRoundCount(BenchmarkCase benchmarkCase) {
    return benchmarkCase.roundCount();
  }

  @Override
  public Supplier<Iteration> prepare(
      BenchmarkCase benchmarkCase, TableStateManager tables, Engine engine) {
    QueryPhases queries = new QueryPhases(benchmarkCase, tables, engine);
    Query query = findQuery(benchmarkCase);
    Optional<String> sql = Optional.of(queries.getSql(query));
    Session session = tables.prepareTablesForQueries(benchmarkCase.getRefreshCount()).getSession();
    Supplier<QueryResult> execution = queries.prepareQuery(query, session);
    var verifier = createVerifier(benchmarkCase, queries, query);
    Metrics inputMetrics = describeInput(sql.get(), tables).withAll(describeSuite(tables));
    int executionCount = benchmarkCase.spec().warmupCount() + benchmarkCase.spec().iterationCount();
    AtomicInteger executionCounter = new AtomicInteger();
    return () -> {
      int executionNumber = executionCounter.incrementAndGet();
      StepId id = new StepId(benchmarkCase.getStepName(), "", null, inputMetrics);
      if (executionNumber == 1 && benchmarkCase.target().options().cold()) {
        tables.evictFromPageCache();
        id = id.with(Metric.COLD, true);
      }
      var stepVerifier =
          executionNumber < executionCount
              ? verifier
              : verifier.andThen(result -> addFileChanges(result, tables));
      return new Iteration(new Phase.Step(id, execution, stepVerifier), () -> {}, sql);
    };
  }

  /** Returns the function that checks a result of {@code query}. */
  protected Function<QueryResult, StepOutcome> createVerifier(
      BenchmarkCase benchmarkCase, QueryPhases queries, Query query) {
    return queries.createVerifier(query, benchmarkCase.getRefreshCount());
  }

  private static Query findQuery(BenchmarkCase benchmarkCase) {
    return Query.findByName(
        benchmarkCase.getSuite(), benchmarkCase.getMethodName(), benchmarkCase.getScale());
  }

  /** Returns the file counts and size of the tables that {@code sql} names. */
  private static Metrics describeInput(String sql, TableStateManager tables) {
    Set<String> words = SqlToken.of(sql).stream().map(SqlToken::text).collect(toSet());
    List<String> names =
        tables.getNamespaceSpec().getTableNames().stream()
            .filter(name -> words.contains(name.toLowerCase(Locale.ROOT)))
            .toList();
    return tables
        .findPreparedFiles(names)
        .map(files ->
            Metrics.of(Metric.TABLE_FILES, (long) files.dataFiles().size())
                .with(Metric.TABLE_DELETE_FILES, (long) files.deleteFiles().size())
                .with(Metric.TABLE_BYTES, files.totalBytes()))
        .orElse(Metrics.EMPTY);
  }

  private static Metrics describeSuite(TableStateManager tables) {
    return tables
        .findPreparedFiles(tables.getNamespaceSpec().getTableNames())
        .map(files ->
            Metrics.of(Metric.SUITE_FILES, (long) files.dataFiles().size())
                .with(Metric.SUITE_DELETE_FILES, (long) files.deleteFiles().size())
                .with(Metric.SUITE_BYTES, files.totalBytes()))
        .orElse(Metrics.EMPTY);
  }

  /** Compares file names, because a background rewrite may keep the file count. */
  private static StepOutcome addFileChanges(StepOutcome result, TableStateManager tables) {
    return tables
        .findDataFileChanges()
        .map(files ->
            result
                .with(Metric.FILES_BEFORE, (long) files.before().size())
                .with(Metric.FILES_AFTER, (long) files.after().size())
                .with(Metric.FILES_CHANGED, !files.after().equals(files.before())))
        .orElse(result);
  }
}
