package dev.lakemark.spi.table;

import java.util.List;

/**
 * A column's logical type. Precision and scale are 0 unless it is a decimal. Only a suite file's
 * tables have binary and nested types.
 *
 * @param children a list's element, a map's key and value, or a struct's fields
 */
public record ColumnType(Kind kind, int precision, int scale, List<Column> children) {
  /** The largest supported {@link #getDepth depth}. */
  public static final int MAX_DEPTH = 8;

  public static final ColumnType INTEGER = new ColumnType(Kind.INTEGER, 0, 0);
  public static final ColumnType BIGINT = new ColumnType(Kind.BIGINT, 0, 0);
  public static final ColumnType DATE = new ColumnType(Kind.DATE, 0, 0);
  public static final ColumnType TEXT = new ColumnType(Kind.TEXT, 0, 0);
  public static final ColumnType SMALLINT = new ColumnType(Kind.SMALLINT, 0, 0);
  public static final ColumnType DOUBLE = new ColumnType(Kind.DOUBLE, 0, 0);
  public static final ColumnType BOOLEAN = new ColumnType(Kind.BOOLEAN, 0, 0);

  /** Single precision. Only imported tables have it: generators cannot write it. */
  public static final ColumnType FLOAT = new ColumnType(Kind.FLOAT, 0, 0);

  /** Microsecond precision, without a time zone. */
  public static final ColumnType TIMESTAMP = new ColumnType(Kind.TIMESTAMP, 0, 0);

  public static final ColumnType BINARY = new ColumnType(Kind.BINARY, 0, 0);

  public enum Kind {
    INTEGER,
    BIGINT,
    DECIMAL,
    DATE,
    TEXT,
    SMALLINT,
    DOUBLE,
    BOOLEAN,
    TIMESTAMP,
    FLOAT,
    BINARY,
    LIST,
    MAP,
    STRUCT
  }

  public ColumnType {
    children = List.copyOf(children);
  }

  public ColumnType(Kind kind, int precision, int scale) {
    this(kind, precision, scale, List.of());
  }

  public static ColumnType decimal(int precision, int scale) {
    return new ColumnType(Kind.DECIMAL, precision, scale);
  }

  public static ColumnType list(ColumnType element) {
    return new ColumnType(Kind.LIST, 0, 0, List.of(new Column("element", element)));
  }

  public static ColumnType map(ColumnType key, ColumnType value) {
    return new ColumnType(
        Kind.MAP, 0, 0, List.of(new Column("key", key), new Column("value", value)));
  }

  public static ColumnType struct(List<Column> fields) {
    return new ColumnType(Kind.STRUCT, 0, 0, fields);
  }

  public boolean isNested() {
    return !children.isEmpty();
  }

  public boolean isBinaryOrNested() {
    return kind == Kind.BINARY || isNested();
  }

  /** Returns the type of a list's elements. */
  public ColumnType getElementType() {
    return children.getFirst().type();
  }

  /** Returns the type of a map's keys. */
  public ColumnType getKeyType() {
    return children.getFirst().type();
  }

  /** Returns the type of a map's values. */
  public ColumnType getValueType() {
    return children.getLast().type();
  }

  /** Returns the number of nesting levels: 0 for a scalar, and 2 for a list of structs. */
  public int getDepth() {
    return children.stream().mapToInt(child -> child.type().getDepth() + 1).max().orElse(0);
  }

  /** Whether this type, or one nested in it, is of {@code other}. */
  public boolean contains(Kind other) {
    return kind == other || children.stream().anyMatch(child -> child.type().contains(other));
  }

  /** Stored fingerprints depend on this text, so a scalar's has no {@code children}. */
  @Override
  public String toString() {
    return "ColumnType[kind=%s, precision=%s, scale=%s%s]"
        .formatted(kind, precision, scale, isNested() ? ", children=" + children : "");
  }
}
