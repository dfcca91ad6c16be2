package dev.lakemark.spi.suite;

import static java.util.stream.Collectors.joining;

import dev.lakemark.spi.table.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A table that is created from a suite's tables, merged into, and queried.
 *
 * @param creation selects the table's initial rows
 */
public record Pipeline(TableSchema table, Query creation, List<Merge> merges, Query report) {
  /** {@code source} selects the rows that {@code statement} merges. */
  public record Merge(Query statement, Query source) {}

  public List<Query> getStatements() {
    return Stream.of(
            List.of(creation), merges.stream().map(Merge::statement).toList(), List.of(report))
        .flatMap(List::stream)
        .toList();
  }

  /**
   * Returns {@code query} over the table's expected rows after {@code mergeCount} merges. They are
   * computed by one aggregation of the suite's tables, independently of any engine's MERGE.
   */
  public String buildReferenceSql(int mergeCount, String query) {
    return "with " + table.name() + " as (" + buildContentsSql(mergeCount) + "\n)\n" + query;
  }

  /** Returns the subqueries that several reference statements contain, the outermost first. */
  public List<String> listSharedSubqueries() {
    return List.of(buildContentsSql(merges.size()), creation.loadSql(List.of()));
  }

  private String buildContentsSql(int mergeCount) {
    String rows =
        Stream.concat(Stream.of(creation), merges.stream().limit(mergeCount).map(Merge::source))
            .map(part -> "(" + part.loadSql(List.of()) + "\n)")
            .collect(joining(" union all "));
    return new Query(creation.suite(), "expected", Map.of("rows", rows)).loadSql(List.of());
  }
}
