package dev.lakemark.launch;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.gson.JsonObject;
import dev.lakemark.config.BenchmarkConfig;
import dev.lakemark.config.RunOptions;
import dev.lakemark.io.Directories;
import dev.lakemark.io.JsonLines;
import dev.lakemark.plan.BenchmarkSelection;
import dev.lakemark.plan.JmhArguments;
import dev.lakemark.plan.Plan;
import dev.lakemark.plan.Plan.Job;
import dev.lakemark.plan.RunRequest;
import dev.lakemark.result.Execution;
import dev.lakemark.result.InvocationDirectory;
import dev.lakemark.result.Metrics;
import dev.lakemark.result.Run;
import dev.lakemark.result.Status;
import dev.lakemark.runtime.ChildEvent;
import dev.lakemark.runtime.ExecutionBuilder;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.workload.BenchmarkCase;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Supervises scripted children. The clock advances only while the supervisor waits for one. */
class JobSupervisorTest {
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final ChildEvent STARTED = new ChildEvent.CaseStarted();
  private static final ChildEvent ENDED = new ChildEvent.CaseEnded(null);
  private static final ChildEvent SETUP_TURN =
      new ChildEvent.TurnRequested(ChildEvent.TurnRequested.Stage.SETUP, 0);
  private static final ChildEvent DONE = new ChildEvent.Done(null);

  private final CountDownLatch interrupt = new CountDownLatch(1);
  private final List<String> launches = new ArrayList<>();
  private Duration elapsed = Duration.ZERO;
  private RunOptions options;
  private InvocationResult result;
  private Job job;
  private JobSupervisor.TurnSource turns;

  @TempDir Path directory;

  @BeforeEach
  void setUp() {
    options = RunOptions.inWorkDir(directory, directory);
    result =
        new InvocationResult(new InvocationDirectory(Directories.create(directory.resolve("run"))));
    job = createJob("1");
  }

  @Test
  void crashFailsOnlyTheRunningCase() {
    supervise(new FakeChild(STARTED).exitWith(134), new FakeChild(STARTED, ENDED, DONE));

    assertThat(launches).containsExactly("q01 q02", "q02");
    assertThat(result.getExecutions())
        .extracting(Execution::step, Execution::status)
        .containsExactly(tuple("q01", Status.CRASHED));
    assertThat(result.getExecutions().getFirst().error())
        .contains("exit code 134", "duckdb-parquet-sf1.log");
    assertThat(result.getFinishedCaseCount()).isEqualTo(2);
    assertThat(result.getExitCode()).isEqualTo(1);
  }

  @Test
  void crashBeforeFirstCaseFailsAllCasesWithoutRestart() {
    supervise(new FakeChild().exitWith(1));

    assertThat(result.getExecutions()).extracting(Execution::step).containsExactly("q01", "q02");
  }

  @Test
  void crashBetweenCasesFailsNoCase() {
    supervise(new FakeChild(STARTED, ENDED).exitWith(1), new FakeChild(STARTED, ENDED, DONE));

    assertThat(launches).containsExactly("q01 q02", "q02");
    assertThat(result.getExecutions()).isEmpty();
  }

  @Test
  void jmhErrorGetsRowUnlessChildJournalledTheFailure() {
    ChildEvent jmhError = new ChildEvent.CaseEnded("broken");
    supervise(
        new FakeChild(
            STARTED, new ChildEvent.CaseFailed("wrong"), jmhError, STARTED, jmhError, DONE));

    assertThat(result.getExecutions()).extracting(Execution::step).containsExactly("q02");
  }

  @Test
  void unsupportedCaseIsSkippedWithoutRow() {
    supervise(
        new FakeChild(
            STARTED,
            new ChildEvent.CaseUnsupported("of its codec"),
            new ChildEvent.CaseEnded("skipped"),
            STARTED,
            ENDED,
            DONE));

    assertThat(result.getExitCode()).isZero();
    assertThat(result.getSkipNotices())
        .singleElement()
        .asString()
        .endsWith("because of its codec: TpchAnalytical.q01.");
  }

  @Test
  void restartAfterProvisioningRepeatsTheCase() {
    supervise(
        new FakeChild(STARTED, new ChildEvent.RestartRequested(true)),
        new FakeChild(STARTED, ENDED, new ChildEvent.RestartRequested(false)),
        new FakeChild(STARTED, ENDED, DONE));

    assertThat(launches).containsExactly("q01 q02", "provisioned q01 q02", "q02");
    assertThat(result.getExitCode()).isZero();
  }

  @Test
  void invalidInputSkipsTheSuite() {
    supervise(new FakeChild(new ChildEvent.InvalidInput("Unknown key.")));

    assertThat(result.getUsageErrors()).containsExactly("Unknown key.");
    assertThat(result.getExitCode()).isEqualTo(2);
  }

  @Test
  void caseThatEndedJustBeforeAnInterruptCountsAsFinished() {
    supervise(
        new FakeChild(STARTED) {
          private int readCount;

          @Override
          public List<ChildEvent> readNewEvents() {
            if (++readCount == 2) {
              interrupt.countDown();
            }
            return readCount == 3 ? List.of(ENDED, STARTED) : super.readNewEvents();
          }
        });

    assertThat(result.getFinishedCaseCount()).isOne();
  }

  @Test
  void interruptedChildGetsNoFailureRow() {
    supervise(
        new FakeChild(STARTED) {
          @Override
          public int getExitCode() {
            interrupt.countDown();
            return 130;
          }
        }.exitWith(130));

    assertThat(result.getExecutions()).isEmpty();
    assertThat(result.getFinishedCaseCount()).isZero();
  }

