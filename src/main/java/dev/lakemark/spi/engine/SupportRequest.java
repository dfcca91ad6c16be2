package dev.lakemark.spi.engine;

import static java.util.stream.Collectors.joining;

import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.CatalogFactory;
import dev.lakemark.spi.catalog.RestCatalogConfig;
import dev.lakemark.spi.catalog.StorageInfo;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.catalog.WriteMode;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.storage.StorageService;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * An operation on the tables of a catalog, as {@link EngineFactory#checkSupport} receives it. Each
 * {@code check} method returns the reason why the request is unsupported, or empty.
 *
 * @param writeSettings empty unless the operation writes data files in a configured catalog
 * @param datasetStorageService the {@code storage_service} of the files that tables are loaded from
 */
public record SupportRequest(
    Operation operation,
    TableFormat format,
    String catalogService,
    Optional<RestCatalogConfig.Auth> auth,
    String storageService,
    Optional<Path> localDirectory,
    Optional<WriteSettings> writeSettings,
    String datasetStorageService) {
  private static final String LOCAL = "local";
  private static final Set<Operation> DATA_WRITES =
      Set.of(Operation.LOAD, Operation.MERGE, Operation.CHANGE, Operation.COMPACT);

  /** Creates a request for a catalog type, regardless of its configuration. */
  public static SupportRequest of(Operation operation, CatalogFactory factory) {
    return new SupportRequest(
        operation,
        factory.getTableFormat(),
        factory.getServiceName(),
        Optional.empty(),
        LOCAL,
        Optional.empty(),
        Optional.empty(),
        LOCAL);
  }

  public static SupportRequest of(
      Operation operation, CatalogConfig config, Catalog catalog, String datasetStorageService) {
    StorageInfo storage = catalog.getStorageInfo();
    return new SupportRequest(
        operation,
        config.factory().getTableFormat(),
        config.factory().getServiceName(),
        catalog.findAuth(),
        storage.storageService(),
        storage.localDirectory(),
        DATA_WRITES.contains(operation) ? Optional.of(config.getWriteSettings()) : Optional.empty(),
        datasetStorageService);
  }

  /**
   * Whether the tables are in a simulated store, whose backing files {@code localDirectory} holds.
   */
  public boolean isSimulated() {
    return storageService.equals(StorageService.S3_SIMULATED.toString());
  }

  /** Checks an {@code engine} that supports only {@code operations} on tables of this format. */
  public Optional<String> checkOperation(String engine, List<Operation> operations) {
    if (operations.isEmpty()) {
      return Optional.of(engine + " has no connector for " + format.getDisplayName());
    }
    String names =
        operations.stream()
            .map(supported -> supported.name().toLowerCase(Locale.ROOT).replace('_', ' '))
            .collect(joining(", "));
    return Optional.of(
            "on %s tables, %s supports only %s".formatted(format.getDisplayName(), engine, names))
        .filter(_ -> !operations.contains(operation));
  }

  /** Checks an {@code engine} that writes this format only with {@code codec}. */
  public Optional<String> checkCompression(String engine, String codec) {
    String configValue = codec.replace(WriteSettings.UNCOMPRESSED, "none");
    return writeSettings
        .map(WriteSettings::compression)
        .filter(actual -> !actual.equals(codec))
        .map(actual ->
            "%s on %s writes only %s files, but the catalog's compression is %s; use a catalog file with compression: %s"
                .formatted(engine, format.getDisplayName(), codec, actual, configValue));
  }

  /** Checks an {@code engine} that does not support copy-on-write. */
  public Optional<String> checkMergeOnRead(String engine) {
    return Optional.of(
            engine + " supports only merge-on-read, but the catalog's write_mode is copy-on-write")
        .filter(_ -> requiresWriteMode(WriteMode.COPY_ON_WRITE));
  }

  /** Returns the format version that the operation writes, unless it is {@code supported}. */
  public Optional<Integer> findFormatVersionOtherThan(int supported) {
    return writeSettings.map(WriteSettings::formatVersion).filter(version -> version != supported);
  }

  public boolean requiresWriteMode(WriteMode mode) {
    return writeSettings.isPresent() && writeSettings.get().getWriteModes(operation).contains(mode);
  }
}
