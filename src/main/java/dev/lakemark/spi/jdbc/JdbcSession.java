package dev.lakemark.spi.jdbc;

import dev.lakemark.spi.engine.ActiveStatement;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.ResultValues;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.explain.ExecutedStatement;
import dev.lakemark.spi.explain.StatementLog;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.jspecify.annotations.Nullable;

/** A session on a JDBC connection. */
public final class JdbcSession implements Session, AutoCloseable {
  /** Attaches its plans to a statement that has just succeeded on {@code connection}. */
  public interface PlanSource {
    ExecutedStatement describeStatement(String sql, Connection connection);
  }

  /** Runs around the execution of each statement. */
  public interface StatementInterceptor {
    QueryResult intercept(String sql, Supplier<QueryResult> statement);
  }

  private final Connection connection;
  private final Function<SQLException, EngineException> exceptionTranslator;
  private volatile @Nullable Statement runningStatement;
  private PlanSource planSource = (sql, _) -> ExecutedStatement.withoutPlan(sql);
  private StatementInterceptor interceptor = (_, statement) -> statement.get();

  public JdbcSession(
      Connection connection, Function<SQLException, EngineException> exceptionTranslator) {
    this.connection = connection;
    this.exceptionTranslator = exceptionTranslator;
  }

  @Override
  public QueryResult execute(String sql) {
    QueryResult result;
    try {
      result =
          interceptor.intercept(
              sql, () -> ActiveStatement.runCancellable(this::cancel, () -> executeStatement(sql)));
    } catch (RuntimeException e) {
      StatementLog.add(ExecutedStatement.withoutPlan(sql));
      throw e;
    }
    StatementLog.add(planSource.describeStatement(sql, connection));
    return result;
  }

  public void setPlanSource(PlanSource source) {
    planSource = source;
  }

  public void setInterceptor(StatementInterceptor newInterceptor) {
    interceptor = newInterceptor;
  }

  private QueryResult executeStatement(String sql) {
    try (Statement statement = connection.createStatement()) {
      runningStatement = statement;
      return statement.execute(sql) ? readResult(statement.getResultSet()) : QueryResult.EMPTY;
    } catch (SQLException e) {
      throw exceptionTranslator.apply(e);
    } finally {
      runningStatement = null;
    }
  }

  /** Passes JDBC's read-only hint to the driver, which may ignore it. */
  public void setReadOnly(boolean readOnly) {
    try {
      connection.setReadOnly(readOnly);
    } catch (SQLException _) {
      // DuckDB's and SQLite's drivers cannot change the mode of an open connection.
    }
  }

  public void cancel() {
    Statement statement = runningStatement;
    try {
      if (statement != null) {
        statement.cancel();
      }
    } catch (SQLException _) {
      // The statement has already finished.
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw exceptionTranslator.apply(e);
    }
  }

  private static QueryResult readResult(ResultSet result) throws SQLException {
    ResultSetMetaData metadata = result.getMetaData();
    List<String> columns = new ArrayList<>();
    BitSet jsonColumns = new BitSet();
    for (int column = 1; column <= metadata.getColumnCount(); column++) {
      columns.add(metadata.getColumnLabel(column));
      jsonColumns.set(
          column - 1, Strings.CI.equalsAny(metadata.getColumnTypeName(column), "json", "jsonb"));
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    while (result.next()) {
      QueryResult.checkRowCount(rows.size() + 1);
      @Nullable Object[] row = new Object[columns.size()];
      for (int column = 0; column < row.length; column++) {
        Object value = result.getObject(column + 1);
        row[column] = convertValue(value, columns.get(column), jsonColumns.get(column));
      }
      rows.add(Arrays.asList(row));
    }
    return new QueryResult(columns, rows);
  }

  /** The {@code java.sql} time types require the JVM's time zone to be UTC. */
  private static @Nullable Object convertValue(
      @Nullable Object value, String columnName, boolean isJson) {
    if (isJson && value != null) {
      return new ResultValues.JsonText(value.toString());
    }
    try {
      return ResultValues.normalize(value, JdbcSession::unwrap);
    } catch (IllegalArgumentException e) {
      throw new EngineException(
          "Cannot compare the result column %s, whose values have the class %s. Cast it to text."
              .formatted(columnName, e.getMessage()),
          e);
    }
  }

  private static Object unwrap(Object value) {
    try {
      return switch (value) {
        case java.sql.Date date -> date.toLocalDate();
        case Timestamp time -> time.toLocalDateTime();
        // Time.toLocalTime would drop the milliseconds.
        case Time time -> LocalTime.ofInstant(Instant.ofEpochMilli(time.getTime()), ZoneOffset.UTC);
        case Array array -> Arrays.asList((Object[]) array.getArray());
        case Struct struct -> Arrays.asList(struct.getAttributes());
        case Blob blob ->
            blob.length() == 0 ? new byte[0] : blob.getBytes(1, Math.toIntExact(blob.length()));
        case Clob clob -> clob.getSubString(1, Math.toIntExact(clob.length()));
        default -> unwrapDriverClass(value);
      };
    } catch (SQLException | ReflectiveOperationException e) {
      throw new EngineException(
          "Cannot read a value of the class " + value.getClass().getName() + ".", e);
    }
  }

  /** Matches by class name, because each driver has its own class loader. */
  private static Object unwrapDriverClass(Object value) throws ReflectiveOperationException {
    return switch (value.getClass().getSimpleName()) {
      case "JsonNode" -> new ResultValues.JsonText(value.toString());
      case "Row" -> {
        List<@Nullable Object> fields = new ArrayList<>();
        for (Object field : (List<?>) MethodUtils.invokeMethod(value, "getFields")) {
          fields.add(MethodUtils.invokeMethod(field, "getValue"));
        }
        yield fields;
      }
      default -> value;
    };
  }
}
