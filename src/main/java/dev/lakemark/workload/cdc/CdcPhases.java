package dev.lakemark.workload.cdc;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.engine.Capability.ConcurrentSessions;
import dev.lakemark.spi.engine.Capability.Maintenance;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.ClientOverhead;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.suite.cdc.CdcSettings;
import dev.lakemark.suite.cdc.CdcSuite;
import dev.lakemark.suite.cdc.Change;
import dev.lakemark.suite.cdc.ChangeMix;
import dev.lakemark.suite.cdc.SalesTable;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.Phase;
import dev.lakemark.workload.QueryPhases;
import dev.lakemark.workload.StepId;
import dev.lakemark.workload.StepOutcome;
import dev.lakemark.workload.Workload;
import dev.lakemark.workload.WriteVerifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds the steps of one iteration on {@code sales}, which must be created in execution order.
 * Each read is verified against the model at its position, and all writes against the final state.
 */
final class CdcPhases {
  private static final String TABLE = SalesTable.SCHEMA.name();

  private final BenchmarkCase benchmarkCase;
  private final QueryPhases queries;
  private final ManagedNamespace namespace;
  private final CatalogConnection connection;
  private final WriteVerifier writeVerifier;
  private final CommitMetrics commitMetrics;
  private final TableModel model;
  private final double bytesPerRow;
  private final Supplier<StepOutcome> stateVerifier = Suppliers.memoize(this::verifyState);

  private Change latestChange;
  private int commitCount;
  private int uncompactedCount;
  private WriteGroup pendingCommits = new WriteGroup(Operation.MERGE);

  /** The table's files at the last observation. */
  private TableFiles files;

  private volatile boolean finished;

  /**
   * Restores the loaded table, and marks it as being written. It keeps that state afterwards, so
   * that the next iteration or run restores it whether or not this one ends.
   */
  CdcPhases(BenchmarkCase benchmarkCase, QueryPhases queries) {
    this.benchmarkCase = benchmarkCase;
    this.queries = queries;
    queries.getTables().beginChange(0);
    namespace = queries.getTables().getNamespace();
    connection = namespace.getConnection();
    writeVerifier = new WriteVerifier(namespace, benchmarkCase.target());
    commitMetrics = new CommitMetrics(namespace, TABLE);
    model = new TableModel(benchmarkCase);
    files = namespace.listFiles(List.of(TABLE));
    SalesTable table = SalesTable.of(benchmarkCase.getScale());
    bytesPerRow = (double) files.totalBytes() / table.rowCount();
    latestChange = new Change(null, table.getLoadedRow(0));
    // Otherwise the first step would pay for the caches that the restore cleared.
    getSession().execute(queries.getSql(CdcSuite.RECENT));
  }

  CatalogConnection getConnection() {
    return connection;
  }

  Session getSession() {
    return connection.getSession();
  }

  /** Opens a further session, which has read the table's metadata as the main one has. */
  Session openSession() {
    Session session = connection.getCapability(ConcurrentSessions.class).openSession();
    session.execute(queries.getSql(CdcSuite.RECENT));
    return session;
  }

  /** Returns a phase without a row, whose time no step includes. */
  static Phase createUntimed(Runnable action) {
    return new Phase.Callback(() -> ClientOverhead.runUntimed(action));
  }

  /** Returns the step of an {@code action} that applies {@code changes} in one commit. */
  Phase createCommit(List<Change> changes, Runnable action) {
    model.applyChanges(changes);
    latestChange =
        changes.stream()
            .filter(change -> change.after() != null)
            .findFirst()
            .orElse(changes.getFirst());
    commitCount++;
    StepId id =
        createStepId("commit").with(Metric.CHANGED_BYTES, Math.round(bytesPerRow * changes.size()));
    uncompactedCount++;
    return Phase.write(id, action, pendingCommits.addStep());
  }

