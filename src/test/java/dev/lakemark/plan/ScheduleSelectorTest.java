package dev.lakemark.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.config.Schedule;
import dev.lakemark.io.AtomicFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleSelectorTest {
  @TempDir Path directory;

  @BeforeEach
  void writeConfigFiles() {
    writeFile("other.yml", "type: duckdb");
    writeFile("remote.yml", "type: jdbc\nurl: jdbc:none\ndriver: org.a:one:1");
    writeFile("shared.yml", "type: ducklake\nmetadata_path: " + directory.resolve("lake.db"));
    writeFile("one.yml", "type: parquet\nwarehouse_path: " + directory.resolve("lake"));
    writeFile("two.yml", "type: ducklake\ndata_path: " + directory.resolve("lake"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -p engine=duckdb,DIR/other.yml                                          | INTERLEAVED
          -p catalog=ducklake,iceberg,parquet                                     | INTERLEAVED
          -p catalog=ducklake,parquet --namespace mine                            | INTERLEAVED
          -p catalog=ducklake,parquet -p sf=1000 --schedule interleaved           | INTERLEAVED
          -p engine=duckdb,DIR/remote.yml -p catalog=parquet --schedule interleaved | INTERLEAVED
          -p engine=duckdb,DIR/other.yml --writer duckdb,generator                | INTERLEAVED
          -p catalog=DIR/shared.yml --writer duckdb,generator                     | INTERLEAVED
          -p engine=duckdb,DIR/other.yml --writer duckdb --namespace mine         | INTERLEAVED
          -p catalog=ducklake,parquet --schedule sequential                       | SEQUENTIAL
          -p catalog=parquet --schedule interleaved                               | SEQUENTIAL
          """)
  void scheduleIsSelectedWithoutNotice(String arguments, Schedule expected) {
    JobGroup group = createGroup(arguments);

    assertThat(group.schedule()).isEqualTo(expected);
    assertThat(group.findFallbackNotice()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -p catalog=ducklake,parquet                             | 3
          -p catalog=ducklake,parquet --precision 2               | 2
          -p catalog=ducklake,parquet --precision 2 -i 5          | 5
          -p engine=duckdb,spark -p catalog=parquet --precision 2 | 3
          """)
  void roundsOfNativeEnginesAreShorter(String arguments, int expectedIterationCount) {
    assertThat(createGroup(arguments).jobs())
        .flatMap(Plan.Job::cases)
        .extracting(benchmarkCase -> benchmarkCase.spec().iterationCount())
        .containsOnly(expectedIterationCount);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -p catalog=ducklake,parquet -f 1 --schedule interleaved    | -f starts
          -p catalog=ducklake,parquet -prof gc                       | -prof would
          -p catalog=ducklake,parquet --cold                         | --cold starts
          -p catalog=ducklake,parquet --memory-cap 1GiB              | a memory cap starts
          -p catalog=ducklake,parquet -p sf=100                      | the limit is 14.4 GiB
          -p engine=duckdb,DIR/other.yml --namespace mine            | the same namespace
          -p engine=duckdb,DIR/other.yml -p catalog=DIR/shared.yml   | or metadata file
          -p catalog=DIR/one.yml,DIR/two.yml                         | the same namespace
          -p catalog=DIR/one.yml,DIR/two.yml --writer generator      | the same namespace
          -p engine=duckdb,DIR/remote.yml -p catalog=parquet         | the remote engine remote
          -p engine=DIR/remote.yml -p catalog=parquet,DIR/one.yml    | the server or cluster
          """)
  void fallbackHasItsReason(String arguments, String expectedReason) {
    JobGroup group = createGroup(arguments);

    assertThat(group.schedule()).isEqualTo(Schedule.SEQUENTIAL);
    assertThat(group.findFallbackNotice()).get().asString().contains(expectedReason);
  }

  @Test
  void readersOfEachWriterInterleaveIfAllPairsDoNotFit() {
    Plan plan = createPlan("-p engine=duckdb,DIR/other.yml --writer duckdb,generator -p sf=0.01");

    assertThat(new ScheduleSelector(plan.request(), () -> 3L << 29).createGroups(plan.jobs()))
        .hasSize(2)
        .allMatch(group -> group.schedule() == Schedule.INTERLEAVED && group.jobs().size() == 2)
        .extracting(JobGroup::firstPairIndex)
        .doesNotHaveDuplicates();
  }

  @Test
  void eachScaleFactorIsItsOwnGroup() {
    assertThat(createPlan("-p catalog=ducklake,parquet -p sf=0.01,10000").groups())
        .extracting(JobGroup::schedule)
        .containsExactly(Schedule.INTERLEAVED, Schedule.SEQUENTIAL);
  }

  private JobGroup createGroup(String arguments) {
    Plan plan = createPlan(arguments);
    return new ScheduleSelector(plan.request(), () -> 16L << 30).createGroup(plan.jobs());
  }

  private Plan createPlan(String arguments) {
    return TestPlans.createPlan(directory, "TpchAnalytical.q06 " + arguments);
  }

  private void writeFile(String name, String text) {
    AtomicFiles.writeString(directory.resolve(name), text);
  }
}
