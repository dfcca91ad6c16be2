package dev.lakemark.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.lakemark.io.Directories;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.FaultInjectingEngineFactory;
import dev.lakemark.testing.SharedTestData;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Maintenance and compaction of the TPC-DS tables. */
@Tag("slow")
class TableLifecycleIT {
  private static final String SMALL_RUN_OPTIONS = " -p sf=0.01 -wi 0 -i 1";

  /** The results must also be correct under parallel execution. A catalog's name is appended. */
  private static final String DEFAULT_RUN =
      "--suite tpcds --threads 2" + SMALL_RUN_OPTIONS + " -p catalog=";

  private static final String[] FILE_COLUMNS = {
    "query", "dm_rounds", "files_before", "delete_files_before", "files_after", "delete_files_after"
  };

  @TempDir static Path answerCache;
  private CliRunner cli;

  @BeforeEach
  void setUp(@TempDir Path directory) {
    cli = new CliRunner(directory).withOneCore().withData("tpcds").withAnswerCache(answerCache);
  }

  @Test
  void defaultRunPassesOnDuckLake() {
    assertThat(cli.run(DEFAULT_RUN + "ducklake").assertExitCode(0))
        .contains("became", "derived from TPC-DS");
    assertRuns("load 1", "analytical 103", "maintenance 13", "compaction 1");
    assertRefreshFunctionRows();
  }

  @Test
  void maintenanceAndCompactionPassOnIceberg() {
    cli.run(DEFAULT_RUN + "iceberg -e TpcdsAnalytical.q(?!09)").assertExitCode(0);
    assertRuns("load 1", "analytical 1", "maintenance 13", "compaction 1");
    assertRefreshFunctionRows();
  }

  @Test
  void defaultRunOnDeltaSkipsUnsupportedBenchmarks() {
    assertThat(cli.run(DEFAULT_RUN + "delta -e TpcdsAnalytical.q(?!09)").assertExitCode(0))
        .contains("on Delta tables, DuckDB supports only query, load, time travel");
    assertRuns("load 1", "analytical 1");
  }

