package dev.lakemark.catalog.directory;

import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.MarkerScope;
import dev.lakemark.spi.catalog.NamespaceOperations;
import dev.lakemark.spi.catalog.StorageInfo;
import dev.lakemark.spi.engine.LazyConnection;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.SimulatedStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** A catalog with one subdirectory of {@code warehouse} per namespace. */
public record DirectoryCatalog(
    Location warehouse, Path lockDirectory, Function<Location, NamespaceOperations> opener)
    implements Catalog {

  public static DirectoryCatalog of(
      CatalogConfig config, Path workDirectory, Function<Location, NamespaceOperations> opener) {
    Location warehouse = config.getWarehouse(workDirectory);
    Path lockDirectory =
        warehouse.findBackingPath().orElse(config.getLocalDirectory(workDirectory));
    return new DirectoryCatalog(warehouse, lockDirectory, opener);
  }

  @Override
  public StorageInfo getStorageInfo() {
    return StorageInfo.of(warehouse);
  }

  @Override
  public Optional<SimulatedStore> findSimulatedStore() {
    return warehouse.findSimulatedStore();
  }

  @Override
  public MarkerScope getMarkerScope() {
    return warehouse.findBackingPath().isPresent() ? MarkerScope.LOCAL : MarkerScope.SHARED;
  }

  @Override
  public List<String> listExclusiveResources(String namespace) {
    return List.of(
        getLockFile(namespace).toString(), Catalog.identifyResource(warehouse.resolve(namespace)));
  }

  @Override
  public Path getLockFile(String namespace) {
    return Catalog.resolveLockFile(lockDirectory, namespace);
  }

  @Override
  public Set<String> listNamespaces(LazyConnection connection) {
    Set<String> names = new TreeSet<>();
    warehouse.listFiles().stream()
        .filter(file -> file.path().contains("/") && !file.path().startsWith("."))
        .forEach(file -> names.add(file.path().split("/", 2)[0]));
    return names;
  }

  @Override
  public NamespaceOperations openNamespace(String namespace, LazyConnection connection) {
    return opener.apply(warehouse.resolve(namespace));
  }

  @Override
  public void close() {
    findSimulatedStore().ifPresent(SimulatedStore::close);
  }
}
