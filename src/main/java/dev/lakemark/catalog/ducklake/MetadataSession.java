package dev.lakemark.catalog.ducklake;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.source.SourceContext;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.storage.LocalLocation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * A read transaction on a DuckLake's metadata tables. The database is attached as a plain DuckDB,
 * SQLite or PostgreSQL database, so the DuckLake extension interprets none of its rows.
 */
final class MetadataSession implements AutoCloseable {
  /** The connection detaches the databases whose names start with "lake". */
  static final String DATABASE = "lakemark_metadata";

  /** A row of a metadata table. A column that its DuckLake version lacks is NULL. */
  record Row(Map<String, @Nullable Object> values) {
    Optional<String> findString(String column) {
      return Optional.ofNullable(values.get(column)).map(String::valueOf);
    }

    String getString(String column) {
      return findString(column).orElse("");
    }

    /** Returns -1 for NULL. */
    long getLong(String column) {
      return values.get(column) instanceof Number number ? number.longValue() : -1;
    }

    /** SQLite stores a boolean as an integer. */
    boolean isTrue(String column) {
      return getString(column).matches("true|1");
    }
  }

  private final CatalogConnection connection;

  private MetadataSession(CatalogConnection connection) {
    this.connection = connection;
  }

  /** Attaches {@code address}, which is a private copy or a database server. */
  static MetadataSession open(String address, SourceContext context) {
    Engine engine = context.engine().get();
    Location unusedDirectory = new LocalLocation(context.workDirectory());
    checkCatalog(engine, address, unusedDirectory);
    var session = new MetadataSession(engine.connect(new NamespaceHandle.Parquet(unusedDirectory)));
    try {
      session.execute("attach %s as %s (read_only)".formatted(Sql.quoteLiteral(address), DATABASE));
      session.execute("use " + DATABASE);
      session.execute("begin");
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /**
   * Loads the database's extension, and fails unless the engine can query this DuckLake. The copy
   * of a file in a format before 1.0 is migrated.
   */
  private static void checkCatalog(Engine engine, String address, Location unusedDirectory) {
    try {
      engine
          .connectReadOnly(
              new NamespaceHandle.DuckLake(
                  address,
                  unusedDirectory,
                  "main",
                  0,
                  /* readOnly= */ true,
                  /* overrideDataPath= */ true))
          .close();
    } catch (EngineException e) {
      if (!Strings.CI.contains(e.getMessage(), "automatic_migration")
          || MetadataCopies.findFile(address).isEmpty()) {
        throw e;
      }
      try (CatalogConnection plain = engine.connect(new NamespaceHandle.Parquet(unusedDirectory))) {
        plain
            .getSession()
            .execute(
                "attach %s as %s (automatic_migration true, data_path %s, override_data_path true)"
                    .formatted(
                        Sql.quoteLiteral("ducklake:" + address),
                        DATABASE,
                        Sql.quoteLiteral(unusedDirectory.getAddress())));
      }
    }
  }

  /** Returns the predicate of the rows that are valid at {@code snapshotId}. */
  static String buildValidPredicate(long snapshotId) {
    return "begin_snapshot <= %1$s and (end_snapshot is null or end_snapshot > %1$s)"
        .formatted(snapshotId);
  }

  @CanIgnoreReturnValue
  QueryResult execute(String sql) {
    return connection.getSession().execute(sql);
  }

  List<Row> queryRows(String sql) {
    QueryResult result = execute(sql);
    List<Row> rows = new ArrayList<>();
    for (List<@Nullable Object> values : result.rows()) {
      Map<String, @Nullable Object> valuesByName = new HashMap<>();
      for (int index = 0; index < values.size(); index++) {
        valuesByName.put(result.columnNames().get(index), values.get(index));
      }
      rows.add(new Row(valuesByName));
    }
    return rows;
  }

  /** Lists the DuckLake's metadata tables in the current database. */
  List<String> listTables() {
    return queryRows(
            """
            select table_name from duckdb_tables() where database_name = current_database()
              and schema_name = current_schema() and starts_with(table_name, 'ducklake_')
            """)
        .stream()
        .map(row -> row.getString("table_name"))
        .toList();
  }

  /** Returns a catalog-wide entry of {@code ducklake_metadata}. */
  Optional<String> findOption(String key) {
    String sql = "select value from ducklake_metadata where scope is null and key = ";
    return queryRows(sql + Sql.quoteLiteral(key)).stream()
        .findFirst()
        .flatMap(row -> row.findString("value"));
  }

  @Override
  public void close() {
    connection.close();
  }
}
