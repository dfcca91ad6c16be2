package dev.lakemark.dataset.text;

import dev.lakemark.spi.source.TextLayout;
import org.jspecify.annotations.Nullable;

/** A way to write the values of a column as text. */
enum Notation {
  BOOLEAN,
  DECIMAL_POINT,
  DECIMAL_COMMA,
  /** Only ISO 8601. The two other date notations include it. */
  ISO_DATE,
  DAY_FIRST,
  MONTH_FIRST;

  /**
   * @param value a Boolean, BigDecimal, LocalDate, LocalDateTime in UTC, or {@link
   *     DateParser.TwoDigitYear}
   * @param isStandard whether the text is as a {@link TextLayout} requires
   */
  record Parsed(Object value, boolean isStandard) {}

  /** Returns null if {@code text} is not a value in this notation. */
  @Nullable Parsed parse(String text) {
    return switch (this) {
      case BOOLEAN ->
          text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")
              ? new Parsed(Boolean.valueOf(text), true)
              : null;
      case DECIMAL_POINT, DECIMAL_COMMA -> NumberParser.parse(text, this == DECIMAL_COMMA);
      case ISO_DATE, DAY_FIRST, MONTH_FIRST -> DateParser.parse(text, this);
    };
  }

  /** Returns the notation in which some of the same texts have another value, or else this one. */
  Notation getAlternative() {
    return switch (this) {
      case DECIMAL_POINT -> DECIMAL_COMMA;
      case DECIMAL_COMMA -> DECIMAL_POINT;
      case DAY_FIRST -> MONTH_FIRST;
      case MONTH_FIRST -> DAY_FIRST;
      case BOOLEAN, ISO_DATE -> this;
    };
  }

  boolean isNumeric() {
    return this == DECIMAL_POINT || this == DECIMAL_COMMA;
  }
}
