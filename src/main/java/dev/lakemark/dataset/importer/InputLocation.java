package dev.lakemark.dataset.importer;

import com.google.common.base.Suppliers;
import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.custom.CustomSuite;
import dev.lakemark.io.Directories;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.StorageService;
import dev.lakemark.spi.suite.DatasetSpec;
import dev.lakemark.spi.suite.PublishedDataset;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;

/** Finds tables in the read-only directory or URI of --input, which is listed on first use. */
public final class InputLocation {
  /** Increment when a change makes the import of the same files produce different rows. */
  private static final int IMPORT_VERSION = 2;

  private final Location root;
  private final Map<String, List<Location.Entry>> localFilesBySuite = new HashMap<>();
  private final Supplier<List<Location.Entry>> objects = Suppliers.memoize(this::listObjects);

  private InputLocation(Location root) {
    this.root = root;
  }

  /** Parses a local path or an object store URI. */
  public static InputLocation of(String address) {
    try {
      return new InputLocation(Location.of(address));
    } catch (UsageException e) {
      throw new UsageException("--input: " + e.getMessage(), e);
    }
  }

  /** Infers the scale factor from row counts. Throws if it contradicts a requested one. */
  public ScaleFactor detectScale(
      Suite suite, List<ScaleFactor> requestedScales, RunOptions options) {
    return new ScaleFactorDetector(this, suite, options).detectScale(requestedScales);
  }

  /** Returns the scale factor of the files that are selected for {@code requestedScale}. */
  public ScaleFactor resolveScale(Suite suite, ScaleFactor requestedScale, RunOptions options) {
    return new ScaleFactorDetector(this, suite, options).resolveScale(requestedScale);
  }

  /** Returns the absolute path or URI. */
  @Override
  public String toString() {
    return root.getAddress();
  }

  public Location getRoot() {
    return root;
  }

  String getDatasetName(DatasetSpec suite) {
    return suite.getName() + "_input_" + Fingerprints.of(root.getAddress()).substring(0, 8);
  }

  public Suite bindSuite(Suite suite, ScaleFactor scale) {
    return suite.getPublishedDataset().isEmpty()
        ? suite
        : suite.withInputFiles(getFileNames(getImportUnits(suite, scale)));
  }

  /** Returns one unit per output file: a table, or a published file that {@code scale} includes. */
  List<InputTable> getImportUnits(DatasetSpec suite, ScaleFactor scale) {
    Optional<PublishedDataset> published = suite.getPublishedDataset();
    if (published.isEmpty()) {
      return getTables(suite);
    }
    List<InputTable> all = getTablesByFile(suite);
    Set<String> used = Set.copyOf(published.get().selectFiles(getFileNames(all), scale));
    return all.stream().filter(unit -> used.contains(unit.files().getFirst().path())).toList();
  }

  static List<String> getFileNames(List<InputTable> units) {
    return units.stream().map(unit -> unit.files().getFirst().path()).toList();
  }

  public static List<String> getColumnSignatures(TableSchema table) {
    return table.columns().stream()
        .map(column -> column.name() + " " + Sql.formatType(column.type()))
        .toList();
  }

  String computeFingerprint(List<InputTable> units) {
    List<Object> parts = new ArrayList<>(List.of(IMPORT_VERSION, root.getAddress()));
    for (InputTable table : units) {
      parts.addAll(getColumnSignatures(table.schema()));
      table
          .origin()
          .map(origin -> origin.root().getAddress())
          .filter(address -> !address.equals(root.getAddress()))
          .ifPresent(parts::add);
      for (Location.Entry file : table.files()) {
        parts.add(file.path() + " " + file.bytes() + " " + file.version());
      }
    }
    return Fingerprints.of(parts.toArray()).substring(0, 16);
  }

  /** Returns the {@code suites} whose tables are all present. Throws if there is none. */
  public List<Suite> findCompleteSuites(List<Suite> suites) {
    List<Suite> completeSuites =
        suites.stream().filter(suite -> findMissingTables(suite).isEmpty()).toList();
    if (completeSuites.isEmpty() && !suites.isEmpty()) {
      Comparator<Suite> byPresentTables =
          Comparator.comparingInt(
              suite -> suite.getTables().size() - findMissingTables(suite).size());
      throw createMissingTablesException(Collections.max(suites, byPresentTables));
    }
    return completeSuites;
  }

