package dev.lakemark.workload.custom;

import com.google.common.collect.Sets;
import dev.lakemark.result.Metric;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.workload.StepOutcome;
import dev.lakemark.workload.WriteVerifier;
import java.util.Set;

/** Derives a write's metrics from the live files of its table before and after it. */
final class FileChanges {
  private static final Metric<Long> FILES_ADDED = Metric.ofLong("files_added");
  private static final Metric<Long> FILES_REMOVED = Metric.ofLong("files_removed");

  private FileChanges() {}

  static StepOutcome addMetrics(StepOutcome state, TableFiles before, TableFiles after) {
    Set<String> oldFiles = Set.copyOf(before.dataFiles());
    Set<String> newFiles = Set.copyOf(after.dataFiles());
    StepOutcome result =
        state
            .withFilesBefore(before)
            .withFilesAfter(after)
            .with(FILES_ADDED, (long) Sets.difference(newFiles, oldFiles).size())
            .with(FILES_REMOVED, (long) Sets.difference(oldFiles, newFiles).size());
    return WriteVerifier.findWriteMode(before, after)
        .map(mode -> result.with(Metric.WRITE_MODE, mode.toString()))
        .orElse(result);
  }
}
