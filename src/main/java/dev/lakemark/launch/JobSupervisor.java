package dev.lakemark.launch;

import dev.lakemark.config.ErrorMessages;
import dev.lakemark.io.Json;
import dev.lakemark.launch.ChildMonitor.Child;
import dev.lakemark.launch.ChildMonitor.ChildFailedException;
import dev.lakemark.plan.Plan.Job;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Journal;
import dev.lakemark.result.Metrics;
import dev.lakemark.result.Status;
import dev.lakemark.result.jmh.JmhResults;
import dev.lakemark.runtime.ChildEvent;
import dev.lakemark.runtime.ExecutionBuilder;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one job. If its child JVM dies or hangs, the current case gets a failure row and a new child
 * runs the remaining cases.
 */
final class JobSupervisor {
  private static final long MIN_FREE_DISK_BYTES = 4 << 20;

  /** Starts a child for {@code job}, whose first case may already be {@code provisioned}. */
  interface ChildFactory {
    Child startChild(Job job, boolean provisioned);
  }

  /** Grants the turns of an interleaved job. The supervisor monitors its child only in a turn. */
  interface TurnSource {
    /** Blocks until {@code turn}. {@code benchmarkCase} is null after the last case. */
    void awaitTurn(@Nullable BenchmarkCase benchmarkCase, ChildEvent.TurnRequested turn);
  }

  private final Job job;
  private final BenchmarkTarget target;
  private final DatasetPreparer preparer;
  private final InvocationResult result;
  private final ProgressListener progress;
  private final CountDownLatch interrupt;
  private final @Nullable TurnSource turns;
  private final Deque<BenchmarkCase> remaining;
  private final Set<Path> fullDirectories = new HashSet<>();

  /** The suites whose cases the current child has started. */
  private final Set<Suite> openSuites = new LinkedHashSet<>();

  private boolean provisioned;
  private boolean caseRunning;
  private boolean failureJournalled;

  /** The row to journal as failed if the child dies during the current case. */
  private @Nullable Execution pending;

  /** {@code turns} is null under the sequential schedule. */
  JobSupervisor(
      Job job,
      DatasetPreparer preparer,
      InvocationResult result,
      ProgressListener progress,
      CountDownLatch interrupt,
      @Nullable TurnSource turns) {
    this.job = job;
    this.preparer = preparer;
    this.result = result;
    this.progress = progress;
    this.interrupt = interrupt;
    this.turns = turns;
    target = job.target();
    remaining = new ArrayDeque<>(job.cases());
  }

  /** Runs the job. {@code preparation} must be idempotent, and precedes each start signal. */
  void run(ChildFactory childFactory, LongSupplier nanoClock, Runnable preparation) {
    // Generation can be slow, so the engine and any external catalog are checked first.
    boolean waitUntilReady = !target.isInWorkDirectory() || preparer.needsNewData(job);
    if (!target.options().hasDefaultReferenceEngine() && !isInterrupted()) {
      // The reference engine may need the executors that the child is about to acquire.
      preparation.run();
    }
    Set<Suite> orphanedSuites = new LinkedHashSet<>();
    try {
      while (!remaining.isEmpty() && !isInterrupted()) {
        try (Child child =
            childFactory.startChild(new Job(target, List.copyOf(remaining)), provisioned)) {
          Runnable start =
              () -> {
                preparation.run();
                child.sendStartSignal();
              };
          if (!waitUntilReady) {
            start.run();
          }
          ChildMonitor monitor = new ChildMonitor(child, target, interrupt, nanoClock);
          superviseChild(child, monitor, waitUntilReady ? start : () -> {});
          orphanedSuites.addAll(openSuites);
        }
      }
    } finally {
      dropOrphanedTables(orphanedSuites);
    }
  }

  private void superviseChild(Child child, ChildMonitor monitor, Runnable onReady) {
    openSuites.clear();
    provisioned = false;
    resetCaseState();
    try {
      Optional<ChildEvent> event;
      do {
        event = monitor.awaitEvent();
      } while (event.isPresent() && handleEvent(event.get(), child, onReady));
    } catch (ChildFailedException e) {
      if (caseRunning) {
        failCase(e);
      } else if (openSuites.isEmpty()) {
        // The JVM exited before its first case, so all remaining cases fail without a restart.
        while (!remaining.isEmpty()) {
          failCase(e);
        }
      }
    }
    for (ChildEvent event : monitor.stopChild()) {
      if (event instanceof ChildEvent.Message || event instanceof ChildEvent.Score) {
        handleEvent(event, child, onReady);
      } else if (event instanceof ChildEvent.CaseEnded && caseRunning && isInterrupted()) {
        result.countFinishedCase();
      }
    }
  }

