package dev.lakemark.dataset.importer;

import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.dataset.DatasetSource;
import dev.lakemark.dataset.DatasetStore;
import dev.lakemark.dataset.Manifest;
import dev.lakemark.dataset.importer.ScaleFactorDetector.RowCounts;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.config.DataSizes;
import dev.lakemark.spi.suite.Suite;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** Data from --input or from a suite file. */
public class ImportedSource extends DatasetSource {
  private final InputLocation input;

  public ImportedSource(InputLocation input, Suite suite, ScaleFactor scale, RunOptions options) {
    super(suite, scale, options);
    this.input = input;
  }

  @Override
  public String getName() {
    return input.getDatasetName(suite);
  }

  @Override
  public String getFingerprint() {
    return input.computeFingerprint(input.getImportUnits(suite, scale));
  }

  @Override
  public String getDescription() {
    return "the input " + input;
  }

  @Override
  public boolean isUserProvided() {
    return true;
  }

  @Override
  public long estimateBytes() {
    return input.getImportUnits(suite, scale).stream().mapToLong(InputTable::getTotalBytes).sum();
  }

  @Override
  public String describePreparation() {
    return "import " + DataSizes.format(estimateBytes()) + " from " + input + ", to be kept";
  }

  @Override
  public Dataset ensureDataset(Path tempDirectory, ProgressListener progress) {
    input.requireOutputOutsideTables(options, suite);
    DatasetStore store = getStore();
    Supplier<Manifest> writer =
        () -> {
          Manifest manifest =
              new ImportWriter(input, suite, scale, options, tempDirectory, progress)
                  .importTables(
                      input.getImportUnits(suite, scale),
                      listSnapshotTables(),
                      getFingerprint(),
                      store);
          new RowCounts(input, suite, manifest.getRowCounts()).requireScale(scale);
          return manifest;
        };
    return store.ensureDataset("importing", this::findStaleReason, writer, progress);
  }

  private Optional<String> findStaleReason(Manifest manifest) {
    return manifest.fingerprint().equals(getFingerprint())
        ? Optional.empty()
        : Optional.of(
            "is older than the files in " + input + ", or than this version's import rules");
  }
}
