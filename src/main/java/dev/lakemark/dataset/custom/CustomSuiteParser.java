package dev.lakemark.dataset.custom;

import static dev.lakemark.spi.config.ResourceLoader.readFile;
import static java.util.stream.Collectors.toCollection;

import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.importer.InputLocation;
import dev.lakemark.dataset.importer.InputTable;
import dev.lakemark.io.Json;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.io.FilenameUtils;

/** Parses a suite file: YAML that names tables and directories of SQL files. */
public final class CustomSuiteParser {
  private static final String NAME_PATTERN = "[a-z][a-z0-9_]{0,59}";
  private static final String TABLES = "tables";
  private static final String IGNORE_COLUMNS = "ignore_columns";

  private final Path file;
  private final ConfigSection config;

  public CustomSuiteParser(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new UsageException("There is no suite file " + file + ".");
    }
    this.file = file;
    config = ConfigSection.parse(file.toString(), readFile(file));
    config.rejectUnknownKeys(
        List.of(
            "name",
            "data",
            TABLES,
            StatementFileReader.QUERIES,
            StatementFileReader.WRITES,
            StatementFileReader.CLONE_PATH,
            StatementFileReader.PARAMETERS,
            IGNORE_COLUMNS));
  }

  private CustomSuiteParser(Path file, ConfigSection config) {
    this.file = file;
    this.config = config;
  }

  public Suite parseSuite(RunOptions options) {
    String defaultName = FilenameUtils.getBaseName(file.toString()).replaceAll("\\W", "_");
    String name = parseIdentifier("name", config.findString("name").orElse(defaultName));
    return resolveTables(
        name, new StatementFileReader(file, config, name).readStatements(), options);
  }

  /** Resolves one table as the suite file {@code file} would, which need not exist. */
  public static SourceTable resolveTable(
      Path file, String name, Location location, RunOptions options) {
    String yaml = Json.toLine(Map.of(TABLES, Map.of(name, location.getAddress())));
    var statements = new CustomSuite.Statements(List.of(), List.of(), Optional.empty());
    return new CustomSuiteParser(file, ConfigSection.parse(location.getAddress(), yaml))
        .resolveTables(name, statements, options)
        .sourceTables()
        .getFirst();
  }

  private CustomSuite resolveTables(
      String name, CustomSuite.Statements statements, RunOptions options) {
    String data = config.findString("data").orElse(".");
    InputLocation input =
        InputLocation.of(data.contains("://") ? data : file.resolveSibling(data).toString());
    List<String> keys = config.listKeysInOrder(TABLES);
    if (keys.isEmpty()) {
      throw config.createUsageException("tables is missing");
    }
    Set<String> ignored =
        config.getList(IGNORE_COLUMNS).stream()
            .map(column -> column.toLowerCase(Locale.ROOT))
            .collect(toCollection(TreeSet::new));

    Map<String, SourceTable> tablesByName = new HashMap<>();
    Map<String, String> plainPaths = new LinkedHashMap<>();
    List<String> names = keys.stream().map(key -> parseIdentifier("a table's name", key)).toList();
    try (SourceSession session = new SourceSession(options, ProgressListener.SILENT)) {
      var resolver = new SnapshotResolver(file, input.getRoot(), options, session.getContext());
      for (String table : names) {
        TableEntry entry = TableEntry.parse(config.getSection(TABLES), table);
        resolver
            .resolveTable(entry, ignored)
            .ifPresentOrElse(
                found -> tablesByName.put(table, found),
                () -> plainPaths.put(table, entry.getPlainPath()));
      }
    }
    List<InputTable> inputTables = new ArrayList<>();
    for (var table :
        new FileTableResolver(config, input, options).resolveTables(name, plainPaths, ignored)) {
      inputTables.add(table.input());
      tablesByName.put(table.source().getName(), table.source());
    }
    if (!ignored.isEmpty()) {
      throw config.createUsageException(
          "ignore_columns names %s, which is no table.column here"
              .formatted(ignored.iterator().next()));
    }
    List<SourceTable> tables =
        names.stream().map(table -> Objects.requireNonNull(tablesByName.get(table))).toList();
    List<TableSchema> schemas = tables.stream().map(SourceTable::schema).toList();
    for (Query write : statements.writes()) {
      var _ = WriteStatement.load(write, List.of(), schemas);
    }
    return new CustomSuite(name, input, inputTables, tables, statements, /* inPlace= */ false);
  }

  private String parseIdentifier(String key, String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    if (!lower.matches(NAME_PATTERN)) {
      throw config.createInvalidValueException(
          key, "a letter followed by letters, digits and _", text);
    }
    return lower;
  }
}
