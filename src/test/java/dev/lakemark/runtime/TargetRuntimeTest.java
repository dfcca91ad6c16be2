package dev.lakemark.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import dev.lakemark.catalog.OwnershipMarker;
import dev.lakemark.catalog.state.TableStateManager;
import dev.lakemark.config.RunOptions;
import dev.lakemark.io.Directories;
import dev.lakemark.io.PageCache;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.runtime.telemetry.MetricsCollector;
import dev.lakemark.runtime.telemetry.ResourceSampler;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineFactory;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.testing.S3Server;
import dev.lakemark.testing.SharedEngines;
import dev.lakemark.testing.SharedTestData;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.CaseSpec;
import dev.lakemark.workload.Phase;
import dev.lakemark.workload.QueryPhases;
import dev.lakemark.workload.StepId;
import dev.lakemark.workload.StepOutcome;
import dev.lakemark.workload.WritePhases;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The untimed work around a benchmark, with DuckDB in this process and without JMH. */
class TargetRuntimeTest {
  private static final Suite TPCH = Suite.findByName("tpch");
  private static final EngineConfig DUCKDB = SharedEngines.loadConfig("duckdb");

  private Path directory;
  private TargetRuntime runtime;

  /** The system's temporary directory may be a tmpfs, whose pages cannot be evicted. */
  @BeforeEach
  void createDirectory() throws IOException {
    directory =
        Files.createTempDirectory(Directories.create(SharedTestData.WORK_DIRECTORY), "runtime-");
  }

  @AfterEach
  void closeRuntime() {
    runtime.close();
    Directories.deleteRecursively(directory);
  }

  @Test
  void untimedAgeingAppliesTheEnginesSqlRewrite() {
    openRuntime(replaceStatements("delete from orders where o_orderkey = 7"), "type: ducklake");

    assertThat(
            runtime
                .getTables(TPCH)
                .prepareTables(1)
                .getSession()
                .execute("select count(*) from orders")
                .getLong(0, 0))
        .isEqualTo(14_999);
  }

  @Test
  void untimedAgeingInAnotherWriteModeFailsAndIsNotReused() {
    openRuntime(DUCKDB, "type: ducklake, write_mode: copy-on-write");
    TableStateManager tables = runtime.getTables(TPCH);

    assertThatThrownBy(() -> tables.prepareTables(2))
        .hasMessageContainingAll("written as merge-on-read", "write_mode is copy-on-write");
    assertThat(tables.getNamespace().findMarker().orElseThrow().state())
        .isEqualTo(OwnershipMarker.State.WRITING);
  }

