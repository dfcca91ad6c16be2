package dev.lakemark.dataset.importer;

import dev.lakemark.config.BenchmarkConfig;
import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.CsvTables;
import dev.lakemark.dataset.custom.CustomSuite;
import dev.lakemark.dataset.text.TextFile;
import dev.lakemark.dataset.text.TextProfile;
import dev.lakemark.engine.Engines;
import dev.lakemark.io.Directories;
import dev.lakemark.io.TempDirectory;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.engine.Capability;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.Importer;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.DatasetSpec;
import dev.lakemark.spi.suite.PublishedDataset;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.storage.LocalLocation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads input tables with the default reference engine and converts them to the suite's schema. */
public final class InputReader implements AutoCloseable {
  private final InputLocation input;
  private final DatasetSpec suite;
  private final Path spillDirectory;
  private final ProgressListener progress;
  private final Engine engine;
  private final CatalogConnection connection;
  private final Importer importer;

  /** Starts the engine, which extracts its native library to {@code cacheDirectory}. */
  InputReader(
      InputLocation input,
      DatasetSpec suite,
      List<SourceTable> snapshots,
      RunOptions options,
      Path cacheDirectory,
      Path spillDirectory,
      ProgressListener progress) {
    this.input = input;
    this.suite = suite;
    this.spillDirectory = spillDirectory;
    this.progress = progress;
    EngineConfig config = loadEngineConfig(options, snapshots).resolveForFiles(input.getRoot());
    int threads = Runtime.getRuntime().availableProcessors();
    EngineContext context = new EngineContext(cacheDirectory, spillDirectory, threads, progress);
    engine = Engines.startEngine(config, context);
    try {
      connection = engine.connect(new NamespaceHandle.Parquet(input.getRoot()));
      String problem = "this type of engine cannot import files";
      importer =
          connection
              .findImporter()
              .orElseThrow(() -> config.section().createUsageException(problem));
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  /** Returns why the live rows of {@code snapshots} cannot be copied, or empty if they can. */
  public static Optional<String> checkCopySupport(RunOptions options, List<SourceTable> snapshots) {
    return loadEngineConfig(options, snapshots)
        .checkSourceSupport(snapshots)
        .map(reason -> "the live rows cannot be copied, because " + reason);
  }

  private static EngineConfig loadEngineConfig(RunOptions options, List<SourceTable> snapshots) {
    return EngineConfig.of(options.loadEngineFile(BenchmarkConfig.DEFAULT_REFERENCE_ENGINE))
        .resolveForTables(snapshots);
  }

  /** Applies {@code action} to a reader that writes nothing to the work directory. */
  public static <T> T inspect(
      InputLocation input, DatasetSpec suite, RunOptions options, Function<InputReader, T> action) {
    try (TempDirectory temp = TempDirectory.createInSystemTemp();
        InputReader reader =
            new InputReader(
                input,
                suite,
                List.of(),
                options,
                temp.getPath(),
                temp.getPath(),
                ProgressListener.SILENT)) {
      return action.apply(reader);
    }
  }

  /**
   * Returns the engine's names for the types of each column, by lower-case name, in order. Of CSV
   * and JSON, it returns only the partition columns.
   */
  public Map<String, Set<String>> readColumnTypes(InputTable table) {
    Map<String, Set<String>> types =
        new LinkedHashMap<>(
            table.findTextProfile().isPresent()
                ? Map.of()
                : readTable(table, importer::getColumnTypes));
    Map<String, List<String>> partitionValues = new LinkedHashMap<>();
    for (Location.Entry file : table.files()) {
      Map<String, Optional<String>> partition = table.getPartitionValues(file);
      partition.forEach((key, value) ->
          partitionValues
              .computeIfAbsent(key, _ -> new ArrayList<>())
              .addAll(value.stream().toList()));
    }
    partitionValues.forEach(
        (key, values) -> types.putIfAbsent(key, Set.of(HivePartitions.inferType(values))));
    return types;
  }

  long countRows(InputTable table) {
    return readTable(table, importer::countRows);
  }

  /** Returns the number of rows. */
  long copyTable(InputTable table, Path file) {
    Directories.createParent(file);
    Importer.Result result =
        readTable(
            table,
            source -> importer.copyToParquet(source, names -> mapFields(table, names), file));
    if (!result.trimmedColumns().isEmpty()) {
      progress.printMessage(
          "Removed the trailing blanks of padded CHAR columns in the copy of %s: %s."
              .formatted(table.getName(), String.join(", ", result.trimmedColumns())));
    }
    return result.rowCount();
  }

  /** Returns the number of rows. */
  long copyLiveRows(SourceTable table, Path file) {
    Directories.createParent(file);
    try {
      connection.getCapability(Capability.SourceTables.class).registerSourceTables(List.of(table));
      return importer.exportTable(table.schema(), file);
    } catch (EngineException.OutOfMemory e) {
      throw e;
    } catch (EngineException e) {
      throw new UsageException("Cannot copy " + table.describe() + ": " + e.getMessage(), e);
    }
  }

  void writeAsCsv(Path parquet, Path csv) {
    importer.writeAsCsv(parquet, csv);
  }

  @Override
  public void close() {
    try (engine) {
      connection.close();
    }
  }

  private <T> T readTable(InputTable table, Function<Importer.Source, T> action) {
    try {
      return action.apply(createSource(table));
    } catch (EngineException.OutOfMemory e) {
      throw e;
    } catch (EngineException e) {
      throw new UsageException(formatError(table, String.valueOf(e.getMessage())), e);
    } finally {
      new LocalLocation(getConversionDirectory()).delete();
    }
  }

  private Importer.Source createSource(InputTable table) {
    if (table.isCsv()) {
      return new Importer.Csv(normalizeCsv(table));
    }
    Location root = getRoot(table);
    if (!root.getAddress().equals(input.getRoot().getAddress())) {
      engine.configureStorageAccess(root);
    }
    TextProfile profile = table.findTextProfile().orElse(null);
    List<Importer.SourceFile> files = new ArrayList<>();
    for (Location.Entry file : table.files()) {
      Location location = root.resolve(file.path());
      if (profile != null && profile.findConversionReason().isPresent()) {
        Path converted =
            Directories.create(getConversionDirectory()).resolve(files.size() + ".txt");
        profile.convertFile(new TextFile(location, file.bytes()), converted);
        location = new LocalLocation(converted);
      }
      files.add(new Importer.SourceFile(location.getAddress(), table.getPartitionValues(file)));
    }
    if (profile != null) {
      return new Importer.Typed(profile.getFormat(), files, profile.getLayout());
    }
    return table.isText()
        ? new Importer.Text(files, table.schema().getColumnNames())
        : new Importer.Parquet(files);
  }

  private Location getRoot(InputTable table) {
    return table.origin().map(InputTable.Origin::root).orElse(input.getRoot());
  }

  private Path getConversionDirectory() {
    return spillDirectory.resolve("converted");
  }

  private Path normalizeCsv(InputTable table) {
    Location file = input.getRoot().resolve(table.files().getFirst().path());
    try {
      List<List<String>> rows =
          new LenientCsvReader(file, table.getTotalBytes(), table.schema()).readRows();
      return spillDirectory.resolve(
          CsvTables.writeTable(new LocalLocation(spillDirectory), table.schema(), rows).path());
    } catch (LenientCsvReader.CsvFormatException e) {
      throw new UsageException(formatError(table, e.getReason()), e);
    }
  }

  private List<Importer.Field> mapFields(InputTable table, Set<String> sourceColumns) {
    Optional<PublishedDataset> published = suite.getPublishedDataset();
    boolean isCustom = suite instanceof CustomSuite;
    List<Importer.Field> fields = new ArrayList<>();
    for (Column column : table.schema().columns()) {
      String name = column.name();
      // A suite file's columns come from any of its parts, so a file may lack one.
      boolean isOptional =
          isCustom
              || published.filter(data -> data.getOptionalColumns().contains(name)).isPresent();
      // Published files are not padded, and a custom suite keeps its trailing blanks.
      boolean mayBePadded =
          published.isEmpty() && !isCustom && column.type().equals(ColumnType.TEXT);
      String source = findSourceColumn(table, name, isOptional, sourceColumns);
      var epochUnit = published.map(data -> data.getEpochUnits().get(name));
      fields.add(new Importer.Field(column, source, isOptional, epochUnit, mayBePadded));
    }
    return fields;
  }

  /** Returns the lower-case name of {@code column} in the source. */
  private String findSourceColumn(
      InputTable table, String column, boolean isOptional, Set<String> sourceColumns) {
    String legacy = suite.getLegacyColumnNames().getOrDefault(column, column);
    List<String> found =
        sourceColumns.stream()
            .filter(name -> name.equalsIgnoreCase(column) || name.equalsIgnoreCase(legacy))
            .sorted()
            .toList();
    if (found.size() > 1) {
      String problem =
          "it has both " + String.join(" and ", found) + ", which name the same column";
      throw new UsageException(formatError(table, problem));
    }
    if (found.isEmpty() && !isOptional) {
      throw new UsageException(formatError(table, "it has no column " + column));
    }
    return found.isEmpty() ? column.toLowerCase(Locale.ROOT) : found.getFirst();
  }

  private String formatError(InputTable table, String problem) {
    String source =
        suite.getPublishedDataset().isPresent()
            ? input.getRoot().resolve(table.files().getFirst().path()).getAddress()
            : getRoot(table).getAddress();
    return "Cannot import " + table.getName() + " from " + source + ": " + problem + ".";
  }
}
