package dev.lakemark.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.testing.CliRunner;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class EngineJarsIT {
  private static final String QUERY = "TpchAnalytical.q06 -p sf=0.01 -wi 0 -i 1";
  private static final String ONE_TABLE_QUERY = "--suite lineitem.yml -wi 0 -i 1";

  @TempDir Path directory;

  @Test
  void reportsAMissingJarBeforeGenerating() {
    CliRunner cli =
        new CliRunner(directory).writeFile("mine.yml", "type: duckdb\njars: [absent.jar]");

    String output =
        cli.run(QUERY + " -p engine=duckdb,mine.yml -p catalog=parquet").assertExitCode(2);

    assertThat(output)
        .containsSubsequence("mine.yml", "absent.jar", "Generating", "1 of 1 correct");
  }

  @Test
  void reportsAnEngineThatCannotStartBeforeGenerating() {
    CliRunner cli =
        new CliRunner(directory).writeFile("mine.yml", "type: duckdb\nsettings:\n  threads: many");

    assertThat(cli.run(QUERY + " -p engine=mine.yml -p catalog=parquet").assertExitCode(2))
        .contains("threads")
        .doesNotContain("Generating");
    assertThat(cli.run(QUERY + " -p engine=duckdb,mine.yml -p catalog=parquet").assertExitCode(2))
        .containsSubsequence("mine.yml", "Generating", "1 of 1 correct");
  }

  @Test
  void stockJmhDoesNotRunBundledClassesUnderTheEngineFilesName() {
    CliRunner cli =
        new CliRunner(directory)
            .withData("tpch")
            .writeFile("empty.jar", "")
            .writeFile("mine.yml", "type: duckdb\njars: [empty.jar]");

    assertThat(cli.runStockJmh(QUERY + " -p engine=mine.yml -p catalog=parquet").output())
        .contains("jars must come first on the class path");
  }

  @Test
  void skipsAFormatThatTheEngineFileExcludes() {
    assertThat(
            new CliRunner(directory)
                .run(QUERY + " -p engine=spark-4.3 -p catalog=iceberg")
                .assertExitCode(2))
        .contains("Skipping spark-4.3 on iceberg", "without iceberg");
  }

  @Test
  void loadsAPluginFromSparkJarsAndNamesAMissingOne() {
    String engine = "type: spark\nsettings:\n  spark.plugins: MarkerPlugin\n";
    CliRunner cli =
        new CliRunner(directory)
            .withData("tpch")
            .writeFile("without.yml", engine)
            .writeFile("with.yml", engine + "  spark.jars: plugin.jar")
            .writeFile(
                "MarkerPlugin.java",
                """
                import org.apache.spark.api.plugin.*;
                public class MarkerPlugin implements SparkPlugin {
                  public DriverPlugin driverPlugin() {
                    System.out.println("MarkerPlugin was loaded");
                    return null;
                  }
                  public ExecutorPlugin executorPlugin() { return null; }
                }
                """);
    String classes = cli.resolvePath("classes").toString();
    runTool("javac", "-proc:none", "-d", classes, cli.resolvePath("MarkerPlugin.java").toString());
    runTool("jar", "cf", cli.resolvePath("plugin.jar").toString(), "-C", classes, ".");

    assertThat(
            cli.run(QUERY + " -p engine=without.yml,with.yml -p catalog=parquet").assertExitCode(2))
        .contains("Spark cannot start: ClassNotFoundException: MarkerPlugin", "1 of 1 correct");
    assertThat(CliRunner.readFile(cli.findLastRun().resolve("with-parquet-sf0.01.log")))
        .contains("MarkerPlugin was loaded");
    assertThat(CliRunner.readFile(cli.findLastRun().resolve("environment.json")))
        .containsPattern("\"plugin.jar\": \"[0-9a-f]{64}\"");
  }

  @Test
  void recordsTheVersionsThatRanAndCometsNativeOperators() {
    CliRunner cli = new CliRunner(directory).withLineitemSuite();

    assertThat(cli.run(ONE_TABLE_QUERY + " -p engine=spark-4.3,spark-comet").assertExitCode(0))
        .doesNotContain("WARNING");

    assertThat(cli.readTimeCsv("benchmark", "engine", "engine_version", "status", "jvm_operators"))
        .contains("analytical spark-4.3 4.3.0 ok", "analytical spark-comet 4.1.4 ok 0");
    assertThat(cli.readTimeCsv("engine", "native_operators").getLast())
        .matches("spark-comet [1-9]\\d*");
    assertThat(CliRunner.readFile(cli.findLastRun().resolve("environment.json")))
        .contains("\"version.delta\": \"4.5.0\"", "\"version.comet\": \"1.3.0\"");
  }

  private static void runTool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
