package dev.lakemark.launch;

import dev.lakemark.catalog.state.TableMode;
import dev.lakemark.launch.ChildMonitor.ChildFailedException;
import dev.lakemark.plan.Plan.Job;
import dev.lakemark.result.Journal;
import dev.lakemark.result.Run;
import dev.lakemark.result.Status;
import dev.lakemark.runtime.ChildEvent;
import dev.lakemark.runtime.ExecutionBuilder;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.CaseSpec;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the writers whose tables other engines read, each in its own child JVM and only when the
 * tables have to change. On closing, it drops the tables that are neither cached nor kept.
 */
final class CopyProvisioner implements AutoCloseable {
  /** The contents of a namespace, which its {@code lockFile} identifies. */
  private record CopyState(Path lockFile, String catalog, String writer, int roundCount) {
    static CopyState of(BenchmarkCase readerCase) {
      BenchmarkTarget target = readerCase.target();
      Path lockFile = target.catalog().getLockFile(target.getNamespaceName(readerCase.getSuite()));
      return new CopyState(
          lockFile, target.catalogConfig().name(), target.getWriterName(), readerCase.roundCount());
    }
  }

  private final ChildLauncher launcher;
  private final InvocationResult result;
  private final ProgressListener progress;
  private final CountDownLatch interrupt;
  private final Map<Path, CopyState> stateByLockFile = new HashMap<>();
  private final Map<Path, BenchmarkCase> writerCaseByLockFile = new LinkedHashMap<>();

  /**
   * Reports a reader's case for tables that could not be written. A failed writer is not retried.
   */
  private final Map<CopyState, Consumer<BenchmarkCase>> failureReporters = new HashMap<>();

  private final Set<CaseSpec> reportedCases = new HashSet<>();

  CopyProvisioner(
      ChildLauncher launcher,
      InvocationResult result,
      ProgressListener progress,
      CountDownLatch interrupt) {
    this.launcher = launcher;
    this.result = result;
    this.progress = progress;
    this.interrupt = interrupt;
  }

  /**
   * Must precede every job, since one that owns its tables may change a copy. Returns the job with
   * the cases whose tables are ready, if there are any.
   *
   * @param preparation prepares the job's dataset
   */
  Optional<Job> provisionTables(Job job, Runnable preparation) {
    List<BenchmarkCase> ready = new ArrayList<>();
    for (List<BenchmarkCase> cases : job.groupBySuite().values()) {
      BenchmarkCase first = cases.getFirst();
      TableMode mode = job.target().getTableMode(first.getSuite());
      Consumer<BenchmarkCase> failureReporter = null;
      if (mode instanceof TableMode.Copy) {
        failureReporter = provisionCopy(first, preparation);
      } else if (mode instanceof TableMode.Managed && !stateByLockFile.isEmpty()) {
        stateByLockFile.remove(CopyState.of(first).lockFile());
      }
      for (BenchmarkCase benchmarkCase : cases) {
        if (failureReporter == null) {
          ready.add(benchmarkCase);
        } else if (reportedCases.add(benchmarkCase.spec())) {
          failureReporter.accept(benchmarkCase);
        }
      }
    }
    return ready.isEmpty() ? Optional.empty() : Optional.of(new Job(job.target(), ready));
  }

  /** Returns null if the tables are ready, and otherwise the function that reports why not. */
  private @Nullable Consumer<BenchmarkCase> provisionCopy(
      BenchmarkCase readerCase, Runnable preparation) {
    CopyState state = CopyState.of(readerCase);
    if (!failureReporters.containsKey(state)
        && !state.equals(stateByLockFile.get(state.lockFile()))) {
      BenchmarkTarget writer = readerCase.target().createWriterTarget();
      BenchmarkCase writerCase = readerCase.withTarget(writer);
      writer.engine().factory().checkPrerequisites(writer.engine(), writer.options().workDir());
      preparation.run();
      new StaleNamespaceCleaner(writer, progress).dropUnreadable(writerCase.getSuite());
      stateByLockFile.remove(state.lockFile());
      writerCaseByLockFile.put(state.lockFile(), writerCase);
      runWriter(writerCase)
          .ifPresentOrElse(
              reporter -> failureReporters.put(state, reporter),
              () -> stateByLockFile.put(state.lockFile(), state));
    }
    return failureReporters.get(state);
  }

  private Optional<Consumer<BenchmarkCase>> runWriter(BenchmarkCase writerCase) {
    BenchmarkTarget writer = writerCase.target();
    if (interrupt.getCount() == 0) {
      return Optional.of(_ -> {});
    }
    try (ChildJvm child = launcher.startWriter(writerCase)) {
      ChildMonitor monitor = new ChildMonitor(child, writer, interrupt, System::nanoTime);
      for (var event = monitor.awaitEvent(); event.isPresent(); event = monitor.awaitEvent()) {
        switch (event.get()) {
          case ChildEvent.Done _ -> {
            return Optional.empty();
          }
          case ChildEvent.InvalidInput(String message) -> {
            return Optional.of(_ -> result.addUsageError(message));
          }
          case ChildEvent.CaseUnsupported(String reason) -> {
            return Optional.of(skipped -> result.markSkipped(skipped, "because " + reason));
          }
          case ChildEvent.CaseFailed(String cause) -> {
            return Optional.of(failed -> journalFailure(failed, Status.ERROR, cause));
          }
          case ChildEvent other -> result.showNotice(other, writer, progress);
        }
      }
      return Optional.of(_ -> {});
    } catch (ChildFailedException e) {
      String cause = e.getMessage() + "; see " + ChildLauncher.getLogFileName(writer) + ".";
      return Optional.of(failed -> journalFailure(failed, e.status, cause));
    }
  }

  private void journalFailure(BenchmarkCase readerCase, Status status, String cause) {
    Run run = readerCase.createRun(result.getDirectory().getId(), "", Optional.empty());
    String error = "The writer " + readerCase.target().getWriterName() + " failed: " + cause;
    result.markFailed(readerCase.spec());
    new Journal(result.getDirectory())
        .append(
            new ExecutionBuilder(run, 0, false, readerCase.getMetrics())
                .buildFailure(readerCase.getStepName(), Instant.now(), status, error));
  }

  @Override
  public void close() {
    for (BenchmarkCase writerCase : writerCaseByLockFile.values()) {
      new StaleNamespaceCleaner(writerCase.target(), progress)
          .tryDropOrphaned(Set.of(writerCase.getSuite()))
          .ifPresent(result::addError);
    }
  }
}
