package dev.lakemark.launch;

import dev.lakemark.catalog.state.CloneDirectory;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.config.RunOptions;
import dev.lakemark.config.WriterSpec;
import dev.lakemark.engine.EngineClassPath;
import dev.lakemark.io.Directories;
import dev.lakemark.io.PathLock;
import dev.lakemark.io.TempDirectory;
import dev.lakemark.plan.JmhArguments;
import dev.lakemark.plan.Plan;
import dev.lakemark.plan.Plan.Job;
import dev.lakemark.result.EnvironmentRecord;
import dev.lakemark.result.Execution;
import dev.lakemark.result.InvocationDirectory;
import dev.lakemark.result.Journal;
import dev.lakemark.result.jmh.JmhResults;
import dev.lakemark.result.store.ResultImporter;
import dev.lakemark.runtime.ChildEvent;
import dev.lakemark.runtime.EnvironmentFile;
import dev.lakemark.runtime.profile.AsyncProfiler;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.engine.EngineConfig;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatType;

/** Executes a plan in child JVMs, and saves the measurements even after a failure. */
public final class PlanExecutor {
  private final Plan plan;
  private final RunOptions options;
  private final int forkCount;
  private final ProgressListener progress;
  private final InvocationDirectory directory;
  private final InvocationResult result;
  private final CountDownLatch interrupt = new CountDownLatch(1);
  private volatile @Nullable DatasetPreparer activePreparer;
  private boolean recoveredEarlierRuns;

  public PlanExecutor(Plan plan, ProgressListener progress) {
    this.plan = plan;
    this.progress = progress;
    options = plan.request().options();
    forkCount = plan.request().jmh().getForkCount();
    String suffix = Integer.toHexString(ThreadLocalRandom.current().nextInt(0x100000, 0x1000000));
    String id = InvocationDirectory.formatIdPrefix(Instant.now()) + "-" + suffix;
    directory = InvocationDirectory.of(options.resultsDir(), id);
    result = new InvocationResult(directory);
  }

  /** Executes the plan. {@code onMeasured} runs after all timing, before the results are saved. */
  public InvocationResult execute(BiConsumer<InvocationDirectory, List<Execution>> onMeasured) {
    try (TempDirectory tempDirectory = TempDirectory.createIn(options.workDir());
        PathLock _ = PathLock.acquire(directory.getLockFile(), () -> {});
        ConcurrentRunDetector concurrentRuns = new ConcurrentRunDetector(directory.getId())) {
      runAndRecordError(() -> runJobs(tempDirectory.getPath()));
      CloneDirectory.deleteAbandoned(options.workDir(), Optional.empty(), progress);
      result.getSkipNotices().forEach(progress::printMessage);
      result.complete(concurrentRuns.getConcurrentRunIds());
      if (!result.getExecutions().isEmpty()) {
        onMeasured.accept(directory, result.getExecutions());
        runAndRecordError(this::saveScores);
        runAndRecordError(this::saveTargetOrder);
        runAndRecordError(() ->
            EnvironmentFile.putEntry(directory, "overlapping_runs", result.getConcurrentRunIds()));
        runAndRecordError(() -> new ResultImporter(options.resultsDir()).importResults(directory));
      } else if (result.getErrors().isEmpty()) {
        Directories.deleteRecursively(directory.path());
      }
      return result;
    }
  }

  /** Interrupts from another thread. Returns whether to wait until the results are saved. */
  public boolean interrupt() {
    interrupt.countDown();
    // Data generation is not interruptible, and the next run recovers the journal.
    DatasetPreparer preparer = activePreparer;
    return preparer != null && !preparer.isBusy();
  }

  public boolean isInterrupted() {
    return interrupt.getCount() == 0;
  }

  private void runJobs(Path tempDirectory) {
    DatasetPreparer preparer = new DatasetPreparer(directory, tempDirectory, progress);
    activePreparer = preparer;
    RoundController controller =
        new RoundController(
            plan.request().repeatCount(),
            plan.request().stoppingRule(),
            new Journal(directory),
            progress,
            InstantSource.system());
    runAndRecordError(this::dropUnreadableNamespaces);
    ChildLauncher launcher = new ChildLauncher(plan, directory, tempDirectory, progress);
    List<Job> jobs = selectRunnableJobs(launcher, preparer);
    Consumer<Job> preparation =
        job -> {
          preparer.prepare(job);
          recoverEarlierRuns();
        };
    try (CopyProvisioner copies = new CopyProvisioner(launcher, result, progress, interrupt)) {
      RoundExecutor rounds =
          new RoundExecutor(
              plan.groups(), launcher, preparer, copies, preparation, result, progress, interrupt);
      for (int roundIndex = 0;
          !isInterrupted() && controller.needsRound(roundIndex);
          roundIndex++) {
        rounds.runRound(jobs, roundIndex);
      }
    }
  }

