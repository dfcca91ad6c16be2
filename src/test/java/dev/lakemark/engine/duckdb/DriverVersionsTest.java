package dev.lakemark.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.catalog.delta.DeltaCatalogFactory;
import dev.lakemark.config.RunOptions;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.testing.SharedEngines;
import dev.lakemark.testing.SharedTestData;
import dev.lakemark.workload.BenchmarkTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DriverVersionsTest {
  @TempDir Path directory;

  @Test
  void bundledDriverMatchesPomAndIsNotDownloaded() throws IOException {
    String version = DriverVersions.BUNDLED_DRIVER.replaceFirst(".*:", "");
    assertThat(Files.readString(Path.of("pom.xml"))).contains("<duckdb.version>" + version + "<");
    assertThat(getJars(SharedEngines.loadConfig("duckdb-2.0"))).isEmpty();
    assertThat(getJars(SharedEngines.loadConfig("duckdb-1.5")))
        .containsExactly(DriverVersions.FALLBACK_DRIVER);
  }

  @Test
  void fallbackAppliesToEveryDuckDbEngineWithoutDriver() {
    RunOptions defaults = RunOptions.inWorkDir(directory, directory);
    assertThat(createTarget(defaults, "duckdb", "ducklake").fallback()).isEmpty();
    RunOptions options =
        defaults.withEngineFallbacks(
            createTarget(defaults, "duckdb", "delta").fallback().stream().toList());
    assertThat(getJars(createTarget(options, "duckdb-capped", "ducklake").engine()))
        .containsExactly(DriverVersions.FALLBACK_DRIVER);
    assertThat(createTarget(options, "duckdb-2.0", "ducklake").fallback()).isEmpty();
    assertThat(createTarget(options, "spark", "delta").fallback()).isEmpty();
  }

  @Test
  void supportOfCatalogTypeIncludesFallback() {
    assertThat(
            SharedEngines.loadConfig("duckdb")
                .checkSupport(Operation.QUERY, new DeltaCatalogFactory()))
        .isEmpty();
  }

  @Test
  void azureNeedsFallback() {
    assertThat(SharedEngines.loadConfig("duckdb").findFallback(TableFormat.PARQUET, "azure"))
        .isPresent();
    assertThat(SharedEngines.loadConfig("duckdb").findFallback(TableFormat.PARQUET, "s3"))
        .isEmpty();
  }

  @Test
  void pinnedVersionReportsUnsupportedOperations() {
    RunOptions options = RunOptions.inWorkDir(directory, directory);
    assertThat(
            createTarget(options, "duckdb-2.0", "delta")
                .checkSupport(Operation.QUERY)
                .orElseThrow())
        .contains("delta and azure extensions");
    assertThat(createTarget(options, "duckdb-1.5", "iceberg").checkSupport(Operation.COMPACT))
        .contains("DuckDB before 2.0 cannot compact Iceberg tables");
  }

  @Test
  void icebergCompactionNeedsFormatVersion2() {
    assertThat(checkCompactionSupport("{}")).isEmpty();
    assertThat(checkCompactionSupport("{format-version: 3}"))
        .contains("DuckDB compacts only Iceberg tables of format-version 2, not 3");
  }

  private Optional<String> checkCompactionSupport(String tableProperties) {
    Path file = directory.resolve("versioned.yml");
    AtomicFiles.writeString(file, "type: local\ntable_properties: " + tableProperties);
    return createTarget(RunOptions.inWorkDir(directory, directory), "duckdb", file.toString())
        .checkSupport(Operation.COMPACT);
  }

  private static BenchmarkTarget createTarget(RunOptions options, String engine, String catalog) {
    return BenchmarkTarget.of(
        options,
        engine,
        catalog,
        SharedTestData.SCALE,
        new BenchmarkTarget.Requirements(0, false, false));
  }

  private static List<String> getJars(EngineConfig config) {
    return config.factory().getDriverJars(config);
  }
}
