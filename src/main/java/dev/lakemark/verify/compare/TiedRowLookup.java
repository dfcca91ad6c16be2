package dev.lakemark.verify.compare;

import dev.lakemark.spi.engine.QueryResult;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Verifies rows from a tie that was too large to store, by querying the reference engine for only
 * the rows that were returned.
 */
public final class TiedRowLookup {
  /** Bounds the memory and file size of a lookup with unselective conditions. */
  private static final int MAX_CANDIDATE_COUNT = 100_000;

  private TiedRowLookup() {}

  /**
   * Returns a query for the rows of the unlimited result that may be among {@code actual}, or empty
   * if finding them there would not verify them.
   */
  public static Optional<String> buildSql(String statement, QueryResult actual) {
    OuterQuery query = new OuterQuery(statement);
    if (!new SortKeys(query).getUnselectedKeys().isEmpty()) {
      return Optional.empty();
    }
    List<Integer> columns = IntStream.range(0, actual.columnNames().size()).boxed().toList();
    List<String> conditions =
        columns.stream().flatMap(column -> buildCondition(actual, column).stream()).toList();
    return Optional.of(
        "select * from (select * from (\n%s\n) as whole(%s) where %s limit %s) as candidates"
            .formatted(
                query.rewrite(List.of(), ""),
                columns.stream().map(column -> "c" + column).collect(Collectors.joining(", ")),
                conditions.isEmpty() ? "true" : String.join(" and ", conditions),
                MAX_CANDIDATE_COUNT));
  }

  /**
   * Returns the empty string if each row of {@code actual} matches a distinct row of {@code
   * lookupResult}, and otherwise the difference. Returns empty if a missing row may be past the
   * candidate limit.
   */
  public static Optional<String> compareRows(ExpectedResult lookupResult, QueryResult actual) {
    List<List<@Nullable Object>> candidates = new ArrayList<>(lookupResult.rows());
    // Matching needs as many candidates as rows. This padding matches no value.
    while (candidates.size() < actual.getRowCount()) {
      candidates.add(Collections.nCopies(actual.columnNames().size(), new Object()));
    }
    Optional<RowMatcher.UnmatchedRow> unmatched =
        RowMatcher.findUnmatchedRow(candidates, actual.rows());
    if (unmatched.isEmpty()) {
      return Optional.of("");
    }
    int index = unmatched.get().rowIndex();
    return lookupResult.rowCount() < MAX_CANDIDATE_COUNT
        ? Optional.of(
            "Row %s is not in the unlimited result, or is repeated: %s."
                .formatted(index + 1, actual.rows().get(index)))
        : Optional.empty();
  }

  /** Returns a condition only for a column that is compared without tolerance. */
  private static Optional<String> buildCondition(QueryResult actual, int column) {
    Set<String> literals = new TreeSet<>();
    for (List<@Nullable Object> row : actual.rows()) {
      Object value = row.get(column);
      // An integer from another process is a BigDecimal.
      if (value instanceof Number number
          && (Numbers.isLong(number)
              || (number instanceof BigDecimal decimal && decimal.scale() == 0))) {
        literals.add(number.toString());
      } else if (value instanceof String text) {
        // In hex, since a literal cannot hold NUL.
        literals.add(
            "decode(from_hex('%s'))"
                .formatted(HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8))));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of("c" + column + " in (" + String.join(", ", literals) + ")");
  }
}
