package dev.lakemark.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.testing.SharedEngines;
import dev.lakemark.verify.compare.ExpectedResult;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableChecksumTest {
  private static final TableSchema TABLE =
      TableSchema.of(
          "t",
          new Column("id", ColumnType.BIGINT),
          new Column("n", ColumnType.INTEGER),
          new Column("price", ColumnType.decimal(15, 2)),
          new Column("sold", ColumnType.DATE),
          new Column("note", ColumnType.TEXT));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          delete from t where id = 0                             | row_count
          insert into t select * from t where id = 0             | row_count
          update t set id = id + 4294967296 where id = 1         | id_checksum
          update t set n = null where id = 0                     | n_count
          update t set n = -n where id = 1                       | n_checksum
          update t set price = price + 0.01 where id = 1         | price_sum
          update t set sold = date '1995-02-01' where id = 0     | sold_checksum
          update t set sold = date '1996-01-31' where id = 0     | sold_checksum
          update t set note = null where id = 0                  | note_count
          update t set note = 'customer#0' where id = 0          | note_checksum
          update t set note = 'Customer#1' where id = 0          | note_checksum
          update t set note = 'Customar#0' where id = 0          | note_checksum
          update t set note = 'Customer#00' where id = 0         | note_checksum
          update t set note = 'CustoMer#0' where id = 0          | note_checksum
          update t set id = 1 - id where id < 2                  | whole_rows
          update t set price = 400000001 - price where id < 2    | whole_rows
          update t set note = concat('Customer#', 1 - id) where id < 2 | whole_rows
          """)
  void differenceNamesChangedColumn(String change, String column) throws SQLException {
    assertThat(findDifferenceAfter(change).orElseThrow())
        .startsWith("Row 1, column " + column + ":");
  }

  @Test
  void rowOrderDoesNotMatter() throws SQLException {
    assertThat(findDifferenceAfter("create or replace table t as from t order by id desc"))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"duckdb", "spark", "polars", "daft", "sail", "clickhouse"})
  void enginesAgreeOnEdgeValues(String engine, @TempDir Path directory) throws SQLException {
    Path file = Directories.create(directory.resolve("t")).resolve("part.parquet");
    String sql = TableChecksum.buildSql(TABLE, "t");
    try (PlainDuckDb duckDb = new PlainDuckDb()) {
      duckDb.run(
          """
          create table t as
          select i * -123456789012345 as id, (2147483647 - i)::integer as n,
            [0, -0.01, 999999999999.99, -9999999999999.99, null][i % 5 + 1]::decimal(15, 2) as price,
            date '9999-12-31' - i::integer as sold,
            ['', null, ' ', 'cafe' || chr(769), 'éme', '😀e😀x', 'a' || chr(13) || chr(10), 'odd', 'even', chr(0), 'Z' || chr(127) || '-', '€', 'a.Z,'][i % 13 + 1] as note
          from range(100) r(i)
          """);
      duckDb.run("copy t to '" + file + "'");
      try (CatalogConnection connection =
          SharedEngines.getEngine(engine)
              .connect(new NamespaceHandle.Parquet(new LocalLocation(directory)))) {
        connection.registerTables(List.of(TABLE));
        ExpectedResult expected = ExpectedResult.of(duckDb.run(sql));
        assertThat(expected.findDifference(connection.getSession().execute(sql))).isEmpty();
        assertThat(
                expected.findDifference(
                    TableChecksum.compute(
                        TABLE, SharedEngines.getEngine(engine), connection.getSession())))
            .isEmpty();
      }
    }
  }

  private static Optional<String> findDifferenceAfter(String change) throws SQLException {
    try (PlainDuckDb duckDb = new PlainDuckDb()) {
      duckDb.run(
          """
          create table t as
          select id, id::integer as n, (200000000 + id)::decimal(15, 2) as price,
            date '1995-01-31' + id::integer as sold, 'Customer#' || id as note
          from range(1000) r(id)
          """);
      String sql = TableChecksum.buildSql(TABLE, "t");
      ExpectedResult before = ExpectedResult.of(duckDb.run(sql));
      duckDb.run(change);
      return before.findDifference(duckDb.run(sql));
    }
  }
}
