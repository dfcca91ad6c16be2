package dev.lakemark.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.lakemark.catalog.state.TableStateManager;
import dev.lakemark.config.RunOptions;
import dev.lakemark.io.Directories;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.result.TestExecutions;
import dev.lakemark.runtime.StepTimer.TimedStep;
import dev.lakemark.runtime.telemetry.MetricsCollector;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.storage.StoreRequest;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.SharedTestData;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.CaseSpec;
import dev.lakemark.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares the requests of steps on a simulated store with DuckDB's own HTTP log. */
@Tag("slow")
class StoreAccountingTest {
  private static Path directory;

  private TargetRuntime runtime;

  @BeforeAll
  static void createWorkDirectory(@TempDir Path tempDirectory) {
    directory = new CliRunner(tempDirectory).withData("tpch").resolvePath("work");
  }

  @AfterEach
  void closeRuntime() {
    runtime.close();
  }

  @ParameterizedTest
  @CsvSource({"ducklake, true", "local, true", "delta, false", "parquet, false"})
  void countsEqualDuckDbsHttpLog(String type, boolean writes) throws IOException {
    openRuntime(type);

    Metrics query = runAndCompare("TpchAnalytical.q03", type);

    assertThat(query.find(Metric.FILES_READ))
        .contains(3L)
        .isEqualTo(query.find(Metric.TABLE_FILES));
    assertThat(query.find(Metric.PUT_REQUESTS)).contains(0L);
    assertThat(query.find(Metric.REQUEST_COST_USD).orElseThrow()).isPositive();
    assertThat(query.find(Metric.STORE_CPU_MS)).isPresent();
    assertThat(query.find(Metric.READ_BYTES)).isEmpty();
    assertThat(query.find(Metric.WRITE_AMPLIFICATION)).isEmpty();
    if (writes) {
      List<String> tables = List.of("orders", "lineitem");
      List<Long> initialBytes = tables.stream().map(this::getTableBytes).toList();
      List<Long> initialCounts = tables.stream().map(this::countRows).toList();

      Metrics insert = runAndCompare("TpchRefresh.rf1", type);

      long expectedBytes = 0;
      for (int index = 0; index < tables.size(); index++) {
        long addedCount = countRows(tables.get(index)) - initialCounts.get(index);
        expectedBytes += addedCount * initialBytes.get(index) / initialCounts.get(index);
      }
      assertThat(insert.find(Metric.CHANGED_BYTES)).contains(expectedBytes);
      assertThat(insert.find(Metric.WRITE_AMPLIFICATION).orElseThrow().doubleValue())
          .isCloseTo(
              insert.find(Metric.STORE_WRITTEN_BYTES).orElseThrow() / (double) expectedBytes,
              within(1e-4));
    }
  }

  /** Runs one iteration as {@link TrialRunner} does, and returns the metrics of its only row. */
  private Metrics runAndCompare(String benchmark, String type) {
    BenchmarkCase benchmarkCase =
        runtime.resolveCase(new CaseSpec("dev.lakemark.bench." + benchmark, Map.of(), 0, 1));
    Workload.Iteration work =
        benchmarkCase
            .workload()
            .prepare(benchmarkCase, getTables(), runtime.getOrStartEngine())
            .get();
    String logTypes = type.equals("ducklake") ? "'HTTP', 'DuckLakeMetadata'" : "'HTTP'";
    getSession().execute("call enable_logging([" + logTypes + "], storage = 'memory')");
    var collector = MetricsCollector.create(runtime.getTarget(), runtime.getOrStartEngine(), true);
    var watchdog =
        new Watchdog(Duration.ofMinutes(5), _ -> {}, () -> {}, () -> {}, System::nanoTime);
    var timer =
        new StepTimer(
            watchdog,
            collector.sampler(),
            collector.requestMeter(),
            InstantSource.system(),
            System::nanoTime);
    collector.sampler().takeSample();
    timer.instrument(work.phase()).run();
    TimedStep step = timer.getFinishedSteps().getFirst();
    Metrics metrics = collector.collectMetrics(List.of(step)).getFirst();

    List<StoreRequest> requests =
        collector.requestMeter().findRequests(step.start(), step.end()).orElseThrow().stream()
            .filter(request -> request.type() != StoreRequest.Type.CATALOG)
            .toList();
    List<String> expected = readHttpLog(step);
    assertThat(requests)
        // The embedded catalog and the Delta kernel have their own clients.
        .filteredOn(request -> !request.sentByCatalog() && !request.key().contains("/_delta_log/"))
        .extracting(request -> request.type() + " " + request.byteCount())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(metrics.find(Metric.STORE_REQUESTS)).contains((long) requests.size());
    assertThat(
            metrics.find(Metric.STORE_READ_BYTES).orElseThrow()
                + metrics.find(Metric.STORE_WRITTEN_BYTES).orElseThrow())
        .isEqualTo(requests.stream().mapToLong(StoreRequest::byteCount).sum());

    Execution row =
        new ExecutionBuilder(TestExecutions.createRun("duckdb"), 0, false, metrics)
            .verifyAndBuild(step, collector);
    assertThat(row.correct()).as(row.error()).isTrue();
    return row.metrics();
  }

  /** Returns the type and the content length of each request of {@code step} to the store. */
  private List<String> readHttpLog(TimedStep step) {
    String sql =
        """
        with messages as materialized (
          select message from duckdb_logs(denormalized_table = false) where type = 'HTTP')
        select
          if(request.type = 'GET' and request.url like '%%/?%%', 'LIST', request.type) || ' ' ||
            case
              when request.type = 'PUT' then request.request_body_length::varchar
              when request.type = 'GET' and request.url not like '%%/?%%'
                then response.headers['Content-Length']
              else '0'
            end
        from (select unnest(parse_duckdb_log_message('HTTP', message)) from messages)
        where request.url not like '%%/v1/%%' and request.start_time between '%s' and '%s'
        """
            .formatted(step.start(), step.end());
    return getSession().execute(sql).rows().stream()
        .map(row -> String.valueOf(row.getFirst()))
        .toList();
  }

  private TableStateManager getTables() {
    return runtime.getTables(Suite.findByName("tpch"));
  }

  private Session getSession() {
    return runtime.findConnection().orElseThrow().getSession();
  }

  private long getTableBytes(String table) {
    return getTables().getNamespace().listFiles(List.of(table)).totalBytes();
  }

  private long countRows(String table) {
    return getSession().execute("select count(*) from " + table).getLong(0, 0);
  }

  private void openRuntime(String type) throws IOException {
    RunOptions options = RunOptions.inWorkDir(directory, directory);
    Path catalogFile =
        Files.writeString(
            directory.resolve(type + "-test.yml"),
            "{type: %s, simulated_store: {latency: none}}".formatted(type));
    BenchmarkTarget target =
        BenchmarkTarget.of(
            options,
            "duckdb",
            catalogFile.toString(),
            SharedTestData.SCALE,
            new BenchmarkTarget.Requirements(0, false, false));
    var invocation = new Invocation(options, Directories.create(directory.resolve("run")), null);
    runtime = new TargetRuntime(target, invocation, directory, _ -> {});
  }
}
