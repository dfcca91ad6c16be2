package dev.lakemark.report.cdc;

import static dev.lakemark.result.cdc.IngestSimulation.AUTO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lakemark.report.chart.Plotter;
import dev.lakemark.report.comparability.Comparability;
import dev.lakemark.report.comparability.Difference;
import dev.lakemark.report.compare.Precision;
import dev.lakemark.report.console.ConsoleSummary;
import dev.lakemark.report.console.VerdictSummary;
import dev.lakemark.report.html.HtmlReport;
import dev.lakemark.result.EnvironmentRecord;
import dev.lakemark.result.Execution;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.Status;
import dev.lakemark.result.TestExecutions;
import dev.lakemark.result.cdc.IngestSimulation;
import dev.lakemark.result.csv.ResultCsvWriter;
import dev.lakemark.result.store.ResultStore;
import dev.lakemark.result.store.RunFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IngestSummaryTest {
  /** Costs 251 ms per commit at its best interval of 20. */
  private final IngestSimulation cheap = new IngestSimulation("cheap", 1);

  private final IngestSimulation other = new IngestSimulation("other", 2);

  private List<Execution> simulateRounds(int roundCount) {
    List<Execution> rows = new ArrayList<>();
    for (int fork = 0; fork < roundCount; fork++) {
      rows.addAll(other.simulate(AUTO, fork));
      rows.addAll(cheap.simulate(AUTO, fork));
    }
    return rows;
  }

  private static String formatVerdict(List<Execution> rows) {
    String text = VerdictSummary.format(rows, () -> EnvironmentRecord.EMPTY);
    assertTrue(text.lines().allMatch(line -> line.length() <= 100), text);
    assertFalse(text.contains("Time ratio"), text);
    return StringUtils.normalizeSpace(text);
  }

  private static void assertContains(String text, String... parts) {
    for (String part : parts) {
      assertTrue(text.contains(part), "Expected \"" + part + "\" in: " + text);
    }
  }

  @Test
  void namesTheCheapestTargetWithItsCostsAndInterval() {
    other.commitCost += 251;
    cheap.columns.putAll(
        Map.of("write_mode", "merge-on-read", "delete_format", "position-deletes"));
    assertContains(
        formatVerdict(simulateRounds(1)),
        "Time per commit of 5,000 rows, with 1 set of reads per commit",
        "duckdb 1.5 on cheap is cheapest, at 251 ms: duckdb 1.5 on other costs 2.00 times as much",
        ", assumed). Compact duckdb 1.5 on cheap every 20 commits (range 12 to 34).",
        "91.5 ms 50.0 ms 251 ms 20 (12 to 34) merge-on-read, position-deletes",
        "with --repeats 3");
  }

  @Test
  void smallLeadNeedsSeveralRounds() {
    other.commitCost += 25;
    assertContains(formatVerdict(simulateRounds(1)), "No significant difference");
    assertContains(formatVerdict(simulateRounds(3)), "cheap is cheapest", ", measured)");
  }

  @Test
  void precisionIsThatOfTheCosts() {
    List<Execution> rows = new ArrayList<>();
    for (int fork = 0; fork < 4; fork++) {
      // The sampling rate changes the step's time, but not the cost.
      other.readEvery = 1 + fork;
      rows.addAll(other.simulate(AUTO, fork));
      rows.addAll(cheap.simulate(AUTO, fork));
    }
    assertEquals(0, Precision.of(rows).orElseThrow(), 1e-3);
  }

  @ParameterizedTest
  @CsvSource({
    "workload,events,workload",
    "reads_per_commit,2,workload",
    "sql_digest,b,sql",
    "other_cpu_ms,5000,load"
  })
  void unrequestedDifferenceWithholdsTheWinner(String column, String value, String condition) {
    Map<String, String> common = Map.of("sql_digest", "a", "machine_cpu_ms", "10000");
    cheap.columns.putAll(common);
    other.columns.putAll(common);
    other.commitCost += 251;
    other.columns.put(column, value);
    assertContains(
        formatVerdict(simulateRounds(1)), "No winner, since the runs differ in " + condition);
  }

  @Test
  void wrongRunHasNoCost() {
    other.commitCost = 1;
    List<Execution> rows = simulateRounds(1);
    rows.add(TestExecutions.createFailed(other.run, "upsert_5000_auto", Status.WRONG, ""));
    assertContains(
        formatVerdict(rows),
        "on cheap costs 251 ms.",
        "on other has no cost: its status is wrong.");
  }

  @Test
  void targetThatCannotCompactIsNeverTheWinner() {
    other.canCompact = false;
    other.readEvery = 1;
    other.commitCost = 41;
    other.readGrowth = 0;
    // The mean over N commits is 101 + (N - 1) / 2, which reaches 251 at 301.
    String text = formatVerdict(simulateRounds(1));
    assertContains(
        text,
        "cannot compact, so its cost grows without bound",
        "stops being cheaper after about 300 commits");
    assertFalse(text.contains("is cheapest"), text);
  }

  @Test
  void targetThatCannotCompactLosesOnceItsMeanIsHigher() {
    other.canCompact = false;
    other.commitCost = 1000;
    assertContains(formatVerdict(simulateRounds(1)), "on cheap is cheapest, at 251 ms");
  }

  @Test
  void compactionThatKeepsItsDeleteFilesGetsNoInterval() {
    cheap.keepsDeleteFiles = true;
    String text = formatVerdict(cheap.simulate(AUTO, 0));
    assertContains(text, "does not help", "keeps all its delete files", "mean over 60 commits");
    assertFalse(text.contains("Compact "), text);
  }

  @Test
  void requestCostHasItsOwnWinner() {
    other.commitCost += 251;
    other.dollarsPerMilli = 1e-7;
    cheap.dollarsPerMilli = 4e-7;
    other.run =
        other
            .run
            .with(RunColumn.ENGINE, "spark")
            .with(RunColumn.WRITER, "spark")
            .with(RunColumn.TABLE_FORMAT, "delta");
    assertContains(
        formatVerdict(simulateRounds(1)),
        "Request cost per 1,000 commits",
        "spark 1.5 on other is cheapest, at $0.0502: duckdb 1.5 on cheap costs 2.00 times as much",
        "differ in both engine and table format");
  }

  @Test
  void findsWhereTheWriteModesCross() {
    cheap.columns.put("write_mode", "merge-on-read");
    other.columns.put("write_mode", "copy-on-write");
    other.commitCost += 251;
    List<Execution> rows = simulateRounds(1);
    Stream.of(cheap, other).forEach(each -> each.columns.put("batch_rows", "500000"));
    cheap.commitCost += 3 * 251;
    rows.addAll(simulateRounds(1));
    assertContains(
        formatVerdict(rows),
        "cross near 50,000 rows per commit, above which copy-on-write measured cheaper");
  }

  @Test
  void repeatedSubStepHasThePercentageOfItsSum() {
    cheap.commitGrowth = 0;
    cheap.readGrowth = 0;
    // 60 commits of 100 ms, 90 reads of 20 ms and compactions of 3 s in total.
    assertContains(
        StringUtils.normalizeSpace(ConsoleSummary.format(cheap.simulate(AUTO, 0))),
        "commit 100 ms (56%)");
  }

  @Test
  void compareListsDifferentReadAndCompactionCounts() {
    other.canCompact = false;
    other.readEvery = 1;
    List<RunResult> runs = RunResult.of(simulateRounds(1));
    assertEquals(
        List.of(
            "workload: 180 reads against 90 reads (not requested)",
            "compaction: 0 compactions against 3 compactions (not requested)"),
        Comparability.findDifferences(runs.getFirst(), runs.getLast()).stream()
            .map(Difference::format)
            .toList());
  }

  @Test
  void storedRowsOfALongRunGiveASmallReportAndAChart(@TempDir Path results) throws IOException {
    cheap.commitCount = 10_000;
    cheap.readEvery = 101;
    List<Execution> rows = cheap.simulate(10, 0);
    ResultStore store = new ResultStore(results);
    ResultCsvWriter.write(
        store, List.of(new ResultStore.Source(rows, Optional.empty(), false)), false);
    Path report = HtmlReport.getDefaultFile(results);
    HtmlReport.write(results, report);
    assertTrue(Files.size(report) < 100_000, Files.size(report) + " bytes");
    String advice = "Compact it every 21 commits";
    assertContains(Files.readString(report), advice);

    Plotter.PlotResult plot = new Plotter(store, new RunFilter(Map.of())).plotIngest();
    assertContains(plot.chart().conclusion(), advice);
    plot.defaultFile().write(plot.chart());
    assertTrue(Files.size(results.resolve("charts/cdc-cost-sf1.png")) > 10_000);
  }
}
