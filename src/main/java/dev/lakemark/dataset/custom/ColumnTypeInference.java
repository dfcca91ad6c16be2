package dev.lakemark.dataset.custom;

import dev.lakemark.spi.engine.Importer;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.ColumnType.Kind;
import dev.lakemark.spi.table.StoredType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Selects the column types of a suite file's tables from the types in their files. */
final class ColumnTypeInference {
  private static final int MAX_DECIMAL_PRECISION = 38;

  /** Ordered by range. */
  private static final List<Kind> INTEGER_KINDS = List.of(Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT);

  private ColumnTypeInference() {}

  /**
   * Returns the type for a column that has {@code sourceTypes} in its files, or nothing if one of
   * them is unsupported. The import still checks each value that it converts.
   */
  static Optional<ColumnType> findCommonType(Collection<String> sourceTypes) {
    return findCommonType(sourceTypes.stream().map(StoredType::parse).toList(), 0);
  }

  private static Optional<ColumnType> findCommonType(List<StoredType> storedTypes, int depth) {
    List<StoredType> types =
        storedTypes.stream().filter(type -> !type.name().equals(StoredType.NULL_TYPE)).toList();
    if (types.stream().anyMatch(type -> type.nestedKind().isPresent())) {
      return findNestedType(types, depth);
    }
    // Old writers store a text column as a blob, but none that writes nested columns does.
    if (depth > 0
        && !types.isEmpty()
        && types.stream().allMatch(type -> type.name().equals("BLOB"))) {
      return Optional.of(ColumnType.BINARY);
    }
    ColumnType common = null;
    for (StoredType storedType : types) {
      ColumnType type = parseType(storedType.name());
      if (type == null) {
        return Optional.empty();
      }
      common = common == null ? type : widenTypes(common, type);
    }
    return Optional.of(common == null ? ColumnType.TEXT : common);
  }

  /** A struct has the fields of all {@code types}, whose names are matched in any letter case. */
  private static Optional<ColumnType> findNestedType(List<StoredType> types, int depth) {
    if (depth == ColumnType.MAX_DEPTH
        || types.stream().map(StoredType::nestedKind).distinct().count() > 1) {
      return Optional.empty();
    }
    Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Map<String, List<StoredType>> typesByChild = new LinkedHashMap<>();
    for (StoredType type : types) {
      type.children()
          .forEach((name, child) ->
              typesByChild
                  .computeIfAbsent(
                      spellings.computeIfAbsent(name, _ -> name), _ -> new ArrayList<>())
                  .add(child));
    }
    List<Column> children = new ArrayList<>();
    typesByChild.forEach((name, childTypes) ->
        findCommonType(childTypes, depth + 1)
            .ifPresent(type -> children.add(new Column(name, type))));
    return types
        .getFirst()
        .nestedKind()
        .filter(_ -> children.size() == typesByChild.size())
        .map(kind -> new ColumnType(kind, 0, 0, children));
  }

  private static ColumnType widenTypes(ColumnType left, ColumnType right) {
    if (left.equals(right)) {
      return left;
    }
    List<Kind> kinds = List.of(left.kind(), right.kind());
    for (ColumnType type :
        List.of(ColumnType.BINARY, ColumnType.TEXT, ColumnType.TIMESTAMP, ColumnType.DATE)) {
      if (kinds.contains(type.kind())) {
        return type;
      }
    }
    if (kinds.contains(Kind.FLOAT) || kinds.contains(Kind.DOUBLE)) {
      return ColumnType.DOUBLE;
    }
    if (kinds.contains(Kind.DECIMAL)) {
      int scale = Math.max(left.scale(), right.scale());
      int integerDigits = Math.max(countIntegerDigits(left), countIntegerDigits(right));
      return ColumnType.decimal(Math.min(MAX_DECIMAL_PRECISION, integerDigits + scale), scale);
    }
    return INTEGER_KINDS.indexOf(left.kind()) > INTEGER_KINDS.indexOf(right.kind()) ? left : right;
  }

  private static int countIntegerDigits(ColumnType type) {
    return switch (type.kind()) {
      case SMALLINT -> 5;
      case INTEGER -> 10;
      case BIGINT -> 19;
      default -> type.precision() - type.scale();
    };
  }

  /** Returns the narrowest column type for the importer's name of a type, or null if none. */
  private static @Nullable ColumnType parseType(String type) {
    if (type.matches("DECIMAL\\(\\d+,\\d+\\)")) {
      String[] digits = StringUtils.split(type, "(,)");
      return ColumnType.decimal(Integer.parseInt(digits[1]), Integer.parseInt(digits[2]));
    }
    return switch (type) {
      case "TINYINT", "UTINYINT", "SMALLINT" -> ColumnType.SMALLINT;
      case "USMALLINT", "INTEGER" -> ColumnType.INTEGER;
      case "UINTEGER", "BIGINT" -> ColumnType.BIGINT;
      case "UBIGINT" -> ColumnType.decimal(20, 0);
      case "FLOAT" -> ColumnType.FLOAT;
      case "DOUBLE" -> ColumnType.DOUBLE;
      case "BOOLEAN" -> ColumnType.BOOLEAN;
      case "DATE" -> ColumnType.DATE;
      case "TIMESTAMP", "TIMESTAMP_NS", "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ_NS" ->
          ColumnType.TIMESTAMP;
      case "VARCHAR", "BLOB" -> ColumnType.TEXT;
      case Importer.BINARY_TYPE -> ColumnType.BINARY;
      default -> null;
    };
  }
}
