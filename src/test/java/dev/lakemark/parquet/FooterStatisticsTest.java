package dev.lakemark.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.spi.Sql;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnStatistics;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FooterStatisticsTest {
  @TempDir Path directory;

  /** The values are unordered across row groups, and each type has negative ones and NULLs. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void statisticsEqualTheAggregatesOfTheRows(int seed) throws SQLException {
    Map<Column, String> expressions = new LinkedHashMap<>();
    expressions.put(new Column("small", ColumnType.SMALLINT), "(n % 30000)::smallint");
    expressions.put(new Column("big", ColumnType.BIGINT), "n * 1000003");
    expressions.put(new Column("price", ColumnType.decimal(9, 2)), "(n / 100)::decimal(9, 2)");
    expressions.put(new Column("wide", ColumnType.decimal(30, 4)), "(n * 1e12)::decimal(30, 4)");
    expressions.put(new Column("ratio", ColumnType.DOUBLE), "n / 7");
    expressions.put(new Column("flag", ColumnType.BOOLEAN), "n > 0");
    expressions.put(new Column("day", ColumnType.DATE), "date '1970-01-01' + (n % 9000)::integer");
    expressions.put(new Column("time", ColumnType.TIMESTAMP), "make_timestamp(n * 1000003)");
    // In UTF-16, a supplementary character sorts before U+FF21.
    expressions.put(new Column("text", ColumnType.TEXT), "chr(if(i < 2048, 65313, 128512)) || n");
    String columns =
        expressions.entrySet().stream()
            .map(each -> each.getValue() + " as " + each.getKey().name())
            .collect(Collectors.joining(", "));
    String rows =
        "select i, if(i %% 5 > 0, (hash(i, %s) %% 2000000)::bigint - 1000000, null) as n from range(7000) t(i)"
            .formatted(seed);

    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      Map<String, ColumnStatistics> actual =
          writeAndRead(
              statement, "select %s from (%s)".formatted(columns, rows), expressions.keySet());
      for (Column column : expressions.keySet()) {
        String sql =
            "select min(%1$s), max(%1$s), count(*) - count(%1$s) from source"
                .formatted(column.name());
        try (ResultSet expected = statement.executeQuery(sql)) {
          assertThat(expected.next()).isTrue();
          ColumnStatistics statistics = actual.get(column.name());
          assertThat(List.of(statistics.min(), statistics.max(), statistics.nullCount()))
              .as(column.name())
              .map(Object::toString)
              .containsExactly(getText(expected, 1), getText(expected, 2), getText(expected, 3));
        }
      }
    }
  }

  @Test
  void columnsWithoutUsableBoundsAreOmitted() throws SQLException {
    String select =
        "select i as id, null::integer as absent, if(i = 5000, 'nan', '1')::double as ratio,"
            + " if(i = 5000, 'infinity', '2020-01-01')::date as day, [i] as items from range(7000) t(i)";
    List<Column> columns =
        List.of(
            new Column("id", ColumnType.BIGINT),
            new Column("absent", ColumnType.INTEGER),
            new Column("ratio", ColumnType.DOUBLE),
            new Column("day", ColumnType.DATE),
            new Column("items", ColumnType.list(ColumnType.BIGINT)));

    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      assertThat(writeAndRead(statement, select, columns))
          .isEqualTo(Map.of("id", new ColumnStatistics(0L, 6999L, 0)));
    }
  }

  private Map<String, ColumnStatistics> writeAndRead(
      Statement statement, String select, Collection<Column> columns) throws SQLException {
    Path path = directory.resolve("rows.parquet");
    statement.execute("create table source as " + select);
    statement.execute(
        "copy source to " + Sql.quoteLiteral(path.toString()) + " (row_group_size 2048)");
    RangeInputFile file = RangeInputFile.of(new LocalLocation(path), path.toFile().length());
    assertThat(FooterReader.readRowGroupSizes(file)).hasSizeGreaterThan(1);
    return FooterStatistics.readStatistics(
        file, TableSchema.of("source", columns.toArray(Column[]::new)));
  }

  private static String getText(ResultSet row, int index) throws SQLException {
    return (row.getMetaData().getColumnTypeName(index).equals("TIMESTAMP")
            ? row.getObject(index, LocalDateTime.class)
            : row.getObject(index))
        .toString();
  }
}
