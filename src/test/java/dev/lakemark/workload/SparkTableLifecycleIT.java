package dev.lakemark.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.testing.CliRunner;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Separate from {@link TableLifecycleIT}, so that the two can run in parallel. */
@Tag("slow")
class SparkTableLifecycleIT {
  private static final String SMALL_RUN_OPTIONS = " -p sf=0.01 -wi 0 -i 1";

  @TempDir static Path answerCache;
  private CliRunner cli;

  @BeforeEach
  void setUp(@TempDir Path directory) {
    cli = new CliRunner(directory).withData("tpcds").withAnswerCache(answerCache);
  }

  @Test
  void sparkQueriesAndCompactsAgedIcebergTables() {
    // Between them, these read all seven tables that maintenance changes.
    queryAndCompactAgedTables("iceberg", "TpcdsAnalytical.q(05|09|21|64)");
  }

  @Test
  @Tag("extended")
  void sparkRunsAllQueriesOnAgedIcebergTables() {
    queryAndCompactAgedTables("iceberg", "TpcdsAnalytical");
  }

  @Test
  @Tag("extended")
  void sparkQueriesAndCompactsAgedDeltaTables() {
    queryAndCompactAgedTables("delta", "Tpcds.*q0[1-3]");
  }

  private void queryAndCompactAgedTables(String catalog, String queries) {
    cli.run(
            queries
                + " TpcdsCompaction -p engine=spark -p dmRounds=1 -p catalog="
                + catalog
                + SMALL_RUN_OPTIONS)
        .assertExitCode(0);

    assertThat(cli.readTimeCsv("result_correct")).containsOnly("true");
    assertThat(findRow("compact"))
        .containsEntry("delete_files_after", "0")
        .containsEntry("files_after", "7")
        .containsEntry("changed_nothing", "false");
    assertThat(Integer.parseInt(findRow("compact").get("delete_files_before"))).isPositive();
    assertThat(findRow("compact_store_sales").get("compaction"))
        .containsPattern("(?i)rewrite-all|optimize");
  }

  private Map<String, String> findRow(String step) {
    return cli.readCsv("time.csv").stream()
        .filter(row -> row.get("query").equals(step))
        .findFirst()
        .orElseThrow();
  }
}