  private void dropUnreadableNamespaces() {
    for (Job job : plan.jobs()) {
      StaleNamespaceCleaner cleaner = new StaleNamespaceCleaner(job.target(), progress);
      job.groupBySuite().keySet().forEach(data -> cleaner.dropUnreadable(data.getSuite()));
    }
  }

  /** Reports the jobs that cannot run, before any data is generated, and returns the others. */
  private List<Job> selectRunnableJobs(ChildLauncher launcher, DatasetPreparer preparer) {
    List<Job> jobs = filterJobs(plan.jobs(), this::checkPrerequisites);
    if (jobs.stream().anyMatch(preparer::needsNewData)) {
      Job first = jobs.getFirst();
      preparer.preloadGenerators(first);
      // The first job's own child starts its engine before the data is generated.
      boolean firstStartsEarly =
          forkCount == 0
              && options.hasDefaultReferenceEngine()
              && jobs.stream()
                  .noneMatch(
                      job -> job.target().findWriter().filter(WriterSpec::readOnly).isPresent());
      Consumer<Job> probe =
          job -> {
            if (!firstStartsEarly || !job.equals(first)) {
              probeEngine(job, launcher);
            }
          };
      jobs = filterJobs(jobs, probe);
    }
    if (!jobs.isEmpty()) {
      result.getUsageErrors().forEach(progress::printMessage);
    }
    return jobs;
  }

  /** Runs {@code check}, which throws a usage error, once for each pair of engine and catalog. */
  private List<Job> filterJobs(List<Job> jobs, Consumer<Job> check) {
    Map<List<String>, Boolean> passedByPair = new HashMap<>();
    Predicate<Job> passes =
        job -> {
          try {
            check.accept(job);
            return true;
          } catch (UsageException e) {
            result.addUsageError(ErrorMessages.format(e));
            return false;
          }
        };
    return jobs.stream()
        .filter(job ->
            passedByPair.computeIfAbsent(
                List.of(job.target().engine().name(), job.target().catalogConfig().name()),
                _ -> passes.test(job)))
        .toList();
  }

  private void checkPrerequisites(Job job) {
    EngineConfig engine = job.target().engine();
    engine.factory().checkPrerequisites(engine, options.workDir());
    new EngineClassPath(engine, options.workDir()).resolve(progress);
    if (job.target().isProfiled()) {
      AsyncProfiler.resolveJar(options.workDir(), progress);
    }
  }

  private void probeEngine(Job job, ChildLauncher launcher) {
    try (ChildJvm child = launcher.startProbe(job)) {
      ChildMonitor monitor = new ChildMonitor(child, job.target(), interrupt, System::nanoTime);
      while (true) {
        // An interrupt ends the probe as a successful start does.
        switch (monitor.awaitEvent().orElseGet(ChildEvent.Ready::new)) {
          case ChildEvent.Ready _ -> {
            return;
          }
          case ChildEvent.InvalidInput(String message) -> throw new UsageException(message);
          case ChildEvent.Message(String message) -> progress.printMessage(message);
          default -> {}
        }
      }
    } catch (ChildMonitor.ChildFailedException _) {
      // The job's supervisor records a crash or a hang as failure rows.
    }
  }

  private synchronized void recoverEarlierRuns() {
    if (recoveredEarlierRuns) {
      return;
    }
    recoveredEarlierRuns = true;
    for (InvocationDirectory recovered : new ResultImporter(options.resultsDir()).recover()) {
      progress.printMessage(
          "Added the rows of the unfinished run " + recovered.getId() + " to the results.");
    }
  }

  /** The first target is the default baseline, even if another one journalled a failure earlier. */
  private void saveTargetOrder() {
    List<String> keys =
        plan.jobs().stream().map(job -> job.target().toString()).distinct().toList();
    if (keys.size() > 1) {
      EnvironmentFile.putEntry(directory, EnvironmentRecord.TARGET_ORDER_KEY, keys);
    }
  }

  private void saveScores() {
    if (!isInterrupted()) {
      result.savePassedFingerprints();
    }
    List<RunResult> scores = result.getScores();
    JmhResults.write(scores, ResultFormatType.JSON, directory.getJmhJsonFile());
    JmhArguments jmh = plan.request().jmh();
    jmh.getResultFile().ifPresent(file -> JmhResults.write(scores, jmh.getResultFormat(), file));
  }

  private void runAndRecordError(Runnable action) {
    try {
      action.run();
    } catch (LakemarkException | UncheckedIOException e) {
      result.addError(ErrorMessages.format(e));
    }
  }
}
