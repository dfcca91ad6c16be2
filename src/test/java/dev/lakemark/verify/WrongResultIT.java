package dev.lakemark.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.FaultInjectingEngineFactory;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The end-to-end tests of the other suites have the equivalent test. */
class WrongResultIT {
  @ParameterizedTest
  @CsvSource({"TaxiSmall.regions, total_revenue", "ClickBenchAnalytical.q18, limit 10"})
  void droppedRowFailsRunWithoutScore(String benchmark, String text, @TempDir Path directory) {
    CliRunner cli =
        new CliRunner(directory)
            .withOneCore()
            .writeFile("flaky.yml", FaultInjectingEngineFactory.createEngineYaml(text, 1, "wrong"));

    cli.run(benchmark + " --synthetic --sf 0.001 -p engine=flaky.yml -wi 0 -i 1").assertExitCode(1);

    assertThat(cli.readTimeCsv("status", "result_correct")).containsExactly("wrong false");
    assertThat(CliRunner.readJmhResults(cli.findLastRun().resolve("jmh.json"))).isEmpty();
  }
}
