package dev.lakemark.admin;

import com.google.common.collect.Sets;
import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.NamespaceNames;
import dev.lakemark.catalog.OwnershipMarker;
import dev.lakemark.catalog.ResultsNamespace;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.io.Directories;
import dev.lakemark.io.PathLock;
import dev.lakemark.launch.AdminEngine;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.CatalogFactory;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.config.Plugins;
import dev.lakemark.storage.SimulatedLocation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds the namespaces with Lakemark's ownership marker, which are removable until close. */
public final class NamespaceScanner implements AutoCloseable {
  private final Path workDirectory;
  private final ProgressListener progress;
  private final List<Catalog> catalogs = new ArrayList<>();
  private final Set<Path> listedLockFiles = new HashSet<>();
  private final AdminEngine engine;
  private boolean includesExports;
  private boolean ignoresOwner;

  public NamespaceScanner(Path workDirectory, ProgressListener progress) {
    this.workDirectory = workDirectory;
    this.progress = progress;
    engine = new AdminEngine(progress);
  }

  /** Includes exported results, which are skipped by default. */
  public void includeExports() {
    includesExports = true;
  }

  /** Includes the namespaces of other machines and work directories, skipped by default. */
  public void ignoreOwner() {
    ignoresOwner = true;
  }

  /** Reads no catalog file, since it may refer to another location or no longer exist. */
  public List<CleanupItem> scanWorkDirectory() {
    List<String> types =
        Plugins.loadAll(CatalogFactory.class).stream().map(CatalogFactory::getName).toList();
    List<CleanupItem> found = new ArrayList<>();
    for (Path catalogDirectory : Directories.listChildren(workDirectory.resolve("lakes"))) {
      String name = catalogDirectory.getFileName().toString();
      for (String type : types.contains(name) ? List.of(name) : types) {
        if (Files.isDirectory(catalogDirectory)) {
          found.addAll(scanLocalCatalog(name, "type: " + type));
        }
        if (Files.isDirectory(SimulatedLocation.getBucketDirectory(catalogDirectory))) {
          found.addAll(
              scanLocalCatalog(
                  name, "type: %s\n%s: {}".formatted(type, CatalogConfig.SIMULATED_STORE)));
        }
      }
    }
    return found;
  }

  public List<CleanupItem> scanCatalog(CatalogConfig config) {
    Catalog catalog = openCatalog(config);
    return inspectNamespaces(config.name(), catalog, engine.listNamespaces(catalog));
  }

  @Override
  public void close() {
    try (engine) {
      catalogs.forEach(Catalog::close);
    }
  }

  private Catalog openCatalog(CatalogConfig config) {
    Catalog catalog = config.factory().create(config, workDirectory);
    catalogs.add(catalog);
    return catalog;
  }

  /** A namespace without a lock file was never opened by Lakemark, and is ignored. */
  private List<CleanupItem> scanLocalCatalog(String name, String yaml) {
    Catalog catalog;
    try {
      // A catalog with no location key is stored entirely in the work directory.
      ConfigFile file = new ConfigFile(name, ConfigSection.parse(name, yaml));
      catalog = openCatalog(CatalogConfig.of(file));
    } catch (UsageException _) {
      return List.of();
    }
    Optional<LocalCatalogDirectory> directory = LocalCatalogDirectory.find(catalog, workDirectory);
    if (directory.isEmpty()) {
      return List.of();
    }
    Set<String> namespaces = new TreeSet<>(directory.get().listNamespacesWithLockFile());
    try {
      namespaces.retainAll(engine.listNamespaces(catalog));
    } catch (RuntimeException _) {
      // Each namespace fails with the same error, and is listed as damaged.
    }
    return inspectNamespaces(name, catalog, namespaces);
  }

