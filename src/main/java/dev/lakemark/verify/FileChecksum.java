package dev.lakemark.verify;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.parquet.FooterReader;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.Capability.RowPositions;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.verify.compare.ExpectedResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/**
 * Computes a {@link TableChecksum} from a table's local Parquet files. The engine still decides
 * which rows are live, and reads enough of every file to show a column that the table's metadata
 * maps wrongly.
 */
public final class FileChecksum {
  private static final int ENGINE_ROW_COUNT = 2048;

  /** SQL is faster for a smaller table, unless it is slow to compile. */
  private static final long MIN_ROW_COUNT = 250_000;

  /** The bitmaps of a larger table would exceed 256 MiB. */
  private static final long MAX_ROW_COUNT = 1L << 31;

  private static final long MAX_FETCHED_VALUE_COUNT = 400_000;

  private static final Set<TableFormat> FORMATS_MAPPED_BY_NAME =
      Set.of(TableFormat.DELTA, TableFormat.PARQUET);

  /** Each worker holds about 15 MiB of buffers. */
  private static final int MAX_WORKER_COUNT = 8;

  /** Everything that the checksum of a row group depends on. */
  private record CacheKey(
      TableSchema table,
      Path file,
      long fileSize,
      FileTime modificationTime,
      int firstRow,
      HashCode excludedRows) {}

  private record ScanTask(
      CacheKey key, List<SchemaElement> fields, RowGroup rowGroup, BitSet excludedRows) {}

  private final Cache<CacheKey, ChecksumAccumulator> cache =
      CacheBuilder.newBuilder().maximumSize(10_000).recordStats().build();

  /**
   * Selects the fastest method for a table of {@code expectedRowCount} rows. Returns empty if that
   * is the engine's own scan, or if a file cannot be decoded.
   */
  public Optional<QueryResult> computeIfFaster(
      TableSchema table,
      long expectedRowCount,
      TableFormat format,
      Supplier<TableFiles> files,
      Engine engine,
      CatalogConnection connection) {
    Session session = connection.getSession();
    boolean isMappedByName = FORMATS_MAPPED_BY_NAME.contains(format);
    // These formats do not store a partition column in the data files.
    boolean hasAllColumns =
        !isMappedByName || table.layout().getIdentityPartitionColumns().isEmpty();
    boolean isDecodable = hasAllColumns && RowGroupScanner.supportsColumnTypes(table);
    boolean isLarge = expectedRowCount >= MIN_ROW_COUNT;
    try {
      if (connection instanceof RowPositions positions && expectedRowCount <= MAX_ROW_COUNT) {
        if (fetchesRows(table, expectedRowCount, positions)) {
          // The limit bounds the result of a wrong table, and still shows an extra row.
          String relation =
              "%s limit %s".formatted(engine.quoteIdentifier(table.name()), expectedRowCount + 1);
          return Optional.of(TableChecksum.computeFromRows(table, relation, engine, session));
        }
        if (isDecodable && (isLarge || positions.hasSlowCompilation())) {
          Optional<Map<String, BitSet>> liveRows = positions.findLiveRows(table.name());
          if (liveRows.isPresent()) {
            return computeForLiveRows(table, liveRows.get(), positions, engine, session);
          }
        }
      }
      return isDecodable && isLarge && isMappedByName
          ? computeForListedFiles(table, files.get(), engine, session)
          : Optional.empty();
    } catch (IOException | RuntimeException e) {
      // This is the child's log. The engine's own scan reports a damaged file.
      System.err.printf(
          "The engine scans %s for its checksum: %s%n", table.name(), ErrorMessages.format(e));
      return Optional.empty();
    }
  }

