package dev.lakemark.admin;

import static java.util.Comparator.naturalOrder;

import dev.lakemark.dataset.Manifest;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.source.SourceFormat;
import dev.lakemark.spi.storage.Location;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;

/** Finds the tables at or below a location, by their metadata and file names. It only reads. */
public final class TableFinder {
  private static final int MAX_DEPTH = 4;
  private static final int MAX_DIRECTORY_COUNT = 10_000;
  private static final int MAX_TABLE_COUNT = 200;

  private static final Pattern DATA_FILE =
      Pattern.compile("(?is).+\\.(parquet|parq|pq|(csv|tsv|json|jsonl|ndjson)(\\.gz)?)");

  /** The names that writers give the parts of one table: a counter, a UUID or a generic word. */
  private static final Pattern PART_FILE =
      Pattern.compile(
          "(?is)((part|data)([-_.].*)?|[\\d_-]+|.*\\p{XDigit}{8}-\\p{XDigit}{4}-.*)\\..+");

  /** {@code format} is empty for plain files. */
  public record FoundTable(Location location, Optional<SourceFormat> format) {}

  private final Location root;
  private final List<FoundTable> tables = new ArrayList<>();
  private int directoryCount;

  private TableFinder(Location root) {
    this.root = root;
  }

  /** Throws if there is no table, or if {@code root} holds too much to search. */
  public static List<FoundTable> findTables(Location root) {
    if (root.getLocalPath().filter(Files::notExists).isPresent()) {
      throw new UsageException(root.getAddress() + " does not exist.");
    }
    TableFinder finder = new TableFinder(root);
    finder.search(root, 0);
    if (finder.tables.isEmpty()) {
      throw new UsageException(
          "There is no Delta, Iceberg, DuckLake, Parquet, CSV or JSON table in %s or the %s levels below it."
              .formatted(root.getAddress(), MAX_DEPTH));
    }
    return List.copyOf(finder.tables);
  }

  private void search(Location location, int depth) {
    Optional<SourceFormat> format =
        SourceFormat.loadAll().stream().filter(each -> each.isTable(location)).findFirst();
    if (format.isPresent() || isDataFile(location)) {
      addTable(location, format);
      return;
    }
    List<String> names = listVisibleNames(location);
    if (isPlainTable(names)) {
      addTable(location, Optional.empty());
    } else if (depth < MAX_DEPTH) {
      names.forEach(name -> search(location.resolve(name), depth + 1));
    }
  }

  private static boolean isDataFile(Location location) {
    return DATA_FILE.matcher(location.getAddress()).matches()
        && location.getLocalPath().filter(Files::isDirectory).isEmpty();
  }

  /** Whether a directory with these entries is one table, and not a collection of tables. */
  private static boolean isPlainTable(List<String> names) {
    List<String> files = names.stream().filter(DATA_FILE.asMatchPredicate()).toList();
    long patternCount = files.stream().map(name -> name.replaceAll("\\d+", "#")).distinct().count();
    return names.stream().anyMatch(name -> name.contains("="))
        || files.stream().anyMatch(PART_FILE.asMatchPredicate())
        || (files.size() > 1 && patternCount == 1);
  }

  /** A DuckLake's data directory is named after its metadata file, and belongs to that. */
  private List<String> listVisibleNames(Location location) {
    if (location.getLocalPath().filter(Files::isRegularFile).isPresent()) {
      return List.of();
    }
    requireAtMost(++directoryCount, MAX_DIRECTORY_COUNT, "directories");
    Collection<String> names =
        location
            .getLocalPath()
            .<Collection<String>>map(directory ->
                Directories.listChildren(directory).stream()
                    .map(child -> child.getFileName().toString())
                    .toList())
            .orElseGet(location::listChildNames);
    return names.stream()
        .filter(name -> !name.matches("(?s)\\..*|_[^=]*") && !name.equals(Manifest.FILE_NAME))
        .filter(
            name -> !name.endsWith(".files") || !names.contains(FilenameUtils.getBaseName(name)))
        .sorted(naturalOrder())
        .toList();
  }

  private void addTable(Location location, Optional<SourceFormat> format) {
    tables.add(new FoundTable(location, format));
    requireAtMost(tables.size(), MAX_TABLE_COUNT, "tables");
  }

  private void requireAtMost(int count, int maxCount, String noun) {
    if (count > maxCount) {
      throw new UsageException(
          "%s has more than %s %s. Name a directory below it."
              .formatted(root.getAddress(), maxCount, noun));
    }
  }
}
