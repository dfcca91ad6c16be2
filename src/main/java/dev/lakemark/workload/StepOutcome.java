package dev.lakemark.workload;

import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.verify.ExpectedResultProvider.SourcedResult;
import dev.lakemark.verify.VerificationResult;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is determined about a step after its timer has stopped.
 *
 * @param rowCount the number of rows that the step returned or loaded, if that is known
 */
public record StepOutcome(
    VerificationResult verification, @Nullable Long rowCount, Metrics metrics) {
  private static final Metric<String> PERFORMED_BY = Metric.ofString("performed_by");

  public StepOutcome(VerificationResult verification) {
    this(verification, null, Metrics.EMPTY);
  }

  public static StepOutcome of(SourcedResult expected, QueryResult actual) {
    boolean onlyNulls = actual.getRowCount() > 0 && expected.result().isEmpty();
    return new StepOutcome(
        VerificationResult.compare(expected, actual),
        (long) actual.getRowCount(),
        onlyNulls ? Metrics.of(Metric.ONLY_NULLS, true) : Metrics.EMPTY);
  }

  /** See {@link VerificationResult#of}. */
  public static StepOutcome of(String source, String difference) {
    return new StepOutcome(VerificationResult.of(source, difference));
  }

  /**
   * Returns the worst verification of {@code parts}, without their row counts and file metrics. It
   * has the sum of their changed bytes if each part has that metric.
   */
  public static StepOutcome combine(List<StepOutcome> parts) {
    var verifications = parts.stream().map(StepOutcome::verification).toList();
    StepOutcome combined =
        new StepOutcome(VerificationResult.findWorst(verifications))
            .withPerformer(parts.getFirst().metrics.find(PERFORMED_BY));
    List<Long> changedBytes =
        parts.stream().flatMap(part -> part.metrics.find(Metric.CHANGED_BYTES).stream()).toList();
    return changedBytes.size() < parts.size()
        ? combined
        : combined.with(Metric.CHANGED_BYTES, changedBytes.stream().reduce(0L, Long::sum));
  }

  public boolean isWrong() {
    return verification instanceof VerificationResult.Failed;
  }

  /** For a table checksum: names the table, and clears the row count of the checksum query. */
  StepOutcome forTable(String table) {
    VerificationResult named =
        verification instanceof VerificationResult.Failed(var source, var difference)
            ? new VerificationResult.Failed(source, "In " + table + ": " + difference)
            : verification;
    return new StepOutcome(named, null, metrics);
  }

  public StepOutcome withFilesBefore(TableFiles files) {
    return with(Metric.FILES_BEFORE, (long) files.dataFiles().size())
        .with(Metric.DELETE_FILES_BEFORE, (long) files.deleteFiles().size())
        .with(Metric.BYTES_BEFORE, files.totalBytes());
  }

  public StepOutcome withFilesAfter(TableFiles files) {
    return with(Metric.FILES_AFTER, (long) files.dataFiles().size())
        .with(Metric.DELETE_FILES_AFTER, (long) files.deleteFiles().size())
        .with(Metric.BYTES_AFTER, files.totalBytes());
  }

  /** Adds file metrics for a step that rewrites files without changing rows. */
  public StepOutcome withRewrite(TableFiles before, TableFiles after) {
    boolean unchanged =
        Set.copyOf(before.dataFiles()).equals(Set.copyOf(after.dataFiles()))
            && before.deleteFiles().size() == after.deleteFiles().size();
    return withFilesBefore(before).withFilesAfter(after).with(Metric.CHANGED_NOTHING, unchanged);
  }

  public StepOutcome withPerformer(Optional<String> library) {
    return library.map(name -> with(PERFORMED_BY, name)).orElse(this);
  }

  public StepOutcome withRowCount(long count) {
    return new StepOutcome(verification, count, metrics);
  }

  public <T> StepOutcome with(Metric<T> metric, T value) {
    return withMetrics(Metrics.of(metric, value));
  }

  public StepOutcome withMetrics(Metrics added) {
    return new StepOutcome(verification, rowCount, metrics.withAll(added));
  }
}