  List<InputTable> getTables(DatasetSpec suite) {
    if (suite instanceof CustomSuite customSuite) {
      return customSuite.inputTables();
    }
    return suite.getTables().stream()
        .map(
            table -> findTable(suite, table).orElseThrow(() -> createMissingTablesException(suite)))
        .toList();
  }

  /** Returns one {@link InputTable} per file. */
  List<InputTable> getTablesByFile(DatasetSpec suite) {
    return getTables(suite).stream().flatMap(InputTable::splitByFile).toList();
  }

  /** Throws if an output directory is inside a table, where its files would be imported. */
  void requireOutputOutsideTables(RunOptions options, DatasetSpec suite) {
    listTableEntries(suite).forEach(directory -> requireOutputOutside(options, directory));
  }

  /** Throws if an output directory is inside {@code table}, the directory of a user's table. */
  public static void requireOutputOutside(RunOptions options, Path table) {
    for (Path outputDirectory : List.of(options.workDir(), options.resultsDir())) {
      if (resolveLinks(outputDirectory).startsWith(resolveLinks(table))) {
        throw new UsageException(
            "%s is inside the read-only input table %s. Choose another directory."
                .formatted(outputDirectory, table));
      }
    }
  }

  private Optional<InputTable> findTable(DatasetSpec suite, TableSchema table) {
    Optional<InputTable> found =
        InputTable.findInListing(
            listFiles(suite), table, name -> belongsToTable(suite, table, name), root);
    found.ifPresent(parts -> InputTable.requireNoGaps(table.name(), parts.files(), root));
    return found;
  }

  private static boolean belongsToTable(DatasetSpec suite, TableSchema table, String name) {
    return suite
        .getPublishedDataset()
        .map(published -> published.findTable(name).equals(Optional.of(table.name())))
        .orElseGet(() -> InputTable.isNamedAfter(table, name));
  }

  private List<String> findMissingTables(DatasetSpec suite) {
    return suite.getTables().stream()
        .filter(table -> findTable(suite, table).isEmpty())
        .map(TableSchema::name)
        .toList();
  }

  private UsageException createMissingTablesException(DatasetSpec suite) {
    List<String> missing = findMissingTables(suite);
    String expected =
        suite.getPublishedDataset().stream()
            .flatMap(published -> published.getFiles(ScaleFactor.ONE).stream())
            .filter(source -> missing.contains(source.table()))
            .findFirst()
            .map(example -> "files under their published names, such as that of " + example.uri())
            .orElse(
                "%1$s.parquet, %1$s.tbl, %1$s.dat, numbered parts of these, or a directory %1$s"
                    .formatted(missing.getFirst()));
    return new UsageException(
        "%s has no %s table %s. Lakemark looks for %s."
            .formatted(root.getAddress(), suite.getTitle(), String.join(", ", missing), expected));
  }

  private List<Location.Entry> listFiles(DatasetSpec suite) {
    return root.getLocalPath().isEmpty()
        ? objects.get()
        : localFilesBySuite.computeIfAbsent(
            suite.getName(),
            _ ->
                listTableEntries(suite).stream()
                    .flatMap(entry -> LocalInputFiles.listFiles(entry).stream())
                    .toList());
  }

  private List<Location.Entry> listObjects() {
    List<Location.Entry> files;
    try {
      files = root.listFiles();
    } catch (LakemarkException e) {
      String source =
          root.getStorageService() == StorageService.S3
              ? "AWS's own settings, such as AWS_ENDPOINT_URL, AWS_REGION and AWS_PROFILE."
              : "the environment.";
      throw new UsageException(e.getMessage() + " For --input, these come from " + source, e);
    }
    TableFormatCheck.requireOutsideTable(root);
    return files;
  }

  /** Returns only the entries named after a table, because the directory may hold other data. */
  private List<Path> listTableEntries(DatasetSpec suite) {
    if (root.getLocalPath().filter(path -> !Files.isDirectory(path)).isPresent()) {
      throw new UsageException("The input " + root.getAddress() + " is not a directory.");
    }
    List<TableSchema> tables = suite.getTables();
    return root.getLocalPath().map(Directories::listChildren).orElse(List.of()).stream()
        .filter(entry ->
            tables.stream()
                .anyMatch(table -> belongsToTable(suite, table, entry.getFileName().toString())))
        .toList();
  }

  /** Resolves symbolic links in {@code path}, which need not exist. */
  private static Path resolveLinks(Path path) {
    return Uncheck.get(path.toFile()::getCanonicalFile, () -> "Cannot read " + path).toPath();
  }
}
