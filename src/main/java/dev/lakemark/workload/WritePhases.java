package dev.lakemark.workload;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.OwnershipMarker.State;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.dataset.RefreshSequence;
import dev.lakemark.dataset.RefreshSequence.RefreshStep;
import dev.lakemark.result.AgeingMetrics;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.Savepoint;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.engine.Capability.ConcurrentSessions;
import dev.lakemark.spi.engine.Capability.Maintenance;
import dev.lakemark.spi.engine.Capability.TimeTravel;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.ClientOverhead;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.verify.VerificationQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Builds the timed write phases of one iteration. All are verified against the tables' final state,
 * since verifying in between would be inside JMH's timer.
 */
public final class WritePhases {
  private static final Metric<Long> COMMITS = Metric.ofLong("commits");

  private final BenchmarkCase benchmarkCase;

  private final QueryPhases queries;
  private final RefreshSequence refreshes;
  private final ManagedNamespace namespace;
  private final CatalogConnection connection;
  private final Savepoint startSavepoint;
  private final WriteVerifier writeVerifier;
  private final Map<String, TableFiles> startFiles = new HashMap<>();
  private final Function<RefreshStep, Metrics> changedBytes;
  private final Supplier<StepOutcome> refreshedFilesVerifier =
      Suppliers.memoize(this::verifyRefreshedFiles);
  private final Map<String, StepOutcome> checksumResultByTable = new HashMap<>();
  private State finalState = State.READY;
  private volatile int finishedRefreshCount;
  private volatile int startedRefreshCount;
  private volatile String failureMessage = "";

  /** Brings the tables to {@code refreshCount}, and marks them as being written. */
  public WritePhases(QueryPhases queries, int refreshCount) {
    this.queries = queries;
    benchmarkCase = queries.getBenchmarkCase();
    refreshes = benchmarkCase.getRefreshSequence();
    startSavepoint = queries.getTables().beginChange(refreshCount);
    namespace = queries.getTables().getNamespace();
    connection = namespace.getConnection();
    writeVerifier = new WriteVerifier(namespace, benchmarkCase.target());
    startedRefreshCount = refreshCount;
    finishedRefreshCount = refreshCount;
    recordStartFiles();
    Map<String, TableFiles> initialFiles = Map.copyOf(startFiles);
    changedBytes =
        step -> new ChangedBytes(benchmarkCase).computeForRefresh(step, initialFiles, refreshCount);
  }

  /** Returns an iteration that runs {@code phases} in order, and commits the resulting state. */
  public Workload.Iteration createIteration(List<Phase> phases) {
    Runnable commit = () -> queries.getTables().commitChange(finishedRefreshCount, finalState);
    return new Workload.Iteration(new Phase.Sequential(phases), commit);
  }

  public Session getSession() {
    return connection.getSession();
  }

  /**
   * Reads every table, so that the next pass does not pay for the caches that a restore cleared.
   */
  public void loadTableMetadata() {
    for (TableSchema table : benchmarkCase.getSuite().getTables()) {
      getSession().execute("select count(*) from " + namespace.quoteIdentifier(table.name()));
    }
  }

  public Session openSession() {
    return connection.getCapability(ConcurrentSessions.class).openSession();
  }

  /** Opens a session that reads the tables as they were before this iteration. */
  public Session openSnapshotSession() {
    return connection.getCapability(TimeTravel.class).openSessionAsOf(startSavepoint.versions());
  }

  public int getFinishedRefreshCount() {
    return finishedRefreshCount;
  }

  public int getStartedRefreshCount() {
    return startedRefreshCount;
  }

