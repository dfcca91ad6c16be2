package dev.lakemark.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.result.InvocationDirectory;
import dev.lakemark.result.StoreRequestLog;
import dev.lakemark.storage.simulator.SimulatedStoreProcess;
import dev.lakemark.testing.CliRunner;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SimulatedCatalogIT {
  private static final String OPTIONS = " -p sf=0.01 -p catalog=sim.yml -wi 0 ";

  @TempDir Path directory;
  private CliRunner cli;

  @BeforeEach
  void createRunner() {
    cli = new CliRunner(directory).withData("tpch");
  }

  @Test
  void tablesAreRestoredReusedAndCleaned() {
    cli.writeFile("sim.yml", "type: local\nsimulated_store: {latency: none}");
    assertThat(cli.run("TpchRefresh.rf2" + OPTIONS + "-i 2").assertExitCode(0))
        .containsOnlyOnce("Loaded lakemark_tpch");
    assertThat(cli.run("Tpch.*q06" + OPTIONS + "-i 1").assertExitCode(0))
        .doesNotContain("Loaded lakemark_tpch")
        .contains("1 of 1 correct");

    assertThat(cli.readTimeCsv("status")).hasSizeGreaterThan(2).containsOnly("ok");
    assertThat(cli.readTimeCsv("store_profile")).containsOnly("none");
    assertThat(cli.readTimeCsv("query", "files_read", "table_files")).contains("q06 1 1");
    assertThat(CliRunner.readJmhResults(cli.findLastRun().resolve("jmh.json")))
        .flatExtracting(score -> score.getAsJsonObject("secondaryMetrics").keySet())
        .contains("get_requests", "request_cost_usd", "simulated_store");
    assertThat(StoreRequestLog.read(new InvocationDirectory(cli.findLastRun())))
        .filteredOn(log -> log.step().equals("q06"))
        .singleElement()
        .matches(log -> log.requestCount() > 0);
    assertThat(cli.readCsv("logs.csv"))
        .extracting(row -> row.get("storage_service") + " " + row.get("catalog_name"))
        .containsOnly("s3-simulated embedded-s3sim-none");
    assertThat(Directories.listFilesRecursively(cli.resolvePath("results")))
        .filteredOn(file -> file.toString().matches(".*\\.(jsonl?|csv)"))
        .noneMatch(file -> CliRunner.readFile(file).contains("127.0.0.1:"));

    cli.run("clean --yes").assertExitCode(0);
    assertThat(cli.resolvePath("work/lakes/sim")).doesNotExist();
  }

  @Test
  void runSurvivesKilledServerAndKilledRunLeavesNone() {
    cli.writeFile("sim.yml", "type: ducklake\nsimulated_store: {latency: s3-express}");
    CliRunner.RunningProcess run = cli.start("Tpch.*q0[16]" + OPTIONS + "-i 100000");
    try {
      cli.awaitJournal("\"q01\"");
      assertThat(listServers(run)).singleElement().matches(ProcessHandle::destroyForcibly);
      cli.awaitJournal("The simulated store has stopped");
      cli.awaitJournal("\"q06\"");

      List<ProcessHandle> servers = listServers(run);
      assertThat(servers).hasSize(1);
      run.process().destroyForcibly();
      CliRunner.waitUntil(() -> servers.stream().noneMatch(ProcessHandle::isAlive));
    } finally {
      run.process().destroyForcibly();
    }
  }

  private static List<ProcessHandle> listServers(CliRunner.RunningProcess run) {
    return run.process().descendants().filter(SimulatedStoreProcess::isServer).toList();
  }
}
