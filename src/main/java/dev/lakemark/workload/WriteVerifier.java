package dev.lakemark.workload;

import com.google.common.collect.Sets;
import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.OwnershipMarker;
import dev.lakemark.catalog.state.UnsupportedWriteException;
import dev.lakemark.parquet.FooterReader;
import dev.lakemark.parquet.SortOrder;
import dev.lakemark.result.Metric;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.catalog.WriteMode;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.config.DataSizes;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.verify.VerificationResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Compares the files that an engine wrote with the catalog's settings. Must run untimed. */
public final class WriteVerifier {
  /** Parallel writers interleave sorted batches in a file. The smallest are DuckDB's vectors. */
  private static final int MIN_SORTED_RUN_LENGTH = 2048;

  /** The most rows that a writer adds between two size checks. DuckDB's row group has 122,880. */
  private static final int MAX_BATCH_ROW_COUNT = 1 << 17;

  private static final long MAX_FINAL_BATCH_BYTES = 256L << 20;

  private final ManagedNamespace namespace;
  private final WriteSettings settings;
  private final EngineConfig engine;
  private final CatalogConfig catalog;
  private final int threadCount;
  private final Set<String> acceptedCodecs = new HashSet<>();

  public WriteVerifier(ManagedNamespace namespace, BenchmarkTarget target) {
    this(namespace, target.engine(), target.catalogConfig(), target.options().threads());
  }

  WriteVerifier(ManagedNamespace namespace, EngineConfig engine, CatalogConfig catalog) {
    this(namespace, engine, catalog, Runtime.getRuntime().availableProcessors());
  }

  WriteVerifier(
      ManagedNamespace namespace, EngineConfig engine, CatalogConfig catalog, int threadCount) {
    this.threadCount = threadCount;
    this.namespace = namespace;
    settings = catalog.getWriteSettings();
    this.engine = engine;
    this.catalog = catalog;
    acceptedCodecs.add(settings.compression().replace("lz4_raw", "lz4"));
  }

  /** Returns how {@code codecs} differ from the catalog's compression. */
  public Optional<String> checkCodecs(Set<String> codecs) {
    return acceptedCodecs.containsAll(codecs)
        ? Optional.empty()
        : Optional.of(
            "the data files have compression %s, but the catalog's compression is %s"
                .formatted(Metric.joinValues(codecs), settings.compression()));
  }

  /** Returns how the largest data file of any of {@code tables} violates the target file size. */
  public Optional<String> checkFileSizes(List<TableSchema> tables) {
    return tables.stream()
        .flatMap(table ->
            findLargestFile(openAllFiles(table))
                .flatMap(file -> checkFileSize(file, isPartitioned(table)))
                .stream())
        .findFirst();
  }

  /** Runs an untimed {@code write} to {@code tables}, and throws if its files fail a check. */
  public void runVerified(Operation operation, List<String> tables, Runnable write) {
    Set<String> existingTables = namespace.listTables();
    Map<String, TableFiles> before = new HashMap<>();
    for (String table : tables) {
      before.put(
          table,
          existingTables.contains(table) ? namespace.listFiles(List.of(table)) : TableFiles.EMPTY);
    }
    if (namespace.findMarker().filter(OwnershipMarker::kept).isPresent()) {
      // Kept tables stay usable with the codec that they were created with, which is recorded.
      acceptedCodecs.addAll(
          namespace.sampleCodecs(tables.stream().filter(existingTables::contains).toList()));
    }
    write.run();
    StepOutcome result = verifyChange(StepOutcome.of("", ""), operation, before);
    if (result.isWrong()) {
      throw new LakemarkException(
          "An untimed write to %s failed its check. %s"
              .formatted(namespace.getName(), result.verification().difference()));
    }
  }

  /** Adds the file checks of a newly loaded table to {@code checksumResult}. */
  public StepOutcome verifyLoad(StepOutcome checksumResult, TableSchema table) {
    List<RangeInputFile> files = openAllFiles(table);
    return addViolation(
        verifyDataFiles(checksumResult, files, isPartitioned(table)), checkSortOrder(table, files));
  }

