package dev.lakemark.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.testing.CliRunner;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class SparkIT {
  @TempDir Path directory;

  @Test
  void tpchPassesOnIcebergAndUnderStockJmhWithoutWarnings() {
    checkTpch("iceberg");
  }

  @Tag("extended")
  @ParameterizedTest
  @ValueSource(strings = {"delta", "parquet"})
  void tpchPassesOnOtherFormats(String catalog) {
    checkTpch(catalog);
  }

  private void checkTpch(String catalog) {
    CliRunner cli =
        new CliRunner(Directories.create(directory.resolve("it's [a] été"))).withData("tpch");
    String commonArguments = " -p engine=spark -p sf=0.01 -wi 0 -i 1 -p catalog=" + catalog;

    assertThat(cli.run("TpchAnalytical" + commonArguments).assertExitCode(0))
        .doesNotContain("WARN", "SLF4J", "StatusLogger");
    assertThat(cli.readTimeCsv("benchmark", "status", "result_correct"))
        .filteredOn("analytical ok true"::equals)
        .hasSize(22);
    assertThat(CliRunner.readFile(cli.findLastRun().resolve("environment.json")))
        .contains("\"spark.sql.ansi.enabled\": \"false\"");

    assertThat(
            cli.runStockJmh("TpchAnalytical.q01 -foe true -rf json" + commonArguments)
                .assertExitCode(0))
        .doesNotContain("SLF4J", "StatusLogger", "did not exit");
    assertThat(CliRunner.readScoredBenchmarks(cli.resolvePath("jmh-result.json")))
        .containsExactly("q01 spark");
    assertThat(Directories.listChildren(cli.resolvePath("")))
        .map(file -> file.getFileName().toString())
        .allMatch(name -> name.matches("work|results|jmh-result.json|output-.*"));
  }
}
