package dev.lakemark.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.lakemark.catalog.state.TableMode;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.plan.Plan.Job;
import dev.lakemark.spi.UsageException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriterPlannerTest {
  @TempDir Path directory;

  @BeforeEach
  void writeCatalogFiles() {
    AtomicFiles.writeString(directory.resolve("zstd.yml"), "type: parquet\ncompression: zstd");
    AtomicFiles.writeString(
        directory.resolve("small.yml"), "type: parquet\ntarget_file_size: 1MiB");
    AtomicFiles.writeString(
        directory.resolve("sorted.yml"),
        "type: parquet\ntables: {lineitem: {sort_by: [l_shipdate]}}");
    AtomicFiles.writeString(directory.resolve("generator.yml"), "type: duckdb");
  }

  @Test
  void everyEngineReadsEachCopyOfOneDefaultCatalog() {
    Plan plan = createPlan("TpchAnalytical.q06 -p engine=duckdb,spark --writer spark,generator");

    assertThat(plan.groups()).hasSize(1);
    assertThat(plan.jobs())
        .extracting(job -> job.target().toString(), WriterPlannerTest::getTableMode)
        .containsExactly(
            tuple(
                "duckdb on iceberg written by spark at SF 1",
                new TableMode.Copy("lakemark_tpch_sf1_spark")),
            tuple("spark on iceberg at SF 1", new TableMode.Copy("lakemark_tpch_sf1_spark")),
            tuple(
                "duckdb on iceberg written by generator at SF 1",
                new TableMode.Copy("lakemark_tpch_sf1_generator")),
            tuple(
                "spark on iceberg written by generator at SF 1",
                new TableMode.Copy("lakemark_tpch_sf1_generator")));
  }

  @Test
  void soleReaderRegistersTheGeneratedFilesItself() {
    assertThat(createPlan("TpchAnalytical.q06 --writer generator").jobs())
        .extracting(WriterPlannerTest::getTableMode)
        .containsExactly(new TableMode.Managed("lakemark_tpch_sf1_generator", true));
  }

  @Test
  void benchmarksThatWriteMeasureTheWriters() {
    Plan plan =
        createPlan(
            "TpchLoad TpchAnalytical.q06 -p engine=polars -p catalog=iceberg --writer duckdb,generator");

    assertThat(plan.jobs())
        .extracting(job -> job.cases().getFirst().workloadSpec().kind() + ": " + job.target())
        .containsExactly(
            "load: duckdb on iceberg at SF 1",
            "analytical: polars on iceberg written by duckdb at SF 1",
            "analytical: polars on iceberg written by generator at SF 1");
    assertThat(plan.skipped()).contains("With --writer, the benchmarks that write measure duckdb.");
  }

  @Test
  void eachRoundCountIsItsOwnGroup() {
    Plan plan = createPlan("TpcdsAnalytical.q03 -p dmRounds=2,0 --writer duckdb,generator");

    assertThat(plan.groups())
        .extracting(group ->
            group.jobs().stream()
                .map(
                    job -> job.target().getWriterName() + "@" + job.cases().getFirst().roundCount())
                .toList())
        .containsExactly(List.of("duckdb@0", "generator@0"), List.of("duckdb@2"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TpchAnalytical.q06 -p catalog=delta                      | generator
          TpchAnalytical.q06 -p catalog=DIR/zstd.yml               | duckdb
          TpchAnalytical.q06 -p catalog=DIR/sorted.yml             | duckdb
          TpcdsAnalytical.q03 -p catalog=iceberg -p dmRounds=0,1   | duckdb
          """)
  void engineThatCannotLoadHasADefaultWriter(String arguments, String expectedWriter) {
    Plan plan = createPlan(arguments + " -p engine=clickhouse");

    assertThat(plan.jobs())
        .extracting(job -> job.target().getWriterName())
        .isNotEmpty()
        .containsOnly(expectedWriter);
    assertThat(plan.skipped())
        .singleElement()
        .asString()
        .matches("clickhouse cannot load \\w+ tables, so " + expectedWriter + " writes them; .*");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              --writer spark -p catalog=ducklake                        | the writer spark on ducklake: Spark has no connector
              --writer generator -p catalog=DIR/zstd.yml                | the catalog's compression is zstd
              --writer generator -p catalog=DIR/small.yml               | the catalog's target_file_size is 1
              --writer generator -p dmRounds=1                          | generator cannot apply dmRounds
              --writer duckdb -p catalog=delta -p dmRounds=1            | the writer duckdb on delta: on Delta tables
              --writer spark -p engine=daft -p catalog=delta -p dmRounds=1 | cannot read deletion vectors
          --writer generator -p engine=daft -p catalog=iceberg         | cannot read name mapping
          """)
  void unsupportedPairIsSkippedWithItsReason(String arguments, String expectedReason) {
    Plan plan = createPlan("TpcdsAnalytical.q03 " + arguments);

    assertThat(plan.jobs()).isEmpty();
    assertThat(plan.skipped()).singleElement().asString().contains(expectedReason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --writer sparc                            | --writer must be generator or an engine, but is "sparc".
          --writer duckdb,spark --namespace mine    | --namespace mine holds the tables of one writer
          -p engine=DIR/generator.yml               | has the name of the writer generator
          """)
  void invalidWriterIsRejected(String arguments, String expectedMessage) {
    assertThatThrownBy(() -> createPlan("TpchAnalytical.q06 " + arguments))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(expectedMessage);
  }

  private static TableMode getTableMode(Job job) {
    return job.target().getTableMode(job.cases().getFirst().getSuite());
  }

  private Plan createPlan(String arguments) {
    return TestPlans.createPlan(directory, arguments);
  }
}
