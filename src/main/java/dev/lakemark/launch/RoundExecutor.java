package dev.lakemark.launch;

import com.google.common.base.Throwables;
import com.google.common.collect.Sets;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.config.Schedule;
import dev.lakemark.plan.JobGroup;
import dev.lakemark.plan.Plan.Job;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.UsageException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a round, in which each job gets a new child JVM, according to its group's schedule.
 *
 * @param preparation prepares a job's data before its cases start; idempotent and thread-safe
 */
record RoundExecutor(
    List<JobGroup> groups,
    ChildLauncher launcher,
    DatasetPreparer preparer,
    CopyProvisioner copies,
    Consumer<Job> preparation,
    InvocationResult result,
    ProgressListener progress,
    CountDownLatch interrupt) {

  /** Runs those of the groups' jobs that are in {@code runnableJobs}. */
  void runRound(List<Job> runnableJobs, int roundIndex) {
    Set<Job> runnable = Sets.newIdentityHashSet();
    runnable.addAll(runnableJobs);

    for (JobGroup group : groups) {
      List<Job> jobs = new ArrayList<>(group.jobs());
      jobs.retainAll(runnable);
      if (group.schedule() == Schedule.INTERLEAVED && jobs.size() > 1) {
        List<Job> ready = jobs.stream().flatMap(job -> provisionTables(job).stream()).toList();
        if (ready.size() > 1) {
          runInterleaved(ready, roundIndex, group.firstPairIndex());
        } else {
          ready.forEach(job -> runJob(job, 0, null));
        }
      } else {
        // Another job starts each round, so that a steady drift favors none.
        Collections.rotate(jobs, -roundIndex);
        jobs.forEach(job -> provisionTables(job).ifPresent(ready -> runJob(ready, 0, null)));
      }
    }
  }

  /** Supervises each job on its own thread, which blocks while the job's child waits for a turn. */
  private void runInterleaved(List<Job> jobs, int roundIndex, long firstPairIndex) {
    CaseOrder order = new CaseOrder(jobs);
    String task = "Running " + jobs.size() + " targets at SF " + jobs.getFirst().target().scale();
    TurnScheduler scheduler =
        new TurnScheduler(
            jobs.size(),
            roundIndex,
            caseIndex -> progress.updateProgress(task, caseIndex, order.getCaseCount()));
    CompletableFuture<?>[] supervisors = new CompletableFuture<?>[jobs.size()];
    for (int index = 0; index < jobs.size(); index++) {
      int jobIndex = index;
      Runnable supervisor =
          () -> {
            try {
              runJob(
                  jobs.get(jobIndex),
                  firstPairIndex,
                  (benchmarkCase, turn) ->
                      scheduler.awaitTurn(jobIndex, order.getPosition(benchmarkCase), turn));
            } finally {
              scheduler.endTurn();
            }
          };
      supervisors[index] =
          CompletableFuture.runAsync(
              supervisor, action -> new Thread(action, "lakemark-job-" + jobIndex).start());
    }
    try {
      CompletableFuture.allOf(supervisors).join();
    } catch (CompletionException e) {
      Optional.ofNullable(e.getCause()).ifPresent(Throwables::throwIfUnchecked);
      throw e;
    }
  }

  private Optional<Job> provisionTables(Job job) {
    try {
      return copies.provisionTables(job, () -> preparation.accept(job));
    } catch (LakemarkException | UncheckedIOException e) {
      recordError(job, e);
      return Optional.empty();
    }
  }

  private void runJob(Job job, long firstPairIndex, JobSupervisor.@Nullable TurnSource turns) {
    try {
      new JobSupervisor(job, preparer, result, progress, interrupt, turns)
          .run(
              (childJob, provisioned) ->
                  launcher.startChild(
                      childJob, provisioned, /* interleaved= */ turns != null, firstPairIndex),
              System::nanoTime,
              () -> preparation.accept(job));
    } catch (LakemarkException | UncheckedIOException e) {
      recordError(job, e);
    }
  }

  private void recordError(Job job, RuntimeException e) {
    if (e instanceof UsageException) {
      result.addUsageError(ErrorMessages.format(e));
    } else {
      result.addError("Cannot run " + job.target() + ": " + ErrorMessages.format(e));
    }
  }
}
