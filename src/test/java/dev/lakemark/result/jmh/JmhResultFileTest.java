package dev.lakemark.result.jmh;

import static dev.lakemark.result.TestExecutions.appendToJournal;
import static dev.lakemark.result.TestExecutions.createQueryExecutions;
import static dev.lakemark.result.TestExecutions.createRun;
import static dev.lakemark.result.TestExecutions.readStoredExecutions;
import static dev.lakemark.result.TestExecutions.readStoredRuns;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.io.Directories;
import dev.lakemark.result.Execution;
import dev.lakemark.result.InvocationDirectory;
import dev.lakemark.result.Metric;
import dev.lakemark.result.store.ResultImporter;
import dev.lakemark.result.store.ResultImporter.ImportResult;
import dev.lakemark.spi.UsageException;
import dev.lakemark.suite.WorkloadSpec;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JmhResultFileTest {
  private static final String BENCHMARK_CLASS = Queries.class.getName();

  @TempDir Path dir;

  @WorkloadSpec(
      workload = Object.class,
      suite = "tpch",
      kind = "analytical",
      stage = 1,
      needs = {})
  static final class Queries {}

  @Test
  void importWithoutJournalLeavesUnknownCellsEmpty() throws IOException {
    Path file =
        writeResultFile(
            "r.json",
            formatEntry(BENCHMARK_CLASS + ".q01", "us/op"),
            formatEntry(BENCHMARK_CLASS + ".q02", "s/op"),
            formatEntry(BENCHMARK_CLASS + ".q03", "ops/s"),
            formatEntry("com.example.Other.sort", "ms/op"));
    ImportResult imported = new ResultImporter(dir).importResults(file);
    assertThat(imported.skipped())
        .hasSize(2)
        .contains("Other.sort: not one of Lakemark's benchmarks");
    assertThat(readStoredExecutions(dir))
        .extracting(Execution::nanos)
        .containsExactly(1000L, 2000L, 4000L, 1_000_000_000L, 2_000_000_000L, 4_000_000_000L);
    assertThat(Files.readAllLines(dir.resolve("time.csv")).get(3))
        .matches("[0-9a-f]{32},duckdb,,0.01,,analytical,,q01,2,,,,,,0.004,ok,.*");
    Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"));
    assertThat(new ResultImporter(dir).importResults(file).rowsAdded()).isZero();
    assertThat(readStoredRuns(dir)).hasSize(1);
  }

  @Test
  void importWithoutJournalKeepsTheSimulatedStoreFlag() throws IOException {
    String entry =
        formatEntry(BENCHMARK_CLASS + ".q01", "ms/op")
            .replace(
                "\"mode\"",
                "\"secondaryMetrics\": {\"simulated_store\": {\"scoreUnit\": \"none\"}}, \"mode\"");

    assertThat(JmhResultFile.read(writeResultFile("r.json", entry)).toExecutions())
        .allMatch(execution ->
            execution.metrics().find(Metric.STORE_PROFILE).orElseThrow().equals("none"))
        .extracting(execution -> execution.run().storageService())
        .containsOnly("s3-simulated");
  }

  @Test
  void copyOfImportedFileAddsNothing() throws IOException {
    InvocationDirectory directory = appendToJournal(dir, createQueryExecutions(createRun("a"), 1));
    Files.copy(
        writeResultFile("copy.json", formatEntry(BENCHMARK_CLASS + ".q01", "ms/op")),
        directory.getJmhJsonFile());
    assertThat(new ResultImporter(dir).importResults(directory.getJmhJsonFile()).executions())
        .hasSize(4);
    assertThat(new ResultImporter(dir).importResults(dir.resolve("copy.json")).executions())
        .hasSize(4);
    Directories.deleteRecursively(directory.path());
    new ResultImporter(dir).importResults(dir.resolve("copy.json"));
    assertThat(readStoredExecutions(dir)).hasSize(3).allMatch(Execution::correct);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[]", "{}", "[{}]", "[null]", "[{\"benchmark\":", "run_id,engine"})
  void invalidFileIsRejectedInOneLine(String text) throws IOException {
    Path file = Files.writeString(dir.resolve("r.json"), text);
    assertThatThrownBy(() -> new ResultImporter(dir).importResults(file))
        .isInstanceOf(UsageException.class)
        .hasMessageMatching(".*r\\.json.*");
    assertThat(dir.resolve("logs.csv")).doesNotExist();
  }

  @Test
  void errorNamesInvalidNumberOrExceededLimit() throws IOException {
    String valid = formatEntry("a.B.c", "ms/op");
    Map<String, String> causes =
        Map.of(
            "\"n/a\"",
            "text in place of a number",
            "1,".repeat(1_000_000) + "1",
            "more than 1,000,000 iterations",
            "1]], \"x\": [[" + "[".repeat(100_000),
            "more than 255 levels");
    for (Map.Entry<String, String> cause : causes.entrySet()) {
      Path file = writeResultFile("r.json", valid.replace("4.0", cause.getKey()));
      assertThatThrownBy(() -> JmhResultFile.read(file))
          .isInstanceOf(UsageException.class)
          .hasMessageContaining(cause.getValue());
    }
    try (RandomAccessFile huge = new RandomAccessFile(dir.resolve("r.json").toFile(), "rw")) {
      huge.setLength((256 << 20) + 1);
    }
    assertThatThrownBy(() -> JmhResultFile.read(dir.resolve("r.json")))
        .hasMessageContaining("256 MiB");
  }

  private Path writeResultFile(String name, String... entries) throws IOException {
    return Files.writeString(dir.resolve(name), "[" + String.join(",", entries) + "]");
  }

  private static String formatEntry(String benchmark, String unit) {
    return """
    {"benchmark": "%s", "mode": "ss", "jdkVersion": "17.0.15",
     "params": {"catalog": "ducklake", "engine": "duckdb", "sf": "0.01"},
     "primaryMetric": {"score": 2.3, "scoreError": "NaN", "scoreUnit": "%s",
                       "rawData": [[1.0, 2.0], [4.0]]}}
    """
        .formatted(benchmark, unit);
  }
}
