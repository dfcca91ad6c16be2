package dev.lakemark.dataset.text;

import dev.lakemark.spi.table.ColumnType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Optional;

/** The properties of a column's values in one notation, from which its type follows. */
final class ValueStatistics {
  /** The number of digits that every double holds. */
  private static final int DOUBLE_DIGITS = 15;

  /** More decimal places than money or a coordinate has indicate a floating-point number. */
  private static final int MAX_FIXED_SCALE = 9;

  private static final int LONG_PRECISION = 18;
  private static final int MAX_PRECISION = 38;

  private int integerDigits;
  private int scale;
  private boolean hasExponent;
  private boolean exceedsLong;
  private boolean exceedsDouble;
  private boolean hasDate;
  private boolean hasTimestamp;

  void add(String text, Object value) {
    hasDate |= value instanceof LocalDate;
    hasTimestamp |= value instanceof LocalDateTime;
    if (value instanceof BigDecimal number) {
      boolean isScientific = text.indexOf('e') >= 0 || text.indexOf('E') >= 0;
      int digits = number.precision() - number.scale();
      integerDigits = Math.max(integerDigits, digits);
      scale = Math.max(scale, number.scale());
      hasExponent |= isScientific;
      exceedsLong |= digits > LONG_PRECISION && number.toBigInteger().bitLength() >= Long.SIZE;
      exceedsDouble =
          exceedsDouble
              || ((isScientific || number.precision() > DOUBLE_DIGITS) && !isDouble(number));
    }
  }

  /** Whether {@code number} is a double, printed in its shortest form or to some precision. */
  private static boolean isDouble(BigDecimal number) {
    double value = number.doubleValue();
    return Double.isFinite(value)
        && (BigDecimal.valueOf(value).compareTo(number) == 0
            || new BigDecimal(value)
                    .round(new MathContext(number.precision(), RoundingMode.HALF_EVEN))
                    .compareTo(number)
                == 0);
  }

  void merge(ValueStatistics other) {
    integerDigits = Math.max(integerDigits, other.integerDigits);
    scale = Math.max(scale, other.scale);
    hasExponent |= other.hasExponent;
    exceedsLong |= other.exceedsLong;
    exceedsDouble |= other.exceedsDouble;
    hasDate |= other.hasDate;
    hasTimestamp |= other.hasTimestamp;
  }

  ColumnType getType(Notation notation) {
    if (!notation.isNumeric()) {
      return hasTimestamp ? ColumnType.TIMESTAMP : hasDate ? ColumnType.DATE : ColumnType.BOOLEAN;
    }
    if ((hasExponent || scale > MAX_FIXED_SCALE) && !exceedsDouble) {
      return ColumnType.DOUBLE;
    }
    if (scale == 0 && !exceedsLong) {
      return ColumnType.BIGINT;
    }
    int precision = integerDigits + scale;
    return precision > MAX_PRECISION
        ? ColumnType.TEXT
        : ColumnType.decimal(precision > LONG_PRECISION ? MAX_PRECISION : LONG_PRECISION, scale);
  }

  /** Returns what engines would misread, although each value is in the standard notation. */
  Optional<String> findIrregularity(ColumnType type, boolean isJson) {
    if (hasDate && hasTimestamp) {
      return Optional.of("both dates and timestamps");
    }
    boolean isExact = !type.equals(ColumnType.DOUBLE) && (isJson || !type.equals(ColumnType.TEXT));
    // JSON parsers read a number that is not a 64-bit integer as a double.
    boolean exceedsParser =
        isJson && !type.equals(ColumnType.BIGINT) && integerDigits + scale > DOUBLE_DIGITS;
    return Optional.of("numbers with more digits than a double holds")
        .filter(_ -> isExact && (hasExponent || exceedsParser));
  }
}
