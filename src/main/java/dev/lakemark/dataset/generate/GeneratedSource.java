package dev.lakemark.dataset.generate;

import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.dataset.DatasetSource;
import dev.lakemark.dataset.Datasets;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.config.DataSizes;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableGenerator;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/** Data from the suite's generator. */
public final class GeneratedSource extends DatasetSource {
  private UnaryOperator<TableGenerator> tableDecorator = UnaryOperator.identity();

  public GeneratedSource(Suite suite, ScaleFactor scale, RunOptions options) {
    super(suite, scale, options);
  }

  @Override
  public String getName() {
    return Datasets.getGeneratedName(suite);
  }

  @Override
  public String getFingerprint() {
    return Datasets.computeFingerprint(suite, scale);
  }

  @Override
  public String getDescription() {
    return suite.getPublishedDataset().isPresent() ? "the synthetic data" : "the source Parquet";
  }

  @Override
  public Location getLocation() {
    String dataDir = options.data().dataDir();
    return dataDir == null ? super.getLocation() : Location.of(dataDir);
  }

  @Override
  public long estimateBytes() {
    return new GenerationPlan(suite, scale, GenerateOptions.defaults().toLayout()).estimateBytes();
  }

  @Override
  public String describePreparation() {
    return "generate about " + DataSizes.format(estimateBytes());
  }

  /** Applies to the next {@link #ensureDataset}, if that generates. It must not change any row. */
  public void setTableDecorator(UnaryOperator<TableGenerator> decorator) {
    tableDecorator = decorator;
  }

  @Override
  public Dataset ensureDataset(Path tempDirectory, ProgressListener progress) {
    GenerationExecutor local = GenerationExecutor.createLocal(options.workDir());
    UnaryOperator<TableGenerator> decorator = tableDecorator;
    tableDecorator = UnaryOperator.identity();
    GenerationExecutor executor =
        (plan, target, threads, onReady, listener) ->
            local.writeFiles(
                plan.withDecoratedTables(decorator), target, threads, onReady, listener);
    return Datasets.ensureDataset(
        getLocation(), suite, scale, GenerateOptions.defaults(), executor, progress);
  }
}
