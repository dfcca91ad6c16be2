package dev.lakemark.verify;

import static dev.lakemark.verify.TableChecksum.ALPHABET;
import static dev.lakemark.verify.TableChecksum.MODULUS;
import static dev.lakemark.verify.TableChecksum.NULL_CODE;
import static dev.lakemark.verify.TableChecksum.WEIGHT_BASE;

import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.verify.compare.ExpectedResult;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Updates a {@link TableChecksum} row by row, without an engine. It computes the same codes as the
 * checksum's SQL.
 */
public final class ChecksumAccumulator {
  /** A decimal has a code only if its unscaled magnitude is below this. */
  private static final long DECIMAL_LIMIT = 100_000_000_000_000L;

  private final List<Column> columns;
  private final QueryResult initial;
  private final long[] valueCounts;
  private final long[] codeSums;
  private final BigDecimal[] decimalSums;
  private long rowCount;
  private long rowCodeSum;

  /** {@code initial} is the checksum of {@code table} before the changes. */
  public ChecksumAccumulator(TableSchema table, ExpectedResult initial) {
    columns = table.columns();
    this.initial = new QueryResult(initial.columnNames(), initial.rows());
    valueCounts = new long[columns.size()];
    codeSums = new long[columns.size()];
    decimalSums = new BigDecimal[columns.size()];
    Arrays.fill(decimalSums, BigDecimal.ZERO);
  }

  /** Starts from an empty {@code table}. */
  public ChecksumAccumulator(TableSchema table) {
    this(table, ExpectedResult.of(TableChecksum.createEmptyChecksum(table)));
  }

  /** Adds a row if {@code sign} is 1, and removes it if {@code sign} is -1. */
  public void update(List<@Nullable Object> values, int sign) {
    long weight = 1;
    long weightedSum = 0;
    for (int index = 0; index < columns.size(); index++) {
      Object value = values.get(index);
      Long code = computeCode(value, columns.get(index).type());
      weight = weight * WEIGHT_BASE % MODULUS;
      weightedSum += weight * (code == null ? NULL_CODE : code);
      valueCounts[index] += value == null ? 0 : sign;
      codeSums[index] += code == null ? 0 : sign * code;
      if (value instanceof BigDecimal decimal) {
        decimalSums[index] = decimalSums[index].add(sign > 0 ? decimal : decimal.negate());
      }
    }
    addRows(sign, sign * computeRowTerm(weightedSum));
  }

  /** Adds rows whose values {@link #addValues} receives. {@code termSum} sums their row terms. */
  void addRows(long addedRowCount, long termSum) {
    rowCount += addedRowCount;
    rowCodeSum += termSum;
  }

  /** {@code sum} is that of a decimal column's unscaled values, or of another column's codes. */
  void addValues(int columnIndex, long valueCount, long sum) {
    ColumnType type = columns.get(columnIndex).type();
    valueCounts[columnIndex] += valueCount;
    if (type.kind() == ColumnType.Kind.DECIMAL) {
      decimalSums[columnIndex] =
          decimalSums[columnIndex].add(BigDecimal.valueOf(sum, type.scale()));
    } else {
      codeSums[columnIndex] += sum;
    }
  }

  /** Returns a row's term of {@code whole_rows}. */
  static long computeRowTerm(long weightedSum) {
    long rowCode = weightedSum % MODULUS;
    return rowCode * rowCode % MODULUS;
  }

  /** Adds the changes of {@code other}, which is for the same table. */
  void addChanges(ChecksumAccumulator other) {
    rowCount += other.rowCount;
    rowCodeSum += other.rowCodeSum;
    for (int index = 0; index < columns.size(); index++) {
      valueCounts[index] += other.valueCounts[index];
      codeSums[index] += other.codeSums[index];
      decimalSums[index] = decimalSums[index].add(other.decimalSums[index]);
    }
  }

  public QueryResult toResult() {
    List<@Nullable Object> changes = new ArrayList<>(List.of(rowCount));
    for (int index = 0; index < columns.size(); index++) {
      changes.add(valueCounts[index]);
      boolean isDecimal = columns.get(index).type().kind() == ColumnType.Kind.DECIMAL;
      changes.add(isDecimal ? decimalSums[index] : BigDecimal.valueOf(codeSums[index]));
    }
    changes.add(rowCodeSum);
    List<@Nullable Object> zeros = new ArrayList<>(Collections.nCopies(changes.size(), 0));
    return TableChecksum.applyDelta(
        initial,
        new QueryResult(initial.columnNames(), List.of(changes)),
        new QueryResult(initial.columnNames(), List.of(zeros)));
  }

  static @Nullable Long computeCode(@Nullable Object value, ColumnType type) {
    if (value == null) {
      return type.equals(ColumnType.BOOLEAN) ? Long.valueOf(0) : null;
    }
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT -> ((Number) value).longValue() % MODULUS;
      case DECIMAL -> computeDecimalCode(((BigDecimal) value).movePointRight(type.scale()));
      case DATE -> computeDateCode((LocalDate) value);
      case BOOLEAN -> (Boolean) value ? 1L : 0L;
      case FLOAT, DOUBLE -> computeDoubleCode(((Number) value).doubleValue());
      case TIMESTAMP -> computeTimestampCode(((LocalDateTime) value).toEpochSecond(ZoneOffset.UTC));
      case BINARY, LIST, MAP, STRUCT -> NestedChecksum.computeCode(value, type);
      case TEXT -> computeTextCode((String) value);
    };
  }

  private static @Nullable Long computeDecimalCode(BigDecimal unscaled) {
    return Math.abs(unscaled.doubleValue()) < DECIMAL_LIMIT ? unscaled.longValue() % MODULUS : null;
  }

  /** Returns the code that a decimal has in its row's term. */
  static long computeUnscaledCode(long unscaled) {
    return -DECIMAL_LIMIT < unscaled && unscaled < DECIMAL_LIMIT ? unscaled % MODULUS : NULL_CODE;
  }

  static long computeTimestampCode(long epochSecond) {
    LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(epochSecond, 86_400));
    return (86_400 * computeDateCode(date) + Math.floorMod(epochSecond, 86_400)) % MODULUS;
  }

  static long computeDateCode(LocalDate date) {
    return 372L * date.getYear() + 31L * date.getMonthValue() + date.getDayOfMonth();
  }

  static long computeDoubleCode(double value) {
    if (Math.abs(value) < 9e14) {
      return (long) Math.floor(value * 10_000 + 0.5) % MODULUS;
    }
    return value < 0 ? -1 : 1;
  }

  static long computeTextCode(String text) {
    int length = text.codePointCount(0, text.length());
    return combineTextParts(
        length,
        text.codePointCount(0, text.indexOf('e') + 1),
        lookUpCharacter(text, 0),
        lookUpCharacter(text, length / 2),
        lookUpCharacter(text, length - 1));
  }

  /** Takes the 1-based position of the first e, and those of three characters in the alphabet. */
  static long combineTextParts(int length, int firstE, int first, int middle, int last) {
    return length + 101L * firstE + 257L * first + 4099L * middle + 17_389L * last;
  }

  private static int lookUpCharacter(String text, int index) {
    return text.isEmpty()
        ? 1
        : ALPHABET.indexOf(text.codePointAt(text.offsetByCodePoints(0, index))) + 1;
  }
}
