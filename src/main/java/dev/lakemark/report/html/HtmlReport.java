package dev.lakemark.report.html;

import static java.util.stream.Collectors.joining;

import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Json;
import dev.lakemark.io.OutputFiles;
import dev.lakemark.result.store.ResultStore;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.ResourceLoader;
import java.nio.file.Path;
import java.util.List;

/** Writes the report: one self-contained HTML file with its data, styles and scripts. */
public final class HtmlReport {
  /** In execution order. */
  private static final List<String> SCRIPTS =
      List.of(
          "elements.js",
          "charts.js",
          "headline.js",
          "steps.js",
          "baseline.js",
          "store.js",
          "ingest.js",
          "writers.js",
          "sections.js",
          "page.js");

  private HtmlReport() {}

  public static Path getDefaultFile(Path resultsDir) {
    return resultsDir.resolve("report.html");
  }

  /**
   * Replaces {@code file} atomically.
   *
   * @throws UsageException if {@code resultsDir} holds no results or invalid ones, or if {@code
   *     file} exists and is not a report
   */
  public static void write(Path resultsDir, Path file) {
    ReportModel model = ReportModelBuilder.build(new ResultStore(resultsDir), file);
    if (model.runCount() == 0) {
      throw new UsageException(
          "There are no results in %s. Run a benchmark first, or set --results-dir."
              .formatted(resultsDir));
    }
    OutputFiles.requireReplaceable(file, "<title>Lakemark report</title>", "a Lakemark report");
    AtomicFiles.writeString(file, render(model));
  }

  private static String render(ReportModel model) {
    // Without a "<", no text can end the script element that holds the data.
    String data = abbreviateHomeDirectory(Json.toLine(model)).replace("<", "\\u003c");
    String scripts = SCRIPTS.stream().map(HtmlReport::readResource).collect(joining("\n"));
    return readResource("page.html").formatted(readResource("page.css"), data, scripts);
  }

  /** Paths in settings and errors would otherwise reveal the user name to readers of the report. */
  private static String abbreviateHomeDirectory(String json) {
    String home = System.getProperty("user.home");
    return home.length() > 1 ? json.replace(home + "/", "~/") : json;
  }

  private static String readResource(String name) {
    return ResourceLoader.readBundled("report/" + name).orElseThrow();
  }
}
