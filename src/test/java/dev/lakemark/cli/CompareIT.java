package dev.lakemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.lakemark.result.InvocationDirectory;
import dev.lakemark.testing.CliRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests {@code compare} and the compatibility of the JMH JSON on one real run. */
@Tag("slow")
class CompareIT {
  @TempDir static Path directory;
  private static CliRunner cli;
  private static InvocationDirectory run;

  @BeforeAll
  static void runBenchmarks() {
    cli = new CliRunner(directory).withData("tpch");
    cli.run("TpchAnalytical.q0[16] TpchLoad -p sf=0.01 -p catalog=ducklake,parquet --repeats 3")
        .assertExitCode(0);
    run = new InvocationDirectory(cli.findLastRun());
  }

  @Test
  void comparesTwoCatalogsOfOneRun() {
    assertThat(
            cli.run("compare " + run.getId() + " --base ducklake --new parquet --floor 9s")
                .assertExitCode(0))
        .contains("duckdb, ducklake, SF 0.01 (base) against duckdb, parquet", "geometric mean");
  }

  @Test
  void metricComparesCountInsteadOfTime() {
    String command = "compare " + run.getId() + " " + run.getId() + " --metric ";
    assertThat(cli.run(command + "files_after --threshold 0").assertExitCode(0))
        .startsWith("No regression. Steps by files_after: 2 same, 4 not measured.");
    for (String bad : List.of("requests", "store_requests", "files_after --floor 5ms")) {
      assertThat(cli.run(command + bad).assertExitCode(2)).hasLineCount(1).contains("--metric");
    }
  }

  @Test
  void precisionAddsRoundsAndSummaryEndsWithVerdict() {
    String command = "TpchAnalytical.q06 -p sf=0.01 -p catalog=parquet";
    for (String bad : List.of(" --precision 2", " --max-time 1m", ",ducklake --precision 0")) {
      assertThat(cli.run(command + bad).assertExitCode(2)).hasLineCount(1).contains("--precision");
    }
    assertThat(cli.run(command + ",ducklake --precision 9999").assertExitCode(0))
        .contains("Round 4 ended", "within --precision", "(measured, 4 rounds): ");
    assertThat(cli.findLastRun().resolve("environment.json")).content().contains("target_order");
  }

  @Test
  void copiedJmhJsonMatchesJournal() throws IOException {
    Files.copy(run.getJmhJsonFile(), cli.resolvePath("copy.json"));
    String output =
        cli.run("compare copy.json " + run.getId() + " --format markdown").assertExitCode(0);
    assertThat(output).contains("| q06 |", "| load |").doesNotContain("one process", " new.");
  }

  @Test
  void exitCodeDistinguishesRegressionFromUsageError() {
    String entry =
        "[{\"benchmark\": \"a.B.c\", \"primaryMetric\": {\"score\": %s, \"scoreUnit\": \"ns/op\"}}]";
    cli.writeFile("a.json", entry.formatted(1)).writeFile("b.json", entry.formatted(3));
    cli.run("compare a.json b.json").assertExitCode(1);
    cli.run("compare a.json b.json --threshold 250%").assertExitCode(0);
    for (String bad : List.of("", "c.json", "b.json --threshold 0.1", "b.json --floor 5")) {
      assertThat(cli.run("compare a.json " + bad).assertExitCode(2)).hasLineCount(1);
    }
  }

  @Test
  void jmhJsonIsCompatibleWithGithubActionBenchmark() {
    List<JsonObject> scores = CliRunner.readJmhResults(run.getJmhJsonFile());
    assertThat(scores.stream().map(result -> result.get("benchmark") + " " + result.get("params")))
        .hasSize(6)
        .doesNotHaveDuplicates();
    for (JsonObject score : scores) {
      assertThat(score.get("forks").getAsInt()).isEqualTo(3);
      assertThat(score.get("threads").getAsInt()).isOne();
      assertThat(score.get("measurementIterations").getAsInt()).isPositive();
      assertThat(getPrimaryMetric(score).get("score").getAsDouble()).isPositive();
      assertThat(getPrimaryMetric(score).get("scoreUnit").getAsString()).endsWith("s/op");
    }
  }

  @Test
  void jmhJsonIsCompatibleWithJmhVisualizer() {
    for (JsonObject score : CliRunner.readJmhResults(run.getJmhJsonFile())) {
      assertThat(score.get("mode").getAsString()).isEqualTo("ss");
      assertThat(score.getAsJsonObject("params").asMap().values())
          .allMatch(value -> value.getAsString().matches("[\\w.-]+"));
      assertThat(getPrimaryMetric(score).getAsJsonArray("rawData")).hasSize(3);
      assertThat(getPrimaryMetric(score).get("scoreError").getAsDouble()).isFinite();
    }
  }

  @Test
  void jmhJsonHasNumericIntervalsForBencher() {
    for (JsonObject score : CliRunner.readJmhResults(run.getJmhJsonFile())) {
      List<JsonElement> metrics = new ArrayList<>(List.of(getPrimaryMetric(score)));
      metrics.addAll(score.getAsJsonObject("secondaryMetrics").asMap().values());
      for (JsonElement metric : metrics) {
        assertThat(metric.getAsJsonObject().getAsJsonArray("scoreConfidence"))
            .as(metric.toString())
            .hasSize(2)
            .allMatch(bound -> bound.getAsJsonPrimitive().isNumber());
      }
    }
  }

  private static JsonObject getPrimaryMetric(JsonObject score) {
    return score.getAsJsonObject("primaryMetric");
  }
}
