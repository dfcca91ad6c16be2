package dev.lakemark.dataset.text;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.CharUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Parses numbers. Digits with a leading zero, and a long number with a plus sign, are codes. */
final class NumberParser {
  private static final int MAX_LENGTH = 400;
  private static final Pattern WITH_POINT = compilePattern('.', ',');
  private static final Pattern WITH_COMMA = compilePattern(',', '.');

  /** An amount in parentheses, or with a trailing minus. Without decimals, it may be a label. */
  private static final Pattern ACCOUNTING_NEGATIVE =
      Pattern.compile("^(?:\\((\\d.*[.,]\\d+)\\)|(\\d.*[.,]\\d+)-)$");

  private NumberParser() {}

  private static Pattern compilePattern(char decimalMark, char groupMark) {
    return Pattern.compile(
        ("(?<sign>[-\u2212]|\\+(?!\\d{7}))?(?=[%1$s]?\\d)"
                + "(?<integer>0|[1-9]\\d*|[1-9]\\d{0,2}(?<group>[%2$s'\u2019\\h])\\d{3}(?:\\k<group>\\d{3})*)?"
                + "(?:[%1$s](?<fraction>\\d+))?(?<exponent>[eE][-+]?\\d{1,3})?")
            .formatted(decimalMark, groupMark));
  }

  static Notation.@Nullable Parsed parse(String text, boolean hasDecimalComma) {
    if (text.length() > MAX_LENGTH) {
      return null;
    }
    if (isSimple(text, !hasDecimalComma)) {
      return new Notation.Parsed(new BigDecimal(text), true);
    }
    String signed = ACCOUNTING_NEGATIVE.matcher(text).replaceFirst("-$1$2");
    Matcher number = (hasDecimalComma ? WITH_COMMA : WITH_POINT).matcher(signed);
    if (!number.matches()) {
      return null;
    }
    String fraction = number.group("fraction");
    String standard =
        (number.group("sign") == null || text.startsWith("+") ? "" : "-")
            + StringUtils.getDigits(Objects.requireNonNullElse(number.group("integer"), "0"))
            + (fraction == null ? "" : "." + fraction)
            + Objects.requireNonNullElse(number.group("exponent"), "");
    return new Notation.Parsed(new BigDecimal(standard), standard.equals(text));
  }

  /** Recognizes the most frequent form several times faster than the pattern. */
  private static boolean isSimple(String text, boolean allowsPoint) {
    int start = text.startsWith("-") ? 1 : 0;
    int end = skipDigits(text, start);
    if (end == start || (end > start + 1 && text.charAt(start) == '0')) {
      return false;
    }
    return end == text.length()
        || (allowsPoint
            && text.charAt(end) == '.'
            && end + 1 < text.length()
            && skipDigits(text, end + 1) == text.length());
  }

  private static int skipDigits(String text, int start) {
    int index = start;
    while (index < text.length() && CharUtils.isAsciiNumeric(text.charAt(index))) {
      index++;
    }
    return index;
  }
}
