package dev.lakemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.result.jmh.JmhResultFile;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.MockFileServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaxiIT {
  private static final String SINGLE_EXECUTION = "TaxiSmall.regions -wi 0 -i 1";

  @TempDir Path directory;
  @TempDir Path mirrorDirectory;

  @Test
  void onlySyntheticResultsAreLabelled() throws IOException {
    CliRunner cli = new CliRunner(directory).withOneCore();
    assertThat(cli.run(SINGLE_EXECUTION + " --synthetic --sf 0.001").assertExitCode(0))
        .contains("synthetic data");
    Path jmh = cli.findLastRun().resolve("jmh.json");
    assertThat(JmhResultFile.read(jmh).toExecutions())
        .extracting(execution -> execution.run().suite())
        .containsExactly("taxi-synthetic");

    Path data = cli.resolvePath("work/data/taxi_synthetic/sf0.001");
    Files.copy(data.resolve("zones.csv"), mirrorDirectory.resolve("taxi_zone_lookup.csv"));
    Files.copy(
        data.resolve("trips/part-00000.parquet"),
        mirrorDirectory.resolve("yellow_tripdata_2024-01.parquet"));
    try (MockFileServer mirror = new MockFileServer(mirrorDirectory)) {
      // Here the fork creates the dataset, after its fingerprint has been requested.
      cli.withVariable("LAKEMARK_MIRROR", mirror.getUrl())
          .runStockJmh(SINGLE_EXECUTION + " -foe true")
          .assertExitCode(0);
      assertThat(mirror.getRequests()).hasSize(2);
      assertThat(cli.run(SINGLE_EXECUTION + " --mirror " + mirror.getUrl()).assertExitCode(0))
          .contains("Reusing the Taxi SF 1 data", "the published files");
    }
    List<Map<String, String>> logs = cli.readCsv("logs.csv");
    assertThat(logs)
        .extracting(run -> run.get("suite"))
        .containsExactly("taxi-synthetic", "taxi", "taxi");
    assertThat(logs.get(1).get("dataset")).isNotEmpty().isEqualTo(logs.get(2).get("dataset"));
  }
}
