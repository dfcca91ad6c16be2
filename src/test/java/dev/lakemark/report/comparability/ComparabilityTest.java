package dev.lakemark.report.comparability;

import static dev.lakemark.result.TestExecutions.createPassed;
import static dev.lakemark.result.TestExecutions.createRun;
import static dev.lakemark.result.TestExecutions.withMetrics;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.lakemark.result.EnvironmentRecord.TargetSettings;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Run;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.RunResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparabilityTest {
  private static final Run BASE = createRun("duckdb");
  private static final Run LATER = BASE.with(RunColumn.INVOCATION, "later");
  private static final String QUIET = "machine_cpu_ms=2000 other_cpu_ms=0 steal_ms=0";
  private static final String BUSY = "machine_cpu_ms=2000 other_cpu_ms=600 steal_ms=200";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sql_digest=a                 | sql_digest=b                  | sql: a against b
          threads=2                    | threads=4                     | threads: 2 against 4
          profiler=none                | profiler=gc                   | profiler: none against gc
          compression=snappy           | compression=zstd              | compression: snappy against zstd
          write_mode=merge-on-read     | write_mode=copy-on-write      | write_mode: merge-on-read against copy-on-write
          compacted=true               | compacted=false               | compaction: compacted against not compacted
          changed_nothing=true         | changed_nothing=false         | compaction: changed nothing against changed files
          threads=2                    | threads=2 memory_cap_mb=512   | memory_cap: none against 512 MiB
          threads=2 cold=true          | threads=2                     | page_cache: cold against warm
          table_files=1 table_bytes=90 | table_files=40 table_bytes=90 | files: 1 data + 0 delete files (0.1 KiB) against 40 data + 0 delete files (0.1 KiB)
          """)
  void changeBetweenRunsOfOneTargetIsUnrequested(String base, String later, String expected) {
    RunResult candidate = createResult(LATER, later);
    assertThat(formatDifferences(createResult(BASE, base), candidate))
        .containsExactly(expected + " (not requested)");
    assertThat(formatDifferences(createResult(BASE, later), candidate)).isEmpty();
    assertThat(formatDifferences(createResult(BASE, ""), candidate))
        .as("a run that recorded nothing")
        .isEmpty();
  }

  @Test
  void storeIsRequestedOnlyBetweenCatalogsOrWithinInvocation() {
    RunResult base = createResult(BASE, "store_profile=none");
    List<String> expected =
        List.of("storage_service: local against s3", "store_profile: none against s3-express");
    for (Run other : List.of(BASE, LATER.with(RunColumn.CATALOG_NAME, "other"), LATER)) {
      RunResult candidate =
          createResult(other.with(RunColumn.STORAGE_SERVICE, "s3"), "store_profile=s3-express");
      String suffix = other.equals(LATER) ? " (not requested)" : "";
      assertThat(formatDifferences(base, candidate))
          .isEqualTo(expected.stream().map(text -> text + suffix).toList());
    }
  }

  @Test
  void extensionDiffersOnlyIfBothSidesLoadedIt() {
    Map<String, String> base = Map.of("extension.httpfs", "1", "extension.ducklake", "1");
    Map<String, String> other = Map.of("extension.httpfs", "2", "extension.iceberg", "1");
    assertThat(
            formatDifferences(
                createResultWithSettings(base, List.of()),
                createResultWithSettings(other, List.of())))
        .containsExactly("engine_settings.extension.httpfs: 1 against 2");
  }

  @Test
  void overrideIsRequestedOnlyBetweenEngines() {
    RunResult base = createResult(BASE, "sql_digest=a", "sql_digest=b", "sql_digest=c");
    String[] changed = {"sql_digest=x sql_override=true", "sql_digest=y", "sql_digest=c"};
    assertThat(formatDifferences(base, createResult(createRun("spark"), changed)))
        .containsExactly("sql: b against y in q2 (not requested)", "sql: a against x in q1");
    assertThat(Comparability.findDifferences(base, createResult(LATER, changed)))
        .singleElement()
        .returns(false, Difference::requested)
        .returns(List.of("q1", "q2"), Difference::steps);
  }

  @Test
  void fileLayoutBelongsToWriterButCompactionStateDoesNot() {
    RunResult base = createResult(BASE, "files_before=1 bytes_before=90 compacted=true");
    String changed = "files_before=4 delete_files_before=3 bytes_before=99 compacted=false";
    for (Run other : List.of(createRun("spark"), LATER.with(RunColumn.CATALOG_NAME, "delta"))) {
      assertThat(formatDifferences(base, createResult(other, changed)))
          .containsExactly(
              "compaction: compacted against not compacted (not requested)",
              "files: 1 data + 0 delete files (0.1 KiB) against 4 data + 3 delete files (0.1 KiB)");
    }
  }

  @Test
  void fileCountsOfSeveralStepsNameTheirStep() {
    assertThat(
            findOnlyDifference(
                createResult(BASE, "table_files=1 table_bytes=9", "table_files=2 table_bytes=90"),
                createResult(LATER, "table_files=5 table_bytes=9", "table_files=8 table_bytes=90")))
        .returns("8 data + 0 delete files (0.1 KiB) [q2]", Difference::candidate);
  }

  @Test
  void smallVariationInFilesIsIgnored() {
    assertThat(
            formatDifferences(
                createResult(BASE, "table_files=8 table_bytes=1000"),
                createResult(LATER, "table_files=9 table_bytes=1020")))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1, ' in q2'", "9, ' in q2, q3'"})
  void ineffectiveCompactionAffectsLaterStepsIfFilesRemain(int fileCount, String steps) {
    String ineffective = "changed_nothing=true bytes_after=9 files_after=" + fileCount;
    assertThat(
            formatDifferences(
                createResult(BASE, "", ineffective, ""),
                createResult(LATER, "", "changed_nothing=false bytes_after=9 files_after=1", "")))
        .containsExactly(
            "compaction: changed nothing against changed files" + steps + " (not requested)");
  }

  @Test
  void skippedStepIsListedButExplainsNothing() {
    Difference difference = findOnlyDifference(createResult(BASE, "", ""), createResult(LATER, ""));
    assertThat(difference.format()).isEqualTo("steps: run against not run in q2 (not requested)");
    assertThat(difference.couldExplain(List.of("q1"), 2)).isFalse();
  }

  @Test
  void loadExplainsOnlyRatiosOfItsDirectionAndSize() {
    Difference load = findOnlyDifference(createResult(BASE, BUSY), createResult(LATER, QUIET));
    assertThat(load.format())
        .isEqualTo("load: 40% of the CPU (10% steal) against 0% of the CPU (not requested)");
    assertThat(load.couldExplain(List.of("q1"), 1 / 2.2)).isTrue();
    assertThat(load.couldExplain(List.of("q1"), 1 / 10.0)).isFalse();
    assertThat(load.couldExplain(List.of("q1"), 1.2)).isFalse();
  }

  @Test
  void burstOfLoadAppliesToItsStep() {
    String[] metrics = new String[20];
    Arrays.fill(metrics, QUIET);
    RunResult base = createResult(BASE, metrics);
    metrics[2] = BUSY;
    Difference load = findOnlyDifference(base, createResult(LATER, metrics));
    assertThat(load.steps()).containsExactly("q3");
    assertThat(load.couldExplain(List.of("q3"), 2)).isTrue();
    assertThat(load.couldExplain(List.of("q4"), 2)).isFalse();
    assertThat(load.couldExplain(base.findStepNames(_ -> true), 1.04)).isTrue();
    assertThat(load.couldExplain(base.findStepNames(_ -> true), 1.5)).isFalse();
  }

  @Test
  void loadWithinCounterResolutionIsIgnored() {
    assertThat(
            formatDifferences(
                createResult(BASE, "machine_cpu_ms=20 other_cpu_ms=10 steal_ms=0"),
                createResult(LATER, "machine_cpu_ms=20 other_cpu_ms=0 steal_ms=0")))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"interleaved, 0", "sequential, 1"})
  void interleavedRunsShareTheirLoad(String schedule, int differenceCount) {
    assertThat(
            formatDifferences(
                createResult(BASE, BUSY + " schedule=" + schedule),
                createResult(BASE.with(RunColumn.ENGINE, "new"), QUIET + " schedule=" + schedule)))
        .hasSize(differenceCount);
  }

  @Test
  void settingsDifferExceptInGeneratedValues() {
    RunResult base =
        createResultWithSettings(
            Map.of("join", "hash", "spill", "/work/tmp/lakemark-81602681b201ab66/spill"),
            List.of("-Xms256m", "-XX:ErrorFile=/a/crash.log"));
    RunResult candidate =
        createResultWithSettings(
            Map.of("join", "merge", "spill", "/work/tmp/lakemark-3860f3b196845e1/spill", "x", "1"),
            List.of("-Xms256m", "-Xint", "-XX:ErrorFile=/b/crash.log", "-XX:+VerifySharedSpaces"));
    assertThat(formatDifferences(base, candidate))
        .containsExactly(
            "engine_settings.join: hash against merge",
            "engine_settings.x: unset against 1",
            "jvm_arguments: unset against -Xint");
    assertThat(
            formatDifferences(base, createResultWithSettings(Map.of("a", "1"), List.of("-Xint"))))
        .as("another type of engine")
        .isEmpty();
  }

  private static RunResult createResultWithSettings(
      Map<String, String> engineSettings, List<String> jvmArguments) {
    var settings =
        new TargetSettings("1", null, engineSettings, null, "", null, 0L, "none", jvmArguments);
    return new RunResult(BASE, createResult(BASE, "").steps(), Optional.of(settings));
  }

  /** Returns the steps q1, q2 and so on, each with metrics in the form {@code a=1 b=2}. */
  private static RunResult createResult(Run run, String... metricsByStep) {
    List<Execution> executions = new ArrayList<>();
    for (String metrics : metricsByStep) {
      executions.add(
          withMetrics(
              Splitter.on(' ').omitEmptyStrings().withKeyValueSeparator('=').split(metrics),
              createPassed(run, "q" + (executions.size() + 1), 0, 1000)));
    }
    return RunResult.of(run, executions);
  }

  private static Difference findOnlyDifference(RunResult base, RunResult candidate) {
    List<Difference> differences = Comparability.findDifferences(base, candidate);
    assertThat(differences).hasSize(1);
    return differences.getFirst();
  }

  private static List<String> formatDifferences(RunResult base, RunResult candidate) {
    return Comparability.findDifferences(base, candidate).stream().map(Difference::format).toList();
  }
}