  /** Returns a lookup of a row that the last commit changed, and the two aggregates. */
  Phase createReads() {
    List<Phase> reads = new ArrayList<>();
    model
        .getReads(latestChange)
        .forEach((query, expected) ->
            reads.add(
                new Phase.Step(
                    createStepId(query.name()),
                    queries.prepareQuery(query, getSession()),
                    rows -> StepOutcome.of(expected, rows))));
    return new Phase.Sequential(reads);
  }

  /** Returns the action that compacts the table in the main session. */
  Supplier<List<String>> prepareCompaction() {
    Maintenance maintenance = connection.getCapability(Maintenance.class);
    TableSchema table = queries.getTables().getNamespaceSpec().tables().getFirst();
    return table.layout().partitions().isEmpty()
        ? () -> maintenance.compactTable(TABLE)
        : () -> maintenance.compactChangedPartitions(TABLE);
  }

  Phase createCompaction() {
    return createCompaction(StepId.of("compact"));
  }

  Phase createCompaction(StepId id) {
    WriteGroup compaction = new WriteGroup(Operation.COMPACT);
    Phase step = Phase.maintenance(addPosition(id), prepareCompaction(), compaction.addStep());
    uncompactedCount = 0;
    return new Phase.Sequential(
        List.of(observePendingCommits(), step, createUntimed(compaction::observeFiles)));
  }

  /** Returns why the target cannot vacuum the table, or why that would affect a user's data. */
  Optional<String> checkVacuumSupport() {
    try {
      Optional<String> reason = benchmarkCase.target().checkSupport(Operation.VACUUM);
      if (reason.isEmpty()) {
        namespace.checkVacuumIsSafe(TABLE);
      }
      return reason;
    } catch (UsageException e) {
      return Optional.of(ErrorMessages.format(e));
    }
  }

  /** Must be the last step. It deletes the savepoint's files, so the next iteration reloads. */
  Phase createVacuum(StepId id) {
    Maintenance maintenance = connection.getCapability(Maintenance.class);
    AtomicReference<TableFiles> before = new AtomicReference<>(TableFiles.EMPTY);
    Runnable preparation =
        () -> {
          // A user may have added files since the iteration began.
          namespace.checkVacuumIsSafe(TABLE);
          namespace.updateMarker(marker -> marker.withSavepoints(List.of()));
          before.set(namespace.getOperations().listStoredFiles(TABLE));
        };
    Phase step =
        Phase.maintenance(
            addPosition(id),
            () -> maintenance.vacuumTable(TABLE),
            () ->
                writeVerifier
                    .verifyVacuum(stateVerifier.get(), TABLE, requireNonNull(before.get()))
                    .withPerformer(connection.findDelegateLibrary(Operation.VACUUM)));
    return new Phase.Sequential(List.of(createUntimed(preparation), step));
  }

  /** Returns a step of one stream of {@link #createConcurrentParent}. */
  Phase createConcurrentStep(StepId id, Runnable action, Supplier<Metrics> metrics) {
    return Phase.write(id, action, () -> stateVerifier.get().withMetrics(metrics.get()));
  }

  /**
   * Returns a parent step that runs {@code streams} at once, and has the metrics of all their
   * files.
   *
   * @param committed returns the changes that the streams have committed, once all have ended
   */
  Phase createConcurrentParent(
      StepId id, List<Phase> streams, Operation operation, Supplier<List<Change>> committed) {
    TableFiles before = files;
    Supplier<StepOutcome> filesVerifier =
        Suppliers.memoize(() ->
            writeVerifier
                .verifyChange(stateVerifier.get(), operation, Map.of(TABLE, before))
                .withFilesAfter(namespace.listFiles(List.of(TABLE))));
    return new Phase.Sequential(
        List.of(
            new Phase.ParentStep(
                id, List.of(new Phase.Concurrent(streams)), _ -> filesVerifier.get()),
            createUntimed(() -> model.applyChanges(committed.get()))));
  }

