package dev.lakemark.engine.duckdb.importer;

import static dev.lakemark.spi.Sql.quoteIdentifier;
import static dev.lakemark.spi.Sql.quoteLiteral;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.suite.PublishedDataset;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.StoredType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * DuckDB SQL that casts a value to its column's type, and fails if the cast is lossy.
 *
 * @param value an expression over a {@link SourceScan}
 * @param type DuckDB's name for the type of {@code value}
 */
record LosslessCast(String value, String type, Column column) {
  private static final String INTEGER_TYPE = "U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER";
  private static final String EXACT_NUMERIC_TYPE = INTEGER_TYPE + "|DECIMAL.*";

  /** The year must come first, because 01/02/1995 is ambiguous. */
  private static final String DATE_PATTERN =
      "\\d{4}[-/]\\d\\d?[-/]\\d\\d?([ T]00:00(:00(\\.0+)?)?Z?)?";

  /** A cast would drop an offset, and digits beyond the microsecond. */
  private static final String TIMESTAMP_PATTERN =
      "\\d{4}[-/]\\d\\d?[-/]\\d\\d?([ T]\\d\\d?:\\d\\d(:\\d\\d(\\.\\d{1,6}0*)?)?(Z|\\+00(:00)?)?)?";

  /** The casts of a suite file's columns that need no check. The session is in UTC. */
  private static final Set<String> WIDENINGS =
      Set.of(
          "TINYINT to SMALLINT",
          "UTINYINT to SMALLINT",
          "USMALLINT to INTEGER",
          "UINTEGER to BIGINT",
          "UBIGINT to DECIMAL(20,0)",
          "TIMESTAMP WITH TIME ZONE to TIMESTAMP");

  /** Interprets an integer as days or seconds since 1970. */
  LosslessCast withEpochUnit(PublishedDataset.EpochUnit unit) {
    if (!type.matches(INTEGER_TYPE)) {
      return this;
    }
    return switch (unit) {
      case DAYS -> new LosslessCast("(date '1970-01-01' + " + value + "::integer)", "DATE", column);
      case SECONDS ->
          new LosslessCast("make_timestamp(" + value + "::bigint * 1000000)", "TIMESTAMP", column);
    };
  }

  String toSql() {
    String targetType = formatType(column.type());
    if (isSameType(StoredType.parse(type), column.type())) {
      return value;
    }
    if (type.equals(StoredType.NULL_TYPE)) {
      return "null::" + targetType;
    }
    if (column.type().isNested()) {
      return buildNestedCast(StoredType.parse(type), targetType);
    }
    if (column.type().equals(ColumnType.BINARY) && type.equals("VARCHAR")) {
      return "encode(" + value + ")";
    }
    if (WIDENINGS.contains(type + " to " + targetType)) {
      return value + "::" + targetType;
    }
    if (type.equals("BLOB")) {
      String decoded = "try(decode(" + value + "))";
      String text = buildCheckedValue(decoded + " is not null", decoded, "UTF-8 text");
      return new LosslessCast(text, "VARCHAR", column).toSql();
    }
    if (type.equals("TIMESTAMPTZ_NS")) {
      // DuckDB 2.0.0 has no direct cast to TIMESTAMP. The importer's session is in UTC.
      return new LosslessCast(value + "::timestamp_ns", "TIMESTAMP_NS", column).toSql();
    }
    String converted = "try_cast(" + value + " as " + targetType + ")";
    return buildCheckedValue(buildLosslessCondition(converted), converted, targetType);
  }

  /** DuckDB reports REAL under its alias FLOAT. */
  private static String formatType(ColumnType type) {
    return type.equals(ColumnType.FLOAT) ? "FLOAT" : Sql.formatType(type);
  }

  private static boolean isSameType(StoredType stored, ColumnType target) {
    if (!target.isNested()) {
      return stored.name().equals(formatType(target));
    }
    return stored.nestedKind().equals(Optional.of(target.kind()))
        && List.copyOf(stored.children().keySet())
            .equals(target.children().stream().map(Column::name).toList())
        && Streams.zip(
                stored.children().values().stream(),
                target.children().stream().map(Column::type),
                LosslessCast::isSameType)
            .allMatch(Boolean::booleanValue);
  }

