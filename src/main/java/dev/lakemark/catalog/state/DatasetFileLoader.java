package dev.lakemark.catalog.state;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.OwnershipMarker;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.dataset.DatasetSource;
import dev.lakemark.dataset.generate.FileLayout;
import dev.lakemark.parquet.Compression;
import dev.lakemark.parquet.FooterReader;
import dev.lakemark.parquet.FooterStatistics;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.FileRegistrar;
import dev.lakemark.spi.catalog.FileRegistrar.DataFile;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.config.DataSizes;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * The writer {@code generator}: registers clones of the dataset's files, with the statistics of
 * their footers. A table deletes its files, so it never gets the dataset's own.
 */
public record DatasetFileLoader() implements TableLoader {
  /** As for an engine, whose estimate of a compressed size may be wrong by this factor. */
  private static final int MAX_FILE_SIZE_FACTOR = 2;

  /** Returns why the files of {@code source} cannot be the tables of {@code catalog}. */
  public static Optional<String> checkSupport(DatasetSource source, CatalogConfig catalog) {
    for (TableSchema table : source.getSuite().getTables()) {
      TableLayout layout = catalog.getTableLayout(table);
      if (!layout.partitions().isEmpty() || !layout.sortedBy().isEmpty()) {
        return Optional.of(
            "generator rewrites no file, so it cannot partition or sort " + table.name());
      }
    }
    WriteSettings settings = catalog.getWriteSettings();
    if (settings.hasDefaultFileSize()
        && settings.compression().equals(WriteSettings.DEFAULT.compression())) {
      // Default files comply, and a look-up may cost requests. The load checks any others.
      return Optional.empty();
    }
    long bytes = source.estimateBytes();
    return source
        .findDataset()
        .map(dataset -> checkFiles(dataset, settings))
        .orElseGet(() ->
            checkFiles(
                Compression.SNAPPY,
                Math.min(bytes, FileLayout.getDefaultFileSize(bytes)),
                settings));
  }

  private static Optional<String> checkFiles(Dataset dataset, WriteSettings settings) {
    long maxFileBytes =
        dataset.getSpec().getTables().stream()
            .flatMap(table -> dataset.getFiles(table.name()).stream())
            .mapToLong(Dataset.DataFile::bytes)
            .max()
            .orElse(0);
    return checkFiles(dataset.getCompression(), maxFileBytes, settings);
  }

  private static Optional<String> checkFiles(
      Compression codec, long maxFileBytes, WriteSettings settings) {
    String prefix = "generator keeps the dataset's files, which have ";
    if (!GeneratedFileLoader.findCompression(settings.compression()).equals(Optional.of(codec))) {
      return Optional.of(
          prefix
              + "compression %s, but the catalog's compression is %s"
                  .formatted(codec, settings.compression()));
    }
    return Optional.of(
            prefix
                + "up to %s, but the catalog's target_file_size is %s"
                    .formatted(
                        DataSizes.format(maxFileBytes),
                        DataSizes.format(settings.targetFileSize())))
        .filter(_ -> maxFileBytes > MAX_FILE_SIZE_FACTOR * settings.targetFileSize());
  }

  @Override
  public void loadTables(
      NamespaceSpec spec,
      ManagedNamespace namespace,
      Supplier<Dataset> dataset,
      WriteSettings settings,
      ProgressListener progress) {
    Optional<String> violation = checkFiles(dataset.get(), settings);
    if (violation.isPresent()) {
      throw new UnsupportedWriteException(violation.get());
    }
    // The first footer is slow in a new JVM, and so is the catalog's first commit.
    Dataset data = dataset.get();
    var footers =
        CompletableFuture.supplyAsync(
            () -> spec.tables().stream().map(table -> readFooters(data, table)).toList());
    Runnable registrations =
        () -> {
          List<Map<Location, DataFile>> filesOfTables = getResult(footers);
          long fileCount = filesOfTables.stream().mapToLong(Map::size).sum();
          AtomicLong clonedCount = new AtomicLong();
          Runnable onFile =
              () ->
                  progress.updateProgress(
                      "Loading " + namespace.getName(), clonedCount.incrementAndGet(), fileCount);
          for (int index = 0; index < filesOfTables.size(); index++) {
            registerTable(namespace, spec.tables().get(index), filesOfTables.get(index), onFile);
          }
        };
    spec.runLoad(
        namespace,
        spec.createMarker(data),
        progress,
        () -> namespace.runWrite(() -> namespace.getOperations().runInTransaction(registrations)));
  }

  private static <T> T getResult(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      return ExceptionUtils.rethrow(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  /** Returns the description of each clone, by the dataset's file. */
  private static Map<Location, DataFile> readFooters(Dataset dataset, TableSchema table) {
    // As with an engine's files, the names mark them as generated, and are never reused.
    UUID loadId = UUID.randomUUID();
    Map<Location, DataFile> files = new LinkedHashMap<>();
    for (Dataset.DataFile source : dataset.getFiles(table.name())) {
      String name = FilenameUtils.getName(source.location());
      Location file = dataset.getLocation().resolve(table.name()).resolve(name);
      String path = FilenameUtils.getBaseName(name) + "-" + loadId + ".parquet";
      var statistics =
          FooterStatistics.readStatistics(RangeInputFile.of(file, source.bytes()), table);
      files.put(file, new DataFile(path, source.bytes(), source.rowCount(), statistics));
    }
    return files;
  }

  private static void registerTable(
      ManagedNamespace namespace,
      TableSchema table,
      Map<Location, DataFile> files,
      Runnable onFile) {
    namespace.createTable(table);
    try (FileRegistrar registrar = namespace.getOperations().openRegistrar(table)) {
      files.forEach((source, file) -> {
        registrar.cloneFile(file.path(), source, file.byteCount());
        onFile.run();
      });
      registrar.commitFiles(List.copyOf(files.values()));
    }
  }

  /** Counts rows in the footers, so that no engine has to read the tables' format. */
  @Override
  public Optional<String> findStoredMismatch(
      NamespaceSpec spec, ManagedNamespace namespace, OwnershipMarker marker) {
    Map<String, Long> rowCounts = new LinkedHashMap<>();
    try {
      for (String table : spec.getTableNames()) {
        List<String> addresses = namespace.listFiles(List.of(table)).dataFiles();
        rowCounts.put(
            table,
            namespace.openDataFiles(table, addresses).stream()
                .mapToLong(FooterReader::readRowCount)
                .sum());
      }
    } catch (RuntimeException e) {
      return Optional.of(NamespaceSpec.describeReadFailure(e));
    }
    return NamespaceSpec.compareRowCounts(rowCounts, marker.rowCounts());
  }

  @Override
  public boolean opensTables() {
    return false;
  }
}