  @Tag("extended")
  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "delta", "parquet"})
  void allQueriesPassOnOtherCatalogs(String catalog) {
    cli.run(DEFAULT_RUN + catalog + " -e Maintenance|Compaction").assertExitCode(0);
    assertRuns("load 1", "analytical 103");
  }

  /** Each of {@code expectedRuns} has a benchmark kind and its step count. */
  private void assertRuns(String... expectedRuns) {
    assertThat(cli.readTimeCsv("result_correct")).containsOnly("true");
    assertThat(cli.readCsv("logs.csv"))
        .extracting(row -> row.get("benchmark") + " " + row.get("steps"))
        .containsExactlyInAnyOrder(expectedRuns);
  }

  private void assertRefreshFunctionRows() {
    assertThat(cli.readTimeCsv("query", "part_of", "dm_rounds"))
        .contains("LF_SS", "LF_I round 1", "DF_SS round 2");
  }

  @Test
  void roundRangeLoadsOnceAndMatchesFileCountsOfFreshRun() {
    String output =
        cli.run(
                "--suite tpcds --benchmark compaction --dm-rounds-start 0 --dm-rounds-end 3"
                    + SMALL_RUN_OPTIONS)
            .assertExitCode(0);
    assertThat(output)
        .containsOnlyOnce("Loaded lakemark")
        .contains("compact CHANGED NOTHING", "compact@3: ");
    assertThat(cli.readCsv("logs.csv")).hasSize(1);
    List<String> rangeRows = cli.readTimeCsv(FILE_COLUMNS);

    Directories.deleteRecursively(cli.resolvePath("results"));
    Directories.deleteRecursively(cli.resolvePath("work/lakes"));
    cli.run("TpcdsCompaction -p sf=0.01 -p dmRounds=3 -i 2").assertExitCode(0);

    assertThat(cli.readTimeCsv(FILE_COLUMNS)).hasSize(16).isSubsetOf(rangeRows);
    assertThat(
            cli.run("Tpcds.*q09 --skip-datagen -p dmRounds=3" + SMALL_RUN_OPTIONS)
                .assertExitCode(2))
        .contains("compacted after loading");
  }

  @Test
  void queriesAfterMaintenanceHaveTheirOwnExpectedResults() {
    String query = "Tpcds.*q09" + SMALL_RUN_OPTIONS;
    assertThat(cli.run(query + " -p dmRounds=2,0").assertExitCode(0))
        .contains("ducklake @0", "ducklake @2");
    assertThat(cli.readTimeCsv("dm_rounds", "result_correct", "checked_against"))
        .containsExactly("0 true the shipped answers", "2 true the shipped answers");

    assertThat(cli.run(query + " --skip-datagen").assertExitCode(2))
        .contains("22 refresh functions applied, but dmRounds requires 0");
    cli.run(query + " --skip-datagen --dm-rounds 2").assertExitCode(0);
    assertThat(cli.run(query).assertExitCode(0)).doesNotContain("Loading");
  }

  @ParameterizedTest
  @CsvSource({"ducklake,twice,wrong", "iceberg,crash,crashed", "ducklake,error,error"})
  void failedChangeIsRecordedAndRolledBack(String catalog, String fault, String status) {
    cli.writeFile(
        "flaky.yml",
        FaultInjectingEngineFactory.createEngineYaml("insert into catalog_sales", 1, fault));
    String options = " -p engine=flaky.yml -p catalog=" + catalog + SMALL_RUN_OPTIONS;

    cli.run("TpcdsMaintenance.rounds -p dmRounds=1" + options).assertExitCode(1);
    assertThat(cli.readTimeCsv("status")).contains(status);
    assertThat(cli.readCsv("time.csv"))
        .filteredOn(row -> !row.get("result_correct").equals("true"))
        .isNotEmpty()
        .allMatch(row -> row.get("duration_ms").isEmpty());
    assertThat(CliRunner.readJmhResults(cli.findLastRun().resolve("jmh.json"))).isEmpty();

    assertThat(cli.run("Tpcds.*q09" + options + " --skip-datagen").assertExitCode(2))
        .contains("stopped while writing");
    assertThat(cli.run("Tpcds.*q09 dfSs" + options).assertExitCode(0)).doesNotContain("Loading");
  }

  @Test
  @Tag("extended")
  void crashedChangeOnDuckLakeIsRecordedAndRolledBack() {
    failedChangeIsRecordedAndRolledBack("ducklake", "crash", "crashed");
  }

  @Test
  void sharedMetadataStoreIsReloadedInsteadOfRestored() {
    cli.writeFile("c.yml", "type: ducklake\nmetadata_path: work/meta.ducklake");
    assertThat(cli.run("TpcdsMaintenance.dfSs -p sf=0.01 -i 2 -p catalog=c.yml").assertExitCode(0))
        .containsOnlyOnce("again, to undo changes");
  }

  @Test
  void ageingBenchmarksVerifyEveryQueryAndReportDerivedMetrics() {
    // Between them, these read all seven tables that maintenance changes.
    simplifyQueriesExcept(Set.of("q05", "q09", "q21", "q64"));
    String output =
        cli.run("TpcdsAgeing -e resilience -p dmRounds=2" + SMALL_RUN_OPTIONS).assertExitCode(0)
            + cli.run("TpcdsAgeing.resilience -p sf=0.01 -i 2").assertExitCode(0);

    assertThat(output)
        .contains(
            "Degradation rate", "after compaction", "During maintenance", "During compaction");
    assertThat(cli.readCsv("logs.csv").getLast().get("compacted_over_aged_low")).isNotEmpty();
    assertThat(cli.readTimeCsv("result_correct")).containsOnly("true");
    assertThat(cli.readTimeCsv("benchmark", "part_of"))
        .filteredOn("timeTravel as_of_load"::equals)
        .hasSize(103);
    List<Double> passes =
        cli.readCsv("time.csv").stream()
            .filter(row ->
                row.get("benchmark").equals("longevity") && row.get("query").equals("queries"))
            .map(row -> Double.valueOf(row.get("duration_ms")))
            .toList();
    assertThat(Double.valueOf(cli.readCsv("logs.csv").get(0).get("last_over_first")))
        .isCloseTo(passes.get(1) / passes.get(0), within(1e-3));
  }

  /** Overrides the other TPC-DS queries with a fast one whose result changes with each round. */
  private void simplifyQueriesExcept(Set<String> retainedNames) {
    for (Query query : Suite.findByName("tpcds").getQueries(SharedTestData.SCALE)) {
      if (!retainedNames.contains(query.name())) {
        cli.writeFile(
            "queries/tpcds/" + query.name() + ".sql",
            "select count(*), sum(wr_order_number) from web_returns");
      }
    }
  }
}