  public Phase createRefresh(StepId id, RefreshStep step) {
    AtomicInteger commitCount = new AtomicInteger();
    var refresh = refreshes.prepareStep(step, connection, queries::getSql);
    List<TableSchema> modifiedTables = refreshes.getTables(step.function().modifiedTables());
    Runnable action =
        () -> {
          startedRefreshCount = step.refreshCount() + 1;
          try {
            commitCount.set(refresh.apply());
          } catch (RuntimeException e) {
            failureMessage = ErrorMessages.format(e);
            throw e;
          }
          finishedRefreshCount = step.refreshCount() + 1;
        };
    Supplier<StepOutcome> verifier =
        () -> {
          var checksum =
              StepOutcome.combine(modifiedTables.stream().map(this::verifyFinalChecksum).toList());
          StepOutcome files = refreshedFilesVerifier.get();
          StepOutcome worst = files.isWrong() && !checksum.isWrong() ? files : checksum;
          return worst
              .withMetrics(files.metrics())
              .withMetrics(changedBytes.apply(step))
              .with(COMMITS, (long) commitCount.get());
        };
    return Phase.write(id, action, verifier);
  }

  /** Returns the maintenance rounds after {@code appliedRoundCount}, up to {@code lastRound}. */
  public Phase createRounds(int appliedRoundCount, int lastRound) {
    List<Phase> rounds = new ArrayList<>();
    for (int round = appliedRoundCount + 1; round <= lastRound; round++) {
      List<Phase> steps =
          refreshes.getRoundSteps(round).stream()
              .map(step -> createRefresh(StepId.of(step.function().name()), step))
              .toList();
      rounds.add(
          new Phase.ParentStep(
              StepId.of(AgeingMetrics.ROUND).withRoundCount(round), steps, result -> result));
    }
    return new Phase.Sequential(rounds);
  }

  /**
   * Returns an untimed phase for between the refreshes and a compaction, which replaces the files
   * that show their write mode. It verifies those files, and makes them the compaction's input.
   */
  public Phase verifyRefreshes() {
    return new Phase.Callback(() ->
        ClientOverhead.runUntimed(() -> {
          StepOutcome _ = refreshedFilesVerifier.get();
          recordStartFiles();
        }));
  }

  /** Returns the compaction of every table that refreshes modify. */
  public Phase createCompaction(StepId id) {
    finalState = State.COMPACTED;
    List<TableSchema> modified = refreshes.getModifiedTables();
    List<Phase> steps = modified.stream().map(this::createTableCompaction).toList();
    return new Phase.ParentStep(id, steps, result -> addFileMetrics(result, modified));
  }

  private Phase createTableCompaction(TableSchema table) {
    Maintenance maintenance = connection.getCapability(Maintenance.class);
    return Phase.maintenance(
        StepId.of("compact_" + table.name()),
        () -> maintenance.compactTable(table.name()),
        () -> {
          var before = Maps.filterKeys(startFiles, table.name()::equals);
          var result =
              writeVerifier.verifyChange(verifyFinalChecksum(table), Operation.COMPACT, before);
          return addFileMetrics(result, List.of(table));
        });
  }

  private void recordStartFiles() {
    for (TableSchema table : refreshes.getModifiedTables()) {
      startFiles.put(table.name(), namespace.listFiles(List.of(table.name())));
    }
  }

  private StepOutcome addFileMetrics(StepOutcome result, List<TableSchema> compacted) {
    List<String> names = compacted.stream().map(TableSchema::name).toList();
    TableFiles before = TableFiles.concat(names.stream().map(startFiles::get).toList());
    return result.withRewrite(before, namespace.listFiles(names));
  }

  private StepOutcome verifyRefreshedFiles() {
    return writeVerifier.verifyChange(StepOutcome.of("", ""), Operation.CHANGE, startFiles);
  }

  private StepOutcome verifyFinalChecksum(TableSchema table) {
    if (startedRefreshCount > finishedRefreshCount) {
      String step = refreshes.getStepName(refreshes.getStep(finishedRefreshCount));
      throw new LakemarkException(step + " failed before the tables were read. " + failureMessage);
    }
    VerificationQuery expected = benchmarkCase.getChecksumQuery(table, finishedRefreshCount);
    return checksumResultByTable.computeIfAbsent(
        table.name(), _ -> queries.verifyChecksum(namespace, table, expected));
  }
}
