package dev.lakemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.testing.CliRunner;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class EngineVersionsIT {
  @TempDir Path directory;

  @Test
  void comparesTwoVersionsInOneRun() {
    CliRunner cli = new CliRunner(directory).withOneCore().withDataOnly("tpch");
    String output =
        cli.run(
                "TpchAnalytical -p engine=duckdb-1.5,duckdb-2.0 -p catalog=parquet -p sf=0.01 -wi 0 -i 1")
            .assertExitCode(0);
    assertThat(output)
        .contains("Fetching org.duckdb:duckdb_jdbc:1.5.5.1")
        .doesNotContain("duckdb_jdbc:2.");
    assertThat(cli.readTimeCsv("status")).hasSize(44).containsOnly("ok");
    assertThat(cli.readCsv("logs.csv"))
        .map(run -> run.get("engine_version").substring(0, 2))
        .containsExactlyInAnyOrder("1.", "2.");
  }

  @Test
  void deltaTargetSwitchesAllForksToFallbackDriverAndReloadsNewerTables() {
    CliRunner cli = new CliRunner(directory).withOneCore().withData("tpch");
    String benchmark = "TpchAnalytical.q06 -p sf=0.01 -wi 0 -i 1 -p catalog=ducklake";
    cli.run(benchmark).assertExitCode(0);
    assertThat(cli.run(benchmark + ",delta -f 1").assertExitCode(0))
        .containsOnlyOnce("Using DuckDB 1.5")
        .contains("a newer engine version wrote them");
    assertThat(CliRunner.readFile(cli.findLastRun().resolve("environment.json")))
        .contains("engine_fallback", "duckdb_jdbc:1.5.5.1");
    cli.run(benchmark).assertExitCode(0);
    assertThat(cli.readCsv("logs.csv"))
        .map(run -> run.get("engine_version"))
        .containsExactlyInAnyOrder("2.0.0", "1.5.5", "1.5.5", "2.0.0");
  }

  @Test
  void stockJmhAppliesFallbackToAllParameterValues() {
    CliRunner cli = new CliRunner(directory).withOneCore().withData("tpch");
    assertThat(
            cli.runStockJmh(
                    "TpchAnalytical.q06 -p sf=0.01 -wi 0 -i 1 -f 1 -p catalog=parquet,delta")
                .assertExitCode(0))
        .containsOnlyOnce("Using DuckDB 1.5");
    assertThat(cli.readCsv("logs.csv"))
        .map(run -> run.get("engine_version"))
        .containsExactly("1.5.5", "1.5.5");
  }

  @Test
  void missingExtensionFailsOnlyAffectedTargets() {
    CliRunner cli =
        new CliRunner(directory)
            .withOneCore()
            .withData("tpch")
            .withVariable("LAKEMARK_EXTENSIONS", "pypi");
    cli.withVariable("PIP_NO_INDEX", "1").withVariable("HOME", directory.toString());
    assertThat(
            cli.run(
                    "TpchAnalytical.q06 -p engine=duckdb-2.0,duckdb -p catalog=ducklake,parquet -p sf=0.01 -wi 0 -i 1")
                .assertExitCode(2))
        .contains("Cannot get the ducklake extension for DuckDB 2.0.0");
    assertThat(cli.readTimeCsv("status")).containsExactly("ok", "ok");
  }
}
