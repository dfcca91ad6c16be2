package dev.lakemark.catalog.delta;

import dev.lakemark.catalog.AbstractCatalogFactory;
import dev.lakemark.catalog.directory.DirectoryCatalog;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.catalog.WriteMode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Delta tables that are addressed by path. */
public final class DeltaCatalogFactory extends AbstractCatalogFactory {
  /** Properties whose features need metadata that {@link DeltaLog#create} does not write. */
  private static final Pattern UNSUPPORTED_PROPERTY =
      Pattern.compile(
          "(?i)delta\\.(columnMapping\\..*|constraints\\..*|feature\\..*|universalFormat\\..*"
              + "|min(Reader|Writer)Version|checkpointPolicy"
              + "|enable(RowTracking|InCommitTimestamps|TypeWidening|Iceberg.*|Variant.*))");

  private static final Pattern DISABLED_VALUE = Pattern.compile("(?i)false|none|classic");

  public DeltaCatalogFactory() {
    super(
        "delta", TableFormat.DELTA, "path", CatalogConfig.WAREHOUSE, CatalogConfig.SIMULATED_STORE);
  }

  @Override
  public String describeTestCoverage() {
    return "local disk; mock servers for S3, GCS and Azure";
  }

  @Override
  public Catalog create(CatalogConfig config, Path workDirectory) {
    Map<String, String> properties = createProperties(config);
    return DirectoryCatalog.of(
        config,
        workDirectory,
        root -> new DeltaNamespaceOperations(root, properties, config.getWriteSettings()));
  }

  /** Returns the table configuration. Rejects a property that readers would have to ignore. */
  private static Map<String, String> createProperties(CatalogConfig config) {
    Map<String, String> properties = new LinkedHashMap<>();
    // The first commit identifies the table, and savepoints list the log's files.
    properties.put("delta.enableExpiredLogCleanup", "false");
    boolean mergeOnRead = config.getWriteSettings().mergeMode() == WriteMode.MERGE_ON_READ;
    properties.put(DeltaLog.DELETION_VECTORS, Boolean.toString(mergeOnRead));
    properties.putAll(config.getTableProperties());
    properties.forEach((key, value) -> {
      if (UNSUPPORTED_PROPERTY.matcher(key).matches() && !DISABLED_VALUE.matcher(value).matches()) {
        String message =
            "table_properties has %s: %s, but Lakemark cannot create Delta tables with that feature"
                .formatted(key, value);
        throw config.keys().createUsageException(message);
      }
    });
    return properties;
  }
}