  /** Returns whether the child continues. */
  private boolean handleEvent(ChildEvent event, Child child, Runnable onReady) {
    switch (event) {
      case ChildEvent.Message _, ChildEvent.Progress _, ChildEvent.TablesReused _ ->
          result.showNotice(event, target, progress);
      case ChildEvent.Ready _ -> onReady.run();
      case ChildEvent.TurnRequested turn -> {
        if (turns != null) {
          turns.awaitTurn(remaining.peekFirst(), turn);
        }
        if (isInterrupted()) {
          return false;
        }
        child.sendStartSignal();
      }
      case ChildEvent.CaseStarted _ -> {
        caseRunning = true;
        openSuites.add(remaining.getFirst().getSuite());
      }
      case ChildEvent.AnswersRequested request -> computeAnswers(request);
      case ChildEvent.Timing(Execution failureRow) -> {
        pending = failureRow;
        showProgress();
      }
      case ChildEvent.Untimed _, ChildEvent.Overdue _, ChildEvent.CheckResult _ -> {}
      case ChildEvent.Score score ->
          result.addScore(
              target.findWriter().isPresent()
                  ? JmhResults.addWriter(score.toRunResult(), target.getWriterName())
                  : score.toRunResult());
      case ChildEvent.CasePassed(String fingerprint) ->
          result.markPassed(remaining.getFirst().spec(), fingerprint);
      case ChildEvent.CaseUnchanged(String runId) ->
          result.markSkipped(remaining.getFirst(), "unchanged since run " + runId);
      case ChildEvent.CaseUnsupported(String reason) -> {
        // The case gets neither a row nor a score, although JMH reports that it failed.
        failureJournalled = true;
        result.markFailed(remaining.getFirst().spec());
        result.markSkipped(remaining.getFirst(), "because " + reason);
      }
      case ChildEvent.CaseFailed _ -> recordFailure();
      case ChildEvent.CaseEnded(String jmhError) when jmhError != null ->
          failCase(
              new ChildFailedException(
                  Status.CRASHED, "The JMH runner failed (" + jmhError + ")", Metrics.EMPTY));
      case ChildEvent.CaseEnded _ -> finishCase();
      case ChildEvent.InvalidInput(String message) -> {
        result.addUsageError(message);
        String suite = remaining.getFirst().workloadSpec().suite();
        remaining.removeIf(skipped -> skipped.workloadSpec().suite().equals(suite));
        // The child releases its namespaces when it is stopped.
        openSuites.clear();
        return false;
      }
      case ChildEvent.RestartRequested restart -> {
        provisioned = restart.provisioned();
        return false;
      }
      case ChildEvent.Done(String cleanupError) -> {
        Optional.ofNullable(cleanupError).ifPresent(result::addError);
        openSuites.clear();
        return false;
      }
    }
    return true;
  }

  private void computeAnswers(ChildEvent.AnswersRequested request) {
    String error = null;
    try {
      preparer.computeAnswers(remaining.getFirst(), request.queries());
    } catch (LakemarkException | UncheckedIOException e) {
      error = ErrorMessages.format(e);
    }
    Json.write(request.responseFile(), new ChildEvent.AnswersRequested.Response(error));
  }

  private void failCase(ChildFailedException failure) {
    if (!failureJournalled && !isInterrupted()) {
      recordFailure();
      new Journal(result.getDirectory()).append(createFailedExecution(failure));
    }
    finishCase();
  }

  private void finishCase() {
    remaining.removeFirst();
    resetCaseState();
    result.countFinishedCase();
    if (remaining.isEmpty()) {
      showProgress();
    }
  }

  private void resetCaseState() {
    caseRunning = false;
    failureJournalled = false;
    pending = null;
  }

  private Execution createFailedExecution(ChildFailedException failure) {
    String logHint = "; see " + ChildLauncher.getLogFileName(target) + ".";
    String cause = failure.getMessage() + (failure.status == Status.CRASHED ? logHint : "");
    BenchmarkCase benchmarkCase = remaining.getFirst();
    String name = benchmarkCase.getStepName();
    ExecutionBuilder builder =
        pending == null
            ? new ExecutionBuilder(
                benchmarkCase.createRun(result.getDirectory().getId(), "", Optional.empty()),
                0,
                false,
                benchmarkCase.getMetrics())
            : ExecutionBuilder.of(pending);
    Instant start = pending == null ? Instant.now() : pending.start();
    Execution row =
        builder.withMetrics(failure.metrics).buildFailure(name, start, failure.status, cause);
    int nextRepetition = findNextRepetition(row);
    return nextRepetition == row.repetition()
        ? row
        : new ExecutionBuilder(row.run(), nextRepetition, row.warmup(), row.metrics())
            .buildFailure(name, Instant.now(), failure.status, cause);
  }

  /** The last announced execution may have been journalled before the child died. */
  private int findNextRepetition(Execution failed) {
    List<Execution> rows = new Journal(result.getDirectory()).readNew();
    return rows.stream()
        .filter(row -> row.run().id().equals(failed.run().id()) && row.step().equals(failed.step()))
        .filter(row -> row.warmup() == failed.warmup())
        .filter(row -> row.getRoundCount() == failed.getRoundCount())
        .mapToInt(row -> row.repetition() + 1)
        .reduce(failed.repetition(), Math::max);
  }

  /** Also reports a full disk, which the error messages of engines and libraries often hide. */
  private void recordFailure() {
    failureJournalled = true;
    result.markFailed(remaining.getFirst().spec());
    for (Path directory : List.of(target.options().workDir(), target.options().resultsDir())) {
      if (directory.toFile().getUsableSpace() < MIN_FREE_DISK_BYTES
          && fullDirectories.add(directory)) {
        progress.printMessage(
            "No space left on the disk of " + directory + " (less than 4 MiB is free).");
      }
    }
  }

  private void dropOrphanedTables(Set<Suite> suites) {
    if (!suites.isEmpty() && !isInterrupted()) {
      new StaleNamespaceCleaner(target, progress)
          .tryDropOrphaned(suites)
          .ifPresent(result::addError);
    }
  }

  /** Interleaved jobs share one progress bar, which their {@link TurnSource} updates. */
  private void showProgress() {
    if (turns != null) {
      return;
    }
    int caseCount = job.cases().size();
    progress.updateProgress("Running " + target, caseCount - remaining.size(), caseCount);
  }

  private boolean isInterrupted() {
    return interrupt.getCount() == 0;
  }
}
