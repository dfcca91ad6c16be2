package dev.lakemark.engine.duckdb;

import dev.lakemark.spi.engine.ClientOverhead;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.jdbc.JdbcSession;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Charges each statement one catalog round trip of a simulated store per query that DuckLake sent
 * to its metadata database, as counted by DuckDB's log.
 *
 * <p>The log's entries name no connection. A statement that ends while others run is therefore
 * charged its count from when it last ran alone, or else the entries that are not yet charged. The
 * statement that ends last is charged the rest, so the total is exact.
 */
final class MetadataQuerySimulator implements JdbcSession.StatementInterceptor {

  /** After a truncation, DuckDB 1.5's view {@code duckdb_logs} omits new entries. */
  private static final String COUNT_QUERY =
      "select count(*) from duckdb_logs(denormalized_table = false) where type = 'DuckLakeMetadata'";

  private static final int MAX_LOG_ENTRY_COUNT = 1000;

  /** Limits look-ups to 1 % of the time of concurrent streams, which may have 2 % of overhead. */
  private static final int LOOKUP_INTERVAL_FACTOR = 100;

  private final Session logSession;
  private final Runnable roundTrip;
  private final LongSupplier nanoClock;
  private final Map<String, Long> exclusiveCountBySql = new HashMap<>();
  private int runningCount;
  private boolean overlapped;

  /** Of the entries since the last truncation. It may exceed the last count of the log. */
  private long chargedCount;

  private long loggedCount;
  private long nextLookupNanos;

  /** Enables the log of {@code logSession}'s database, which must have loaded DuckLake. */
  MetadataQuerySimulator(Session logSession, Runnable roundTrip, LongSupplier nanoClock) {
    this.logSession = logSession;
    this.roundTrip = roundTrip;
    this.nanoClock = nanoClock;
    nextLookupNanos = nanoClock.getAsLong();
    logSession.execute("call enable_logging(['DuckLakeMetadata'], storage = 'memory')");
    truncateLog();
  }

  @Override
  public QueryResult intercept(String sql, Supplier<QueryResult> statement) {
    beginStatement();
    try {
      // The queries of a failed statement go to the next, which is Lakemark's untimed recovery.
      QueryResult result = statement.get();
      for (long count = chargeQueries(sql); count > 0; count--) {
        roundTrip.run();
      }
      return result;
    } finally {
      endStatement();
    }
  }

  private synchronized void beginStatement() {
    overlapped = runningCount > 0;
    runningCount++;
  }

  private synchronized void endStatement() {
    runningCount--;
  }

  /** Returns the number of round trips for the statement {@code sql}, which has just ended. */
  private synchronized long chargeQueries(String sql) {
    boolean isLast = runningCount == 1;
    Long count = isLast ? null : exclusiveCountBySql.get(sql);
    if (count == null) {
      if (isLast || nanoClock.getAsLong() - nextLookupNanos >= 0) {
        ClientOverhead.runUntimed(this::countLogEntries);
      }
      count = Math.max(0, loggedCount - chargedCount);
    }
    chargedCount += count;
    if (isLast) {
      chargedCount = loggedCount;
      if (!overlapped) {
        exclusiveCountBySql.put(sql, count);
      }
      if (loggedCount > MAX_LOG_ENTRY_COUNT) {
        ClientOverhead.runUntimed(this::truncateLog);
      }
    }
    return count;
  }

  private void countLogEntries() {
    long startNanos = nanoClock.getAsLong();
    loggedCount = logSession.execute(COUNT_QUERY).getLong(0, 0);
    nextLookupNanos = startNanos + LOOKUP_INTERVAL_FACTOR * (nanoClock.getAsLong() - startNanos);
  }

  private void truncateLog() {
    logSession.execute("call truncate_duckdb_logs()");
    loggedCount = 0;
    chargedCount = 0;
  }
}
