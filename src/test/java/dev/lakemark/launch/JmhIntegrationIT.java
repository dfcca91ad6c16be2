package dev.lakemark.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.lakemark.io.PathLock;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.FaultInjectingEngineFactory;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cases in which JMH 1.37 by default would report an invalid score. */
@Tag("slow")
class JmhIntegrationIT {
  private static final String Q01_SQL_FRAGMENT = "sum_qty";

  private CliRunner cli;

  @BeforeEach
  void setUp(@TempDir Path directory) {
    cli = new CliRunner(directory).withOneCore().withData("tpch");
  }

  @ParameterizedTest(name = "execution {0} is {1}, with {2} forks")
  @CsvSource({"1,wrong,0", "2,error,0", "4,wrong,0", "1,error,1", "2,wrong,1", "4,error,1"})
  void failureInAnyIterationLeavesRowAndNoScore(int executionNumber, String fault, int forks) {
    cli.writeFile(
        "flaky.yml",
        FaultInjectingEngineFactory.createEngineYaml(Q01_SQL_FRAGMENT, executionNumber, fault));
    cli.run("Tpch.*q0[16] -p engine=flaky.yml -p sf=0.01 -f " + forks).assertExitCode(1);

    assertThat(cli.readTimeCsv("query", "status"))
        .containsOnlyOnce("q01 " + fault)
        .filteredOn("q06 ok"::equals)
        .hasSize(3);
    assertThat(CliRunner.readScoredBenchmarks(cli.findLastRun().resolve("jmh.json")))
        .containsExactly("q06 flaky");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4})
  void stockJmhKeepsNoScoreOfAForkThatFailed(int executionNumber) {
    cli.writeFile(
        "flaky.yml",
        FaultInjectingEngineFactory.createEngineYaml(Q01_SQL_FRAGMENT, executionNumber, "wrong"));
    cli.runStockJmh("Tpch.*q0[16] -p engine=flaky.yml -p sf=0.01 -rf json -rff stock.json");

    if (executionNumber == 1) {
      assertThat(cli.run("convert stock.json").assertExitCode(0)).contains("Added 0 rows");
    }
    assertThat(CliRunner.readScoredBenchmarks(cli.resolvePath("stock.json")))
        .containsExactly("q06 flaky.yml");
    assertThat(cli.listRunDirectories()).as("its forks share a directory").hasSize(1);
    assertThat(cli.readTimeCsv("query", "status"))
        .containsOnlyOnce("q01 wrong")
        .filteredOn("q06 ok"::equals)
        .hasSize(3);
    assertThat(cli.readCsv("logs.csv"))
        .singleElement()
        .extracting(row -> row.get("status"))
        .isEqualTo("wrong");
  }

  @Test
  void nextParameterValueIsSetUpAgainAfterUnforkedFailure() {
    cli.writeFile(
        "flaky.yml", FaultInjectingEngineFactory.createEngineYaml(Q01_SQL_FRAGMENT, 1, "error"));
    cli.runStockJmh("Tpch.*q01 -f 0 -p engine=flaky.yml,duckdb -p sf=0.01");

    assertThat(cli.readTimeCsv("engine", "status"))
        .containsExactly("flaky error", "duckdb ok", "duckdb ok", "duckdb ok");
  }

  @Test
  void stockJmhRunsFromMavenOutputDirectories() {
    String classPath = System.getProperty("java.class.path");
    assertThat(classPath).doesNotContain("benchmarks.jar");
    // Alphabetically, so the queries come before the load.
    cli.startJava(
            classPath,
            "-Djmh.ignoreLock=true org.openjdk.jmh.Main",
            "Tpch.*q06 TpchLoad -p sf=0.01 -foe true")
        .await()
        .assertExitCode(0);

    assertThat(cli.readTimeCsv("query", "result_correct"))
        .startsWith("q06 true")
        .contains("load true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-bs 2", "-t 2", "-bm thrpt"})
  void setUpRejectsMultipleExecutionsPerIteration(String option) {
    CliRunner.ProcessResult result = cli.runStockJmh("Tpch.*q06 -p sf=0.01 -foe true " + option);
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.output()).contains("several executions for each check");
    assertThat(cli.resolvePath("results/time.csv")).doesNotExist();
  }

  @Test
  void concurrentRunsIgnoreJmhLockKeepAllRowsAndReportOverlap() {
    Path jmhLock = Path.of(System.getProperty("java.io.tmpdir"), "jmh.lock");
    var heldLock = PathLock.tryAcquire(jmhLock);
    CliRunner.RunningProcess firstRun = cli.start("TpchAnalytical -p sf=0.01 -p catalog=ducklake");
    CliRunner.RunningProcess secondRun = cli.start("TpchAnalytical -p sf=0.01 -p catalog=parquet");
    List<String> outputs =
        List.of(firstRun.await().assertExitCode(0), secondRun.await().assertExitCode(0));
    heldLock.ifPresent(PathLock::close);

    assertThat(cli.readTimeCsv("run_id", "query", "run")).hasSize(132).doesNotHaveDuplicates();
    assertThat(outputs)
        .allSatisfy(output -> assertThat(output).contains("Other runs shared this machine"));
    List<Path> runs = cli.listRunDirectories();
    assertThat(CliRunner.readFile(runs.get(0).resolve("environment.json")))
        .contains(runs.get(1).getFileName().toString());
  }

  @Test
  void secondaryResultsAreNotSummedOverIterations() {
    cli.run("Tpch.*q01 -p sf=0.01").assertExitCode(0);
    JsonObject score = CliRunner.readJmhResults(cli.findLastRun().resolve("jmh.json")).get(0);
    assertThat(
            score
                .getAsJsonObject("secondaryMetrics")
                .getAsJsonObject("rows")
                .get("score")
                .getAsDouble())
        .isEqualTo(4);
    assertThat(score.getAsJsonObject("params").get("catalog").getAsString())
        .as("auto is resolved")
        .isEqualTo("ducklake");
  }

  @Test
  void forksNumberTheirRepetitionsInOneSequence() {
    cli.run("Tpch.*q06 -p sf=0.01 -f 2 -wi 0 -i 2").assertExitCode(0);
    assertThat(cli.readTimeCsv("run")).containsExactly("0", "1", "2", "3");
    assertThat(
            CliRunner.readJmhResults(cli.findLastRun().resolve("jmh.json"))
                .get(0)
                .get("forks")
                .getAsInt())
        .isEqualTo(2);
  }

  @Test
  void stockJmhRefusesLivyWithoutTheProfiler() {
    cli.writeFile("remote.yml", "type: livy\nurl: http://127.0.0.1:1\n");
    String arguments = "TpchAnalytical.q06 -p sf=0.01 -p engine=remote.yml -p catalog=parquet";

    assertThat(cli.runStockJmh(arguments).output()).contains("would include the polling");
    // With it, the next check is reached: the cluster cannot read local files.
    assertThat(cli.runStockJmh(arguments + " -prof dev.lakemark.measure.SecondaryResults").output())
        .doesNotContain("would include the polling")
        .contains("Cannot run");
  }
}
