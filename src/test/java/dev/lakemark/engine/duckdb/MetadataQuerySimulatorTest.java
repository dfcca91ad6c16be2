package dev.lakemark.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.spi.engine.QueryResult;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Nested calls stand for concurrent statements: the inner one starts last and ends first. */
class MetadataQuerySimulatorTest {
  private static final long LOOKUP_NANOS = 1_000_000;

  private long nanos;
  private long loggedCount;
  private int lookupCount;
  private int roundTripCount;
  private final MetadataQuerySimulator simulator =
      new MetadataQuerySimulator(this::queryLog, () -> roundTripCount++, () -> nanos);

  @Test
  void chargesEachStatementItsOwnQueriesAcrossTruncations() {
    for (int queryCount : new int[] {3, 0, 700, 700, 5}) {
      assertThat(execute("same text", queryCount, () -> {})).isEqualTo(queryCount);
    }
    assertThat(loggedCount).as("entries after the truncation").isEqualTo(5);
  }

  @Test
  void queryIsNotChargedForConcurrentWrite() {
    execute("query", 3, () -> {});
    Runnable query = () -> assertThat(execute("query", 3, () -> {})).isEqualTo(3);

    assertThat(execute("write", 20, query)).isEqualTo(23);
  }

  @Test
  void concurrentStatementsLimitLookupsAndKeepTheTotal() {
    Runnable stream =
        () -> {
          for (int index = 0; index < 100; index++) {
            execute("query " + index, 2, () -> nanos += 10 * LOOKUP_NANOS);
          }
        };

    assertThat(execute("write", 20, stream)).isEqualTo(220);
    assertThat(lookupCount).isBetween(9, 12);
  }

  /** Returns the round trips up to the statement's end, including those of {@code overlapping}. */
  private int execute(String sql, int queryCount, Runnable overlapping) {
    int initialCount = roundTripCount;
    simulator.intercept(
        sql,
        () -> {
          loggedCount += queryCount;
          overlapping.run();
          return QueryResult.EMPTY;
        });
    return roundTripCount - initialCount;
  }

  private QueryResult queryLog(String sql) {
    if (sql.contains("truncate")) {
      loggedCount = 0;
    } else if (sql.startsWith("select")) {
      lookupCount++;
      nanos += LOOKUP_NANOS;
    }
    return new QueryResult(List.of("count"), List.of(List.of(loggedCount)));
  }
}