  /** Casts each scalar separately, so that each is checked. A field that is not stored is NULL. */
  private String buildNestedCast(StoredType stored, String targetType) {
    if (!stored.nestedKind().equals(Optional.of(column.type().kind()))) {
      return buildCheckedValue("false", "null::" + targetType, targetType);
    }
    String item = "lakemark_item_" + column.type().getDepth();
    return switch (column.type().kind()) {
      case LIST ->
          "list_transform(%s, lambda %s: %s)"
              .formatted(
                  value,
                  item,
                  buildChildCast(stored, column.type().children().getFirst(), _ -> item));
      case MAP ->
          "map_from_entries(list_transform(map_entries(%s), lambda %s: %s))"
              .formatted(value, item, buildStruct(stored, item));
      default ->
          "case when %s is not null then %s end".formatted(value, buildStruct(stored, value));
    };
  }

  private String buildStruct(StoredType stored, String struct) {
    UnaryOperator<String> getField = name -> "(" + struct + ")." + quoteIdentifier(name);
    return column.type().children().stream()
        .map(field -> quoteLiteral(field.name()) + ": " + buildChildCast(stored, field, getField))
        .collect(joining(", ", "{", "}"));
  }

  private String buildChildCast(StoredType stored, Column child, UnaryOperator<String> getValue) {
    Column target = new Column(column.name() + "." + child.name(), child.type());
    return stored.children().entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(child.name()))
        .map(entry ->
            new LosslessCast(getValue.apply(entry.getKey()), entry.getValue().name(), target)
                .toSql())
        .findFirst()
        .orElse("null::" + formatType(child.type()));
  }

  /** Returns SQL for {@code converted} that names the file and value if the condition is false. */
  private String buildCheckedValue(String condition, String converted, String targetType) {
    return "case when %1$s is null or (%2$s) then %3$s else error(%4$s || left(%1$s::varchar, 60) || '\" in ' || %5$s || %6$s) end"
        .formatted(
            value,
            condition,
            converted,
            quoteLiteral("its column " + column.name() + " holds the " + type + " \""),
            quoteIdentifier(SourceScan.FILE_COLUMN),
            quoteLiteral(", which cannot be read as " + targetType + " without loss"));
  }

  private String buildLosslessCondition(String converted) {
    if (type.equals("VARCHAR")) {
      // A cast alone would round.
      return "%s is not null and regexp_full_match(%s, %s)"
          .formatted(converted, value, quoteLiteral(" *(" + getTextPattern() + ") *"));
    }
    String roundTrip = "try_cast(%s as %s) = %s".formatted(converted, type, value);
    return switch (column.type().kind()) {
      // A FLOAT, or a DOUBLE above 2^53, has too few digits to detect a loss.
      case SMALLINT, INTEGER, BIGINT, DECIMAL -> {
        if (!type.equals("DOUBLE")) {
          yield type.matches(EXACT_NUMERIC_TYPE) ? roundTrip : "false";
        }
        // Only a fraction has a binary rounding error.
        String tolerance = column.type().scale() == 0 ? "0" : "1e-15";
        yield "abs(%1$s::double - %2$s) <= %3$s * abs(%2$s) and abs(%2$s) < 2 ** 53"
            .formatted(converted, value, tolerance);
      }
      case FLOAT, DOUBLE -> type.equals("BOOLEAN") ? "false" : roundTrip;
      // A number has lost its leading zeros.
      case TEXT -> "false";
      default -> roundTrip;
    };
  }

  private String getTextPattern() {
    return switch (column.type().kind()) {
      case SMALLINT, INTEGER, BIGINT, DECIMAL ->
          "[+-]?\\d*(\\.\\d{0," + column.type().scale() + "}0*)?";
      case DATE -> DATE_PATTERN;
      case TIMESTAMP -> TIMESTAMP_PATTERN;
      default -> ".*";
    };
  }
}
