package dev.lakemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.io.PathLock;
import dev.lakemark.testing.CliRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class BadInputIT {
  private static final String QUICK_RUN_OPTIONS = " -p sf=0.01 -wi 0 -i 1";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -p engin=duckdb                  | Did you mean engine?
          -p engine=dukdb                  | Did you mean duckdb?
          -p catalog=duclake               | Did you mean ducklake?
          -p sf=ten                        | must be a number
          -p sf=0                          | must be between
          -p sf                            | -p takes name=value
          --work-dri x                     | Did you mean --work-dir?
          TpchAnalitical                   | Did you mean TpchAnalytical?
          q(                               | not a regular expression
          --benchmark analitical           | Did you mean analytical?
          --namespace my-ns --suite tpch   | letters, digits and underscores
          --timeout soon                   | not a duration
          -i 0                             | Invalid JMH options
          -prof nonesuch                   | Cannot use the profiler
          Tpch -e Tpch                     | nothing to run
          -bs 5                            | several executions for each check
          -t 2                             | several executions for each check
          -bm avgt                         | several executions for each check
          -p catalog=misspelt.yml          | Did you mean data_path?
          -p catalog=contradiction.yml     | table_format must be ducklake
          --benchmark-config warmup.yml    | Did you mean warmup_runs?
          --benchmark-config zero.yml      | benchmark_runs must be an integer >= 1
          generate --fs 1                  | Did you mean --sf?
          """)
  void invalidArgumentsFailWithOneLineAndNoOutputFiles(String arguments, String cause) {
    CliRunner cli =
        new CliRunner(directory)
            .withOneCore()
            .writeFile("misspelt.yml", "type: ducklake\ndatapath: x")
            .writeFile("contradiction.yml", "type: ducklake\ntable_format: iceberg")
            .writeFile("warmup.yml", "warm_up_runs: 1")
            .writeFile("zero.yml", "benchmark_runs: 0");
    assertThat(cli.run(arguments).assertExitCode(2)).contains(cause).hasLineCount(1);
    assertThat(cli.resolvePath("work")).doesNotExist();
    assertThat(cli.resolvePath("results")).doesNotExist();
  }

  @Test
  void unknownEngineSettingIsRejected() {
    CliRunner cli =
        new CliRunner(directory)
            .withOneCore()
            .withData("tpch")
            .writeFile("e.yml", "type: duckdb\nsettings:\n  memory_limt: 1GB");
    assertThat(cli.run("Tpch -p engine=e.yml" + QUICK_RUN_OPTIONS).assertExitCode(2))
        .containsOnlyOnce("Did you mean memory_limit?");
  }

  @Test
  void lockedNamespaceIsRejected() {
    CliRunner cli = new CliRunner(directory).withOneCore().withData("tpch");
    Path lock = cli.resolvePath("work/lakes/ducklake/.lakemark_tpch_sf0_01_duckdb.lock");
    try (PathLock ignored = PathLock.acquire(lock, () -> {})) {
      assertThat(cli.run("Tpch" + QUICK_RUN_OPTIONS).assertExitCode(2))
          .containsOnlyOnce("is in use by another process");
    }
    cli.run("Tpch.*q06" + QUICK_RUN_OPTIONS).assertExitCode(0);
  }

  @Test
  void corruptSourceFileIsReportedAndRegenerated() throws IOException {
    CliRunner cli = new CliRunner(directory).withOneCore().withData("tpch");
    Path file =
        Directories.listFilesRecursively(cli.resolvePath("work/data/tpch/sf0.01/orders")).get(0);
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);
    assertThat(cli.run("TpchAnalytical" + QUICK_RUN_OPTIONS).assertExitCode(0))
        .contains(file.getFileName().toString(), "22 of 22 correct");
  }

  @Test
  void truncatedDataFileFailsOnlyQueriesThatReadIt() throws IOException {
    CliRunner cli = new CliRunner(directory).withOneCore().withData("tpch");
    cli.run("Tpch.*q06" + QUICK_RUN_OPTIONS).assertExitCode(0);
    Path file =
        Directories.listFilesRecursively(
                cli.resolvePath("work/lakes/ducklake/lakemark_tpch_sf0_01_duckdb/part"))
            .get(0);
    Files.write(file, new byte[100]);
    assertThat(cli.run("Tpch.*q0[1-3]" + QUICK_RUN_OPTIONS).assertExitCode(1))
        .containsOnlyOnce("ERROR: ")
        .containsSubsequence("q02 ERROR: ", file.getFileName().toString());
    assertThat(cli.readTimeCsv("query", "status"))
        .containsExactly("q06 ok", "q01 ok", "q02 error", "q03 ok");
  }

  @Test
  void externalTablesAreReadOnly() {
    CliRunner cli =
        new CliRunner(directory)
            .withOneCore()
            .withData("tpch")
            .writeFile("theirs.yml", "type: parquet\nwarehouse_path: work/data/tpch");
    Path externalTables = cli.resolvePath("work/data/tpch/theirs");
    assertThat(cli.resolvePath("work/data/tpch/sf0.01").toFile().renameTo(externalTables.toFile()))
        .isTrue();
    var before = Directories.listFilesRecursively(externalTables);
    String command = "Tpch.*q06 -p catalog=theirs.yml --namespace theirs ";

    assertThat(cli.run(command + QUICK_RUN_OPTIONS).assertExitCode(2))
        .contains("was not created by Lakemark");
    assertThat(cli.run(command + "--skip-datagen -p sf=10").assertExitCode(2))
        .contains("does not hold TPC-H at SF 10");
    assertThat(cli.run(command + "--skip-datagen" + QUICK_RUN_OPTIONS).assertExitCode(0))
        .contains("UNCHECKED");
    assertThat(cli.readTimeCsv("query", "status", "result_correct")).containsExactly("q06 ok");
    assertThat(Directories.listFilesRecursively(externalTables)).isEqualTo(before);
  }
}
