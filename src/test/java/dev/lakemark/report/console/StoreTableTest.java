package dev.lakemark.report.console;

import static dev.lakemark.report.SimulatedRuns.createExecution;
import static dev.lakemark.report.SimulatedRuns.createRun;
import static dev.lakemark.result.TestExecutions.createFailed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.result.Execution;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.Status;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StoreTableTest {
  private static final Run SIMULATED = createRun("one", "lake-sim");
  private static final Run REAL = createRun("one", "lake-s3").with(RunColumn.STORAGE_SERVICE, "s3");
  private static final String COUNTS =
      "store_requests=10 get_requests=8 head_requests=2 put_requests=0 metadata_requests=3"
          + " catalog_requests=1 store_read_bytes=1048576 metadata_read_bytes=512"
          + " store_written_bytes=0 retry_count=0 files_read=2 table_files=4 table_delete_files=1"
          + " request_cost_usd=0.000004 store_cpu_ms=20";

  @Test
  void sumsMeansOverStepsAndLeavesUnmeasuredCountsEmpty() {
    List<Execution> executions =
        List.of(
            createExecution(SIMULATED, "q1", 0, COUNTS),
            createExecution(SIMULATED, "q1", 1, COUNTS),
            createExecution(SIMULATED, "q2", 0, COUNTS),
            createExecution(REAL, "q1", 0, "get_requests=7 store_read_bytes=100"),
            createExecution(REAL, "q1", 1, "get_requests=8 store_read_bytes=100"),
            createExecution(REAL, "q2", 0, "get_requests=1 store_read_bytes=100"));

    assertThat(formatLines(executions))
        .containsSequence(
            "Object store, per pass of 2 steps:",
            "[1] duckdb [2] duckdb",
            "lake-sim lake-s3",
            "requests 20 -",
            "GET 16 8.5",
            "HEAD 4 -",
            "data + metadata 14 + 6 -",
            "catalog calls 2 -",
            "bytes read 2.00 MiB 200 B",
            "of which metadata 1.00 KiB -",
            "files read 4 of 10 -",
            "cost per 1,000 passes $0.00800 -",
            "store CPU 40.0 ms -");
    String notice = "The object store was simulated (s3-standard) for duckdb 1.5 on lake-sim.";
    assertThat(ConsoleSummary.format(executions))
        .contains(notice)
        .containsIgnoringWhitespaces("Other runs used real storage.");
    assertThat(VerdictSummary.format(executions))
        .contains(notice, "- storage_service: s3-simulated against s3\n")
        .doesNotContain(", simulated store")
        .containsPattern("Time ratio .*\n$");
  }

  @Test
  void stepThatFailedOnOneTargetIsOmittedForAll() {
    Run other = createRun("one", "other");
    assertThat(
            formatLines(
                List.of(
                    createExecution(SIMULATED, "q1", 0, "store_requests=1"),
                    createExecution(SIMULATED, "q2", 0, "store_requests=50"),
                    createExecution(other, "q1", 0, "store_requests=2"),
                    createExecution(other, "q2", 0, "store_requests=9"),
                    createFailed(other, "q2", Status.WRONG, ""))))
        .contains("Object store, per pass of q1:", "requests 1 2");
  }

  @Test
  void writesShowAmplificationAndRetries() {
    String counts = "store_requests=5 put_requests=5 retry_count=1 store_written_bytes=1024 ";
    assertThat(
            formatLines(
                List.of(
                    createExecution(SIMULATED, "a", 0, counts + "write_amplification=1.5"),
                    createExecution(SIMULATED, "b", 0, counts + "write_amplification=40"))))
        .startsWith(
            "TPC-H analytical, SF 1, simulated store: duckdb 1.5 on lake-sim",
            "The object store was simulated (s3-standard).")
        .contains(
            "PUT 10", "retries 2", "bytes written 2.00 KiB", "write amplification 1.50x to 40.0x");
  }

  @Test
  void manyTargetsFitTheWidth() {
    List<Execution> executions =
        IntStream.range(0, 9)
            .mapToObj(
                i -> createExecution(createRun("one", "ducklake-s3sim-" + i), "q1", 0, COUNTS))
            .toList();
    assertThat(ConsoleSummary.format(executions).lines())
        .allMatch(line -> line.length() <= ConsoleSummary.WIDTH);
    assertThat(formatLines(executions))
        .filteredOn(line -> line.startsWith("requests"))
        .containsExactly("requests 10 10 10 10", "requests 10 10 10 10", "requests 10");
  }

  @Test
  void runWithoutCountsHasNoTable() {
    assertThat(ConsoleSummary.format(List.of(createExecution(REAL, "q1", 0, ""))))
        .doesNotContain("Object store", "simulated");
  }

  private static List<String> formatLines(List<Execution> executions) {
    return ConsoleSummary.format(executions)
        .lines()
        .map(line -> line.strip().replaceAll(" +", " "))
        .toList();
  }
}
