package dev.lakemark.dataset.text;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Parses dates and timestamps. A timestamp with an offset is converted to UTC. */
final class DateParser {
  /** Stands for a date whose century is unknown. */
  record TwoDigitYear() {}

  private static final String TIME =
      "(?:(?:T|,? )(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,6})0*)?)?"
          + "(?:\\h?(?<half>(?i:[ap]m)))?(?: ?(?<offset>Z|UTC|[-+]\\d\\d(?::?\\d\\d)?))?)?";

  private static final String YEAR = "(?<year>\\d{4}|\\d\\d)";
  private static final String MONTH_NAME = "(?<month>[A-Za-z]{3,9})\\.?";
  private static final Pattern ISO =
      compilePattern("(?<year>\\d{4})-(?<month>\\d\\d)-(?<day>\\d\\d)");
  private static final Pattern STANDARD_TIME =
      Pattern.compile("[ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?Z?");
  private static final int ISO_DATE_LENGTH = 10;

  /** A date with dots has the day first. Versions, such as 1.2.10 or 2024.1.5, are not dates. */
  private static final List<Pattern> UNAMBIGUOUS =
      List.of(
          compilePattern(
              "(?<year>\\d{4})(?<mark>[-/]|\\.(?=\\d\\d\\.\\d\\d))(?<month>\\d\\d?)\\k<mark>(?<day>\\d\\d?)"),
          compilePattern(
              "(?=\\d\\d\\.\\d\\d\\.|.*\\d{4})(?<day>\\d\\d?)\\.(?<month>\\d\\d?)\\." + YEAR),
          compilePattern("(?<day>\\d\\d?)\\.?[- /]" + MONTH_NAME + ",?[- /]" + YEAR),
          compilePattern("(?:[A-Za-z]+, )?" + MONTH_NAME + " (?<day>\\d\\d?),? " + YEAR));

  private static final String NUMERIC =
      "(?<%s>\\d\\d?)(?<mark>/|-(?=\\d\\d?-\\d{4}))(?<%s>\\d\\d?)\\k<mark>" + YEAR;
  private static final Pattern DAY_FIRST = compilePattern(NUMERIC.formatted("day", "month"));
  private static final Pattern MONTH_FIRST = compilePattern(NUMERIC.formatted("month", "day"));

  private DateParser() {}

  private static Pattern compilePattern(String date) {
    return Pattern.compile(date + TIME);
  }

  static Notation.@Nullable Parsed parse(String text, Notation notation) {
    try {
      Matcher iso = ISO.matcher(text);
      if (iso.matches()) {
        boolean isStandard =
            text.length() == ISO_DATE_LENGTH
                || STANDARD_TIME.matcher(text).region(ISO_DATE_LENGTH, text.length()).matches();
        return new Notation.Parsed(toValue(iso), isStandard);
      }
      if (notation == Notation.ISO_DATE) {
        return null;
      }
      Pattern numeric = notation == Notation.DAY_FIRST ? DAY_FIRST : MONTH_FIRST;
      return Stream.concat(Stream.of(numeric), UNAMBIGUOUS.stream())
          .map(pattern -> pattern.matcher(text))
          .filter(Matcher::matches)
          .findFirst()
          .map(date -> new Notation.Parsed(toValue(date), false))
          .orElse(null);
    } catch (DateTimeException _) {
      return null;
    }
  }

  private static Object toValue(Matcher fields) {
    LocalDate date =
        LocalDate.of(
            getNumber(fields, "year"), parseMonth(fields.group("month")), getNumber(fields, "day"));
    if (fields.group("year").length() == 2) {
      return new TwoDigitYear();
    }
    if (fields.group("hour") == null) {
      return date;
    }
    int hour = getNumber(fields, "hour");
    String half = fields.group("half");
    if (half != null) {
      hour =
          ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
              + (half.equalsIgnoreCase("pm") ? 12 : 0);
    }
    String fraction = Objects.requireNonNullElse(fields.group("fraction"), "");
    int nanoseconds = Integer.parseInt(StringUtils.rightPad(fraction, 9, '0'));
    LocalDateTime time =
        date.atTime(hour, getNumber(fields, "minute"), getNumber(fields, "second"), nanoseconds);
    String offset = fields.group("offset");
    return offset == null || offset.equals("UTC")
        ? time
        : time.minusSeconds(ZoneOffset.of(offset).getTotalSeconds());
  }

  private static int getNumber(Matcher fields, String name) {
    String digits = fields.group(name);
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  /** Accepts a number, or the start of an English name. */
  private static Month parseMonth(String text) {
    if (StringUtils.isNumeric(text)) {
      return Month.of(Integer.parseInt(text));
    }
    return Stream.of(Month.values())
        .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
        .findFirst()
        .orElseThrow(() -> new DateTimeException(text + " is not a month"));
  }
}
