package dev.lakemark.dataset.text;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rewrites a CSV or JSON file so that an engine reads exactly the values that it has. */
record TextConverter(TextFile file, List<Column> columns, Writer writer) {
  /** {@code notations} has the columns that are not text, by name. */
  void convertCsv(Map<String, Notation> notations) {
    writeCsvRow(columns.stream().map(Column::name).toList());
    CsvPreamble preamble = CsvPreamble.find(file).orElse(null);
    if (preamble == null) {
      return;
    }
    List<String> names =
        preamble.getColumnNames().stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    int[] positions =
        columns.stream()
            .mapToInt(column -> names.indexOf(column.name().toLowerCase(Locale.ROOT)))
            .toArray();
    new CsvRowReader(file, preamble)
        .readRows(fields -> {
          List<String> row = new ArrayList<>(positions.length);
          for (Column column : columns) {
            int position = positions[row.size()];
            String text = position < 0 ? "" : fields.get(position);
            Notation notation = notations.get(column.name());
            if (notation != null && !column.type().equals(ColumnType.TEXT)) {
              String stripped = ScalarProfile.strip(text);
              text =
                  ScalarProfile.NULL_MARKERS.contains(stripped)
                      ? ""
                      : convertScalar(stripped, notation);
            }
            row.add(text);
          }
          writeCsvRow(row);
        });
  }

  void convertJson() {
    Map<String, Column> columnsByKey =
        Maps.uniqueIndex(columns, column -> column.name().toLowerCase(Locale.ROOT));
    new JsonRecordReader(file)
        .readRecords(object -> {
          JsonObject converted = new JsonObject();
          object
              .asMap()
              .forEach((key, value) -> {
                Column column = requireProfiled(columnsByKey.get(key.toLowerCase(Locale.ROOT)));
                converted.add(column.name(), convertValue(value, column.type()));
              });
          writeLine(converted.toString());
        });
  }

  /** Writes numbers as strings, which no parser rounds to a double. */
  private JsonElement convertValue(JsonElement value, ColumnType type) {
    if (value.isJsonNull()) {
      return value;
    }
    return switch (type.kind()) {
      case TEXT ->
          new JsonPrimitive(value.isJsonPrimitive() ? value.getAsString() : value.toString());
      case BOOLEAN, DOUBLE -> value;
      case DATE, TIMESTAMP ->
          new JsonPrimitive(convertScalar(value.getAsString(), Notation.ISO_DATE));
      case LIST -> {
        value
            .getAsJsonArray()
            .asList()
            .replaceAll(element -> convertValue(element, type.getElementType()));
        yield value;
      }
      case MAP -> {
        value
            .getAsJsonObject()
            .asMap()
            .replaceAll((_, member) -> convertValue(member, type.getValueType()));
        yield value;
      }
      case STRUCT -> {
        Map<String, JsonElement> members = value.getAsJsonObject().asMap();
        type.children()
            .forEach(field ->
                members.computeIfPresent(
                    field.name(), (_, member) -> convertValue(member, field.type())));
        yield value;
      }
      default -> new JsonPrimitive(convertScalar(value.getAsString(), Notation.DECIMAL_POINT));
    };
  }

  private String convertScalar(String text, Notation notation) {
    return switch (requireProfiled(notation.parse(text)).value()) {
      case BigDecimal number -> number.toPlainString();
      case LocalDateTime time -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
      case Object other -> other.toString();
    };
  }

  private <T> T requireProfiled(@Nullable T value) {
    if (value == null) {
      throw file.createError("it has changed since its types were inferred. Run the command again");
    }
    return value;
  }

  private void writeCsvRow(List<String> fields) {
    writeLine(fields.stream().map(field -> Sql.quoteWith("\"", field)).collect(joining(",")));
  }

  private void writeLine(String line) {
    // Not an UncheckedIOException, which TextFile would report as a failure to read.
    try {
      writer.append(line).append('\n');
    } catch (IOException e) {
      throw new LakemarkException(
          "Cannot write the converted copy of "
              + file.location().getAddress()
              + ": "
              + e.getMessage(),
          e);
    }
  }
}
