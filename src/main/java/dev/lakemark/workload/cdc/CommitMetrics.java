package dev.lakemark.workload.cdc;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.spi.catalog.CommitHistory;
import dev.lakemark.spi.catalog.CommitHistory.Commit;
import dev.lakemark.workload.StepOutcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Derives the file metrics of an iteration's steps from a table's history, so that nothing is
 * listed between the steps. Must be called untimed.
 */
public final class CommitMetrics {
  private final ManagedNamespace namespace;
  private final String table;
  private Optional<CommitHistory> history;

  public CommitMetrics(ManagedNamespace namespace, String table) {
    this.namespace = namespace;
    this.table = table;
    history = namespace.getOperations().openHistory(table);
  }

  /**
   * Returns the metrics of each of the {@code stepCount} steps since the previous call. If there
   * are several, each must have made at least one commit. Unless each made exactly one, only the
   * last has metrics, which are those of the table's files.
   */
  public List<Metrics> collect(int stepCount) {
    Optional<List<Commit>> commits = history.flatMap(CommitHistory::readNewCommits);
    if (commits.isEmpty()) {
      history = namespace.getOperations().openHistory(table);
    } else if (commits.get().size() == stepCount) {
      return commits.get().stream().map(commit -> summarizeCommits(List.of(commit))).toList();
    } else if (stepCount == 1) {
      return List.of(
          commits.get().isEmpty()
              ? listCurrentFiles().with(Metric.DATA_WRITTEN_BYTES, 0L)
              : summarizeCommits(commits.get()));
    }
    List<Metrics> metrics = new ArrayList<>(Collections.nCopies(stepCount, Metrics.EMPTY));
    if (stepCount > 0) {
      metrics.set(stepCount - 1, listCurrentFiles());
    }
    return List.copyOf(metrics);
  }

  private Metrics listCurrentFiles() {
    return StepOutcome.of("", "").withFilesAfter(namespace.listFiles(List.of(table))).metrics();
  }

  private static Metrics summarizeCommits(List<Commit> commits) {
    Commit last = commits.getLast();
    long writtenBytes = commits.stream().mapToLong(Commit::dataWrittenBytes).sum();
    Metrics metrics =
        Metrics.of(Metric.FILES_AFTER, last.dataFileCount())
            .with(Metric.DELETE_FILES_AFTER, last.deleteFileCount())
            .with(Metric.BYTES_AFTER, last.totalBytes())
            .with(Metric.DATA_WRITTEN_BYTES, writtenBytes);
    if (commits.stream().allMatch(commit -> commit.metadataBytes().isPresent())) {
      long bytes = commits.stream().mapToLong(commit -> commit.metadataBytes().orElseThrow()).sum();
      metrics = metrics.with(Metric.METADATA_BYTES, bytes);
    }
    List<String> formats =
        commits.stream()
            .flatMap(commit -> commit.deleteFormats().stream())
            .map(String::valueOf)
            .toList();
    return formats.isEmpty()
        ? metrics
        : metrics.with(Metric.DELETE_FORMAT, Metric.joinValues(formats));
  }
}
