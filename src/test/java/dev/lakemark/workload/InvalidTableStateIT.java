package dev.lakemark.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.FaultInjectingEngineFactory;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs on tables in an unexpected state. */
@Tag("slow")
class InvalidTableStateIT {
  private CliRunner cli;

  @BeforeEach
  void setUp(@TempDir Path directory) {
    cli = new CliRunner(directory).withOneCore().withData("tpch");
  }

  @Test
  void missingNamespaceGetsNoScore() {
    String options = " --sf 0.01 --skip-datagen --namespace nowhere";

    assertThat(cli.run("TpchScore.throughput" + options).assertExitCode(2))
        .doesNotContain("Score:");
    assertThat(cli.run("TpchAnalytical" + options).assertExitCode(2)).contains("nowhere");
  }

  @Test
  void writeThatPassesTheLexicalCheckIsNotRun() {
    cli.writeFile(
        "queries/tpch/duckdb/q06.sql",
        "from query('from ducklake_expire_snapshots(''lake'', older_than => now())')");

    cli.run("TpchAnalytical.q0[67] -p sf=0.01 -p catalog=ducklake -wi 0 -i 1").assertExitCode(1);

    assertThat(cli.readTimeCsv("query", "status", "error"))
        .containsExactly(
            "q06 error Not a valid read-only query: query() runs SQL that cannot be checked",
            "q07 ok");
  }

  @Test
  void secondPowerTestStartsFromLoadedTables() {
    cli.run("TpchScore.power --sf 0.01").assertExitCode(0);

    assertThat(cli.run("TpchScore.power --sf 0.01").assertExitCode(0))
        .contains("Reusing the tables");
    assertThat(cli.readTimeCsv("query", "result_correct", "checked_against"))
        .filteredOn(row -> row.startsWith("RF"))
        .hasSize(4)
        .allMatch(row -> row.contains(" true the shipped answers"));
  }

  @Test
  void killedLoadIsNotReusedAndLeavesNoFiles() {
    cli.writeFile("away.yml", "type: parquet\nwarehouse_path: away")
        .writeFile(
            "flaky.yml", FaultInjectingEngineFactory.createEngineYaml("whole_rows", 1, "hang"));
    String options = " -p sf=0.01 -p catalog=away.yml -p engine=flaky.yml -wi 0 -i 1";
    Process load = cli.start("TpchLoad" + options).process();
    CliRunner.waitUntil(
        () -> cli.resolvePath("away/lakemark_tpch_sf0_01_flaky/orders").toFile().exists());
    List<ProcessHandle> children = load.descendants().toList();
    load.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
    CliRunner.waitUntil(() -> children.stream().noneMatch(ProcessHandle::isAlive));

    assertThat(cli.run("Tpch.*q05 --skip-datagen" + options).assertExitCode(2))
        .contains("stopped while writing");
    assertThat(cli.run("Tpch.*q05" + options).assertExitCode(0))
        .contains("again", "Dropped the tables");
    assertThat(Directories.listFilesRecursively(cli.resolvePath("away")))
        .noneMatch(file -> file.toString().endsWith(".parquet"));
  }
}
