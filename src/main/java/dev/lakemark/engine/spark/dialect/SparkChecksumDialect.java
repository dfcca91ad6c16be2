package dev.lakemark.engine.spark.dialect;

import static java.util.stream.Collectors.joining;

import dev.lakemark.spi.engine.ChecksumDialect;
import java.util.stream.IntStream;

/**
 * Looks up a character by its code, because Spark's position() is a slow linear scan. The generated
 * code is longer, so this is faster only in a JVM that compiles huge methods.
 */
public final class SparkChecksumDialect implements ChecksumDialect {
  public static final NestedSyntax NESTED_SYNTAX =
      new NestedSyntax(
          "aggregate(transform(%1$s, (%2$s, %2$s_index) -> %3$s), 0L, (total, term) -> total + term)",
          "(%s_index + 1)", "cast(conv(substr(md5(%s), 1, 8), 16, 10) as bigint)");

  private static final int MAX_ASCII_CODE = 127;

  @Override
  public String buildCharacterLookup(String text, CharacterPosition position, String alphabet) {
    String character =
        switch (position) {
          case FIRST -> text;
          case MIDDLE -> "substr(%1$s, shiftright(length(%1$s), 1) + 1, 1)".formatted(text);
          case LAST -> "substr(" + text + ", -1)";
        };
    String positions =
        IntStream.rangeClosed(0, MAX_ASCII_CODE)
            .mapToObj(code -> Integer.toString(alphabet.indexOf(code) + 1))
            .collect(joining(","));
    return "if(%s = '', 1, array(%s)[least(ascii(%s), %s)])"
        .formatted(text, positions, character, MAX_ASCII_CODE);
  }
}
