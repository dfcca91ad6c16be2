package dev.lakemark.catalog.state;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.catalog.WriteSettings;
import java.util.function.Supplier;

/** Has the engine rewrite the dataset's files as its own tables. */
record EngineLoader() implements TableLoader {
  @Override
  public boolean isEngine() {
    return true;
  }

  @Override
  public void loadTables(
      NamespaceSpec spec,
      ManagedNamespace namespace,
      Supplier<Dataset> dataset,
      WriteSettings settings,
      ProgressListener progress) {
    namespace.setRowLimits(FileRowLimits.estimateLimits(spec.suite(), dataset.get(), settings));
    spec.loadTables(namespace, dataset.get(), progress);
  }
}
