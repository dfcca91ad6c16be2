package dev.lakemark.spi.catalog;

import dev.lakemark.spi.Operation;
import dev.lakemark.spi.engine.LazyConnection;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.SimulatedStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A configured catalog. It connects to nothing until a namespace is opened or listed. */
public interface Catalog extends AutoCloseable {
  StorageInfo getStorageInfo();

  /** Whether the service rewrites data files in the background. */
  default boolean maintainsTables() {
    return false;
  }

  /** Whether Lakemark itself serves the catalog on loopback, wherever the data files are. */
  default boolean isEmbedded() {
    return false;
  }

  /** Returns the store that holds the tables, if it is simulated. Does not start it. */
  default Optional<SimulatedStore> findSimulatedStore() {
    return Optional.empty();
  }

  /** Returns the authentication that engines need, if this is a hosted REST catalog. */
  default Optional<RestCatalogConfig.Auth> findAuth() {
    return Optional.empty();
  }

  /** Returns why this catalog does not support {@code operation} with any engine, or empty. */
  default Optional<String> checkSupport(Operation operation) {
    return Optional.empty();
  }

  default MarkerScope getMarkerScope() {
    return MarkerScope.SHARED;
  }

  /** The file that a run locks while it uses the namespace. */
  Path getLockFile(String namespace);

  /**
   * Identifies what only one process can use while it has {@code namespace} open, even through
   * another catalog file. Targets that share an element are not interleaved.
   */
  default List<String> listExclusiveResources(String namespace) {
    return List.of(getLockFile(namespace).toString());
  }

  /**
   * Returns an element of {@link #listExclusiveResources}. All simulated stores have one address.
   */
  static String identifyResource(Location directory) {
    return directory.findBackingPath().map(Path::toString).orElseGet(directory::getAddress);
  }

  static Path resolveLockFile(Path directory, String namespace) {
    return directory.resolve("." + namespace + ".lock");
  }

  /** Lists all namespaces, including those that Lakemark did not create. Modifies nothing. */
  Set<String> listNamespaces(LazyConnection connection);

  NamespaceOperations openNamespace(String namespace, LazyConnection connection);

  /** Releases servers and connections. Namespaces can be opened again afterwards. */
  @Override
  default void close() {}
}
