package dev.lakemark.runtime;

import dev.lakemark.catalog.state.UnsupportedWriteException;
import dev.lakemark.config.Durations;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.result.Run;
import dev.lakemark.result.Status;
import dev.lakemark.runtime.StepTimer.TimedStep;
import dev.lakemark.runtime.telemetry.MetricsCollector;
import dev.lakemark.runtime.telemetry.RssMonitor;
import dev.lakemark.spi.config.Secrets;
import dev.lakemark.spi.engine.ActiveStatement.StatementTimeoutException;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.verify.ReferenceEngine;
import dev.lakemark.verify.VerificationResult;
import dev.lakemark.workload.StepId;
import dev.lakemark.workload.StepOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Builds the {@code Execution} rows of one JMH iteration. */
public record ExecutionBuilder(Run run, int repetition, boolean warmup, Metrics metrics) {
  private static final VerificationResult UNVERIFIED = new VerificationResult.Skipped("");
  private static final String REWRITE_ERROR =
      "The catalog rewrote data files during the run, so the time is not comparable. Disable its"
          + " compaction for these tables.";

  public static ExecutionBuilder of(Execution row) {
    return new ExecutionBuilder(row.run(), row.repetition(), row.warmup(), row.metrics());
  }

  /** Builds the row of a step that produced no result. */
  public Execution buildFailure(String step, Instant start, Status status, String cause) {
    long nanos = Math.max(0, Duration.between(start, Instant.now()).toNanos());
    return new Execution(
        run, step, "", repetition, warmup, start, nanos, status, null, "", cause, null, metrics);
  }

  /** Runs the step's verifier, unless the step has already failed. */
  Execution verifyAndBuild(TimedStep step, MetricsCollector collector) {
    Duration timeout = collector.target().options().timeout();
    long memoryCap = collector.target().engine().memoryCap();
    long peakBytes = collector.sampler().getPeakBytes(step.span());
    // The kernel's high-water mark shows a spike that was too brief for the parent's polling.
    if (memoryCap > 0 && peakBytes > memoryCap) {
      return buildUnverified(step, Status.OOM, RssMonitor.formatCapExceeded(peakBytes, memoryCap));
    }
    Optional<String> storeFailure = collector.target().findStoreFailure();
    if (storeFailure.isPresent()) {
      return buildUnverified(step, Status.ERROR, storeFailure.get());
    }
    if (step.timedOut()) {
      String cause = "The statement timed out after " + Durations.format(timeout) + " (--timeout).";
      return buildUnverified(step, Status.TIMEOUT, cause);
    }
    if (step.failure() != null) {
      return buildUnverified(
          step, classifyFailure(step.failure()), ErrorMessages.format(step.failure()));
    }
    try {
      StepOutcome outcome = step.verifier().get();
      String timingError =
          outcome.metrics().isTrue(Metric.FILES_CHANGED) ? REWRITE_ERROR : step.timingError();
      if (!outcome.isWrong() && timingError != null) {
        var unverified = new StepOutcome(UNVERIFIED, null, outcome.metrics());
        return build(step, Status.ERROR, unverified, timingError);
      }
      Status status = outcome.isWrong() ? Status.WRONG : Status.OK;
      return build(step, status, outcome, outcome.verification().difference());
    } catch (UnsupportedWriteException e) {
      throw e;
    } catch (RuntimeException e) {
      Status status = isTimeout(e) ? Status.TIMEOUT : Status.ERROR;
      return buildUnverified(
          step, status, "The result could not be verified: " + ErrorMessages.format(e));
    }
  }

  private static boolean isTimeout(Throwable failure) {
    return failure instanceof StatementTimeoutException
        || (failure instanceof ReferenceEngine.ReferenceQueryException referenceFailure
            && referenceFailure.isTimeout());
  }

  static Status classifyFailure(Throwable failure) {
    if (isTimeout(failure)) {
      return Status.TIMEOUT;
    }
    if (failure instanceof ReferenceEngine.ReferenceQueryException) {
      // Even if the reference engine ran out of memory, the measured one did not.
      return Status.ERROR;
    }
    if (failure instanceof EngineException.Crashed) {
      return Status.CRASHED;
    }
    return ExceptionUtils.hasCause(failure, OutOfMemoryError.class)
            || failure instanceof EngineException.OutOfMemory
        ? Status.OOM
        : Status.ERROR;
  }

  private Execution buildUnverified(TimedStep step, Status status, String cause) {
    return build(step, status, new StepOutcome(UNVERIFIED), cause);
  }

  private Execution build(TimedStep step, Status status, StepOutcome outcome, String error) {
    StepId id = step.id();
    Metrics merged =
        metrics.withAll(id.metrics()).withAll(outcome.metrics()).withWriteAmplification();
    if (id.repetition() != null) {
      merged = merged.with(Metric.ITERATION, (long) repetition);
    }
    return new Execution(
        run,
        id.step(),
        id.partOf(),
        Objects.requireNonNullElse(id.repetition(), repetition),
        warmup,
        step.start(),
        step.nanos(),
        status,
        outcome.verification().isCorrect(),
        outcome.verification().source(),
        Secrets.redact(error),
        outcome.rowCount(),
        merged);
  }

  public ExecutionBuilder withMetrics(Metrics added) {
    return new ExecutionBuilder(run, repetition, warmup, metrics.withAll(added));
  }
}
