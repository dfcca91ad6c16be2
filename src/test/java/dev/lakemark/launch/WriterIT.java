package dev.lakemark.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.jmh.JmhResultFile;
import dev.lakemark.testing.CliRunner;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriterIT {
  @TempDir Path directory;

  @Test
  @Tag("slow")
  void readersShareEachCopyUntilItIsDropped() {
    CliRunner cli =
        new CliRunner(directory)
            .withData("tpch")
            .withOneCore()
            .writeFile("other.yml", "type: duckdb")
            .writeFile("files.yml", "type: parquet\nwarehouse_path: " + directory.resolve("lake"));

    String output =
        cli.run(
                "TpchAnalytical.q06 -p sf=0.01 -p catalog=files.yml -p engine=duckdb,other.yml --writer duckdb,generator -wi 0 -i 1")
            .assertExitCode(0);

    assertThat(output)
        .containsOnlyOnce("Loaded lakemark_tpch_sf0_01_duckdb")
        .containsOnlyOnce("Loaded lakemark_tpch_sf0_01_generator")
        .contains("Writer by reader");
    assertThat(cli.readTimeCsv("result_correct", "schedule", "suite_files"))
        .hasSize(4)
        .containsOnly("true interleaved 8");
    assertThat(Directories.listFilesRecursively(directory.resolve("lake")))
        .noneMatch(file -> file.toString().endsWith(".parquet"));
    Path jmhJson = cli.findLastRun().resolve("jmh.json");
    assertThat(CliRunner.readJmhResults(jmhJson))
        .map(result -> result.get("params"))
        .hasSize(4)
        .doesNotHaveDuplicates();
    assertThat(RunResult.of(JmhResultFile.read(jmhJson).toExecutions()))
        .map(result -> result.run().engine() + " " + result.run().writer())
        .containsExactlyInAnyOrder(
            "duckdb duckdb", "other duckdb", "duckdb generator", "other generator");
    assertThat(
            cli.run(
                    "compare "
                        + cli.findLastRun()
                        + " --base other,writer=duckdb --new other,writer=generator")
                .output())
        .contains("writer: duckdb against generator");
  }

  @Test
  @Tag("slow")
  void writerAgesTheTablesBetweenReaders() {
    CliRunner cli =
        new CliRunner(directory)
            .withData("tpcds")
            .withOneCore()
            .writeFile("other.yml", "type: duckdb");

    cli.run(
            "TpcdsAnalytical.q09 -p sf=0.01 -p dmRounds=0,1 -p engine=other.yml --writer duckdb -wi 0 -i 1")
        .assertExitCode(0);

    assertThat(cli.readTimeCsv("dm_rounds", "result_correct", "suite_delete_files"))
        .satisfiesExactly(
            loaded -> assertThat(loaded).isEqualTo("0 true 0"),
            aged -> assertThat(aged).matches("1 true [1-9]\\d*"));
  }

  @Test
  @Tag("slow")
  void stockJmhRegistersGeneratedFilesButStartsNoOtherWriter() {
    CliRunner cli = new CliRunner(directory).withData("tpch").withOneCore();
    String arguments = "TpchAnalytical.q06 -p sf=0.01 -p catalog=parquet -f 0 -wi 0 -i 1";

    assertThat(cli.withVariable("LAKEMARK_WRITER", "spark").runStockJmh(arguments).output())
        .contains("lakemark_tpch_sf0_01_spark has no tables that spark wrote");
    cli.withVariable("LAKEMARK_WRITER", "generator").runStockJmh(arguments).assertExitCode(0);

    assertThat(cli.readTimeCsv("namespace", "result_correct"))
        .containsExactly("lakemark_tpch_sf0_01_generator true");
  }
}
