package dev.lakemark.catalog.state;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.OwnershipMarker;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.table.FileGenerator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Loads a suite's registered table, whose files are generated inside the table. */
record GeneratedTableLoader(FileGenerator table) implements TableLoader {
  @Override
  public boolean needsDataset() {
    return false;
  }

  @Override
  public void loadTables(
      NamespaceSpec spec,
      ManagedNamespace namespace,
      Supplier<Dataset> dataset,
      WriteSettings settings,
      ProgressListener progress) {
    spec.runLoad(
        namespace,
        spec.createMarker(spec.dataset(), getRowCounts()),
        progress,
        () -> {
          new GeneratedFileLoader(namespace, table, settings.compression()).loadTable(progress);
          namespace.getConnection().registerTables(spec.tables());
          NamespaceSpec.analyzeTable(namespace, spec.tables().getFirst());
          progress.updateProgress("Loading " + namespace.getName(), 1, 1);
        });
  }

  private Map<String, Long> getRowCounts() {
    return Map.of(table.schema().name(), table.getRowCount());
  }

  @Override
  public Optional<String> findMarkerMismatch(OwnershipMarker marker) {
    return Optional.of("they were loaded with another fileCount")
        .filter(_ -> !marker.rowCounts().equals(getRowCounts()));
  }

  /** Reads only metadata, whereas an engine may open every file to count rows. */
  @Override
  public Optional<String> findReadMismatch(
      NamespaceSpec spec,
      ManagedNamespace namespace,
      Map<String, Long> rowCounts,
      int refreshCount) {
    try {
      loadMetadata(spec, namespace);
      int fileCount = namespace.listFiles(spec.getTableNames()).dataFiles().size();
      return Optional.of(
              "%s has %s files instead of %s"
                  .formatted(table.schema().name(), fileCount, table.unitCount()))
          .filter(_ -> fileCount != table.unitCount());
    } catch (EngineException e) {
      return Optional.of(NamespaceSpec.describeReadFailure(e));
    }
  }

  @Override
  public void loadMetadata(NamespaceSpec spec, ManagedNamespace namespace) {
    namespace.getConnection().registerTables(spec.suite().getTables());
    String name = namespace.quoteIdentifier(table.schema().name());
    namespace.getConnection().getSession().execute("select * from " + name + " limit 1");
  }
}