  /** Returns empty unless the engine's scan has the same column aggregates as {@code files}. */
  private Optional<QueryResult> computeForListedFiles(
      TableSchema table, TableFiles files, Engine engine, Session session) throws IOException {
    if (!files.deleteFiles().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(computeForAllRows(table, files.dataFiles()))
        .filter(
            checksum -> TableChecksum.matchesColumnAggregates(checksum, table, engine, session));
  }

  /**
   * Scans a row group again only if its file or its live rows have changed. Returns empty if the
   * engine would read every row anyway.
   */
  private Optional<QueryResult> computeForLiveRows(
      TableSchema table,
      Map<String, BitSet> liveRows,
      RowPositions positions,
      Engine engine,
      Session session)
      throws IOException {
    int firstRow =
        liveRows.values().stream().mapToInt(rows -> rows.nextSetBit(0)).max().orElse(0)
            + ENGINE_ROW_COUNT;
    Queue<ScanTask> tasks = new ConcurrentLinkedQueue<>();
    for (Map.Entry<String, BitSet> file : liveRows.entrySet()) {
      if (file.getValue().length() > firstRow) {
        tasks.addAll(createTasks(table, Path.of(file.getKey()), _ -> file.getValue(), firstRow));
      }
    }
    if (tasks.isEmpty()) {
      return Optional.empty();
    }
    List<ChecksumAccumulator> parts = runInParallel(table, tasks);
    long engineRowCount =
        liveRows.values().stream().mapToLong(rows -> rows.get(0, firstRow).cardinality()).sum();
    QueryResult firstRows =
        positions.readRowsBefore(
            table.name(),
            firstRow,
            relation ->
                fetchesRows(table, engineRowCount, positions)
                    ? TableChecksum.computeFromRows(table, relation, engine, session)
                    : TableChecksum.compute(table, relation, engine, session));
    if (firstRows.getLong(0, 0) != engineRowCount) {
      // Otherwise an extra file whose rows the engine has skipped would go unnoticed.
      throw new IOException("its first rows are not the %s live ones".formatted(engineRowCount));
    }
    ChecksumAccumulator total = new ChecksumAccumulator(table, ExpectedResult.of(firstRows));
    parts.forEach(total::addChanges);
    return Optional.of(total.toResult());
  }

  private static boolean fetchesRows(TableSchema table, long rowCount, RowPositions positions) {
    return positions.hasSlowCompilation()
        && rowCount * table.columns().size() <= MAX_FETCHED_VALUE_COUNT;
  }

  /** Covers all rows, without an engine. Returns empty unless the files are local and decodable. */
  Optional<QueryResult> compute(TableSchema table, Dataset dataset) {
    if (dataset.getLocation().getLocalPath().isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(computeForAllRows(table, dataset.getFileLocations(table.name())));
    } catch (IOException | RuntimeException _) {
      // The reference engine then reads the files.
      return Optional.empty();
    }
  }

  private QueryResult computeForAllRows(TableSchema table, List<String> files) throws IOException {
    Queue<ScanTask> tasks = new ConcurrentLinkedQueue<>();
    for (String file : files) {
      tasks.addAll(createTasks(table, Path.of(file), FileChecksum::selectAllRows, 0));
    }
    ChecksumAccumulator total = new ChecksumAccumulator(table);
    runInParallel(table, tasks).forEach(total::addChanges);
    return total.toResult();
  }

  private static BitSet selectAllRows(long rowCount) {
    BitSet rows = new BitSet();
    rows.set(0, Math.toIntExact(rowCount));
    return rows;
  }

  /** Returns the number of row groups that were read, and not found in the cache. */
  long getScanCount() {
    return cache.stats().missCount();
  }

  /**
   * Returns a task for each row group with live rows at or after {@code firstRow}.
   *
   * @param rowSelector returns the live rows, given the file's row count
   */
  private static List<ScanTask> createTasks(
      TableSchema table, Path file, LongFunction<BitSet> rowSelector, int firstRow)
      throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    FileMetaData footer =
        FooterReader.readMetadata(RangeInputFile.of(new LocalLocation(file), attributes.size()));
    BitSet liveRows = rowSelector.apply(footer.getNum_rows());
    List<SchemaElement> fields = footer.getSchema().subList(1, footer.getSchemaSize());
    if (fields.size() != footer.getSchema().getFirst().getNum_children()
        || liveRows.length() > footer.getNum_rows()) {
      throw new IOException(file + " has nested columns, or fewer rows than the engine reports");
    }
    List<ScanTask> tasks = new ArrayList<>();
    int start = 0;
    for (RowGroup rowGroup : footer.getRow_groups()) {
      int rowCount = Math.toIntExact(rowGroup.getNum_rows());
      BitSet excluded = liveRows.get(start, start + rowCount);
      excluded.flip(0, rowCount);
      excluded.set(0, Math.clamp(firstRow - start, 0, rowCount));
      if (excluded.cardinality() < rowCount) {
        HashCode digest = Hashing.murmur3_128().hashBytes(excluded.toByteArray());
        var key =
            new CacheKey(
                table, file, attributes.size(), attributes.lastModifiedTime(), start, digest);
        tasks.add(new ScanTask(key, fields, rowGroup, excluded));
      }
      start += rowCount;
    }
    return tasks;
  }

  private List<ChecksumAccumulator> runInParallel(TableSchema table, Queue<ScanTask> tasks) {
    return IntStream.range(
            0, Math.min(MAX_WORKER_COUNT, Runtime.getRuntime().availableProcessors()))
        .parallel()
        .mapToObj(_ -> runTasks(table, tasks))
        .toList();
  }

  private ChecksumAccumulator runTasks(TableSchema table, Queue<ScanTask> tasks) {
    ChecksumAccumulator total = new ChecksumAccumulator(table);
    RowGroupScanner scanner = new RowGroupScanner(table);
    for (ScanTask task = tasks.poll(); task != null; task = tasks.poll()) {
      ChecksumAccumulator checksum = cache.getIfPresent(task.key());
      if (checksum == null) {
        try {
          checksum =
              scanner.scan(task.key().file(), task.fields(), task.rowGroup(), task.excludedRows());
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
        cache.put(task.key(), checksum);
      }
      total.addChanges(checksum);
    }
    return total;
  }
}
