package dev.lakemark.verify;

import dev.lakemark.spi.Sql;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.verify.compare.ExpectedResult;
import java.util.List;
import java.util.function.Function;

/**
 * The expected effect of a write. It is stored as the digest before the write, if that was
 * computed, and then the digest after it.
 *
 * @param after the {@link TableDigest} of the write's target
 * @param changesNothing whether an engine that ignores the statement would also reach {@code after}
 */
public record ExpectedWrite(QueryResult after, boolean changesNothing) {
  /** Applies {@code write} to a temporary copy, which may hide the table from then on. */
  static ExpectedResult compute(
      VerificationQuery.Write write, String digestSql, Function<String, QueryResult> engine) {
    String table = Sql.quoteIdentifier(write.table());
    var _ = engine.apply("create temporary table " + table + " as select * from " + table);
    long initialRowCount = engine.apply("select count(*) from " + table).getLong(0, 0);
    var _ = engine.apply(write.sql());
    QueryResult after = engine.apply(digestSql);
    if (after.getLong(0, 0) != initialRowCount) {
      return ExpectedResult.of(after);
    }
    var _ = engine.apply("drop table temp.main." + table);
    var rows = List.of(engine.apply(digestSql).rows().getFirst(), after.rows().getFirst());
    return ExpectedResult.of(new QueryResult(after.columnNames(), rows));
  }

  /** Decodes the expected result of {@link VerificationQuery#forWrite}. */
  public static ExpectedWrite of(ExpectedResult stored) {
    List<QueryResult> digests =
        stored.rows().stream()
            .map(row -> new QueryResult(stored.columnNames(), List.of(row)))
            .toList();
    QueryResult after = digests.getLast();
    return new ExpectedWrite(
        after,
        digests.size() > 1
            && ExpectedResult.of(digests.getFirst()).findDifference(after).isEmpty());
  }
}
