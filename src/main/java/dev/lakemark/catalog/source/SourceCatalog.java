package dev.lakemark.catalog.source;

import dev.lakemark.catalog.TableDirectory;
import dev.lakemark.catalog.directory.DirectoryNamespaceOperations;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.MarkerScope;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.NamespaceOperations;
import dev.lakemark.spi.catalog.Savepoint;
import dev.lakemark.spi.catalog.StorageInfo;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.engine.LazyConnection;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.storage.LocalLocation;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Describes users' tables. Its namespaces are empty directories below {@code directory}, so that no
 * operation on one can reach those tables.
 */
public record SourceCatalog(List<SourceTable> tables, Path directory) implements Catalog {
  /** Names the first object store among the tables, if there is one. */
  @Override
  public StorageInfo getStorageInfo() {
    StorageInfo storage =
        StorageInfo.of(
            tables.stream()
                .map(table -> table.snapshot().location())
                .filter(location -> location.getLocalPath().isEmpty())
                .findFirst()
                .orElse(new LocalLocation(directory)));
    return new StorageInfo(
        Optional.of(directory), storage.storageService(), storage.storageRegion(), "");
  }

  @Override
  public MarkerScope getMarkerScope() {
    return MarkerScope.LOCAL;
  }

  @Override
  public Path getLockFile(String namespace) {
    return Catalog.resolveLockFile(directory, namespace);
  }

  @Override
  public Set<String> listNamespaces(LazyConnection connection) {
    return Set.of();
  }

  @Override
  public NamespaceOperations openNamespace(String namespace, LazyConnection connection) {
    return new SourceOperations(
        new LocalLocation(Directories.create(directory.resolve(namespace))), tables);
  }

  private static final class SourceOperations extends DirectoryNamespaceOperations {
    private final List<SourceTable> tables;

    SourceOperations(Location root, List<SourceTable> tables) {
      super(root, WriteSettings.DEFAULT);
      this.tables = tables;
    }

    @Override
    public NamespaceHandle getHandle() {
      return new NamespaceHandle.Parquet(root);
    }

    @Override
    public TableFiles listFiles(String table) {
      return getTable(table).files();
    }

    @Override
    public List<RangeInputFile> openDataFiles(String table, List<String> addresses) {
      SourceTable source = getTable(table);
      return List.of(TableFormat.CSV, TableFormat.JSON).contains(source.getFormat())
          ? List.of()
          : new TableDirectory(source.snapshot().location()).openDataFiles(addresses);
    }

    @Override
    public String getCurrentVersion(String table) {
      return getTable(table).snapshot().getVersion();
    }

    @Override
    public boolean restore(Savepoint savepoint) {
      return false;
    }

    private SourceTable getTable(String name) {
      return tables.stream()
          .filter(table -> table.getName().equals(name))
          .findFirst()
          .orElseThrow();
    }
  }
}
