package dev.lakemark.workload.tpch;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.verify.ExpectedResultProvider;
import dev.lakemark.verify.ExpectedResultProvider.SourcedResult;
import dev.lakemark.verify.ReferenceEngine;
import dev.lakemark.verify.VerificationQuery;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.Phase;
import dev.lakemark.workload.QueryPhases;
import dev.lakemark.workload.StepId;
import dev.lakemark.workload.StepOutcome;
import dev.lakemark.workload.WritePhases;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Verifies the queries of a throughput test against the table states they could have read. */
final class ThroughputVerifier {
  private final BenchmarkCase benchmarkCase;
  private final QueryPhases queries;
  private final WritePhases writes;
  private final int finalRefreshCount;
  private final List<QueryExecution> executions = new ArrayList<>();
  private boolean expectedResultsPrepared;

  /** The refresh counts around one execution, which the thread of its stream records. */
  private static final class QueryExecution {
    private final Query query;
    private int firstRefreshCount = Integer.MAX_VALUE;
    private int lastRefreshCount;

    QueryExecution(Query query) {
      this.query = query;
    }
  }

  /** Only the expected results at {@code finalRefreshCount} are computed before the test. */
  ThroughputVerifier(
      BenchmarkCase benchmarkCase, QueryPhases queries, WritePhases writes, int finalRefreshCount) {
    this.benchmarkCase = benchmarkCase;
    this.queries = queries;
    this.writes = writes;
    this.finalRefreshCount = finalRefreshCount;
  }

  /** Returns the step of {@code query}, between callbacks that record its refresh window. */
  Phase createStep(StepId id, Query query, Session session) {
    QueryExecution execution = new QueryExecution(query);
    executions.add(execution);
    Runnable before = () -> execution.firstRefreshCount = writes.getFinishedRefreshCount();
    Runnable after = () -> execution.lastRefreshCount = writes.getStartedRefreshCount();
    var step =
        new Phase.Step(id, queries.prepareQuery(query, session), rows -> verify(execution, rows));
    return new Phase.Sequential(
        List.of(new Phase.Callback(before), step, new Phase.Callback(after)));
  }

  /** Called when all streams have finished. */
  private StepOutcome verify(QueryExecution execution, QueryResult actual) {
    Query query = execution.query;
    var window = new RefreshWindow(execution.firstRefreshCount, execution.lastRefreshCount);
    if (window.firstRefreshCount() == finalRefreshCount || findChangingTables(query).isEmpty()) {
      return queries.createVerifier(query, finalRefreshCount).apply(actual);
    }
    ExpectedResultProvider expectedResults = benchmarkCase.suiteData().getDefaultEngineResults();
    if (!expectedResultsPrepared) {
      expectedResultsPrepared = true;
      expectedResults.computeMissing(listStartStates());
    }
    String suffix = window.overlapsRefresh() ? " (it overlapped a refresh)" : "";
    return RefreshWindow.verifyResult(
        actual,
        window.listStates(VerificationQuery.of(query), findChangingTables(query)),
        state -> {
          SourcedResult expected = expectedResults.getExpectedResult(state);
          return new SourcedResult(expected.result(), expected.source() + suffix);
        });
  }

  /** Most queries read the state at their start, so those results are computed in one batch. */
  private List<VerificationQuery> listStartStates() {
    return executions.stream()
        .filter(each -> each.firstRefreshCount < finalRefreshCount)
        .filter(each -> !findChangingTables(each.query).isEmpty())
        .map(each -> VerificationQuery.of(each.query).withRefreshCount(each.firstRefreshCount))
        .toList();
  }

  /** A name in a SQL comment also matches, which only adds states with the same result. */
  private List<String> findChangingTables(Query query) {
    return benchmarkCase.getRefreshSequence().findModifiedInputs(VerificationQuery.of(query).sql());
  }

  /**
   * The table states that a query could have read while refresh functions were running.
   *
   * <p>Each table has any refresh count in the window, independently of the others: an engine may
   * commit a function table by table, and may take each table's snapshot at a different moment.
   *
   * @param firstRefreshCount the number of functions that had finished when the query started
   * @param lastRefreshCount the number of functions that had started when the query finished
   */
  record RefreshWindow(int firstRefreshCount, int lastRefreshCount) {
    boolean overlapsRefresh() {
      return lastRefreshCount > firstRefreshCount;
    }

    /** Returns {@code query} on each state of {@code tableNames}, the most probable first. */
    List<VerificationQuery> listStates(VerificationQuery query, List<String> tableNames) {
      List<Integer> refreshCounts =
          IntStream.rangeClosed(firstRefreshCount, lastRefreshCount).boxed().toList();
      return Lists.cartesianProduct(Collections.nCopies(tableNames.size(), refreshCounts)).stream()
          .sorted(Comparator.comparingInt(state -> Collections.max(state) - Collections.min(state)))
          .map(state -> Maps.toMap(tableNames, name -> state.get(tableNames.indexOf(name))))
          .map(query::withTableRefreshCounts)
          .toList();
    }

    /**
     * Compares {@code actual} with the result of each of {@code states}, until one matches.
     *
     * @throws ReferenceEngine.ReferenceQueryException if none matches and a result is unknown
     */
    static StepOutcome verifyResult(
        QueryResult actual,
        List<VerificationQuery> states,
        Function<VerificationQuery, SourcedResult> expectedResults) {
      Optional<ReferenceEngine.ReferenceQueryException> failure = Optional.empty();
      for (VerificationQuery state : states) {
        try {
          StepOutcome result = StepOutcome.of(expectedResults.apply(state), actual);
          if (!result.isWrong()) {
            return result;
          }
        } catch (ReferenceEngine.ReferenceQueryException e) {
          failure = Optional.of(e);
        }
      }
      if (failure.isPresent()) {
        throw failure.get();
      }
      return StepOutcome.of(expectedResults.apply(states.getFirst()), actual);
    }
  }
}
