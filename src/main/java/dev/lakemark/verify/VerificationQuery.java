package dev.lakemark.verify;

import com.google.common.collect.Maps;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.suite.Pipeline;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A query to compute the expected result of, after {@code refreshCount} refresh functions.
 *
 * @param name the name of its answer file
 * @param laggingTables the refresh count of each table that is behind {@code refreshCount}
 * @param write if present, {@code sql} runs before and after it; see {@link ExpectedWrite}
 */
public record VerificationQuery(
    String name,
    String sql,
    int refreshCount,
    Map<String, Integer> laggingTables,
    @Nullable Write write) {
  /** A user's statement that changes {@code table}. */
  public record Write(String table, String sql) {}

  public VerificationQuery(
      String name, String sql, int refreshCount, Map<String, Integer> laggingTables) {
    this(name, sql, refreshCount, laggingTables, null);
  }

  public VerificationQuery(String name, String sql, int refreshCount) {
    this(name, sql, refreshCount, Map.of());
  }

  /** Uses the common SQL, so that an engine's override is verified against the same result. */
  public static VerificationQuery of(Query query) {
    return new VerificationQuery(query.name(), query.loadSql(List.of()), 0);
  }

  /** Lists the suite's queries, and the checksums of its tables after the load. */
  public static List<VerificationQuery> listAll(Suite suite, ScaleFactor scale) {
    List<VerificationQuery> queries =
        new ArrayList<>(suite.getQueries(scale).stream().map(VerificationQuery::of).toList());
    suite.getTables().forEach(table -> queries.add(forChecksum(table)));
    if (suite.getPipeline().isPresent()) {
      Pipeline pipeline = suite.getPipeline().get();
      queries.add(forChecksum(pipeline, 0));
      queries.add(forChecksum(pipeline, pipeline.merges().size()));
      queries.add(forReport(pipeline));
    }
    return queries;
  }

  /** Returns the checksum query of a pipeline's table after {@code mergeCount} merges. */
  public static VerificationQuery forChecksum(Pipeline pipeline, int mergeCount) {
    VerificationQuery checksum = forChecksum(pipeline.table());
    return new VerificationQuery(
        checksum.name + "_" + mergeCount, pipeline.buildReferenceSql(mergeCount, checksum.sql), 0);
  }

  public static VerificationQuery forReport(Pipeline pipeline) {
    VerificationQuery report = of(pipeline.report());
    return new VerificationQuery(
        report.name, pipeline.buildReferenceSql(pipeline.merges().size(), report.sql), 0);
  }

  public static VerificationQuery forChecksum(TableSchema table) {
    String relation = TableChecksum.quoteIfNeeded(table.name(), Sql::quoteIdentifier);
    return new VerificationQuery(
        "table_" + table.name(), TableChecksum.buildSql(table, relation), 0);
  }

  /**
   * Returns the query of the {@link ExpectedWrite} of {@code sql}, whose target is {@code table}.
   */
  public static VerificationQuery forWrite(String name, TableSchema table, String sql) {
    return new VerificationQuery(
        "write_" + name, TableDigest.buildSql(table), 0, Map.of(), new Write(table.name(), sql));
  }

  boolean isChecksumOf(TableSchema table) {
    return name.endsWith(table.name()) && forChecksum(table).equals(withRefreshCount(0));
  }

  public VerificationQuery withRefreshCount(int newRefreshCount) {
    return new VerificationQuery(name, sql, newRefreshCount);
  }

  /** Returns the same query on tables that each have their own refresh count. */
  public VerificationQuery withTableRefreshCounts(Map<String, Integer> refreshCounts) {
    int maxRefreshCount = Collections.max(refreshCounts.values());
    var lagging = Maps.filterValues(refreshCounts, count -> count < maxRefreshCount);
    return new VerificationQuery(name, sql, maxRefreshCount, Map.copyOf(lagging));
  }
}