  /**
   * Adds the checks of the files written since {@code before} to {@code checksumResult}.
   *
   * @param before the files of each changed table before the timed statements
   */
  public StepOutcome verifyChange(
      StepOutcome checksumResult, Operation operation, Map<String, TableFiles> before) {
    List<RangeInputFile> newDataFiles = new ArrayList<>();
    Set<String> newDeleteFiles = new TreeSet<>();
    Set<WriteMode> observedModes = EnumSet.noneOf(WriteMode.class);
    for (Map.Entry<String, TableFiles> table : before.entrySet()) {
      TableFiles after = namespace.listFiles(List.of(table.getKey()));
      Set<String> added = subtract(after.dataFiles(), table.getValue().dataFiles());
      newDataFiles.addAll(namespace.openDataFiles(table.getKey(), List.copyOf(added)));
      newDeleteFiles.addAll(subtract(after.deleteFiles(), table.getValue().deleteFiles()));
      findWriteMode(table.getValue(), after).ifPresent(observedModes::add);
    }
    StepOutcome result =
        verifyDataFiles(checksumResult, newDataFiles, catalog.hasPartitionedTables());
    Set<WriteMode> expected = settings.getWriteModes(operation);
    if (expected.isEmpty() || observedModes.isEmpty()) {
      return result;
    }
    WriteMode observed =
        observedModes.contains(WriteMode.MERGE_ON_READ)
            ? WriteMode.MERGE_ON_READ
            : WriteMode.COPY_ON_WRITE;
    return addViolation(
        result.with(Metric.WRITE_MODE, observed.toString()),
        expected.contains(observed)
            ? checkDeletionVectors(newDeleteFiles)
            : Optional.of(
                "the change was written as %s, but the catalog's write_mode is %s"
                    .formatted(observed, settings.mergeMode())));
  }

  /** Returns empty for an append or a drop of whole files, which are the same in both modes. */
  public static Optional<WriteMode> findWriteMode(TableFiles before, TableFiles after) {
    if (!subtract(after.deleteFiles(), before.deleteFiles()).isEmpty()) {
      return Optional.of(WriteMode.MERGE_ON_READ);
    }
    boolean rewritten =
        !subtract(after.dataFiles(), before.dataFiles()).isEmpty()
            && !subtract(before.dataFiles(), after.dataFiles()).isEmpty();
    return Optional.of(WriteMode.COPY_ON_WRITE).filter(_ -> rewritten);
  }

  /**
   * Adds to {@code checksumResult} that only the files of {@code table}'s current version remain.
   *
   * @param before the stored files before the vacuum
   */
  public StepOutcome verifyVacuum(StepOutcome checksumResult, String table, TableFiles before) {
    TableFiles after = namespace.getOperations().listStoredFiles(table);
    TableFiles live = namespace.getOperations().listFiles(table);
    int orphanCount =
        after.dataFiles().size() - live.dataFiles().size() - live.deleteFiles().size();
    String difference = orphanCount + " files that the table does not reference were not removed.";
    var files = StepOutcome.of("the table's list of files", orphanCount > 0 ? difference : "");
    return StepOutcome.combine(List.of(checksumResult, files)).withRewrite(before, after);
  }

  private List<RangeInputFile> openAllFiles(TableSchema table) {
    return namespace.openDataFiles(
        table.name(), namespace.listFiles(List.of(table.name())).dataFiles());
  }

  private static boolean isPartitioned(TableSchema table) {
    return !table.layout().partitions().isEmpty();
  }

  private static Optional<RangeInputFile> findLargestFile(List<RangeInputFile> files) {
    return files.stream().max(Comparator.comparingLong(RangeInputFile::length));
  }

