package dev.lakemark.dataset.importer;

import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.storage.Location;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/** Rejects the data files of a table format, which may hold deleted and replaced rows. */
public final class TableFormatCheck {
  static final String DELTA_LOG = "_delta_log";
  private static final String INSIDE_TABLE = " is inside the Delta or Iceberg table ";
  private static final String ICEBERG_METADATA = "metadata";
  private static final Pattern ICEBERG_METADATA_FILE =
      Pattern.compile(".*\\.metadata\\.json(\\.gz)?");

  /** DuckLake's metadata is in a database, so only the names of its data files identify it. */
  private static final Pattern DUCKLAKE_FILE =
      Pattern.compile("(.*/)?ducklake-\\p{XDigit}{8}-[^/]*\\.parquet");

  private TableFormatCheck() {}

  /** Rejects {@code table} if {@code path}, one of its files, belongs to a table format. */
  static void requirePlainFile(String path, Location table) {
    if (path.contains("/" + DELTA_LOG + "/") || ICEBERG_METADATA_FILE.matcher(path).matches()) {
      throw createUsageException(table.getAddress() + " is a Delta or Iceberg table");
    }
    if (DUCKLAKE_FILE.matcher(path).matches()) {
      throw createUsageException(table.getAddress() + " is part of a DuckLake table");
    }
  }

  /** Rejects {@code path} if a directory above {@code realPath}, its link target, is a table. */
  static void requireOutsideTable(Path path, Path realPath) {
    for (Path parent = realPath.getParent(); parent != null; parent = parent.getParent()) {
      // Null if the directory is missing or unreadable.
      String[] metadata = parent.resolve(ICEBERG_METADATA).toFile().list();
      if (Files.isDirectory(parent.resolve(DELTA_LOG))
          || hasIcebergMetadata(Stream.of(ArrayUtils.nullToEmpty(metadata)))) {
        throw createUsageException(path + INSIDE_TABLE + parent);
      }
    }
  }

  /** Rejects a {@code directory} in an object store that is a table, or is inside one. */
  public static void requireOutsideTable(Location directory) {
    for (Location parent = directory; parent != null; parent = parent.getParent().orElse(null)) {
      if (!listIfPermitted(parent.resolve(DELTA_LOG)).isEmpty()
          || hasIcebergMetadata(
              listIfPermitted(parent.resolve(ICEBERG_METADATA)).stream()
                  .filter(path -> !path.contains("/")))) {
        throw createUsageException(directory.getAddress() + INSIDE_TABLE + parent.getAddress());
      }
    }
  }

  /** An access policy may allow only the input's own prefix, which was listed before this. */
  private static List<String> listIfPermitted(Location directory) {
    try {
      return directory.listFiles().stream().map(Location.Entry::path).toList();
    } catch (LakemarkException _) {
      return List.of();
    }
  }

  private static boolean hasIcebergMetadata(Stream<String> fileNames) {
    return fileNames.anyMatch(ICEBERG_METADATA_FILE.asMatchPredicate());
  }

  private static UsageException createUsageException(String problem) {
    return new UsageException(
        problem
            + ", whose files may hold deleted rows. Name the whole table in a suite file, which lakemark init writes.");
  }
}