  @Test
  void writeModeIsVerifiedBeforeACompaction() {
    openRuntime(DUCKDB, "type: ducklake, write_mode: copy-on-write");
    BenchmarkCase benchmarkCase =
        runtime.resolveCase(
            new CaseSpec("dev.lakemark.bench.TpchRefresh.rf1", Map.of("dmRounds", "1"), 0, 1));
    TableStateManager tables = runtime.getTables(TPCH);
    QueryPhases queries = new QueryPhases(benchmarkCase, tables, runtime.getOrStartEngine());
    WritePhases writes = new WritePhases(queries, 0);
    StepTimer timer = createTimer(new ResourceSampler(List.of()));
    List<Phase> phases =
        List.of(
            writes.createRounds(0, 1),
            writes.verifyRefreshes(),
            writes.createCompaction(StepId.of("compact")));

    timer.instrument(new Phase.Sequential(phases)).run();

    assertThat(tables.getNamespace().listFiles(List.of("orders")).deleteFiles()).isEmpty();
    StepOutcome refresh = timer.getFinishedSteps().getFirst().verifier().get();
    assertThat(refresh.metrics().find(Metric.WRITE_MODE)).contains("merge-on-read");
    assertThat(refresh.verification().difference()).contains("write_mode is copy-on-write");
    assertThat(timer.getFinishedSteps().getLast().verifier().get().verification().isCorrect())
        .isTrue();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void coldRunEvictsDeleteAndMetadataFiles() {
    openRuntime(DUCKDB, "type: local");
    TableStateManager tables = runtime.getTables(TPCH);
    tables.prepareTables(2);
    TableFiles orders = tables.getNamespace().listFiles(List.of("orders"));
    Path tableDirectory = Path.of(orders.dataFiles().getFirst()).getParent().getParent();
    List<String> files = new ArrayList<>(orders.dataFiles());
    files.addAll(orders.deleteFiles());
    Directories.listFilesRecursively(tableDirectory.resolve("metadata"))
        .forEach(file -> files.add(file.toString()));
    assertThat(orders.deleteFiles()).isNotEmpty();
    assertThat(files).anyMatch(file -> file.endsWith(".avro"));
    PageCache.loadFiles(files);
    assertThat(files).anyMatch(TargetRuntimeTest::isCached);

    tables.evictFromPageCache();

    assertThat(files).noneMatch(TargetRuntimeTest::isCached);
  }

  @ParameterizedTest
  @CsvSource({"false, true", "true, false"})
  void byteCountsAreEmptyOnAnObjectStore(boolean isOnS3, boolean expectedMeasured) {
    String storeKeys =
        isOnS3
            ? ", warehouse_path: '%s', %s"
                .formatted(
                    S3Server.getShared().getLocation("telemetry").getAddress(),
                    S3Server.getShared().getCatalogYaml().strip().replace("\n", ", "))
            : "";
    openRuntime(DUCKDB, "type: parquet" + storeKeys);
    MetricsCollector collector =
        MetricsCollector.create(runtime.getTarget(), runtime.getOrStartEngine(), true);
    StepTimer timer = createTimer(collector.sampler());
    collector.sampler().takeSample();
    timer
        .instrument(Phase.write(StepId.of("step"), () -> {}, () -> StepOutcome.of("the test", "")))
        .run();

    Metrics metrics = collector.collectMetrics(timer.getFinishedSteps()).getFirst();

    assertThat(metrics.find(Metric.CPU_MS)).isPresent();
    assertThat(metrics.contains(Metric.WRITTEN_BYTES)).isEqualTo(expectedMeasured);
    assertThat(metrics.contains(Metric.READ_BYTES)).isEqualTo(expectedMeasured);
  }

  private void openRuntime(EngineConfig engine, String catalogKeys) {
    RunOptions options = RunOptions.inWorkDir(directory, directory);
    CatalogConfig config =
        CatalogConfig.of(
            new ConfigFile("runtime", ConfigSection.parse("runtime.yml", "{" + catalogKeys + "}")));
    BenchmarkTarget target =
        new BenchmarkTarget(
            options,
            engine,
            config,
            config.factory().create(config, directory),
            SharedTestData.SCALE,
            Optional.empty());
    runtime =
        new TargetRuntime(
            target,
            new Invocation(options, Directories.create(directory.resolve("run")), null),
            directory,
            _ -> {});
  }

  private static StepTimer createTimer(ResourceSampler sampler) {
    return new StepTimer(
        new Watchdog(Duration.ofMinutes(5), _ -> {}, () -> {}, () -> {}, System::nanoTime),
        sampler,
        System::nanoTime);
  }

  /** Returns DuckDB with an SQL rewrite that turns every statement into {@code sql}. */
  private static EngineConfig replaceStatements(String sql) {
    EngineFactory type =
        Reflection.newProxy(
            EngineFactory.class,
            (_, method, arguments) -> {
              Object result = method.invoke(DUCKDB.factory(), arguments);
              return result instanceof Engine engine ? replaceStatements(engine, sql) : result;
            });
    return new EngineConfig(
        DUCKDB.name(), type, DUCKDB.settings(), DUCKDB.price(), 0, DUCKDB.section());
  }

  private static Engine replaceStatements(Engine engine, String sql) {
    return Reflection.newProxy(
        Engine.class,
        (_, method, arguments) ->
            method.getName().equals("rewriteSql") ? sql : method.invoke(engine, arguments));
  }

  private static boolean isCached(String file) {
    try (FileChannel channel = FileChannel.open(Path.of(file));
        Arena arena = Arena.ofConfined()) {
      return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena).isLoaded();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
