package dev.lakemark.catalog.ducklake;

import dev.lakemark.io.Directories;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.MarkerScope;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.StorageInfo;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.engine.LazyConnection;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.SimulatedStore;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.storage.SimulatedLocation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Resolves the metadata and data locations of a namespace. Without {@code metadata_path}, each
 * namespace has its own metadata file; with it, namespaces are schemas of a DuckLake that may hold
 * other tables.
 */
final class DuckLakeCatalog implements Catalog {
  static final String EXTENSION = ".ducklake";

  private final Path localDirectory;
  private final Optional<MetadataDatabase> sharedMetadata;
  private final Location dataLocation;

  /** Whether the data files are beside the metadata file. */
  private final boolean hasDefaultDataPath;

  private final int inliningRowLimit;
  private final Map<String, String> options;

  DuckLakeCatalog(CatalogConfig config, Path workDirectory) {
    Optional<Location> bucket = config.createSimulatedBucket(workDirectory);
    localDirectory =
        bucket.flatMap(Location::findBackingPath).orElse(config.getLocalDirectory(workDirectory));
    ConfigSection keys = config.keys();
    sharedMetadata = findSharedMetadata(config);
    dataLocation =
        config
            .findLocation("data_path")
            .or(() -> bucket)
            .orElseGet(() -> getDefaultDataLocation(keys));
    hasDefaultDataPath =
        keys.findString("data_path").isEmpty() && (bucket.isEmpty() || sharedMetadata.isEmpty());
    inliningRowLimit = keys.findInteger("data_inlining_row_limit", 0).orElse(0);
    WriteSettings settings = config.getWriteSettings();
    options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.put("parquet_compression", settings.compression());
    options.put("target_file_size", settings.targetFileSize() + "B");
    options.putAll(config.getTableProperties());
  }

  /** DuckLake's default data path is beside the metadata file. */
  private Location getDefaultDataLocation(ConfigSection keys) {
    if (sharedMetadata.isEmpty()) {
      return new LocalLocation(localDirectory);
    }
    Optional<Path> path = sharedMetadata.get().file();
    Path file = path.orElseThrow(() -> keys.createUsageException("data_path is missing"));
    return new LocalLocation(Path.of(file + ".files"));
  }

  @Override
  public StorageInfo getStorageInfo() {
    return StorageInfo.of(dataLocation);
  }

  @Override
  public Optional<SimulatedStore> findSimulatedStore() {
    return dataLocation.findSimulatedStore();
  }

  @Override
  public MarkerScope getMarkerScope() {
    if (sharedMetadata.filter(metadata -> metadata.file().isEmpty()).isPresent()) {
      return MarkerScope.SHARED;
    }
    return hasDefaultDataPath ? MarkerScope.LOCAL : MarkerScope.DETACHED;
  }

  @Override
  public List<String> listExclusiveResources(String namespace) {
    MetadataDatabase metadata = getMetadata(namespace);
    return List.of(
        getLockFile(namespace).toString(),
        Catalog.identifyResource(dataLocation.resolve(namespace)),
        // A file is locked as a whole, whereas a server has one schema for each namespace.
        metadata.file().map(Path::toString).orElse(Fingerprints.of(metadata.address(), namespace)));
  }

  @Override
  public Path getLockFile(String namespace) {
    return Catalog.resolveLockFile(
        getMetadata(namespace).file().map(Path::getParent).orElse(localDirectory), namespace);
  }

  @Override
  public Set<String> listNamespaces(LazyConnection connection) {
    if (sharedMetadata.isPresent()) {
      return openNamespace("main", connection).listSchemas();
    }
    Set<String> names = new TreeSet<>();
    for (Path file : Directories.listChildren(localDirectory)) {
      String name = file.getFileName().toString();
      if (name.endsWith(EXTENSION)) {
        names.add(name.substring(0, name.length() - EXTENSION.length()));
      }
    }
    return names;
  }

  @Override
  public DuckLakeNamespaceOperations openNamespace(String namespace, LazyConnection connection) {
    MetadataDatabase metadata = getMetadata(namespace);
    Location files = dataLocation;
    // Files beside the metadata belong to it, even if both were copied or moved.
    boolean overrideDataPath =
        hasDefaultDataPath
            && files.resolve(namespace).getLocalPath().filter(Files::isDirectory).isPresent();
    if (connection.isMetadataOnly() && dataLocation instanceof SimulatedLocation bucket) {
      files = bucket.getBackingLocation();
      overrideDataPath = true;
    }
    String address = metadata.address();
    boolean readOnly = connection.isReadOnly();
    var handle =
        new NamespaceHandle.DuckLake(
            address, files, namespace, inliningRowLimit, readOnly, overrideDataPath);
    return new DuckLakeNamespaceOperations(handle, metadata, options, connection);
  }

  private MetadataDatabase getMetadata(String namespace) {
    return sharedMetadata.orElse(getNamespaceMetadata(localDirectory, namespace));
  }

  static Optional<MetadataDatabase> findSharedMetadata(CatalogConfig config) {
    ConfigSection keys = config.keys();
    return keys.findString("metadata_path").map(text -> MetadataDatabase.parse(keys, text));
  }

  static MetadataDatabase getNamespaceMetadata(Path directory, String namespace) {
    return MetadataDatabase.forNamespace(directory.resolve(namespace + EXTENSION));
  }

  @Override
  public Optional<String> checkSupport(Operation operation) {
    return sharedMetadata
        .filter(_ -> operation == Operation.VACUUM)
        .map(_ -> "DuckLake's expiry is catalog-wide, and a metadata_path may hold other tables");
  }

  @Override
  public void close() {
    findSimulatedStore().ifPresent(SimulatedStore::close);
  }
}
