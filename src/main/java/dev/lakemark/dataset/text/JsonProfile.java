package dev.lakemark.dataset.text;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the type that holds every value at one path of JSON records, in bounded memory. */
final class JsonProfile {
  /** An object with more distinct keys is a map. */
  static final int MAX_FIELD_COUNT = 200;

  private enum Token {
    BOOLEAN,
    NUMBER,
    STRING,
    ARRAY,
    OBJECT
  }

  private final int depth;
  private final Set<Token> tokens = EnumSet.noneOf(Token.class);
  private final Map<String, JsonProfile> fields = new LinkedHashMap<>();
  private @Nullable ScalarProfile scalars;

  /** The elements of an array, or the values of a map. */
  private @Nullable JsonProfile items;

  JsonProfile(int depth) {
    this.depth = depth;
  }

  void add(JsonElement value, Supplier<String> position) {
    if (value.isJsonNull()) {
      return;
    }
    Token token = getToken(value);
    tokens.add(token);
    if (isJsonText()) {
      return;
    }
    switch (token) {
      case ARRAY -> value.getAsJsonArray().forEach(element -> getItems().add(element, position));
      case OBJECT ->
          value
              .getAsJsonObject()
              .asMap()
              .forEach((key, member) -> getMember(key).add(member, position));
      default -> {
        if (scalars == null) {
          scalars = new ScalarProfile(List.of(getNotation(token)), /* isJson= */ true);
        }
        scalars.add(value.getAsString(), position);
      }
    }
  }

  /** Passes the values that engines would misread to {@code irregularities}, as noun phrases. */
  ColumnType resolveType(Consumer<String> irregularities) {
    if (isJsonText()) {
      irregularities.accept(
          tokens.size() > 1
              ? "values of several JSON types"
              : "more than " + ColumnType.MAX_DEPTH + " nesting levels");
      return ColumnType.TEXT;
    }
    if (scalars != null) {
      Notation notation = scalars.findProvenNotation().orElse(null);
      if (notation == null) {
        if (tokens.contains(Token.NUMBER)) {
          irregularities.accept("numbers beyond the range of a double");
        }
        return ColumnType.TEXT;
      }
      scalars.findIrregularity(notation).ifPresent(irregularities);
      return scalars.getType(notation);
    }
    if (tokens.isEmpty()) {
      return ColumnType.TEXT;
    }
    if (fields.isEmpty()) {
      ColumnType itemType = getItems().resolveType(irregularities);
      return tokens.contains(Token.ARRAY)
          ? ColumnType.list(itemType)
          : ColumnType.map(ColumnType.TEXT, itemType);
    }
    List<Column> columns = new ArrayList<>();
    fields.forEach(
        (name, field) -> columns.add(new Column(name, field.resolveType(irregularities))));
    return ColumnType.struct(columns);
  }

  private boolean isJsonText() {
    return tokens.size() > 1
        || (depth == ColumnType.MAX_DEPTH
            && (tokens.contains(Token.ARRAY) || tokens.contains(Token.OBJECT)));
  }

  private JsonProfile getItems() {
    if (items == null) {
      items = new JsonProfile(depth + 1);
    }
    return items;
  }

  /** SQL has no empty field name, and none that differ only in letter case. */
  private JsonProfile getMember(String key) {
    JsonProfile field = fields.get(key);
    if (field != null) {
      return field;
    }
    if (items != null
        || key.isEmpty()
        || fields.size() == MAX_FIELD_COUNT
        || fields.keySet().stream().anyMatch(key::equalsIgnoreCase)) {
      return mergeFieldsIntoItems();
    }
    return fields.computeIfAbsent(key, _ -> new JsonProfile(depth + 1));
  }

  private JsonProfile mergeFieldsIntoItems() {
    fields.values().forEach(field -> getItems().merge(field));
    fields.clear();
    return getItems();
  }

  private void merge(JsonProfile other) {
    tokens.addAll(other.tokens);
    if (isJsonText()) {
      return;
    }
    if (scalars == null) {
      scalars = other.scalars;
    } else if (other.scalars != null) {
      scalars.merge(other.scalars);
    }
    if (other.items != null) {
      mergeFieldsIntoItems().merge(other.items);
    }
    other.fields.forEach((key, field) -> getMember(key).merge(field));
  }

  private static Token getToken(JsonElement value) {
    if (value instanceof JsonPrimitive primitive) {
      return primitive.isString()
          ? Token.STRING
          : primitive.isNumber() ? Token.NUMBER : Token.BOOLEAN;
    }
    return value.isJsonArray() ? Token.ARRAY : Token.OBJECT;
  }

  private static Notation getNotation(Token token) {
    return switch (token) {
      case BOOLEAN -> Notation.BOOLEAN;
      case NUMBER -> Notation.DECIMAL_POINT;
      default -> Notation.ISO_DATE;
    };
  }
}
