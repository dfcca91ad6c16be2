package dev.lakemark.plan;

import static java.util.stream.Collectors.toMap;

import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.Suites;
import dev.lakemark.dataset.custom.CustomSuite;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.config.Plugins;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineFactory;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.suite.WorkloadSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Resolves the options that depend on the tables of a suite file. */
final class SourceOptions {
  private SourceOptions() {}

  /** Pins the snapshots, so that every process reads the same ones. */
  static RunOptions resolveOptions(RunOptions options) {
    if (options.customSuite() == null
        || !(Suites.getSuite(WorkloadSpec.CUSTOM, options) instanceof CustomSuite suite)) {
      return options;
    }
    Map<String, String> pins =
        suite.sourceTables().stream()
            .collect(toMap(SourceTable::getName, table -> table.snapshot().getPin()));
    return options.withSourceSettings(
        pins, selectReferenceEngine(options, suite.listSnapshotTables()));
  }

  /** If the default cannot read the tables, another engine that needs no installation may. */
  private static String selectReferenceEngine(RunOptions options, List<SourceTable> tables) {
    if (!options.hasDefaultReferenceEngine() || tables.isEmpty()) {
      return options.referenceEngine();
    }
    Stream<String> builtInNames =
        Plugins.loadAll(EngineFactory.class).stream()
            .filter(factory -> !factory.requiresDownloads())
            .map(EngineFactory::getName)
            .filter(ConfigFile.Kind.ENGINE.listNames()::contains);
    return Stream.concat(Stream.of(options.referenceEngine()), builtInNames)
        .filter(name -> canRead(options, name, tables))
        .findFirst()
        .orElse(options.referenceEngine());
  }

  private static boolean canRead(RunOptions options, String engine, List<SourceTable> tables) {
    try {
      EngineConfig config = EngineConfig.of(options.loadEngineFile(engine));
      return config.resolveForTables(tables).checkSourceSupport(tables).isEmpty();
    } catch (UsageException _) {
      // The file of a remote engine requires variables that are not set.
      return false;
    }
  }
}