  private List<CleanupItem> inspectNamespaces(
      String catalogName, Catalog catalog, Set<String> namespaces) {
    List<CleanupItem> items = new ArrayList<>();
    for (String name : namespaces) {
      Path lock = catalog.getLockFile(name);
      if (listedLockFiles.contains(lock)) {
        continue;
      }
      String title = "lake " + name + " in " + catalogName;
      boolean hadLockFile = Files.exists(lock);

      try (ManagedNamespace namespace = engine.openNamespaceReadOnly(catalog, name)) {
        findItem(catalog, namespace, title)
            .ifPresent(item -> {
              items.add(item);
              listedLockFiles.add(lock);
            });
      } catch (RuntimeException e) {
        // Other usage errors concern an intact namespace: it is in use, has a newer format, is an
        // export, or needs an extension.
        boolean damaged =
            !(e instanceof UsageException) || e instanceof OwnershipMarker.DamagedException;
        List<Path> files =
            LocalCatalogDirectory.find(catalog, workDirectory)
                .filter(_ -> damaged && hadLockFile)
                .map(directory -> directory.findNamespaceFiles(name))
                .orElse(List.of());
        if (files.isEmpty()) {
          progress.printMessage("Skipping the " + title + ". " + ErrorMessages.format(e));
        } else {
          Runnable removal = () -> dropDamagedNamespace(catalog, name, files);
          items.add(new CleanupItem("damaged " + title, CleanupItem.getTotalSize(files), removal));
        }
        listedLockFiles.add(lock);
      }

      if (!hadLockFile) {
        LocalCatalogDirectory.deleteLock(lock, workDirectory);
      }
    }
    return items;
  }

  private Optional<CleanupItem> findItem(
      Catalog catalog, ManagedNamespace namespace, String title) {
    checkOwner(namespace);
    Optional<OwnershipMarker> exportMarker =
        includesExports ? new ResultsNamespace(namespace).findMarker() : Optional.empty();
    boolean isExport = exportMarker.isPresent();
    return exportMarker
        .or(namespace::findMarker)
        .map(marker ->
            new CleanupItem(
                isExport ? "exported results in the " + title : title,
                getSizeInBytes(catalog, namespace, marker),
                () -> dropNamespace(catalog, namespace.getName(), isExport)));
  }

  private void dropNamespace(Catalog catalog, String name, boolean isExport) {
    try (ManagedNamespace namespace = engine.openNamespace(catalog, name)) {
      checkOwner(namespace);
      if (isExport) {
        new ResultsNamespace(namespace).drop();
      } else {
        namespace.drop();
      }
    }
    deleteUnusedFiles(catalog, name);
  }

  private void dropDamagedNamespace(Catalog catalog, String name, List<Path> files) {
    try (ManagedNamespace namespace = engine.openNamespace(catalog, name)) {
      namespace.dropUnchecked(LocalCatalogDirectory.listSuiteTables());
    } catch (RuntimeException _) {
      // The catalog cannot drop the tables, so its database is deleted with their files.
    }
    try (PathLock _ =
        PathLock.tryAcquire(catalog.getLockFile(name))
            .orElseThrow(() -> ManagedNamespace.createInUseException(name))) {
      files.forEach(file -> CleanupItem.deleteWithEmptyParents(file, workDirectory));
    }
    deleteUnusedFiles(catalog, name);
  }

  /** Deletes the lock files and the catalog database that a dropped namespace no longer needs. */
  private void deleteUnusedFiles(Catalog catalog, String namespace) {
    LocalCatalogDirectory.deleteLock(catalog.getLockFile(namespace), workDirectory);
    Path temporaryLock = catalog.getLockFile(NamespaceNames.getTemporaryName(namespace));
    if (!listedLockFiles.contains(temporaryLock)) {
      LocalCatalogDirectory.deleteLock(temporaryLock, workDirectory);
    }
    Optional<LocalCatalogDirectory> directory = LocalCatalogDirectory.find(catalog, workDirectory);
    if (catalog.findSimulatedStore().isPresent()) {
      directory.ifPresent(LocalCatalogDirectory::deleteUnfinishedUploads);
    }
    if (directory.isPresent()
        && directory.get().containsOnlyDatabase()
        && hasNoNamespaces(catalog)) {
      catalog.close();
      directory.get().deleteDatabase();
    }
  }

  private boolean hasNoNamespaces(Catalog catalog) {
    try {
      return engine.listNamespaces(catalog).isEmpty();
    } catch (RuntimeException _) {
      return true;
    }
  }

  private void checkOwner(ManagedNamespace namespace) {
    if (ignoresOwner) {
      namespace.ignoreOwner();
    }
    namespace.checkWritable();
  }

  private static long getSizeInBytes(
      Catalog catalog, ManagedNamespace namespace, OwnershipMarker marker) {
    Set<String> tables = marker.rowCounts().keySet();
    Optional<Path> localDirectory = catalog.getStorageInfo().localDirectory();
    if (localDirectory.isEmpty()) {
      return namespace.listFiles(Sets.intersection(tables, namespace.listTables())).totalBytes();
    }
    // Includes old snapshots, and reads no table metadata, which may be corrupt.
    Path directory = localDirectory.get().resolve(namespace.getName());
    return tables.stream().map(directory::resolve).mapToLong(CleanupItem::getDirectorySize).sum();
  }
}
