package dev.lakemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.testing.CliRunner;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DryRunIT {
  @TempDir Path directory;

  @Test
  void printsPlanWithoutCreatingFiles() {
    CliRunner cli = new CliRunner(directory);
    String plan =
        cli.run("--dry-run Tpch -p engine=duckdb,duckdb-1.5 -p catalog=parquet -p sf=0.02 -i 5")
            .assertExitCode(0);
    assertThat(plan)
        .containsPattern("data: generate about [\\d.]+ MiB")
        .contains(
            "0 shipped or cached, 30 to compute",
            "TPC-H, duckdb on parquet at SF 0.02",
            "tables: load lakemark_tpch_sf0_02_duckdb_1_5",
            "schedule: interleaved",
            "driver: fetch org.duckdb:duckdb_jdbc:1.5.5.1",
            "analytical: 22 benchmarks x (1 warm-up + 5 measured)");
    assertThat(Directories.listChildren(directory))
        .containsExactly(cli.resolvePath("output-0.txt"));
  }

  @Test
  void reportsReusedDataAndSkippedBenchmarks() {
    CliRunner cli = new CliRunner(directory).withData("tpch");
    String target = " -p catalog=parquet -p sf=0.01";
    cli.run("TpchAnalytical.q06 -wi 0 -i 1" + target).assertExitCode(0);
    assertThat(cli.run("Tpch --dry-run" + target).assertExitCode(0))
        .contains("data: reuse", "30 shipped or cached, 0 to compute", "tables: reuse");
    assertThat(cli.run("Tpch --dry-run --skip-datagen" + target).assertExitCode(0))
        .contains("as it is", "Skipping tpch load", "it writes");
  }

  @Test
  void defaultWriteBenchmarksHaveShippedAnswers() {
    CliRunner cli = new CliRunner(directory);
    String options = " --dry-run -p engine=duckdb -p sf=";

    for (String command :
        List.of(
            "Tpch|TpchScore|Tpcds|TpcdsAgeing" + options + "1",
            "TpchScore|TpcdsMaintenance|TpcdsCompaction" + options + "10")) {
      assertThat(cli.run(command).assertExitCode(0))
          .contains(", 0 to compute")
          .doesNotContainPattern(", [1-9]\\d* to compute");
    }

    cli.writeFile("queries/tpch/rf1.sql", "delete from partsupp where ps_partkey = 1");
    assertThat(cli.run("TpchScore.power" + options + "1").assertExitCode(0))
        .contains("0 shipped or cached, 24 to compute");
  }

  @Test
  void mermaidOutputEscapesUserText() {
    CliRunner cli = new CliRunner(directory).writeFile("a\"]<b>`#1;.yml", "type: parquet");
    assertThat(cli.run("Tpch --dry-run=mermaid -p catalog=a\"]<b>`#1;.yml").assertExitCode(0))
        .startsWith("flowchart LR")
        .contains("data1 --> run2[", "on a#34;#93;#60;b#62;#96;#35;1#59; at SF 1");
    assertThat(cli.run("--dry-run=mermed").assertExitCode(2)).contains("Did you mean mermaid?");
  }

  @Test
  void listsEveryDriverToDownload() {
    CliRunner cli =
        new CliRunner(directory)
            .writeFile("two.yml", "type: jdbc\nurl: jdbc:none\ndriver: [org.a:one:1, org.b:two:2]");
    assertThat(
            cli.run("TpchAnalytical --dry-run -p engine=two.yml -p catalog=parquet")
                .assertExitCode(0))
        .contains("fetch org.a:one:1", "fetch org.b:two:2");
  }

  @Test
  void skipsPathThatDuckDbCannotGlob() {
    assertThat(
            new CliRunner(directory)
                .run("TpchAnalytical --dry-run --work-dir a\\b")
                .assertExitCode(2))
        .contains("cannot find files in a directory whose path contains");
  }
}
