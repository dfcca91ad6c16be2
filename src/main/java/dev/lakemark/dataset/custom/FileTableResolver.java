package dev.lakemark.dataset.custom;

import com.google.common.collect.Sets;
import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.importer.InputLocation;
import dev.lakemark.dataset.importer.InputReader;
import dev.lakemark.dataset.importer.InputTable;
import dev.lakemark.dataset.text.TextFile;
import dev.lakemark.dataset.text.TextProfile;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.Importer;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.StoredType;
import dev.lakemark.spi.table.TableSchema;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Resolves a suite file's tables that have no table format to their files and column types. */
record FileTableResolver(ConfigSection config, InputLocation input, RunOptions options) {
  /** One table, as the import reads it and as engines query it in place. */
  record ResolvedTable(InputTable input, SourceTable source) {}

  /**
   * Returns one table for each entry of {@code paths}, in order.
   *
   * @param ignored table.column names in lower case; those that exist are removed from the set
   */
  List<ResolvedTable> resolveTables(String suite, Map<String, String> paths, Set<String> ignored) {
    if (paths.isEmpty()) {
      return List.of();
    }
    PlainFileFinder finder = new PlainFileFinder(config, input.getRoot());
    List<InputTable> untyped = new ArrayList<>();
    paths.forEach((table, path) ->
        untyped.add(addTextProfile(requirePinned(finder.findTable(table, path)), ignored)));
    var statements = new CustomSuite.Statements(List.of(), List.of(), Optional.empty());
    Suite untypedSuite = new CustomSuite(suite, input, untyped, List.of(), statements, false);
    Function<InputReader, List<ResolvedTable>> readTypes =
        reader ->
            untyped.stream()
                .map(table -> resolveTable(table, reader.readColumnTypes(table), ignored))
                .toList();
    return InputReader.inspect(input, untypedSuite, options, readTypes);
  }

  /** Plain files have no earlier version to read, so a change ends the run. */
  private InputTable requirePinned(InputTable table) {
    String pin = options.sourcePins().get(table.getName());
    if (pin != null && !pin.equals(createSnapshot(table, Optional.empty()).getPin())) {
      throw new UsageException(
          "The files of the table %s have changed since the run started. Run it again when nothing writes to them."
              .formatted(table.getName()));
    }
    return table;
  }

  private InputTable addTextProfile(InputTable table, Set<String> ignored) {
    if (TextFile.findFormat(table.files().getFirst().path()).isEmpty()) {
      return table;
    }
    String prefix = table.getName() + ".";
    Set<String> ignoredColumns =
        ignored.stream()
            .filter(name -> name.startsWith(prefix))
            .map(name -> name.substring(prefix.length()))
            .collect(Collectors.toSet());
    Location root = table.origin().orElseThrow().root();
    TextProfile profile =
        TextProfile.load(table.getName(), root, table.files(), ignoredColumns, options.workDir());
    return new InputTable(
        table.schema(),
        table.parentPath(),
        table.files(),
        Optional.of(new InputTable.Origin(root, Optional.of(profile))));
  }

  /** Omits the columns that are in {@code ignored}, and removes them from that set. */
  private ResolvedTable resolveTable(
      InputTable table, Map<String, Set<String>> storedTypes, Set<String> ignored) {
    Map<String, Supplier<ColumnType>> types = new LinkedHashMap<>();
    String prefix = table.getName() + ".";
    table
        .findTextProfile()
        .ifPresent(profile ->
            profile
                .getLayout()
                .columns()
                .forEach(
                    column -> types.put(column.name().toLowerCase(Locale.ROOT), column::type)));
    storedTypes.forEach(
        (column, names) -> types.putIfAbsent(column, () -> selectType(prefix + column, names)));
    types.keySet().removeIf(column -> ignored.remove(prefix + column));
    List<Column> columns = new ArrayList<>();
    types.forEach((column, type) -> columns.add(new Column(column, type.get())));
    TableSchema schema = new TableSchema(table.getName(), columns);

    Set<TableFeature> features = EnumSet.noneOf(TableFeature.class);
    Optional<String> conversionReason =
        table.findTextProfile().flatMap(TextProfile::findConversionReason);
    for (Column column : columns) {
      Set<String> names = storedTypes.getOrDefault(column.name(), Set.of());
      if (column.type().isNested()) {
        features.add(TableFeature.NESTED_COLUMNS);
      }
      if (names.size() > 1) {
        features.add(TableFeature.SCHEMA_EVOLUTION);
      }
      if (Sets.difference(names, Set.of(StoredType.NULL_TYPE, Importer.BINARY_TYPE)).size() > 1) {
        conversionReason =
            Optional.of(
                "its files store the column %s as %s"
                    .formatted(column.name(), formatTypes(names, " and ")));
      }
    }
    TableSnapshot.Files snapshot = createSnapshot(table, conversionReason);
    List<String> addresses =
        snapshot.getSourceFiles().stream().map(Importer.SourceFile::uri).toList();
    long totalBytes = table.files().stream().mapToLong(Location.Entry::bytes).sum();
    return new ResolvedTable(
        new InputTable(schema, table.parentPath(), table.files(), table.origin()),
        new SourceTable(
            schema, snapshot, features, new TableFiles(addresses, List.of(), totalBytes)));
  }

  private static TableSnapshot.Files createSnapshot(
      InputTable table, Optional<String> conversionReason) {
    Optional<TextProfile> profile = table.findTextProfile();
    var partitionValues = new HashMap<String, Map<String, Optional<String>>>();
    table.files().forEach(file -> partitionValues.put(file.path(), table.getPartitionValues(file)));
    return new TableSnapshot.Files(
        profile.map(TextProfile::getFormat).orElse(TableFormat.PARQUET),
        table.origin().orElseThrow().root(),
        table.files(),
        partitionValues,
        profile.map(TextProfile::getLayout),
        conversionReason);
  }

  private ColumnType selectType(String column, Set<String> sourceTypes) {
    return ColumnTypeInference.findCommonType(sourceTypes)
        .orElseThrow(() ->
            config.createUsageException(
                "%s has the type %s, which Lakemark cannot check%s. List it under ignore_columns"
                    .formatted(
                        column,
                        formatTypes(sourceTypes, " or "),
                        sourceTypes.stream()
                                .anyMatch(name -> StoredType.parse(name).nestedKind().isPresent())
                            ? " (nested types may have " + ColumnType.MAX_DEPTH + " levels)"
                            : "")));
  }

  private static String formatTypes(Set<String> names, String conjunction) {
    return String.join(conjunction, Sets.difference(names, Set.of(StoredType.NULL_TYPE)));
  }
}
