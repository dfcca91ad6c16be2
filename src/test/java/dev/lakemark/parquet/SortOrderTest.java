package dev.lakemark.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.testing.PlainDuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortOrderTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"n::integer", "n / 3", "n::float", "n > 0", "'é' || n", "n::decimal(30, 2)"})
  void descentCountEqualsThatOfSql(String expression, @TempDir Path directory)
      throws SQLException, IOException {
    Path file = directory.resolve("t.parquet");
    try (PlainDuckDb duckDb = new PlainDuckDb()) {
      duckDb.run(
          """
          create table t as select i, nullif(hash(i) %% 3, 0)::bigint as a, %s as b
          from (select i, nullif((hash(i, 1) %% 9)::bigint - 4, 2) as n from range(9000) r(i))
          """
              .formatted(expression));
      duckDb.run("copy t to '" + file + "' (row_group_size 2048)");
      long expected =
          duckDb
              .run(
                  """
                  select count(*) from (
                    select create_sort_key(a, 'asc nulls first', b, 'asc nulls first') as sort_key
                    from t qualify sort_key < lag(sort_key) over (order by i))
                  """)
              .getLong(0, 0);

      var input = RangeInputFile.of(new LocalLocation(file), Files.size(file));

      assertThat(expected).isGreaterThan(1000);
      assertThat(SortOrder.measureFile(input, List.of("A", "b")))
          .isEqualTo(new SortOrder(9000, expected));
    }
  }
}
