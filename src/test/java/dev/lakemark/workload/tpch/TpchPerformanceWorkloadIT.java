package dev.lakemark.workload.tpch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.FaultInjectingEngineFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class TpchPerformanceWorkloadIT {
  private CliRunner cli;

  @BeforeEach
  void setUp(@TempDir Path directory) {
    cli = new CliRunner(directory).withData("tpch");
  }

  @Test
  void scoresMatchTheTimesInTimeCsv() {
    assertThat(cli.run("--benchmark composite --sf 0.01").assertExitCode(0))
        .contains("Score: power", "q01 (throughput)");

    List<Map<String, String>> powerRows = readTestRows("power");
    assertThat(powerRows).hasSize(24).allMatch(row -> row.get("result_correct").equals("true"));
    assertThat(powerRows)
        .extracting(row -> row.get("query"))
        .startsWith("RF1_set1", "q14", "q02")
        .endsWith("q12", "RF2_set1");
    double power =
        36
            / Math.exp(
                powerRows.stream()
                    .mapToDouble(row -> Math.log(Double.parseDouble(row.get("duration_ms")) / 1000))
                    .average()
                    .orElseThrow());

    List<Map<String, String>> throughputRows = readTestRows("throughput");
    assertThat(throughputRows)
        .hasSize(48)
        .allMatch(row -> row.get("result_correct").equals("true"))
        .anyMatch(row -> row.get("checked_against").contains("overlapped a refresh"));
    List<OffsetDateTime> starts =
        throughputRows.stream()
            .map(row -> OffsetDateTime.parse(row.get("query_start_time")))
            .sorted()
            .toList();
    List<OffsetDateTime> ends =
        throughputRows.stream()
            .map(row -> OffsetDateTime.parse(row.get("query_end_time")))
            .sorted()
            .toList();
    double throughput =
        2 * 22 * 36 / (Duration.between(starts.get(0), ends.get(47)).toNanos() / 1e9);

    Map<String, String> logged = cli.readCsv("logs.csv").get(0);
    assertThat(Double.valueOf(logged.get("power_score"))).isCloseTo(power, withinPercentage(0.1));
    assertThat(Double.valueOf(logged.get("throughput_score")))
        .isCloseTo(throughput, withinPercentage(0.1));
    assertThat(Double.valueOf(logged.get("composite_score")))
        .isCloseTo(Math.sqrt(power * throughput), withinPercentage(0.1));
  }

  @Test
  void throughputQueriesAreCheckedUnderAMemoryCap() {
    // No answers are shipped at this scale factor, so the child requests them from the parent.
    assertThat(cli.run("TpchScore.throughput -p sf=0.02 --memory-cap 2GiB").assertExitCode(0))
        .contains("Score: throughput");

    assertThat(readTestRows("throughput"))
        .hasSize(48)
        .allMatch(row -> row.get("result_correct").equals("true"))
        .anyMatch(row -> row.get("checked_against").contains("overlapped a refresh"));
  }

  @Test
  void everyRepetitionStartsFromTheLoadedTables() {
    cli.run(
            "TpchRefresh TpchScore.throughput --update-streams 0 -i 2 -p sf=0.01 -p catalog=ducklake,iceberg")
        .assertExitCode(0);

    assertThat(cli.readTimeCsv("result_correct")).hasSize(2 * (4 + 88)).containsOnly("true");
    assertThat(cli.readTimeCsv("query", "run", "commits"))
        .contains("RF1_set1 0 1", "RF1_set1 1 1", "RF2_set1 1 1");
  }

  @Test
  void oneWrongAnswerLeavesNoScore() {
    cli.writeFile("flaky.yml", FaultInjectingEngineFactory.createEngineYaml("sum_qty", 2, "wrong"));
    assertThat(
            cli.run("TpchScore.power -p sf=0.01 -p engine=flaky.yml -p catalog=ducklake")
                .assertExitCode(1))
        .doesNotContain("Score:");
    assertThat(cli.readCsv("logs.csv").get(0))
        .containsEntry("power_score", "")
        .containsEntry("status", "wrong");
  }

  private List<Map<String, String>> readTestRows(String test) {
    return cli.readCsv("time.csv").stream().filter(row -> row.get("test").equals(test)).toList();
  }
}
