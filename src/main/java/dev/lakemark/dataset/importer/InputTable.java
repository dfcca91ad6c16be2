package dev.lakemark.dataset.importer;

import static java.util.Comparator.comparing;
import static org.apache.commons.lang3.StringUtils.leftPad;

import dev.lakemark.dataset.text.TextProfile;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The files of one table in the user's input, in the order of their numbers.
 *
 * @param parentPath the path from the input to the directory that contains the table's own
 *     directory or files: empty, or with a trailing slash. It starts the path of each file.
 * @param origin present for a suite file's table
 */
public record InputTable(
    TableSchema schema, String parentPath, List<Location.Entry> files, Optional<Origin> origin) {
  /**
   * Where and how a suite file's table is stored.
   *
   * @param root replaces the input as the start of the files' paths
   * @param textProfile present for CSV and JSON
   */
  public record Origin(Location root, Optional<TextProfile> textProfile) {}

  /** A sequence that starts at this number or above counts something else, such as years. */
  private static final int MIN_NON_INDEX = 1000;

  private static final String TEXT_SUFFIX = "\\.(tbl|dat)(\\.\\d+)?";
  private static final String CODEC_SUFFIX = "\\.(snappy|zstd|gz|gzip|lz4|brotli)";
  private static final String PARQUET_SUFFIX = "(" + CODEC_SUFFIX + ")?\\.parquet";
  private static final Pattern TEXT_FILE = Pattern.compile("(?i).*" + TEXT_SUFFIX);

  private static final Pattern CSV_FILE = Pattern.compile("(?i).*\\.csv");

  /** Hive and Trino give their Parquet files no extension. */
  private static final Pattern DATA_FILE =
      Pattern.compile(
          "(?is).*(\\.(parquet|parq|pq)(" + CODEC_SUFFIX + ")?|" + TEXT_SUFFIX + ")|(.*/)?[^./]+");

  /** A directory such as {@code _day=1} is a partition, as in Spark. */
  private static final Pattern HIDDEN_PATH = Pattern.compile("(?s).*/(\\..*|_[^/=]*(/.*)?)");

  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final int TEXT_BYTES_PER_PARQUET_BYTE = 3;

  InputTable(TableSchema schema, List<Location.Entry> files) {
    this(schema, "", files, Optional.empty());
  }

  /** Whether a path that starts with the table's directory is ignored because of a name in it. */
  public static boolean isHidden(String path) {
    return HIDDEN_PATH.matcher(path).matches();
  }

  static boolean isDataFile(String path) {
    return DATA_FILE.matcher(path).matches();
  }

  /** Returns whether a top-level name is the directory, file or a part of {@code table}. */
  static boolean isNamedAfter(TableSchema table, String name) {
    int length = table.name().length();
    return name.regionMatches(true, 0, table.name(), 0, length)
        && name.substring(length)
            .matches("(?i)|([._-]\\d+)*(" + PARQUET_SUFFIX + "|" + TEXT_SUFFIX + ")");
  }

  /** Returns the files of {@code table}. Throws if it is present twice. */
  public static Optional<InputTable> findInListing(
      List<Location.Entry> listing,
      TableSchema table,
      Predicate<String> isNamedAfter,
      Location root) {
    Map<String, List<Location.Entry>> filesByNamePattern = new TreeMap<>();
    for (Location.Entry file : listing) {
      String path = file.path();
      String topLevelName = StringUtils.substringBefore(path, "/");
      if (!isNamedAfter.test(topLevelName)) {
        continue;
      }
      TableFormatCheck.requirePlainFile(path, root.resolve(topLevelName));
      boolean isDirectoryMarker = file.bytes() == 0 && !path.contains(".");
      boolean isData =
          (path.equals(topLevelName) && CSV_FILE.matcher(path).matches()) || isDataFile(path);
      if (isData && !isHidden(path) && !isDirectoryMarker) {
        String group =
            NUMBER.matcher(topLevelName).replaceAll("#") + TEXT_FILE.matcher(path).matches();
        filesByNamePattern.computeIfAbsent(group, _ -> new ArrayList<>()).add(file);
      }
    }
    if (filesByNamePattern.size() > 1) {
      List<String> paths =
          filesByNamePattern.values().stream().map(group -> group.getFirst().path()).toList();
      throw new UsageException(
          "The table %s is in %s more than once: %s. Keep one."
              .formatted(table.name(), root.getAddress(), String.join(" and ", paths)));
    }
    return filesByNamePattern.values().stream()
        .findFirst()
        .map(files -> files.stream().sorted(comparing(InputTable::getSortKey)).toList())
        .map(files -> new InputTable(table, files));
  }

  public String getName() {
    return schema.name();
  }

  public boolean isText() {
    return TEXT_FILE.matcher(files.getFirst().path()).matches();
  }

  public Optional<TextProfile> findTextProfile() {
    return origin.flatMap(Origin::textProfile);
  }

  /** Whether it is a built-in suite's small CSV table. */
  public boolean isCsv() {
    return origin.isEmpty() && CSV_FILE.matcher(files.getFirst().path()).matches();
  }

  Stream<InputTable> splitByFile() {
    return files.stream().map(file -> new InputTable(schema, parentPath, List.of(file), origin));
  }

  long getTotalBytes() {
    return files.stream().mapToLong(Location.Entry::bytes).sum();
  }

  long estimateOutputBytes() {
    if (findTextProfile().flatMap(TextProfile::findConversionReason).isPresent()) {
      // The converted text exists until the Parquet file is complete.
      return 2 * getTotalBytes();
    }
    return isText() || findTextProfile().isPresent()
        ? getTotalBytes() / TEXT_BYTES_PER_PARQUET_BYTE
        : getTotalBytes();
  }

  /** Returns the Hive partition values of {@code file}, from below the table's own directory. */
  public Map<String, Optional<String>> getPartitionValues(Location.Entry file) {
    return HivePartitions.parsePath(file.path().substring(parentPath.length()));
  }

  private static String getSortKey(Location.Entry file) {
    return NUMBER.matcher(file.path()).replaceAll(match -> leftPad(match.group(), 20, '0'));
  }

  /**
   * Rejects a gap in parts that are named after {@code table}, or {@code part} or {@code data}.
   * Writers leave gaps in other names, and in partitions, where a task has no rows.
   *
   * @param files with paths relative to {@code parent}
   */
  public static void requireNoGaps(String table, List<Location.Entry> files, Location parent) {
    Pattern part =
        Pattern.compile(
            "(?i)(?<prefix>(?:[^/]+/(?:[^/=]+/)*)?(?:"
                + Pattern.quote(table)
                + "|part|data)(?:\\.tbl|\\.dat)?[._-])(?<index>\\d{1,9})"
                + "(?<suffix>_(?<total>\\d{1,9})\\.dat|(?:\\.[a-z]\\w*)*)");
    // dsdgen names its parts <table>_<index>_<total>.dat.
    Map<String, Integer> totals = new TreeMap<>();
    Map<String, NavigableSet<Integer>> indexes = new TreeMap<>();
    for (Location.Entry file : files) {
      Matcher match = part.matcher(file.path());
      if (match.matches()) {
        String total = match.group("total");
        String template = match.group("prefix") + "<n>" + match.group("suffix");
        totals.put(template, total == null ? 0 : Integer.parseInt(total));
        int index = Integer.parseInt(match.group("index"));
        indexes.computeIfAbsent(template, _ -> new TreeSet<>()).add(index);
      }
    }
    indexes.forEach((template, found) -> {
      // For a small table, dsdgen writes all rows into part 1.
      int last = found.last() <= 1 ? 0 : Math.max(found.last(), totals.getOrDefault(template, 0));
      for (int index = 1; found.first() < MIN_NON_INDEX && index <= last; index++) {
        if (!found.contains(index)) {
          throw new UsageException(
              "The table %s has no part %s: %s is numbered up to %s. Restore the part, or renumber the others."
                  .formatted(table, index, parent.getAddress() + "/" + template, last));
        }
      }
    });
  }
}
