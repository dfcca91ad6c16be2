package dev.lakemark.dataset.custom;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakemark.dataset.importer.InputTable;
import dev.lakemark.dataset.importer.LocalInputFiles;
import dev.lakemark.dataset.importer.TableFormatCheck;
import dev.lakemark.dataset.text.TextFile;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.TableSchema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;

/** Finds the Parquet, CSV or JSON files at a path of a suite file. */
record PlainFileFinder(ConfigSection config, Location inputRoot) {
  private static final byte[] PARQUET_MAGIC = "PAR1".getBytes(UTF_8);

  /** Returns the table without its columns and its text profile. */
  InputTable findTable(String table, String address) {
    String path = address.replaceFirst("/+$", "");
    Location root = inputRoot;
    if (path.contains("://")) {
      Location location = Location.of(path);
      root =
          location
              .getParent()
              .orElseThrow(() ->
                  config.createUsageException(
                      "the files of " + table + " must be in a directory below " + address));
      path = FilenameUtils.getName(location.getAddress());
    }
    String parent = FilenameUtils.getFullPath(path);
    Location directory = parent.isEmpty() ? root : root.resolve(parent.replaceFirst("(.)/$", "$1"));
    List<Location.Entry> files =
        findFiles(table, directory, root.resolve(path)).stream()
            .map(child -> new Location.Entry(parent + child.path(), child.bytes(), child.version()))
            .toList();
    return new InputTable(
        TableSchema.of(table),
        parent,
        files,
        Optional.of(new InputTable.Origin(root, Optional.empty())));
  }

  /** Returns paths relative to {@code directory}, the parent of {@code location}. */
  private List<Location.Entry> findFiles(String table, Location directory, Location location) {
    String name = FilenameUtils.getName(location.getAddress());
    // A local directory may hold other data, so only the table's entry is listed.
    List<Location.Entry> entries;
    Path entry = location.getLocalPath().orElse(null);
    if (entry != null) {
      entries = Files.exists(entry) ? LocalInputFiles.listFiles(entry) : List.of();
    } else {
      entries = directory.listFiles();
      TableFormatCheck.requireOutsideTable(directory);
    }
    List<Location.Entry> parquetFiles =
        InputTable.findInListing(entries, TableSchema.of(table), name::equals, directory)
            .filter(found -> !found.isText() && !found.isCsv())
            .map(InputTable::files)
            .orElse(List.of());
    List<Location.Entry> textFiles = findTextFiles(entries, name);
    // A manifest in JSON may lie beside Parquet files, and a README beside CSV files.
    List<Location.Entry> files =
        textFiles.isEmpty() || parquetFiles.stream().anyMatch(file -> isParquet(directory, file))
            ? parquetFiles
            : requireOneFormat(table, textFiles);
    if (files.isEmpty()) {
      throw config.createUsageException(
          "there is no Parquet, CSV or JSON file for " + table + " at " + location.getAddress());
    }
    // A single file that the suite file names is complete, even if its name has a part number.
    if (!files.getFirst().path().equals(name)) {
      InputTable.requireNoGaps(table, files, directory);
    }
    return files;
  }

  private static List<Location.Entry> findTextFiles(List<Location.Entry> entries, String name) {
    return entries.stream()
        .filter(file ->
            file.path().equals(name) || (file.path().startsWith(name + "/") && file.bytes() > 0))
        .filter(file ->
            TextFile.findFormat(file.path()).isPresent() && !InputTable.isHidden(file.path()))
        .sorted(Comparator.comparing(Location.Entry::path))
        .toList();
  }

  private List<Location.Entry> requireOneFormat(String table, List<Location.Entry> files) {
    String first = files.getFirst().path();
    for (Location.Entry file : files) {
      if (!TextFile.findFormat(file.path()).equals(TextFile.findFormat(first))) {
        throw config.createUsageException(
            "%s has both CSV and JSON files: %s and %s. Keep one format"
                .formatted(table, first, file.path()));
      }
    }
    return files;
  }

  private static boolean isParquet(Location directory, Location.Entry file) {
    return file.bytes() >= PARQUET_MAGIC.length
        && Arrays.equals(
            directory.resolve(file.path()).readRange(0, PARQUET_MAGIC.length), PARQUET_MAGIC);
  }
}
