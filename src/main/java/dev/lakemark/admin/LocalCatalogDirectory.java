package dev.lakemark.admin;

import dev.lakemark.catalog.TableDirectory;
import dev.lakemark.io.Directories;
import dev.lakemark.io.PathLock;
import dev.lakemark.report.export.ResultTables;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogFactory;
import dev.lakemark.spi.catalog.NamespaceOperations;
import dev.lakemark.spi.config.Plugins;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;

/** File-level access to a catalog in the work directory, for when it cannot be opened. */
record LocalCatalogDirectory(Path directory, Path workDirectory) {
  private static final Pattern LOCK_FILE_PATTERN = Pattern.compile("\\.(\\w+)\\.lock");

  /** Returns empty if the catalog's files are not in the work directory. */
  static Optional<LocalCatalogDirectory> find(Catalog catalog, Path workDirectory) {
    return catalog
        .getStorageInfo()
        .localDirectory()
        .filter(directory -> directory.startsWith(workDirectory))
        .map(directory -> new LocalCatalogDirectory(directory, workDirectory));
  }

  static List<String> listSuiteTables() {
    return Suite.loadAll().stream()
        .flatMap(suite -> suite.getTables().stream().map(TableSchema::name))
        .distinct()
        .toList();
  }

  /** Deletes a lock file unless another process holds the lock. */
  static void deleteLock(Path lock, Path workDirectory) {
    if (Files.exists(lock)) {
      PathLock.tryAcquire(lock)
          .ifPresent(acquiredLock -> {
            try (acquiredLock) {
              CleanupItem.deleteWithEmptyParents(lock, workDirectory);
            }
          });
    }
  }

  List<String> listNamespacesWithLockFile() {
    return Directories.listChildren(directory).stream()
        .map(file -> LOCK_FILE_PATTERN.matcher(file.getFileName().toString()))
        .filter(Matcher::matches)
        .map(name -> name.group(1))
        .toList();
  }

  /**
   * Finds the files of a namespace whose ownership marker is unreadable: suite tables, the marker
   * and metadata. Finds none if the namespace may hold exported results.
   */
  List<Path> findNamespaceFiles(String namespace) {
    Path namespaceDirectory = directory.resolve(namespace);
    if (Files.exists(namespaceDirectory.resolve(ResultTables.RUNS))) {
      return List.of();
    }
    List<String> tables = listSuiteTables();
    List<Path> files = new ArrayList<>();
    for (Path file : Directories.listFilesRecursively(namespaceDirectory)) {
      Path topLevel = namespaceDirectory.resolve(namespaceDirectory.relativize(file).getName(0));
      String topLevelName = topLevel.getFileName().toString();
      String path = FilenameUtils.separatorsToUnix(topLevel.relativize(file).toString());
      if ((tables.contains(topLevelName) && TableDirectory.isGenerated(path))
          || topLevelName.contains(NamespaceOperations.MARKER_NAME)) {
        files.add(file);
      }
    }
    // Metadata without local files describes remote tables, which must not be orphaned.
    if (!files.isEmpty()) {
      Plugins.loadAll(CatalogFactory.class)
          .forEach(factory -> files.addAll(factory.listMetadataFiles(directory, namespace)));
    }
    return List.copyOf(files);
  }

  /** Deletes the hidden files that a killed simulated store left, once no namespace remains. */
  void deleteUnfinishedUploads() {
    if (listNamespacesWithLockFile().isEmpty()) {
      Directories.listChildren(directory).stream()
          .filter(file -> file.getFileName().toString().matches("\\.(s3proxy|warm-up)-.+"))
          .forEach(file -> CleanupItem.deleteWithEmptyParents(file, workDirectory));
    }
  }

  boolean containsOnlyDatabase() {
    List<Path> children = Directories.listChildren(directory);
    return !children.isEmpty() && listDatabaseFiles().containsAll(children);
  }

  void deleteDatabase() {
    listDatabaseFiles().forEach(file -> CleanupItem.deleteWithEmptyParents(file, workDirectory));
  }

  private List<Path> listDatabaseFiles() {
    return Plugins.loadAll(CatalogFactory.class).stream()
        .flatMap(factory -> factory.findSharedDatabase(directory).stream())
        .toList();
  }
}
