package dev.lakemark.verify.compare;

import static dev.lakemark.verify.compare.TestRows.column;
import static dev.lakemark.verify.compare.TestRows.row;
import static dev.lakemark.verify.compare.TestRows.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.testing.PlainDuckDb;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading ORDER BY, LIMIT and OFFSET, with DuckDB as the reference. */
class LimitTieResolverTest {
  private static PlainDuckDb duckDb;
  private final List<String> executed = new ArrayList<>();

  @BeforeAll
  static void load() throws SQLException {
    duckDb = new PlainDuckDb();
    duckDb.run("create table t as from (values ('a', 1), ('b', 2), ('c', 2), ('d', 3)) v(id, n)");
  }

  @AfterAll
  static void close() throws SQLException {
    duckDb.close();
  }

  /** Each returns the first two ids by n, so b and c tie at the limit. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id, n from t order by n limit 2",
        "SELECT id, n FROM t ORDER BY 2 ASC NULLS LAST LIMIT 2;",
        "select id, n from t order by n fetch first 2 rows only",
        "select id, n from t order by n offset 0 rows fetch next 2 rows only",
        "select id, t.n from t order by n limit 2",
        "select distinct id, n from t order by t.n limit 2",
        "select distinct id, n m from t order by m limit 2",
        "select distinct id, (n + 0) * 1 m from t order by ( N+0 ) * 1 limit 2",
        "select id, n as \"Order \"\"By\"\"\" from t order by \"Order \"\"By\"\"\" limit 2",
        "select id, n as \"limit\" from t order by \"limit\" limit 2",
        "select id as n, n as id from t order by id limit 2",
        "select id as n, n as m from t order by t.n limit 2",
        "select * from t order by n limit 2",
        "select t.* from t order by -n desc limit 2",
        "select id, n from t order by case when n is distinct from 1 then n else 0 end limit 2",
        "select id, sum(n) from t group by id order by sum(n), count(*) limit 2",
        "select id, n -- order by id, it's\r\nfrom t order /* ( */ by n * 2 limit 2 -- limit 1",
        "select id, n from t where id not in (' order by 1', 'it''s )', $$($$) order by n limit 2",
        "select id, n from (select * from t order by id desc limit 9) order by n limit 2",
        "select id, dense_rank() over w from t window w as (order by n) order by 2 limit 2",
        "select id, dense_rank() over (order by n) r from t order by r limit 2",
        "select id, n from t where n < 2 union select id, n from t order by n limit 2",
        "(select * from t where n < 2) union all (select * from t where n > 1) order by n limit 2",
        "with u as (select * from t order by id limit 7) select * from u order by n limit 2",
        "with u as (select * from t) ((select id, n from u order by n + 1 limit 2))"
      })
  void tieAtLimitPassesAndWrongOrderFails(String sql) {
    ExpectedResult expected = compute(sql);

    assertThat(executed).hasSize(1);
    assertThat(expected.findCaveat()).isEmpty();
    assertThat(expected.findDifference(rows(List.of(row("a", 1), row("b", 2))))).isEmpty();
    assertThat(expected.findDifference(rows(List.of(row("a", 1), row("c", 2))))).isEmpty();
    assertThat(expected.findDifference(rows(List.of(row("b", 2), row("a", 1))))).isPresent();
    assertThat(expected.findDifference(rows(List.of(row("b", 2), row("c", 2))))).isPresent();
    assertThat(expected.findDifference(rows(List.of(row("a", 1), row("d", 2))))).isPresent();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id from t",
        "select id from (select * from t order by n)",
        "select first(id) over (partition by id order by n) from t",
        "select id from t limit 9",
        "select id from t where id in (select id from t order by n limit 4)"
      })
  void withoutAnOuterOrderAnyOrderPasses(String sql) {
    assertThat(compute(sql).findDifference(column("d", "b", "a", "c"))).isEmpty();
  }

  @Test
  void unselectableSortKeyRequiresReferenceOrder() {
    Function<String, QueryResult> reference =
        sql -> {
          if (sql.contains("lakemark_key")) {
            throw new LakemarkException("refused");
          }
          return column("a", "b", "c");
        };
    for (String select : List.of("select", "select distinct")) {
      ExpectedResult expected =
          ExpectedResult.compute(select + " id from t order by length(id) limit 2", reference);
      assertThat(expected.findDifference(column("a", "b"))).isEmpty();
      assertThat(expected.findDifference(column("b", "a"))).isPresent();
      assertThat(expected.findDifference(column("a", "c"))).isPresent();
    }
  }

  @Test
  void limitExpressionIsNotRewritten() {
    String sql = "select id from t order by id limit 1 + 1";
    assertThat(compute(sql).findDifference(column("a", "b"))).isEmpty();
    assertThat(executed).containsExactly(sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id from t -- all of them",
        "from t order by n;",
        "select id from t limit 9",
        "(select id from t) union all (select id from t limit 3)",
        "with u as (select * from t) (select id from u order by n)"
      })
  void limitRowCountTruncatesResult(String sql) {
    assertThat(duckDb.run(new OuterQuery(sql).limitRowCount(2)).getRowCount()).isEqualTo(2);
  }

  @Test
  void invalidQueryReportsEngineError() {
    assertThatThrownBy(() -> compute("select id from t order by nothing"))
        .hasMessageContaining("nothing")
        .hasMessageNotContaining("lakemark_key");
  }

  @Test
  void longTieNeedsSecondExecution() {
    ExpectedResult expected =
        compute("select i, i // 5000 as k from range(20000) r(i) order by k limit 1");

    assertThat(executed).hasSize(2);
    assertThat(expected.findCaveat()).isEmpty();
    assertThat(expected.findDifference(rows(List.of(row(4999, 0))))).isEmpty();
    assertThat(expected.findDifference(rows(List.of(row(5000, 0))))).isPresent();
  }

  @Test
  void hugeTieStoresOnlySortKeys() {
    ExpectedResult expected =
        compute("select i, least(i, 2) k from range(1000000) r(i) order by k limit 3");

    assertThat(expected.findCaveat().orElseThrow()).startsWith("1 of 3 rows").contains("sort keys");
    assertThat(new AnswerFile("", expected).format()).hasSizeLessThan(200);
    assertThat(expected.findDifference(rows(List.of(row(0, 0), row(1, 1), row(999_999, 2)))))
        .isEmpty();
    assertThat(expected.findDifference(rows(List.of(row(0, 0), row(1, 1), row(5, 3))))).isPresent();
    assertThat(expected.findDifference(rows(List.of(row(0, 0), row(7, 1), row(5, 2))))).isPresent();
  }

  @Test
  void unorderedLimitOnHugeResultVerifiesOnlyRowCount() {
    ExpectedResult expected = compute("select i from range(1000000) r(i) limit 2 offset 5");

    assertThat(expected.findCaveat().orElseThrow()).endsWith("only their number is checked.");
    assertThat(expected.findDifference(column(900_000, 3))).isEmpty();
    assertThat(expected.findDifference(column(3))).isPresent();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "order by n desc"})
  void groupsFromAHugeTieAreLookedUp(String order) {
    String sql =
        "select i // 2 k, 'it''s  ' || i // 2 s, count(*) n, avg(i) m from range(400000) r(i) group by k, s "
            + order
            + " limit 2";
    List<Object> correctRow = row(199_999, "it's  199999", 2, 399_998.5);

    assertThat(lookUp(sql, correctRow, row(3, "it's  3", 2, 6.5))).isEmpty();
    assertThat(lookUp(sql, correctRow, correctRow)).isPresent();
    assertThat(lookUp(sql, correctRow, row(3, "it's  3", 1, 6.5)).orElseThrow())
        .startsWith("Row 2 ");
    assertThat(lookUp(sql, correctRow, row(3, "it's  3", 2, 6.0))).isPresent();
    assertThat(lookUp(sql, correctRow, row(3, "it's 3", 2, 6.5))).isPresent();
    assertThat(lookUp(sql, row(-1, "\0", 2, 0.5), row(-2, "", 2, 0.5))).isPresent();
  }

  @Test
  void ungroupedRowsOfALimitWithoutOrderAreLookedUp() {
    String sql = "select i, 'city ' || i from range(300000) r(i) limit 2";

    assertThat(lookUp(sql, row(299_999, "city 299999"), row(7, "city 7"))).isEmpty();
    assertThat(lookUp(sql, row(7, "city 7"), row(7, "city 7"))).isPresent();
    assertThat(lookUp(sql, row(7, "city 7"), row(-1, "nonsense"))).isPresent();
  }

  @Test
  void integersOfAPythonEngineNarrowTheLookup() {
    String sql = "select i, 'same' from range(300000) r(i) limit 2";

    assertThat(lookUp(sql, row(new BigDecimal(299_999), "same"), row(BigDecimal.ONE, "same")))
        .isEmpty();
  }

  @Test
  void lookupWithTooManyCandidatesIsInconclusive() {
    QueryResult actual = column(149_999.5);
    String sql =
        TiedRowLookup.buildSql("select i / 2 from range(300000) r(i) limit 1", actual)
            .orElseThrow();

    assertThat(TiedRowLookup.compareRows(compute(sql), actual)).isEmpty();
  }

  @Test
  void lookupCannotVerifyUnselectedSortKey() {
    assertThat(
            TiedRowLookup.buildSql(
                "select n from t group by n order by count(*) limit 1", column(2)))
        .isEmpty();
  }

  private Optional<String> lookUp(String sql, List<Object> first, List<Object> second) {
    QueryResult actual = rows(List.of(first, second));
    return TiedRowLookup.compareRows(
            compute(TiedRowLookup.buildSql(sql, actual).orElseThrow()), actual)
        .or(() -> fail("The lookup was inconclusive."))
        .filter(difference -> !difference.isEmpty());
  }

  @Test
  void anyTieBreakPassesAndDuplicateFailsForAnyLimitAndOffset() {
    Random random = new Random(3);
    for (int i = 0; i < 150; i++) {
      String ordered =
          "select i, hash(i) % " + (1 + random.nextInt(12)) + " k from range(30) r(i) order by k";
      String limit = random.nextInt(5) == 0 ? "" : " limit " + random.nextInt(20);
      String window = limit + " offset " + random.nextInt(33);
      ExpectedResult expected = compute(ordered + window);
      QueryResult other = duckDb.run(ordered + ", hash(i + " + i + ")" + window);

      assertThat(expected.findDifference(other)).as(ordered + window).isEmpty();
      if (other.getRowCount() > 1) {
        List<List<Object>> duplicated = new ArrayList<>(other.rows());
        int index = random.nextInt(duplicated.size() - 1);
        duplicated.set(index, duplicated.get(index + 1));
        assertThat(expected.findDifference(rows(duplicated))).as(ordered + window).isPresent();
      }
    }
  }

  /** Round-trips the result through its file format. */
  private ExpectedResult compute(String sql) {
    ExpectedResult expected =
        ExpectedResult.compute(
            sql,
            statement -> {
              executed.add(statement);
              return duckDb.run(statement);
            });
    return AnswerFile.parse(new AnswerFile("key", expected).format()).expectedResult();
  }
}