  @Test
  void initialSilenceTimeoutGrowsWithTheScaleFactor() {
    job = createJob("100");
    assertKilledAfter(Duration.ofMinutes(4 * 30 + 1 + 5 * 100 + 30), STARTED);
  }

  @Test
  void childAnnouncesItsSilenceTimeout() {
    Duration timeout = Duration.ofSeconds(500);
    assertKilledAfter(
        timeout, STARTED, new ChildEvent.Overdue("late"), new ChildEvent.Untimed(timeout));
  }

  @Test
  void untimedStatementThatIgnoresCancellationEndsTheChild() {
    assertKilledAfter(Duration.ofSeconds(10), STARTED, new ChildEvent.Overdue("late"));
    assertThat(result.getExecutions().getFirst().error()).isEqualTo("late");
  }

  @Test
  void hungExecutionFailsUnderItsAnnouncedRepetition() {
    Run run = job.cases().getFirst().createRun("run", "", Optional.empty());
    Execution failureRow =
        new ExecutionBuilder(run, 3, false, Metrics.EMPTY)
            .buildFailure("q01", Instant.now(), Status.CRASHED, "");

    assertKilledAfter(
        options.timeout().plusSeconds(10), STARTED, new ChildEvent.Timing(failureRow));
    assertThat(result.getExecutions().getFirst().repetition()).isEqualTo(3);
  }

  @Test
  void waitingForATurnCountsTowardsNoTimeout() {
    turns = (_, _) -> elapsed = elapsed.plusDays(1);
    Duration timeout = Duration.ofSeconds(500);
    FakeChild hung = new FakeChild(STARTED, new ChildEvent.Untimed(timeout), SETUP_TURN);
    supervise(hung, new FakeChild(STARTED, ENDED, DONE));

    assertThat(hung.killTime).isEqualTo(timeout.plusDays(1).plus(TICK.multipliedBy(2)));
  }

  @Test
  void sequentialJobGetsItsTurnsAtOnce() {
    var turn = new ChildEvent.TurnRequested(ChildEvent.TurnRequested.Stage.MEASUREMENT, 0);
    supervise(new FakeChild(STARTED, turn, ENDED, STARTED, turn, ENDED, DONE));

    assertThat(launches).containsExactly("q01 q02");
    assertThat(result.getFinishedCaseCount()).isEqualTo(2);
  }

  @Test
  void interruptWhileWaitingStartsNoTurn() {
    turns = (_, _) -> interrupt.countDown();
    supervise(new FakeChild(SETUP_TURN, STARTED, ENDED));

    assertThat(result.getFinishedCaseCount()).isZero();
    assertThat(result.getExecutions()).isEmpty();
  }

  private void assertKilledAfter(Duration silence, ChildEvent... events) {
    FakeChild hung = new FakeChild(events);
    supervise(hung, new FakeChild(STARTED, ENDED, DONE));

    // One tick delivers the events, and another exceeds the limit.
    assertThat(hung.killTime).isEqualTo(silence.plus(TICK.multipliedBy(2)));
    assertThat(result.getExecutions())
        .extracting(Execution::step, Execution::status)
        .containsExactly(tuple("q01", Status.TIMEOUT));
  }

  private Job createJob(String scale) {
    RunRequest request =
        new RunRequest(
            BenchmarkSelection.loadAll().filterByPatterns(List.of("TpchAnalytical.q0[12]")),
            List.of("duckdb"),
            List.of(),
            List.of("parquet"),
            List.of(ScaleFactor.parse(scale)),
            List.of(),
            1,
            null,
            null,
            false,
            BenchmarkConfig.load(),
            options,
            JmhArguments.parse(List.of(), Set.of()));
    return Plan.of(request).jobs().getFirst();
  }

  private void supervise(FakeChild... children) {
    Iterator<FakeChild> unstarted = List.of(children).iterator();
    DatasetPreparer preparer =
        new DatasetPreparer(result.getDirectory(), directory, ProgressListener.SILENT);
    new JobSupervisor(job, preparer, result, ProgressListener.SILENT, interrupt, turns)
        .run(
            (childJob, provisioned) -> {
              launches.add(
                  childJob.cases().stream()
                      .map(BenchmarkCase::getMethodName)
                      .collect(joining(" ", provisioned ? "provisioned " : "", "")));
              return unstarted.next();
            },
            () -> elapsed.toNanos(),
            () -> {});
    result.complete(List.of());
    assertThat(unstarted).isExhausted();
    assertThat(result.getErrors()).isEmpty();
  }

  /** Sends its events in their JSON form, and then hangs unless it has an exit code. */
  private class FakeChild implements ChildMonitor.Child {
    private final JsonLines<JsonObject> eventLog;
    private Integer exitCode;
    private Duration killTime;

    FakeChild(ChildEvent... events) {
      Path file = directory.resolve(UUID.randomUUID().toString());
      List.of(events).forEach(event -> event.appendTo(file));
      eventLog = new JsonLines<>(file, JsonObject.class);
    }

    FakeChild exitWith(int code) {
      exitCode = code;
      return this;
    }

    @Override
    public boolean waitForWakeUp(Duration timeout) {
      elapsed = elapsed.plus(TICK);
      return exitCode != null;
    }

    @Override
    public List<ChildEvent> readNewEvents() {
      return eventLog.readNew().stream().map(ChildEvent::fromJson).toList();
    }

    @Override
    public int getExitCode() {
      return exitCode;
    }

    @Override
    public void kill() {
      killTime = elapsed;
    }

    @Override
    public ProcessHandle getProcessHandle() {
      throw new AssertionError("The process is inspected only under a memory cap.");
    }

    @Override
    public void sendStartSignal() {}

    @Override
    public void close() {}
  }
}
