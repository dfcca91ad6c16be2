package dev.lakemark.testing;

import dev.lakemark.engine.Engines;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import java.util.HashMap;
import java.util.Map;

/** The built-in engines, each started once per test JVM. Tests must close their connections. */
public final class SharedEngines {
  private static final Map<String, Engine> RUNNING = new HashMap<>();

  private SharedEngines() {}

  public static EngineConfig loadConfig(String name) {
    return EngineConfig.of(ConfigFile.Kind.ENGINE.load(name));
  }

  /** Returns the engine that a run would use for {@code catalog} on local disk. */
  public static Engine getEngine(String name, CatalogConfig catalog) {
    boolean needsFallback =
        loadConfig(name).findFallback(catalog.factory().getTableFormat(), "local").isPresent();
    return getEngine(needsFallback ? "duckdb-1.5" : name);
  }

  public static Engine getEngine(String name) {
    return getInstance(name, name);
  }

  /**
   * Returns an engine for {@link S3Server#getSimulator}, which checks keys. Sail gets its own
   * process, because it keeps the first credentials that it has used, which may be moto's.
   */
  public static Engine getEngineForSimulator(String name) {
    return getInstance(name, name.equals("sail") ? "sail-simulator" : name);
  }

  private static synchronized Engine getInstance(String name, String instanceName) {
    return RUNNING.computeIfAbsent(
        instanceName,
        key ->
            Engines.startEngine(
                loadConfig(name),
                new EngineContext(
                    SharedTestData.WORK_DIRECTORY,
                    Directories.create(
                        SharedTestData.WORK_DIRECTORY.resolve(
                            "spill-" + key + "-" + ProcessHandle.current().pid())),
                    2,
                    ProgressListener.SILENT)));
  }
}
