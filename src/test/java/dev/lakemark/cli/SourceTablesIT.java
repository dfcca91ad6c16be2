package dev.lakemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.SampleDeltaTable;
import dev.lakemark.testing.TestCache;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SourceTablesIT {
  private static final String SUITE = "--suite suite.yml -wi 0 -i 1";

  @TempDir Path directory;
  private CliRunner cli;
  private SampleDeltaTable orders;

  @BeforeEach
  void setUp() throws SQLException {
    cli =
        new CliRunner(directory).withOneCore().withJvmOptions("--enable-native-access=ALL-UNNAMED");
    TestCache.linkDrivers(cli.resolvePath("work"));
    orders =
        new SampleDeltaTable(cli.resolvePath("lake/order")).appendRows(0, "eu").appendRows(1, "us");
    assertThat(cli.run("init lake").assertExitCode(0)).contains("table_order: Delta");
  }

  @Test
  void everyRoundReadsThePinnedSnapshotAndNothingIsCopied() throws SQLException {
    CliRunner.RunningProcess run = cli.start(SUITE + " --repeats 2");
    cli.awaitJournal("first");
    orders.appendRows(2, "asia");

    assertThat(run.await().assertExitCode(0))
        .containsPattern("duckdb and Delta Kernel .* agree on the 20 live rows of table_order");
    assertThat(cli.readTimeCsv("status", "rows_returned")).containsExactly("ok 2", "ok 2");
    assertThat(cli.readCsv("logs.csv").getFirst())
        .containsEntry("catalog_name", "source")
        .containsEntry("table_format", "delta");
    assertThat(Directories.listFilesRecursively(cli.resolvePath("work")))
        .noneMatch(file -> file.toString().endsWith(".parquet"));
  }

  @Test
  void anotherCatalogGetsAPartitionedCopy() {
    String output = cli.run(SUITE + " -p catalog=iceberg,parquet,delta").assertExitCode(0);

    assertThat(output)
        .contains(
            "1 of 1 correct",
            "Parquet has no identity partitions",
            "Skipping duckdb on delta: DuckDB cannot write to partitioned Delta tables");
    assertThat(cli.readTimeCsv("table_files")).containsExactly("2");
    assertThat(cli.run("init lake").assertExitCode(2)).contains("suite.yml exists");
    assertThat(cli.run("TpchAnalytical -p catalog=source").assertExitCode(2))
        .contains("needs --suite FILE.yml");
  }
}
