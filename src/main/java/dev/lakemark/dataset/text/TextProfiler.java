package dev.lakemark.dataset.text;

import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.source.TextLayout;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads every row of a table's CSV or JSON files once, to infer their {@link TextProfile}. */
final class TextProfiler {
  private static final int MAX_COLUMN_COUNT = 10_000;
  private static final List<Notation> CSV_NOTATIONS =
      List.copyOf(EnumSet.complementOf(EnumSet.of(Notation.ISO_DATE)));

  /** A column has values in only one of the two profiles, and in neither if it is ignored. */
  private record ColumnProfile(
      String name, boolean isIgnored, ScalarProfile csv, JsonProfile json) {}

  private final String table;
  private final Set<String> ignoredColumns;
  private final Map<String, ColumnProfile> columns = new LinkedHashMap<>();
  private @Nullable List<Object> firstLayout;
  private @Nullable String conversionReason;
  private char delimiter = ',';
  private boolean isMultiline;

  TextProfiler(String table, Set<String> ignoredColumns) {
    this.table = table;
    this.ignoredColumns = ignoredColumns;
  }

  TextProfile computeProfile(TableFormat format, List<TextFile> files) {
    boolean isCsv = format.equals(TableFormat.CSV);
    files.forEach(isCsv ? this::readCsv : this::readJson);
    if (columns.isEmpty()) {
      throw files.getFirst().createError("it has no columns");
    }
    Set<Notation> proven = EnumSet.noneOf(Notation.class);
    columns.values().forEach(column -> column.csv.findProvenNotation().ifPresent(proven::add));
    List<Column> typed = new ArrayList<>();
    Map<String, Notation> notations = new HashMap<>();
    columns.forEach((key, column) -> {
      String name = table + "." + key;
      Consumer<String> irregularities =
          values -> requireConversion("the column " + name + " has " + values);
      ColumnType type = column.json.resolveType(irregularities);
      Notation notation = column.csv.selectNotation(name, proven, delimiter).orElse(null);
      if (notation != null) {
        type = column.csv.getType(notation);
        notations.put(column.name, notation);
        column.csv.findIrregularity(notation).ifPresent(irregularities);
      }
      typed.add(new Column(column.name, type));
    });
    return new TextProfile(
        isCsv, new TextLayout(typed, delimiter, isMultiline), notations, conversionReason);
  }

  private void readCsv(TextFile file) {
    CsvPreamble preamble = CsvPreamble.find(file).orElse(null);
    if (preamble == null) {
      requireConversion(file.location().getAddress() + " has no header");
      return;
    }
    CsvRowReader reader = new CsvRowReader(file, preamble);
    List<ColumnProfile> profiles =
        preamble.getColumnNames().stream().map(name -> getColumn(name, file)).toList();
    Supplier<String> position = reader::describePosition;
    reader.readRows(fields -> {
      for (int index = 0; index < profiles.size(); index++) {
        if (!fields.get(index).isEmpty() && !profiles.get(index).isIgnored) {
          profiles.get(index).csv.add(fields.get(index), position);
        }
      }
    });
    // A semicolon in any file makes a decimal comma plausible.
    delimiter = delimiter == ';' ? delimiter : preamble.delimiter();
    isMultiline |= reader.isMultiline();
    reader
        .findIrregularity()
        .ifPresent(problem -> requireConversion(file.location().getAddress() + " has " + problem));
    compareLayout(List.of(preamble.delimiter(), preamble.header()), file, "header or delimiter");
  }

  private void readJson(TextFile file) {
    JsonRecordReader reader = new JsonRecordReader(file);
    Supplier<String> position = reader::describePosition;
    reader.readRecords(object ->
        object
            .asMap()
            .forEach((key, value) -> {
              ColumnProfile column = getColumn(key, file);
              if (!column.name.equals(key)) {
                if (object.keySet().stream().filter(key::equalsIgnoreCase).count() > 1) {
                  throw new UsageException(
                      "There are two keys for the column %s.%s in %s. Rename one."
                          .formatted(table, key, position.get()));
                }
                requireConversion("the key " + column.name + " is also written as " + key);
              }
              if (!column.isIgnored) {
                column.json.add(value, position);
              }
            }));
    isMultiline = reader.isArray();
    compareLayout(List.of(isMultiline), file, "JSON layout");
  }

  private ColumnProfile getColumn(String name, TextFile file) {
    if (name.isEmpty()) {
      throw file.createError("it has an empty key, which cannot name a column");
    }
    ColumnProfile column =
        columns.computeIfAbsent(
            name.toLowerCase(Locale.ROOT),
            key ->
                new ColumnProfile(
                    name,
                    ignoredColumns.contains(key),
                    new ScalarProfile(CSV_NOTATIONS, /* isJson= */ false),
                    new JsonProfile(0)));
    if (columns.size() > MAX_COLUMN_COUNT) {
      throw file.createError("the table has more than " + MAX_COLUMN_COUNT + " columns");
    }
    return column;
  }

  private void compareLayout(List<Object> layout, TextFile file, String description) {
    firstLayout = Objects.requireNonNullElse(firstLayout, layout);
    if (!firstLayout.equals(layout)) {
      requireConversion(
          file.location().getAddress() + " has another " + description + " than the first file");
    }
  }

  private void requireConversion(String reason) {
    conversionReason = Objects.requireNonNullElse(conversionReason, reason);
  }
}
