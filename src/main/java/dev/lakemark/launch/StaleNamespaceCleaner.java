package dev.lakemark.launch;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.NamespaceNames;
import dev.lakemark.catalog.NewerFormatException;
import dev.lakemark.catalog.OwnershipMarker;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.MarkerScope;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.workload.BenchmarkTarget;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Drops the namespaces of a target that its child JVMs cannot drop themselves. */
record StaleNamespaceCleaner(BenchmarkTarget target, ProgressListener progress) {
  /** Like {@link #dropOrphaned}, but returns the message of a failure. */
  Optional<String> tryDropOrphaned(Set<Suite> suites) {
    try {
      dropOrphaned(suites);
      return Optional.empty();
    } catch (RuntimeException e) {
      return Optional.of(
          "Cannot drop the tables of %s; the next such run or lakemark clean --catalog does. %s"
              .formatted(target, ErrorMessages.format(e)));
    }
  }

  /** Drops the tables that child JVMs left behind because they died or handed over. */
  void dropOrphaned(Set<Suite> suites) {
    if (target.isReadOnly()) {
      return;
    }
    boolean keepTables = target.options().keepTables();
    try (Catalog catalog = target.catalog();
        AdminEngine engine = AdminEngine.forTarget(target, progress)) {
      for (Suite suite : suites) {
        String namespace = target.getNamespaceName(suite);
        dropNamespace(catalog, NamespaceNames.getTemporaryName(namespace), engine, _ -> true);
        // Retained tables are not dropped, but their lease must be released.
        if (!target.isInWorkDirectory()
            && (!keepTables || catalog.getMarkerScope() == MarkerScope.SHARED)
            && dropNamespace(
                catalog, namespace, engine, marker -> !keepTables && isDisposable(marker, suite))) {
          progress.printMessage(ManagedNamespace.formatDropMessage(namespace));
        }
      }
    }
  }

  /**
   * Drops the DuckLake namespaces in the work directory that the engine wrote with its default
   * version and cannot read with its fallback version. The run then reloads them.
   */
  void dropUnreadable(Suite suite) {
    if (target.fallback().isEmpty()
        || !TableFormat.DUCKLAKE.equals(target.catalogConfig().factory().getTableFormat())
        || !target.isInWorkDirectory()
        || target.isReadOnly()) {
      return;
    }
    String mainNamespace = target.getNamespaceName(suite);
    try (Catalog catalog = target.catalog();
        AdminEngine fallbackEngine = AdminEngine.forTarget(target, progress);
        AdminEngine defaultEngine = new AdminEngine(progress)) {
      for (String name : List.of(mainNamespace, NamespaceNames.getTemporaryName(mainNamespace))) {
        if (hasNewerFormat(catalog, name, fallbackEngine)) {
          try (ManagedNamespace namespace = defaultEngine.openNamespace(catalog, name)) {
            if (namespace.findMarker().filter(marker -> isDisposable(marker, suite)).isPresent()) {
              progress.printMessage(
                  "Dropping the tables in " + name + ": a newer engine version wrote them.");
              namespace.drop();
            }
          }
        }
      }
    } catch (LakemarkException _) {
      // The job fails with the same error, such as a locked namespace, and reports it.
    }
  }

  private boolean isDisposable(OwnershipMarker marker, Suite suite) {
    return !marker.kept()
        && marker.suite().equals(suite.getName())
        && marker.scale().equals(target.scale());
  }

  private static boolean dropNamespace(
      Catalog catalog, String name, AdminEngine engine, Predicate<OwnershipMarker> condition) {
    // Without a lock file, no child has opened the namespace.
    if (!Files.exists(catalog.getLockFile(name))) {
      return false;
    }
    try (ManagedNamespace managedNamespace = engine.openNamespace(catalog, name)) {
      if (managedNamespace.hasOtherOwner()) {
        return false;
      }
      boolean dropped = managedNamespace.findMarker().filter(condition).isPresent();
      if (dropped) {
        managedNamespace.drop();
      } else {
        managedNamespace.releaseInheritedLease();
      }
      return dropped;
    }
  }

  private static boolean hasNewerFormat(Catalog catalog, String namespace, AdminEngine engine) {
    if (!Files.exists(catalog.getLockFile(namespace))) {
      return false;
    }
    try (ManagedNamespace managedNamespace = engine.openNamespaceReadOnly(catalog, namespace)) {
      managedNamespace.findMarker();
      return false;
    } catch (NewerFormatException _) {
      return true;
    }
  }
}
