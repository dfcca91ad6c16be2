package dev.lakemark.launch;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.config.RunOptions;
import dev.lakemark.engine.Engines;
import dev.lakemark.io.TempDirectory;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.config.EngineFallback;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.workload.BenchmarkTarget;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A lazily started engine for untimed catalog operations. */
public final class AdminEngine implements AutoCloseable {
  private final Supplier<EngineConfig> baseConfig;
  private final @Nullable Path workDirectory;
  private final ProgressListener progress;
  private final Map<Optional<EngineFallback>, Engine> enginesByFallback = new HashMap<>();
  private @Nullable TempDirectory tempDirectory;

  public AdminEngine(ProgressListener progress) {
    this(() -> EngineConfig.load(RunOptions.DEFAULT_ENGINE), null, progress);
  }

  private AdminEngine(
      Supplier<EngineConfig> baseConfig, @Nullable Path workDirectory, ProgressListener progress) {
    this.workDirectory = workDirectory;
    this.baseConfig = baseConfig;
    this.progress = progress;
  }

  /**
   * Uses the target's engine if that has its own driver and writes DuckLake metadata. Another
   * version might fail to read the metadata, or upgrade it.
   */
  static AdminEngine forTarget(BenchmarkTarget target, ProgressListener progress) {
    return target.catalogConfig().factory().getTableFormat() == TableFormat.DUCKLAKE
            && !target.engine().factory().getDriverJars(target.engine()).isEmpty()
        ? new AdminEngine(target::engine, target.options().workDir(), progress)
        : new AdminEngine(progress);
  }

  public ManagedNamespace openNamespaceReadOnly(Catalog catalog, String namespace) {
    return ManagedNamespace.openForMetadata(
        catalog, namespace, getSupplier(catalog, TableFormat.PARQUET), /* readOnly= */ true);
  }

  /** Opens a namespace for listing or dropping, which reads no table through the engine. */
  public ManagedNamespace openNamespace(Catalog catalog, String namespace) {
    return ManagedNamespace.openForMetadata(
        catalog, namespace, getSupplier(catalog, TableFormat.PARQUET), /* readOnly= */ false);
  }

  public Set<String> listNamespaces(Catalog catalog) {
    return ManagedNamespace.listNamespaces(catalog, getSupplier(catalog, TableFormat.PARQUET));
  }

  /** Returns a supplier of an engine that supports {@code format} on the catalog's storage. */
  public Supplier<Engine> getSupplier(Catalog catalog, TableFormat format) {
    return () -> {
      EngineConfig config = baseConfig.get();
      return enginesByFallback.computeIfAbsent(
          config.findFallback(format, catalog.getStorageInfo().storageService()),
          fallback -> startEngine(config.withFallback(fallback)));
    };
  }

  /** Without {@code workDirectory}, drivers are temporary, since listing must add no file. */
  private Engine startEngine(EngineConfig config) {
    if (tempDirectory == null) {
      tempDirectory = TempDirectory.createInSystemTemp();
    }
    Path directory = tempDirectory.getPath();
    Path cacheDirectory = Objects.requireNonNullElse(workDirectory, directory);
    return Engines.startEngine(config, new EngineContext(cacheDirectory, directory, 1, progress));
  }

  @Override
  public void close() {
    try (TempDirectory _ = tempDirectory) {
      enginesByFallback.values().forEach(Engine::close);
    }
  }
}
