package dev.lakemark.spi.engine;

import dev.lakemark.spi.Sql;

/**
 * Builds the SQL for a character lookup, which dominates the cost of a table checksum. Engines have
 * no common hash function or code point function.
 */
public interface ChecksumDialect {
  /** The character to look up. Keys padded to one length may differ only in the middle. */
  enum CharacterPosition {
    FIRST,
    MIDDLE,
    LAST
  }

  /**
   * The SQL with which a checksum reads binary and nested values, which needs lambdas.
   *
   * @param listSum a format string for the BIGINT sum over a list. Its arguments are the list, the
   *     name of an element, and the term. The element's index is that name followed by _index.
   * @param elementNumber a format string for the 1-based position of the named element
   * @param digest a format string for the first 32 bits of a value's MD5 digest, as a BIGINT
   */
  record NestedSyntax(String listSum, String elementNumber, String digest) {
    /** That of the default reference engine, and so of the common statement. */
    public static final NestedSyntax COMMON =
        new NestedSyntax(
            "cast(coalesce(list_sum(list_transform(%1$s, lambda %2$s, %2$s_index: %3$s)), 0) as bigint)",
            "%s_index", "cast('0x' || substr(md5(%s), 1, 8) as bigint)");
  }

  /** Portable SQL. For an empty string, some engines return NULL or reject an index below 1. */
  ChecksumDialect STANDARD =
      (text, position, alphabet) ->
          "coalesce(position(substr(%s, %s, 1) in %s), 1)"
              .formatted(text, buildIndex(text, position), Sql.quoteLiteral(alphabet));

  /**
   * Returns SQL for the 1-based index of a character of {@code text} in the ASCII {@code alphabet},
   * or 0 if it is absent. An empty string gives 1, and the result for NULL is undefined.
   */
  String buildCharacterLookup(String text, CharacterPosition position, String alphabet);

  /** Avoids reverse(), which in some engines keeps a combining mark after its base character. */
  private static String buildIndex(String text, CharacterPosition position) {
    return switch (position) {
      case FIRST -> "1";
      case MIDDLE -> "cast(floor(length(" + text + ") * 5e-1) as integer) + 1";
      case LAST -> "abs(cast(length(" + text + ") as integer) - 1) + 1";
    };
  }
}
