package dev.lakemark.engine.polars;

import dev.lakemark.engine.python.PythonEngineFactory;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.source.TableSnapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Polars, in memory or streaming. On Delta tables, delta-rs merges, compacts and vacuums. */
public final class PolarsEngineFactory extends PythonEngineFactory {
  private static final Map<TableFormat, Set<TableFeature>> SOURCE_FEATURES =
      Map.of(
          TableFormat.DELTA,
          Set.of(
              TableFeature.DELETION_VECTORS,
              TableFeature.SCHEMA_EVOLUTION,
              TableFeature.NESTED_COLUMNS),
          TableFormat.ICEBERG,
          Set.of(
              TableFeature.DELETION_VECTORS,
              TableFeature.POSITION_DELETES,
              TableFeature.NAME_MAPPING,
              TableFeature.SCHEMA_EVOLUTION,
              TableFeature.PARTITION_EVOLUTION,
              TableFeature.TYPE_WIDENING,
              TableFeature.DEFAULT_VALUES,
              TableFeature.ABSOLUTE_PATHS,
              TableFeature.NESTED_COLUMNS),
          TableFormat.PARQUET,
          Set.of(TableFeature.NESTED_COLUMNS),
          TableFormat.CSV,
          Set.of(TableFeature.NESTED_COLUMNS),
          TableFormat.JSON,
          Set.of(TableFeature.NESTED_COLUMNS));

  private static final String MODE_KEY = "mode";

  public PolarsEngineFactory() {
    super("polars", SOURCE_FEATURES, MODE_KEY);
  }

  @Override
  protected Optional<String> findSourceLimit(TableSnapshot snapshot) {
    return switch (snapshot) {
      case TableSnapshot.Files files when files.hasJsonArrays() -> Optional.of("JSON arrays");
      case TableSnapshot.Files files when files.textLayout().isPresent() ->
          files.findPartitionRoot().map(_ -> "Hive partitions");
      case TableSnapshot.Files files ->
          files
              .findPartitionRoot()
              .filter(root -> root.contains("="))
              .map(_ -> "Hive partitions below a path with =");
      default -> Optional.empty();
    };
  }

  /** Polars is configured through environment variables, so the settings are passed as such. */
  @Override
  protected Map<String, String> getEnvironmentVariables(
      EngineConfig config, EngineContext context) {
    Map<String, String> variables = new HashMap<>();
    variables.put("POLARS_MAX_THREADS", Integer.toString(context.threadCount()));
    variables.put("POLARS_TEMP_DIR", context.spillDirectory().toString());
    Optional<String> mode =
        config.section().findChoice(MODE_KEY, List.of("in-memory", "streaming"));
    variables.put("POLARS_ENGINE_AFFINITY", mode.orElse("in-memory"));
    for (String key : config.settings().keySet()) {
      if (!key.startsWith("POLARS_")) {
        throw config.createUsageException(
            "Polars settings are environment variables that begin with POLARS_, not " + key);
      }
    }
    variables.putAll(config.settings());
    return variables;
  }
}
