package dev.lakemark.workload;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.state.TableStateManager;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.storage.StorageService;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.verify.ExpectedResultProvider;
import dev.lakemark.verify.ExpectedResultProvider.SourcedResult;
import dev.lakemark.verify.FileChecksum;
import dev.lakemark.verify.ReferenceEngine;
import dev.lakemark.verify.TableChecksum;
import dev.lakemark.verify.VerificationQuery;
import dev.lakemark.verify.VerificationResult;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Builds the phases that run queries in one trial, and the verifiers of their results. */
public final class QueryPhases {
  /** Its cache serves all trials of this JVM. */
  private static final FileChecksum FILE_CHECKSUM = new FileChecksum();

  private final BenchmarkCase benchmarkCase;
  private final TableStateManager tables;
  private final Engine engine;
  private final ExpectedResultProvider expectedResults;
  private final Set<String> readOnlySql = new HashSet<>();

  public QueryPhases(BenchmarkCase benchmarkCase, TableStateManager tables, Engine engine) {
    this.benchmarkCase = benchmarkCase;
    this.tables = tables;
    this.engine = engine;
    expectedResults = benchmarkCase.suiteData().getExpectedResults();
  }

  BenchmarkCase getBenchmarkCase() {
    return benchmarkCase;
  }

  public TableStateManager getTables() {
    return tables;
  }

  public Engine getEngine() {
    return engine;
  }

  /**
   * Leaves tables that outlive the run as they were loaded, so that --skip-datagen can read them.
   */
  public void restoreRetainedTables() {
    if (benchmarkCase.target().isInWorkDirectory() || tables.getNamespace().getMarker().kept()) {
      tables.prepareTables(0);
    }
  }

  /** Returns the text that the engine receives. */
  public String getSql(Query query) {
    String sql = benchmarkCase.target().engine().getQuerySql(query);
    return engine.rewriteSql(sql, benchmarkCase.getSuite().getAllTables());
  }

  /**
   * Returns the execution of {@code query}, to be timed. If the engine does not accept the text as
   * read-only, the execution throws without sending it, so that only this query fails.
   */
  public Supplier<QueryResult> prepareQuery(Query query, Session session) {
    String sql = getSql(query);
    try {
      if (!readOnlySql.contains(sql)) {
        engine.checkReadOnly(sql);
        readOnlySql.add(sql);
      }
    } catch (EngineException e) {
      return () -> ExceptionUtils.rethrow(e);
    }
    return () -> session.execute(sql);
  }

  /** Returns the step of one query among many. Without an expected result, only it fails. */
  public Phase createStep(StepId id, Query query, Session session, int refreshCount) {
    Supplier<QueryResult> execution = prepareQuery(query, session);
    try {
      return new Phase.Step(id, execution, createVerifier(query, refreshCount));
    } catch (ReferenceEngine.ReferenceQueryException e) {
      return new Phase.Step(id, execution, _ -> ExceptionUtils.rethrow(e));
    }
  }

  /** Returns all of the suite's queries as sub-steps, verified at {@code refreshCount}. */
  public Phase createPass(StepId id, Session session, int refreshCount) {
    List<Phase> steps =
        benchmarkCase.suiteData().getQueries().stream()
            .map(query -> createStep(StepId.of(query.name()), query, session, refreshCount))
            .toList();
    return new Phase.ParentStep(id, steps, result -> result);
  }

  /** Runs all queries once, untimed, so that the first pass excludes the engine's warm-up. */
  public void warmUp(int refreshCount) {
    warmUp(tables.prepareTables(refreshCount).getSession());
  }

  /** Like {@link #warmUp(int)}, in a session on tables that are already prepared. */
  public void warmUp(Session session) {
    if (tables.isFirstWarmUp()) {
      for (Query query : benchmarkCase.suiteData().getQueries()) {
        var _ = prepareQuery(query, session).get();
      }
    }
  }

  /** Fetches the expected result now, and returns a function that compares with it later. */
  public Function<QueryResult, StepOutcome> createVerifier(Query query, int refreshCount) {
    if (tables.findPreparedMarker().isEmpty()
        && !benchmarkCase.suiteData().getDatasetSource().isUserProvided()) {
      var skipped =
          new StepOutcome(new VerificationResult.Skipped("Lakemark did not load these tables"));
      return rows -> skipped.withRowCount(rows.getRowCount());
    }
    var verificationQuery = VerificationQuery.of(query).withRefreshCount(refreshCount);
    SourcedResult expected = expectedResults.getExpectedResult(verificationQuery);
    return rows -> {
      StepOutcome result = StepOutcome.of(expected, rows);
      if (result.isWrong() || expected.result().findCaveat().isEmpty()) {
        return result;
      }
      return expectedResults
          .verifyTiedRows(verificationQuery, rows)
          .map(difference ->
              StepOutcome.of(expected.source(), difference).withRowCount(rows.getRowCount()))
          .orElse(result);
    };
  }

  /** Computes the table's checksum now, and compares it with that of {@code checksumQuery}. */
  public StepOutcome verifyChecksum(
      ManagedNamespace namespace, TableSchema table, VerificationQuery checksumQuery) {
    return verifyChecksum(namespace, table, expectedResults.getExpectedResult(checksumQuery));
  }

  /** Computes the table's checksum now, and compares it with {@code expected}. */
  public StepOutcome verifyChecksum(
      ManagedNamespace namespace, TableSchema table, SourcedResult expected) {
    CatalogConnection connection = namespace.getConnection();
    connection.registerTables(List.of(table));
    // A failure is always confirmed by the engine's own scan.
    QueryResult actual =
        computeFromFiles(namespace, table, expected)
            .filter(checksum -> expected.result().findDifference(checksum).isEmpty())
            .orElseGet(() -> TableChecksum.compute(table, engine, connection.getSession()));
    return StepOutcome.of(expected, actual).forTable(table.name());
  }

  private Optional<QueryResult> computeFromFiles(
      ManagedNamespace namespace, TableSchema table, SourcedResult expected) {
    BenchmarkTarget target = benchmarkCase.target();
    long rowCount = ((Number) expected.result().rows().getFirst().getFirst()).longValue();
    EngineConfig config = target.engine();
    boolean hasLocalStorage =
        target.catalog().getStorageInfo().storageService().equals(StorageService.LOCAL.toString());
    if (!hasLocalStorage || !config.factory().isLocal(config) || config.memoryCap() > 0) {
      return Optional.empty();
    }
    return FILE_CHECKSUM.computeIfFaster(
        table,
        rowCount,
        target.catalogConfig().factory().getTableFormat(),
        () -> namespace.listFiles(List.of(table.name())),
        engine,
        namespace.getConnection());
  }
}
