package dev.lakemark.cli;

import dev.lakemark.cli.option.ResultsDirectoryOption;
import dev.lakemark.cli.option.RunFilterOptions;
import dev.lakemark.report.history.HistoryReport;
import dev.lakemark.result.store.ResultStore;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "lakemark history",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Finds the stored runs at which times changed, and lists what differed there.")
final class HistoryCommand implements Callable<Integer> {
  enum OutputFormat {
    TEXT,
    JSON
  }

  @Mixin ResultsDirectoryOption resultsDirectoryOption;
  @Mixin RunFilterOptions filterOptions;

  @Option(
      names = "--control",
      paramLabel = "ENGINE",
      description =
          "An unchanged engine of the same invocations, whose times cancel the machine's drift.")
  @Nullable String controlEngine;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text or json.")
  OutputFormat format = OutputFormat.TEXT;

  @Override
  public Integer call() {
    ResultStore store = new ResultStore(resultsDirectoryOption.getDirectory());
    HistoryReport report = HistoryReport.load(store, filterOptions.createFilter(), controlEngine);
    System.out.println(format == OutputFormat.JSON ? report.formatJson() : report.formatText());
    return 0;
  }
}