  /** Returns the first step of an iteration, whose {@code commits} only insert. */
  Phase createAppendParent(StepId id, List<Phase> commits) {
    TableFiles before = files;
    AtomicReference<TableFiles> after = new AtomicReference<>(before);
    List<Phase> all = new ArrayList<>(commits);
    all.add(observePendingCommits());
    all.add(new Phase.Callback(() -> after.set(files)));
    return new Phase.ParentStep(
        id,
        all,
        outcome -> {
          TableFiles appended = requireNonNull(after.get());
          boolean inlined = appended.dataFiles().size() == before.dataFiles().size();
          return outcome.withFilesAfter(appended).with(Metric.INLINED, inlined);
        });
  }

  /** Returns the id of a step that has no parent. The batches have {@code mix}. */
  StepId createTopLevelId(String step, ChangeMix mix) {
    return StepId.of(step)
        .with(Metric.WORKLOAD, CdcWorkload.getSettings(benchmarkCase).describe(mix));
  }

  /** Returns an iteration whose parent step runs {@code phases}. Its batches have {@code mix}. */
  Workload.Iteration createIteration(List<Phase> phases, ChangeMix mix) {
    CdcSettings settings = CdcWorkload.getSettings(benchmarkCase);
    StepId id =
        createTopLevelId(benchmarkCase.getStepName(), mix)
            .with(Metric.READS_PER_COMMIT, settings.readsPerCommit());
    List<Phase> all = new ArrayList<>(phases);
    all.add(observePendingCommits());
    return createIteration(
        List.of(new Phase.ParentStep(id, all, outcome -> outcome.withFilesAfter(files))));
  }

  /** Returns an iteration that runs {@code steps} in order. */
  Workload.Iteration createIteration(List<Phase> steps) {
    List<Phase> all = new ArrayList<>(steps);
    all.add(new Phase.Callback(() -> finished = true));
    return new Workload.Iteration(new Phase.Sequential(all), () -> {});
  }

  private StepId createStepId(String step) {
    return addPosition(StepId.of(step));
  }

  private StepId addPosition(StepId id) {
    return id.with(Metric.COMMIT_INDEX, (long) commitCount)
        .with(Metric.UNCOMPACTED_COMMITS, (long) uncompactedCount);
  }

  /** Must precede a compaction, which replaces the files that show the commits' write mode. */
  private Phase observePendingCommits() {
    WriteGroup commits = pendingCommits;
    pendingCommits = new WriteGroup(Operation.MERGE);
    return createUntimed(commits::observeFiles);
  }

  private StepOutcome verifyState() {
    if (!finished) {
      throw new LakemarkException("A later step failed before the table was read.");
    }
    return queries.verifyChecksum(namespace, SalesTable.SCHEMA, model.getChecksum());
  }

  /** Consecutive write steps, whose files are observed together after the last. */
  private final class WriteGroup {
    private final Operation operation;
    private int stepCount;
    private List<Metrics> metricsByStep = List.of();
    private @Nullable StepOutcome fileOutcome;

    WriteGroup(Operation operation) {
      this.operation = operation;
    }

    /** Returns the verifier of one more step. */
    Supplier<StepOutcome> addStep() {
      int index = stepCount++;
      return () -> {
        StepOutcome state = stateVerifier.get();
        StepOutcome written = requireNonNull(fileOutcome);
        return StepOutcome.combine(List.of(state, written))
            .withMetrics(written.metrics())
            .withMetrics(metricsByStep.get(index))
            .withPerformer(connection.findDelegateLibrary(operation));
      };
    }

    void observeFiles() {
      if (stepCount == 0) {
        return;
      }
      TableFiles before = files;
      metricsByStep = commitMetrics.collect(stepCount);
      StepOutcome outcome =
          writeVerifier.verifyChange(StepOutcome.of("", ""), operation, Map.of(TABLE, before));
      files = namespace.listFiles(List.of(TABLE));
      fileOutcome = operation == Operation.COMPACT ? outcome.withRewrite(before, files) : outcome;
    }
  }
}
