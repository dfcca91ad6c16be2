package dev.lakemark.report.html;

import static dev.lakemark.result.TestExecutions.asWarmup;
import static dev.lakemark.result.TestExecutions.createFailed;
import static dev.lakemark.result.TestExecutions.createPassed;
import static dev.lakemark.result.TestExecutions.createRun;
import static dev.lakemark.result.TestExecutions.withMetrics;
import static dev.lakemark.result.TestExecutions.withVerification;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.sun.security.auth.module.UnixSystem;
import dev.lakemark.io.Json;
import dev.lakemark.report.ClickBenchScore;
import dev.lakemark.report.SimulatedRuns;
import dev.lakemark.report.compare.Comparison.Tolerance;
import dev.lakemark.report.compare.ComparisonInput;
import dev.lakemark.report.compare.PairedSimulation;
import dev.lakemark.report.compare.RegressionGate;
import dev.lakemark.report.compare.RegressionReport;
import dev.lakemark.report.console.ConsoleSummary;
import dev.lakemark.result.Execution;
import dev.lakemark.result.InvocationDirectory;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.StatementRecord;
import dev.lakemark.result.Status;
import dev.lakemark.result.TestExecutions;
import dev.lakemark.result.store.ResultImporter;
import dev.lakemark.result.store.ResultStore;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.storage.StoreRequest;
import dev.lakemark.testing.TestPrerequisites;
import java.io.File;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlReportTest {
  private static final String SPECIAL_CHARACTERS =
      "</script><script>oops()</script> <!-- \"a\" 'b' %s &amp;\nnext line";

  @TempDir Path results;

  private record PageSnapshot(
      List<String> errors,
      List<String> requests,
      List<String> sections,
      List<String> headline,
      List<String> causes,
      List<String> cells,
      List<String> baselines,
      List<String> explanations,
      List<String> sorted,
      List<String> filtered,
      List<String> opened,
      List<String> failedOrUnchecked,
      List<String> simulation,
      List<String> counts,
      List<String> chain,
      List<String> bars) {}

  @Test
  void headlineNamesNoWinnerIfOnlyOneTableWasCompacted() throws Exception {
    for (boolean compacted : List.of(true, false)) {
      Run run = TestExecutions.createRun(compacted ? "quick" : "slow");
      Execution query = createPassed(run, "q02", 0, compacted ? 100 : 173);
      storeExecutions(List.of(withMetrics(Map.of("compacted", "" + compacted), query)));
    }

    PageSnapshot snapshot = openInBrowser();

    assertThat(snapshot.errors()).isEmpty();
    assertThat(snapshot.headline())
        .startsWith(
            "Not comparable: quick 1.5 on lake measured 1.73× as fast as slow 1.5 on lake, but the runs differ in compaction.")
        .contains("No winner");
  }

  @Test
  void browserShowsSimulatedStoreCountsAndTimeline() throws Exception {
    Run simulated = SimulatedRuns.createRun("sim", "lake");
    storeExecutions(List.of(createPassed(TestExecutions.createRun("duckdb"), "q02", 0, 100)));
    InvocationDirectory directory =
        storeExecutions(
            List.of(
                SimulatedRuns.createExecution(
                    simulated, "q02", 0, "store_requests=2 catalog_requests=1")));
    RequestChainTest.createLog(
            simulated.id(),
            RequestChainTest.createRequest(StoreRequest.Type.CATALOG, "loadTable", 0, 20),
            RequestChainTest.createRequest(StoreRequest.Type.GET, SPECIAL_CHARACTERS, 20, 60),
            RequestChainTest.createRequest(StoreRequest.Type.GET, "a.parquet", 70, 101))
        .appendTo(directory);

    PageSnapshot snapshot = openInBrowser();

    assertThat(snapshot.errors()).isEmpty();
    assertThat(snapshot.headline().getFirst())
        .startsWith("Not comparable:")
        .endsWith("duckdb 1.5 on lake (simulated store), but the runs differ in storage_service.");
    assertThat(snapshot.simulation())
        .containsExactly(
            "The object store was simulated (s3-standard) for duckdb 1.5 on lake. Other runs used real storage.");
    assertThat(snapshot.counts()).contains("requests2", "catalog calls1");
    assertThat(snapshot.chain().getFirst())
        .contains("(1 catalog call, 1 metadata GET) that took 60.0 ms");
    assertThat(snapshot.chain())
        .endsWith("Catalog: loadTable", "GET " + SPECIAL_CHARACTERS.replace('\n', ' '));
    assertThat(snapshot.bars())
        .containsExactly("request chain 0% 5%", "request chain 5% 10%", "request 17.5% 7.75%");
  }

  @Test
  void browserRendersSortsAndFiltersReport() throws Exception {
    Run fast = TestExecutions.createRun("quick", "analytical", SPECIAL_CHARACTERS);
    Run slow = TestExecutions.createRun("slow");
    storeExecutions(List.of(createPassed(createRun("old", "1", "box"), "q01", 0, 11)));
    InvocationDirectory directory =
        storeExecutions(
            List.of(
                asWarmup(createPassed(fast, "q01", 0, 50)),
                createPassed(fast, "q01", 0, 10),
                createPassed(fast, "q02", 0, 30),
                createPassed(fast, "q03", 0, 20)));
    new StatementRecord(fast.id(), "q02", "select '<b>'", "SCAN").appendTo(directory);
    storeExecutions(
        List.of(
            createPassed(slow, "q01", 0, 40),
            withVerification(null, "no answers", 4, createPassed(slow, "q02", 0, 120)),
            createPassed(slow, "q03", 0, 1),
            createFailed(slow, "q03", Status.WRONG, SPECIAL_CHARACTERS)));
    Run sweep = TestExecutions.createRun("sweep", "compaction", "");
    storeExecutions(
        Stream.of("1", "2")
            .map(rounds ->
                withMetrics(
                    Map.of("dm_rounds", rounds, "files_before", "9", "peak_rss_mb", "70"),
                    createPassed(sweep, "compact", 0, 5)))
            .toList());
    storeExecutions(
        List.of(
            withMetrics(
                Map.of("bytes_after", "2048"),
                createPassed(TestExecutions.createRun("pipeline", "elt", ""), "load", 0, 5))));

    Run hits = TestExecutions.createRun("hits").with(RunColumn.SUITE, "clickbench");
    storeExecutions(List.of(createPassed(hits, "q01", 0, 9), createPassed(hits, "q01", 1, 5)));

    PageSnapshot snapshot = openInBrowser();

    assertThat(snapshot.errors()).isEmpty();
    assertThat(snapshot.requests()).isEmpty();
    assertThat(snapshot.headline().get(0))
        .isEqualTo(
            "quick 1.5 on lake is fastest over 2 shared steps: 4.00× as fast as slow 1.5 on lake. Not fully checked.");
    assertThat(snapshot.headline())
        .contains("4 of 6 results checked and correct", "1 wrong", "1 not fully checked");
    assertThat(snapshot.causes())
        .containsExactly("wrong: " + SPECIAL_CHARACTERS, "1 of 1 unchecked: no answers");
    assertThat(snapshot.cells()).contains("120 ms ?4.00×", "wrong", "20.0 ms");
    assertThat(snapshot.baselines())
        .anyMatch(text -> text.matches("quick 1.5 on lake: .*4.00× [^|]* slower.*"))
        .anyMatch(text -> text.matches("slow 1.5 on lake: .*0.25× [^|]* faster.*"));
    assertThat(snapshot.explanations())
        .anyMatch(text -> text.contains("SQL and plan: not recorded"));
    assertThat(snapshot.sorted()).containsExactly("q02", "q03", "q01");
    assertThat(snapshot.filtered()).containsExactly("q02");
    assertThat(snapshot.opened()).containsExactly("select '<b>'", "SCAN");
    assertThat(snapshot.failedOrUnchecked()).containsExactly("q02", "q03");
    assertThat(snapshot.sections())
        .contains("ClickBench score")
        .contains("History", "Table ageing", "Timeline", "Loading", "Memory, CPU and cost");
  }

  @Test
  void reportAndCompareGiveTheSameRatio() {
    // The pooled medians of these forks would give 1.05, and the forks' medians give 1.26.
    double[][] baselineMillis = {{100, 100, 100}, {100, 100, 100}, {100, 100, 100}};
    double[][] candidateMillis = {{100, 100, 105}, {100, 105, 105}, {190, 190, 190}};
    storeForks(TestExecutions.createRun("a"), baselineMillis);
    storeForks(TestExecutions.createRun("b"), candidateMillis);

    ReportModel.Rank rank = buildModel().groups().getFirst().entries().getLast().rank();
    RegressionGate gate =
        new RegressionGate(
            ComparisonInput.find("a", results),
            ComparisonInput.find("b", results),
            Tolerance.DEFAULT);

    assertThat(rank.ratio()).isCloseTo(Math.cbrt(1.05 * 1.9), within(1e-9));
    assertThat(new RegressionReport(gate, RegressionReport.OutputFormat.TEXT).render())
        .containsPattern(
            String.format(
                Locale.ROOT, "126 ms +%.2f +%.2f to %.2f", rank.ratio(), rank.low(), rank.high()));
    assertThat(ConsoleSummary.format(TestExecutions.readStoredExecutions(results)))
        .containsPattern("q01 +100 ms.* 126 ms");
  }

  @Test
  void runMissingFromLogsCsvIsStillShown() throws IOException {
    storeExecutions(TestExecutions.createQueryExecutions(TestExecutions.createRun("a"), 2));
    Files.delete(results.resolve("logs.csv"));

    assertThat(buildModel().groups().getFirst().entries().getFirst().steps()).hasSize(2);
  }

  private void storeForks(Run run, double[][] millisByFork) {
    List<Execution> executions = new ArrayList<>();
    for (int fork = 0; fork < millisByFork.length; fork++) {
      for (double millis : millisByFork[fork]) {
        Execution execution = createPassed(run, "q01", executions.size(), millis);
        executions.add(execution.copyWith("q01", Metrics.of(Metric.FORK, (long) fork)));
      }
    }
    storeExecutions(executions);
  }

  @Test
  void clickBenchScoreIncludesLoad() {
    Run load = TestExecutions.createRun("quick", "load", "").with(RunColumn.SUITE, "clickbench");
    Run queries = TestExecutions.createRun("quick").with(RunColumn.SUITE, "clickbench");
    storeExecutions(
        List.of(
            withMetrics(Map.of("bytes_after", "2048"), createPassed(load, "load", 0, 5)),
            createPassed(queries, "q01", 0, 50),
            createPassed(queries, "q01", 1, 20)));

    assertThat(buildModel().groups())
        .flatExtracting(ReportModel.Group::entries)
        .extracting(ReportModel.Entry::clickbench)
        .containsExactlyInAnyOrder(
            null,
            new ClickBenchScore(
                new ClickBenchScore.RelativeTime(1, 20), null, "over 1 of 43 queries", 5.0, 2048L));
  }

  @Test
  void eachScaleAndMachineHasItsOwnGroup() {
    storeExecutions(
        List.of(
            createPassed(createRun("a", "1", "box"), "q01", 0, 1),
            createPassed(createRun("b", "10", "box"), "q01", 0, 1),
            createPassed(createRun("c", "1", "other"), "q01", 0, 1)));

    assertThat(buildModel().groups())
        .hasSize(3)
        .allMatch(group -> group.entries().size() == 1)
        .extracting(ReportModel.Group::id)
        .doesNotHaveDuplicates();
  }

  @Test
  void showsLatestRunWithHistoryOfFifty() {
    storeExecutions(
        IntStream.rangeClosed(1, 55)
            .mapToObj(i -> createPassed(createRun("run" + i, "1", "box"), "q01", i, i))
            .toList());

    ReportModel.Entry entry = buildModel().groups().get(0).entries().get(0);

    assertThat(entry.steps().get(0).ms()).isEqualTo(55);
    assertThat(entry.history())
        .extracting(ReportModel.HistoryPoint::ms)
        .hasSize(50)
        .startsWith(55.0)
        .endsWith(6.0);
  }

  @Test
  void historyMarksTheFirstRunOfAChange() {
    storeExecutions(
        IntStream.range(0, 20)
            .mapToObj(
                i -> createPassed(createRun("run" + i, "1", "box"), "q01", i, i < 12 ? 100 : 110))
            .toList());

    var history = buildModel().groups().getFirst().entries().getFirst().history().reversed();

    assertThat(history)
        .filteredOn(point -> !point.changes().isEmpty())
        .containsExactly(history.get(12));
    assertThat(history.get(12).changes()).containsExactly("q01 slower: 100 ms to 110 ms (+10%)");
  }

  @Test
  void filteredRunDoesNotHideTheOtherQueries() {
    storeExecutions(TestExecutions.createQueryExecutions(createRun("whole", "1", "box"), 4));
    storeExecutions(TestExecutions.createQueryExecutions(createRun("filtered", "1", "box"), 3));

    assertThat(buildModel().groups().get(0).entries().get(0).steps()).hasSize(4);
  }

  @Test
  void replacesOnlyAnEarlierReport() throws IOException {
    storeExecutions(TestExecutions.createQueryExecutions(createRun("whole", "1", "box"), 1));
    Path file = HtmlReport.getDefaultFile(results);
    HtmlReport.write(results, file);
    HtmlReport.write(results, file);
    Files.writeString(file, "my own page");

    assertThatThrownBy(() -> HtmlReport.write(results, file))
        .hasMessageContaining("is not a Lakemark report");
    assertThat(file).hasContent("my own page");
  }

  @Test
  void findsSettingsByCatalogFileAndRedactsThem() throws IOException {
    String target = "a on second-file at SF 1";
    String id = Run.computeId("a", "tpch", "analytical", target);
    Run template = TestExecutions.createRun("a");
    Run run = Json.parse(Json.toLine(template).replace(template.id(), id), Run.class);
    storeExecutions(TestExecutions.createQueryExecutions(run, 1));
    Files.writeString(
        InvocationDirectory.of(results, "a").getEnvironmentFile(),
        """
        {"a on first-file at SF 1": {"catalog_type": "ducklake"},
         "%s": {"jvm_arguments": ["-Dhttp.proxyPassword=a b"]}}\
        """
            .formatted(target));

    assertThat(buildModel().groups().get(0).entries().get(0).settings().jvmArguments())
        .containsExactly("-Dhttp.proxyPassword=***");
  }

  @Test
  void partialRunSupersedesFullRunOnlyIfItFails() {
    storeExecutions(TestExecutions.createQueryExecutions(createRun("whole", "1", "box"), 3));
    storeExecutions(List.of(createPassed(createRun("quick", "1", "box"), "q01", 9, 1)));

    ReportModel.Entry entry = buildModel().groups().get(0).entries().get(0);

    assertThat(entry.steps()).hasSize(3);
    assertThat(entry.skippedRunCount()).isEqualTo(1);
    assertThat(entry.history()).hasSize(2);

    Run broken = createRun("broken", "1", "box");
    storeExecutions(
        List.of(
            createPassed(broken, "q01", 20, 1),
            new Execution(
                broken,
                "q01",
                "",
                21,
                false,
                TestExecutions.START.plusSeconds(21),
                1,
                Status.ERROR,
                null,
                "",
                "no",
                null,
                Metrics.EMPTY)));

    assertThat(getFirstStep().status()).isEqualTo(Status.ERROR);
  }

  @Test
  void smallDifferenceIsNotSignificantAndPartialRunIsUnranked() {
    for (String step : List.of("q01", "q02", "q03")) {
      storeExecutions(List.of(createPassed(TestExecutions.createRun("a"), step, 0, 100)));
      storeExecutions(List.of(createPassed(TestExecutions.createRun("b"), step, 0, 105)));
    }
    storeExecutions(List.of(createPassed(TestExecutions.createRun("c"), "q01", 0, 1)));

    List<ReportModel.Entry> entries = buildModel().groups().get(0).entries();

    assertThat(entries).extracting(entry -> entry.run().engine()).containsExactly("a", "b", "c");
    assertThat(entries.get(1).rank().ratio()).isCloseTo(1.05, within(1e-9));
    assertThat(entries.get(1).rank().significant()).isFalse();
    assertThat(entries.get(1).rank().measured()).isFalse();
    assertThat(entries.get(2).rank()).isNull();
  }

  @Test
  void storedPairsGiveMeasuredInterval() {
    var noise = new PairedSimulation.Noise(0.002, 0.01, 0.01, 0.05);
    storeExecutions(
        new PairedSimulation(new Random(1), 22, noise, _ -> 1.05).addRounds(5).getExecutions());

    ReportModel.Rank rank = buildModel().groups().get(0).entries().get(1).rank();

    assertThat(rank.measured()).isTrue();
    assertThat(rank.significant()).isTrue();
  }

  @Test
  void firstExecutionComesFromJournalIfReadable() throws IOException {
    InvocationDirectory directory =
        storeExecutions(
            List.of(
                asWarmup(createPassed(TestExecutions.createRun("a"), "q01", 0, 50)),
                createPassed(TestExecutions.createRun("a"), "q01", 0, 10),
                createPassed(TestExecutions.createRun("a"), "q01", 1, 20)));
    assertThat(getFirstStep().first()).isEqualTo(new ReportModel.FirstExecution(50, 15, true));

    Files.writeString(directory.getJournalFile(), "{\"repetition\":0,\"format\":1}\n");
    Files.writeString(directory.getEnvironmentFile(), "[");

    assertThat(getFirstStep().first()).isNull();
    assertThat(getFirstStep().ms()).isEqualTo(15);
  }

  @Test
  void scoreOfIncorrectRunIsOmitted() throws IOException {
    String columns =
        "run_id,engine,engine_version,scale_factor,bench_instance_type,benchmark,namespace,";
    String correct = "a".repeat(32) + ",right,1,1,box,power,n,";
    String wrong = "b".repeat(32) + ",wrong,1,1,box,power,n,";
    Files.write(
        results.resolve("logs.csv"),
        List.of(columns + "power_score", correct + "100", wrong + "900"));
    Files.write(
        results.resolve("time.csv"),
        List.of(
            columns + "query,run,duration_ms,result_correct",
            correct + "q01,0,5,true",
            wrong + "q01,0,1,false"));

    assertThat(buildModel().groups().get(0).entries())
        .extracting(ReportModel.Entry::scores)
        .containsExactly(Map.of("power_score", 100.0), Map.of());
  }

  @Test
  void emptyResultsDirectoryIsRejected() {
    assertThatThrownBy(() -> HtmlReport.write(results, HtmlReport.getDefaultFile(results)))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("no results");
    assertThat(results).isEmptyDirectory();
  }

  private static Run createRun(String id, String scale, String machine) {
    return new Run(
        TestExecutions.createRun(id).id(),
        "variants",
        "tpch",
        "analytical",
        ScaleFactor.parse(scale),
        "bench",
        machine,
        "",
        "quick",
        "1.5",
        "ducklake",
        "ducklake",
        "lake",
        "",
        "local",
        "",
        "data",
        "quick");
  }

  private InvocationDirectory storeExecutions(List<Execution> executions) {
    InvocationDirectory directory = TestExecutions.appendToJournal(results, executions);
    new ResultImporter(results).importResults(directory.path());
    return directory;
  }

  private ReportModel buildModel() {
    return ReportModelBuilder.build(new ResultStore(results), HtmlReport.getDefaultFile(results));
  }

  private ReportModel.Step getFirstStep() {
    return buildModel().groups().get(0).entries().get(0).steps().get(0);
  }

  private PageSnapshot openInBrowser() throws Exception {
    TestPrerequisites.assumeAvailable(
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(directory -> Files.isExecutable(Path.of(directory, "chromium"))),
        "chromium is not on the PATH");
    Path page = HtmlReport.getDefaultFile(results);
    HtmlReport.write(results, page);
    String visitor = Files.readString(Path.of("src/test/resources/report/visit.js"));
    Files.writeString(
        page, Files.readString(page).replace("</head>", "<script>" + visitor + "</script></head>"));
    List<String> command =
        new ArrayList<>(
            List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + results.resolve("profile"),
                "--dump-dom",
                page.toUri().toString()));
    if (new UnixSystem().getUid() == 0) {
      command.add(1, "--no-sandbox");
    }
    Path dom = results.resolve("dom.html");
    Process browser =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(dom.toFile()).start();
    try {
      assertThat(browser.waitFor(60, TimeUnit.SECONDS)).isTrue();
    } finally {
      browser.destroy();
    }
    String output = Files.readString(dom);
    Matcher snapshot = Pattern.compile("SNAPSHOT:(%7B[^:]*):").matcher(output);
    assertThat(snapshot.find()).as(output).isTrue();
    return Json.parse(URLDecoder.decode(snapshot.group(1), UTF_8), PageSnapshot.class);
  }
}
