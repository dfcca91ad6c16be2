package dev.lakemark.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.verify.compare.AnswerFile;
import dev.lakemark.verify.compare.ExpectedResult;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpectedWriteTest {
  private static final TableSchema TABLE =
      TableSchema.of(
          "orders",
          new Column("id", ColumnType.BIGINT),
          new Column("Note", ColumnType.TEXT),
          new Column("seen", ColumnType.TIMESTAMP),
          new Column("score", ColumnType.DOUBLE));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "update orders set note = 'aXcdfgh' where id = 1",
        "update orders set seen = seen + interval 1 microsecond where id = 1",
        "update orders set id = id + 9999991 where id = 1",
        "update orders set score = 0.000002 where id = 0"
      })
  void digestShowsAChangeThatTheChecksumMisses(String sql) throws SQLException {
    ExpectedWrite expected = ExpectedWrite.of(compute(sql));
    ExpectedWrite unchanged = ExpectedWrite.of(compute("delete from orders where false"));

    assertThat(TableDigest.extractChecksum(expected.after()))
        .isEqualTo(TableDigest.extractChecksum(unchanged.after()));
    assertThat(expected.changesNothing()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delete from orders where id < 0",
        "update orders set note = note",
        "update orders set score = score * (1 + 1e-15)",
        "update orders set score = score * -1 where id = 0"
      })
  void writeWithoutEffectIsDetected(String sql) throws SQLException {
    assertThat(ExpectedWrite.of(compute(sql)).changesNothing()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "delete from orders, 0, 0",
    "insert into orders (id) values (null), 4, 3",
    "insert into orders (id) values (7), 4, 10",
    "update orders set id = 0, 3, 0",
    "update orders set id = 5, 3, 15"
  })
  void answerFileKeepsTheStateAfterTheWrite(String sql, long rowCount, long idSum)
      throws SQLException {
    String text = new AnswerFile("key", compute(sql)).format();

    ExpectedWrite stored = ExpectedWrite.of(AnswerFile.parse(text).expectedResult());

    assertThat(stored.changesNothing()).isFalse();
    assertThat(stored.after().getLong(0, 0)).isEqualTo(rowCount);
    // The sum of no rows is NULL.
    assertThat(rowCount == 0 ? 0 : stored.after().getLong(0, 2)).isEqualTo(idSum);
  }

  private static ExpectedResult compute(String sql) throws SQLException {
    try (PlainDuckDb duckDb = new PlainDuckDb()) {
      duckDb.run(
          "create view orders as select i as id, 'abcdfgh' as Note, timestamp '2026-07-01' as seen, i / 3 as score from range(3) as t(i)");
      VerificationQuery query = VerificationQuery.forWrite("change", TABLE, sql);
      return ExpectedWrite.compute(query.write(), query.sql(), duckDb::run);
    }
  }
}
