package dev.lakemark.engine.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.testing.S3Server;
import dev.lakemark.testing.SharedEngines;
import dev.lakemark.verify.TableChecksum;
import dev.lakemark.verify.compare.ExpectedResult;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ClickHouseTest {
  private static final TableSchema TABLE =
      TableSchema.of(
          "t",
          new Column("id", ColumnType.INTEGER),
          new Column("big", ColumnType.BIGINT),
          new Column("fare", ColumnType.DOUBLE),
          new Column("price", ColumnType.decimal(7, 2)),
          new Column("paid", ColumnType.BOOLEAN),
          new Column("due", ColumnType.DATE),
          new Column("seen", ColumnType.TIMESTAMP),
          new Column("note", ColumnType.TEXT));

  @TempDir static Path root;
  private static Path dataFile;
  private static PlainDuckDb duckDb;
  private static Engine engine;

  @BeforeAll
  static void writeTable() throws SQLException {
    dataFile = Directories.create(root.resolve("{a,b}*/t")).resolve("part.parquet");
    duckDb = new PlainDuckDb();
    duckDb.run(
        """
        create table t as
        select i::integer as id, 9000000000000000000 - i as big, (i / 8)::double as fare,
          (nullif(i, 0) / 100)::decimal(7, 2) as price, i % 3 = 0 as paid,
          date '1969-12-25' + i::integer as due,
          timestamp '1969-12-31 23:59:50.999999' + to_seconds(i) as seen,
          ['', 'émigré', 'a' || chr(10) || 'b\\', null][i % 4 + 1] as note
        from range(20) as numbers(i)
        """);
    duckDb.run("copy t to '" + dataFile + "'");
    engine = SharedEngines.getEngine("clickhouse");
  }

  @AfterAll
  static void closeDuckDb() throws SQLException {
    duckDb.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from t order by price, id",
        "select id from t where id < 0",
        "select ID, Price as Cost from T order by COST desc",
        "select -id as id from t where id > 3 order by id",
        "select id from (select a.id from t as a, t as b, t as c where a.id = b.id + c.id) order by id",
        "select a.id, b.id from t as a left join t as b on a.id = b.id + 10 order by 1",
        "select paid, count(*) from t group by rollup (paid) order by 1",
        "select count(*), count(distinct id), sum(id), max(note) from t where id < 0",
        "select paid from t union select paid from t order by 1",
        "select id from t where price between 0.06 - 0.01 and 0.06 + 0.01 order by id",
        "select price / 3, round(fare, 2), round(-id / 2) from t order by id",
        "select coalesce(price, 0.5), case when paid then price else fare end from t order by id",
        "select avg(big), max(least(price, 0.05)) from t",
        "select stddev_samp(id), lag(id) over (order by id) from t group by id order by id",
        "select id > 3, due < date '1969-12-30', cast(price as double) from t order by id",
        "select extract(year from due), date_trunc('minute', seen) from t order by id",
        "select length(note), bit_length(note), substr(note, 2, 2), upper(note) from t order by id",
        "select regexp_replace(note, 'é|a.b', '-'), position('g' in note) from t order by id"
      })
  void queryHasStandardSemantics(String sql) {
    try (CatalogConnection reference = connectToParquet(SharedEngines.getEngine("duckdb"));
        CatalogConnection connection = connectToParquet(engine)) {
      assertThat(
              ExpectedResult.of(reference.getSession().execute(sql))
                  .findDifference(connection.getSession().execute(sql)))
          .isEmpty();
    }
  }

  @Test
  void onlyQueriesAreAccepted() {
    engine.checkReadOnly("with q as (select 1) select * from q -- comment");
    try (CatalogConnection connection = connectToParquet(engine)) {
      for (String sql :
          List.of(
              "drop view t",
              "select 1; drop view t",
              "select 1 into outfile '" + root.resolve("out.csv") + "'",
              "insert into function file('" + root.resolve("out.csv") + "') select 1")) {
        assertThatThrownBy(
                () -> engine.checkReadOnly(engine.rewriteSql(sql, List.of(TABLE))), "%s", sql)
            .isInstanceOf(EngineException.NotAQuery.class);
      }
      assertThatThrownBy(() -> connection.getSession().execute("drop view t"))
          .hasMessageContaining("READONLY");
    }
  }

  @ParameterizedTest
  @CsvSource({"delta, false", "local, false", "parquet, true", "delta, true", "local, true"})
  void readsTableThatDuckDbWrote(String type, boolean isOnS3, @TempDir Path directory)
      throws SQLException {
    String yaml = "type: " + type;
    if (isOnS3) {
      S3Server server = S3Server.getShared();
      String address = server.getLocation("clickhouse-" + type).getAddress();
      yaml += "\nwarehouse_path: " + address + server.getCatalogYaml();
    }
    CatalogConfig config =
        CatalogConfig.of(new ConfigFile("tested", ConfigSection.parse("tested.yml", yaml)));
    Path sourceFile = directory.resolve("source.parquet");
    duckDb.run("copy t to '" + sourceFile + "'");

    try (Catalog catalog = config.factory().create(config, directory.resolve("it's été"))) {
      try (ManagedNamespace namespace =
          ManagedNamespace.open(catalog, "n", () -> SharedEngines.getEngine("duckdb", config))) {
        namespace.getOperations().writeMarker("{}");
        namespace.loadTable(TABLE, List.of(sourceFile.toString()));
      }
      try (ManagedNamespace namespace = ManagedNamespace.open(catalog, "n", () -> engine)) {
        CatalogConnection connection = namespace.getConnection();
        connection.registerTables(List.of(TABLE));

        assertThat(
                ExpectedResult.of(duckDb.run(TableChecksum.buildSql(TABLE, "t")))
                    .findDifference(TableChecksum.compute(TABLE, engine, connection.getSession())))
            .isEmpty();
      }
    }
  }

  private static CatalogConnection connectToParquet(Engine reader) {
    CatalogConnection connection =
        reader.connect(
            new NamespaceHandle.Parquet(new LocalLocation(dataFile.getParent().getParent())));
    connection.registerTables(List.of(TABLE));
    return connection;
  }
}