  /** Adds the checks of the codec and size of {@code files} to {@code checksumResult}. */
  public StepOutcome verifyDataFiles(
      StepOutcome checksumResult, List<RangeInputFile> files, boolean partitioned) {
    Set<String> codecs =
        files.parallelStream()
            .flatMap(file -> FooterReader.readCodecs(file).stream())
            .collect(Collectors.toSet());
    if (codecs.isEmpty()) {
      return checksumResult;
    }
    RangeInputFile largestFile = findLargestFile(files).orElseThrow();
    return addViolation(
        checksumResult
            .with(Metric.COMPRESSION, Metric.joinValues(codecs))
            .with(Metric.MAX_FILE_BYTES, largestFile.length()),
        // A skip must not hide a wrong table state.
        checksumResult.isWrong()
            ? Optional.empty()
            : checkCodecs(codecs).or(() -> checkFileSize(largestFile, partitioned)));
  }

  /**
   * Returns how {@code file} violates the target file size. A writer may misestimate the compressed
   * size by a factor of two, and then add its final batches.
   *
   * @throws UnsupportedWriteException if it exceeds the target and the engine has no size limit
   */
  Optional<String> checkFileSize(RangeInputFile file, boolean partitioned) {
    long fileSize = file.length();
    if (fileSize <= settings.targetFileSize()) {
      return Optional.empty();
    }
    String violation =
        "a data file has %s, but the catalog's target_file_size is %s"
            .formatted(DataSizes.format(fileSize), DataSizes.format(settings.targetFileSize()));
    var format = catalog.factory().getTableFormat();
    if (!engine.factory().supportsTargetFileSize(engine, format, partitioned)) {
      throw new UnsupportedWriteException(
          "it cannot limit the size of these tables' files; " + violation);
    }
    long excessBytes = fileSize - 2 * settings.targetFileSize();
    return excessBytes > 0 && excessBytes > estimateFinalBatchBytes(file)
        ? Optional.of(violation)
        : Optional.empty();
  }

  /**
   * Each thread may flush one row group to a shared file after it is full. A row group counts for
   * at most one batch, because a writer that ignores the target may put a whole file in one.
   */
  private long estimateFinalBatchBytes(RangeInputFile file) {
    double byteCount =
        FooterReader.readRowGroupSizes(file).stream()
            .map(size ->
                size.byteCount()
                    * Math.min(1, MAX_BATCH_ROW_COUNT / (double) Math.max(1, size.rowCount())))
            .sorted(Comparator.reverseOrder())
            .limit(threadCount)
            .reduce(0.0, Double::sum);
    return Math.min((long) byteCount, MAX_FINAL_BATCH_BYTES);
  }

  private Optional<String> checkDeletionVectors(Set<String> deleteFiles) {
    return deleteFiles.stream()
        .filter(file -> settings.formatVersion() >= 3 && file.endsWith(".parquet"))
        .findFirst()
        .map(file ->
            "format_version %s requires deletion vectors, but %s is a Parquet delete file"
                .formatted(settings.formatVersion(), file));
  }

  private static Optional<String> checkSortOrder(TableSchema table, List<RangeInputFile> files) {
    // An identity partition column is constant within a file, and Delta does not store it.
    List<String> key = new ArrayList<>(table.layout().sortedBy());
    key.removeAll(table.layout().getIdentityPartitionColumns());
    if (key.isEmpty()) {
      return Optional.empty();
    }
    SortOrder order =
        files.parallelStream()
            .map(file -> SortOrder.measureFile(file, key))
            .reduce(new SortOrder(0, 0), SortOrder::plus);
    return order.descentCount() <= order.rowCount() / MIN_SORTED_RUN_LENGTH + files.size()
        ? Optional.empty()
        : Optional.of(
            "%s of the %s rows of %s are out of order in its files, but sort_by is %s"
                .formatted(order.descentCount(), order.rowCount(), table.name(), key));
  }

  private static Set<String> subtract(List<String> left, List<String> right) {
    return Sets.difference(Set.copyOf(left), Set.copyOf(right));
  }

  /** A wrong table state takes precedence over {@code violation}. */
  private static StepOutcome addViolation(StepOutcome result, Optional<String> violation) {
    if (violation.isEmpty() || result.isWrong()) {
      return result;
    }
    String difference = "The writer did not comply: " + violation.get() + ".";
    var failed = new VerificationResult.Failed("the catalog's write settings", difference);
    return new StepOutcome(failed, result.rowCount(), result.metrics());
  }
}
