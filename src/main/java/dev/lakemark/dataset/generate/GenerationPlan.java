package dev.lakemark.dataset.generate;

import dev.lakemark.dataset.CsvTables;
import dev.lakemark.dataset.Manifest;
import dev.lakemark.dataset.generate.FileLayout.FileSplit;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.DatasetSpec;
import dev.lakemark.spi.suite.Generator;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableGenerator;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The files of one generated dataset, with their disk and memory requirements. */
public final class GenerationPlan {
  private static final long BATCH_MEMORY_BYTES = 24 << 20;

  /** A row group's buffer grows by copying. */
  private static final int ROW_GROUP_COPIES = 3;

  private final DatasetSpec suite;
  private final ScaleFactor scale;
  private final Generator generator;
  private final FileLayout layout;
  private final List<TableGenerator> tables;
  private final List<FileSplit> splits;

  public GenerationPlan(DatasetSpec suite, ScaleFactor scale, FileLayout layout) {
    this(suite, scale, layout, suite.getGenerator().createTableGenerators(scale));
  }

  /** {@code tables} are the generators of {@code suite} at {@code scale}. */
  public GenerationPlan(
      DatasetSpec suite, ScaleFactor scale, FileLayout layout, List<TableGenerator> tables) {
    this.suite = suite;
    this.scale = scale;
    generator = suite.getGenerator();
    this.layout = layout;
    this.tables = tables;
    splits =
        tables.stream()
            .sorted(Comparator.comparingLong(layout::estimateBytes).reversed())
            .flatMap(table -> layout.planSplits(table).stream())
            .toList();
  }

  /** The serializable form of a plan, from which another JVM recreates it. */
  record Key(String suite, ScaleFactor scale, FileLayout layout) {
    GenerationPlan createPlan() {
      return new GenerationPlan(Suite.findByName(suite), scale, layout);
    }
  }

  GenerationPlan withDecoratedTables(UnaryOperator<TableGenerator> decorator) {
    return new GenerationPlan(suite, scale, layout, tables.stream().map(decorator).toList());
  }

  Key toKey() {
    return new Key(suite.getName(), scale, layout);
  }

  List<FileSplit> getSplits() {
    return splits;
  }

  public long estimateBytes() {
    return tables.stream().mapToLong(layout::estimateBytes).sum();
  }

  public String getTitle() {
    String prefix = suite.getPublishedDataset().isPresent() ? "synthetic " : "";
    return prefix + suite.getTitle() + " SF " + scale;
  }

  /** Returns the relative paths of all files of the dataset. */
  public List<String> getPaths() {
    return Stream.concat(
            splits.stream().map(FileSplit::getPath),
            generator.getCsvRows().keySet().stream().map(CsvTables::getPath))
        .toList();
  }

  /** Writes the CSV files, if the suite has any. */
  public List<Manifest.Entry> writeCsvTables(Location target) {
    Map<String, List<List<String>>> csvRows = generator.getCsvRows();
    return suite.getTables().stream()
        .filter(table -> csvRows.containsKey(table.name()))
        .map(table ->
            CsvTables.writeTable(target, table, csvRows.getOrDefault(table.name(), List.of())))
        .toList();
  }

  /**
   * Writes {@code selected} to {@code target}. Unless {@code directory} is the target itself, it
   * buffers each file until the file is complete and has been uploaded.
   */
  List<Manifest.Entry> writeSplits(
      List<FileSplit> selected,
      Location target,
      Path directory,
      int threads,
      ProgressListener progress) {
    Consumer<Manifest.Entry> onFile =
        entry -> {
          if (!target.getLocalPath().equals(Optional.of(directory))) {
            Path file = directory.resolve(entry.path());
            target.resolve(entry.path()).upload(file);
            Directories.deleteRecursively(file);
          }
        };
    String task = "Generating " + getTitle();
    long total = selected.stream().mapToLong(FileSplit::rowGroupCount).sum();
    LongConsumer onProgress = count -> progress.updateProgress(task, count, total);
    onProgress.accept(0);
    int threadCount = limitThreadsByHeap(threads);
    try (HeapTrimmer _ =
        new HeapTrimmer(generator.getSharedMemoryBytes() + threadCount * getBytesPerThread())) {
      return new ParallelSplitWriter(
              directory, tables, layout.compression(), threadCount, onProgress, onFile)
          .writeSplits(selected);
    }
  }

  /** Returns {@code threads}, reduced to the number whose buffers fit in the heap. */
  private int limitThreadsByHeap(int threads) {
    long availableBytes =
        Runtime.getRuntime().maxMemory() * 3 / 4 - generator.getSharedMemoryBytes();
    return Math.clamp(availableBytes / getBytesPerThread(), 1, threads);
  }

  private long getBytesPerThread() {
    long rowGroupBytes = tables.stream().mapToLong(layout::getRowGroupBytes).max().orElse(0);
    return BATCH_MEMORY_BYTES + ROW_GROUP_COPIES * rowGroupBytes;
  }
}
