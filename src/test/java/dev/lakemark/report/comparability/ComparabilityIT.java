package dev.lakemark.report.comparability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.testing.CliRunner;
import java.nio.file.Path;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ComparabilityIT {
  private static final String QUERY_FILE = "queries/tpch/duckdb/q06.sql";

  @Test
  void queryIsNotFasterAfterItsSqlChanged(@TempDir Path directory) {
    CliRunner cli = new CliRunner(directory).withData("tpch");
    String sql = CliRunner.readFile(Path.of("queries/tpch/q06.sql"));
    String slowCondition = "(select sum(hash(i) % 7) from range(50000000) t(i)) > 0 and ";
    // With two executions, one delay makes the interval too wide for any verdict.
    String run = "TpchAnalytical.q06 -p sf=0.01 -p catalog=parquet -wi 1 -i 6";
    cli.writeFile(QUERY_FILE, sql.replaceFirst("(?i)where\\s", "where " + slowCondition));
    cli.run(run).assertExitCode(0);
    String base = cli.findLastRun().getFileName().toString();
    cli.writeFile(QUERY_FILE, sql).run(run).assertExitCode(0);
    String compare = "compare " + base + " " + cli.findLastRun().getFileName();

    assertThat(cli.readTimeCsv("table_files", "table_delete_files", "profiler"))
        .containsOnly("1 0 none");
    assertThat(cli.run(compare).assertExitCode(0))
        .contains("Not comparable: the sides differ in sql", "1 not comparable")
        // A trend warning may contain "faster" too, but not as a verdict.
        .doesNotContainPattern("(?m)^q06 .* faster$")
        .doesNotContain("1 faster", "engine_settings", "jvm_arguments");
    assertThat(cli.run(compare + " --format json --fail-on inconclusive").assertExitCode(1))
        .contains("\"name\": \"sql\"", "\"requested\": false");
    assertThat(cli.run(compare + " --allow sql,load").assertExitCode(0)).contains("1 faster");
    assertThat(cli.run(compare + " --allow sqll").assertExitCode(2)).contains("Did you mean sql?");
  }

  @Test
  void skippedCompactionIsAnUnrequestedDifference(@TempDir Path directory) {
    CliRunner cli = new CliRunner(directory).withData("elt");
    String output =
        cli.run("EltPipeline.query -p sf=0.01 -p engine=duckdb,duckdb-1.5 -p catalog=iceberg")
            .assertExitCode(0);

    assertThat(cli.readTimeCsv("engine", "compacted"))
        .containsOnly("duckdb true", "duckdb-1.5 false");
    assertThat(StringUtils.normalizeSpace(output))
        .contains("compaction: compacted against not compacted (not requested)")
        .doesNotContain("): slower", "): faster");
  }
}
