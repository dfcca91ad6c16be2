package dev.lakemark.catalog.state;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.OwnershipMarker;
import dev.lakemark.config.WriterSpec;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.suite.Suite;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** How a namespace gets its rows, and how they are checked afterwards. */
public sealed interface TableLoader permits EngineLoader, DatasetFileLoader, GeneratedTableLoader {
  /** Returns the loader of {@code suite} if the engine under test is its writer. */
  static TableLoader of(Suite suite) {
    return of(suite, "");
  }

  /** {@code writer} is the name of an engine, or {@link WriterSpec#GENERATOR}. */
  static TableLoader of(Suite suite, String writer) {
    return suite
        .getRegisteredTable()
        .<TableLoader>map(GeneratedTableLoader::new)
        .orElse(writer.equals(WriterSpec.GENERATOR) ? new DatasetFileLoader() : new EngineLoader());
  }

  /** Whether an engine reads the dataset and writes the data files. */
  default boolean isEngine() {
    return false;
  }

  /** Whether the rows come from a dataset, which has a scale factor and computed answers. */
  default boolean needsDataset() {
    return true;
  }

  /** Replaces the namespace's tables, outside any timer. */
  void loadTables(
      NamespaceSpec spec,
      ManagedNamespace namespace,
      Supplier<Dataset> dataset,
      WriteSettings settings,
      ProgressListener progress);

  /** Returns why tables with {@code marker} have other rows although their fingerprint matches. */
  default Optional<String> findMarkerMismatch(OwnershipMarker marker) {
    return Optional.empty();
  }

  /** Has the engine open the tables, and returns how they differ from {@code rowCounts}. */
  default Optional<String> findReadMismatch(
      NamespaceSpec spec,
      ManagedNamespace namespace,
      Map<String, Long> rowCounts,
      int refreshCount) {
    return spec.findRowCountMismatch(namespace, rowCounts, refreshCount);
  }

  /** Returns how loaded or cached tables differ from their {@code marker}. */
  default Optional<String> findStoredMismatch(
      NamespaceSpec spec, ManagedNamespace namespace, OwnershipMarker marker) {
    return findReadMismatch(spec, namespace, marker.rowCounts(), marker.refreshCount());
  }

  /** Whether {@link #findStoredMismatch} leaves the tables' metadata loaded in the engine. */
  default boolean opensTables() {
    return true;
  }

  /** Registers the tables with the engine, and makes it load their metadata. */
  default void loadMetadata(NamespaceSpec spec, ManagedNamespace namespace) {
    spec.countRows(namespace);
  }
}
