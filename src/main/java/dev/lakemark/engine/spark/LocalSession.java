package dev.lakemark.engine.spark;

import dev.lakemark.spi.engine.ActiveStatement;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.ResultValues;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.explain.StatementLog;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.iceberg.spark.source.HasIcebergCatalog;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** One Spark session in this JVM. */
final class LocalSession implements Session, Closeable {
  private final SparkSession spark;
  private final SparkPlanListener planListener;
  private final String schedulerPool = UUID.randomUUID().toString();
  private volatile @Nullable String runningGroup;

  LocalSession(SparkSession spark, SparkPlanListener planListener) {
    this.planListener = planListener;
    this.spark = spark;
  }

  @Override
  public QueryResult execute(String sql) {
    return ActiveStatement.runCancellable(this::cancel, () -> executeStatement(sql));
  }

  /** Runs {@code action}, whose jobs can be cancelled, but are neither timed nor recorded. */
  <T> T runJobs(Function<SparkSession, T> action) {
    String group = UUID.randomUUID().toString();
    return ActiveStatement.runCancellable(
        this::cancel, () -> runInJobGroup(group, () -> action.apply(spark)));
  }

  private QueryResult executeStatement(String sql) {
    String group = UUID.randomUUID().toString();
    StatementLog.add(planListener.trackStatement(sql, group));
    record Result(List<String> columns, List<Row> rows) {}
    Result result =
        runInJobGroup(
            group,
            () -> {
              Dataset<Row> dataset = spark.sql(sql);
              return new Result(List.of(dataset.columns()), dataset.collectAsList());
            });
    return result.columns().isEmpty()
        ? QueryResult.EMPTY
        : new QueryResult(result.columns(), convertRows(result.rows()));
  }

  private <T> T runInJobGroup(String group, Supplier<T> action) {
    SparkContext context = spark.sparkContext();
    context.setJobGroup(group, "lakemark", /* interruptOnCancel= */ true);
    // FAIR scheduling shares the cores between pools; within a pool, the first job gets them all.
    context.setLocalProperty("spark.scheduler.pool", schedulerPool);
    SparkSession.setActiveSession(spark);
    runningGroup = group;
    try {
      return action.get();
    } catch (Exception | OutOfMemoryError | StackOverflowError e) {
      throw SparkErrors.translateException(e);
    } finally {
      runningGroup = null;
      SparkSession.clearActiveSession();
      context.clearJobGroup();
    }
  }

  /** Runs {@code action}, which is neither timed nor recorded. */
  void configure(Consumer<SparkSession> action) {
    SparkSession.setActiveSession(spark);
    try {
      action.accept(spark);
    } catch (Exception e) {
      throw SparkErrors.translateException(e);
    } finally {
      SparkSession.clearActiveSession();
    }
  }

  void cancel() {
    String group = runningGroup;
    if (group != null) {
      // The statement may still be planning, or be between two of its jobs.
      spark.sparkContext().cancelJobGroupAndFutureJobs(group);
    }
  }

  /** Spark never closes a catalog, which would leak its connections and token refresh thread. */
  @Override
  public void close() throws IOException {
    if (getCurrentCatalog() instanceof HasIcebergCatalog holder
        && holder.icebergCatalog() instanceof Closeable catalog) {
      catalog.close();
    }
  }

  /** Uses reflection, since CatalogManager is a class in Spark 4.1 and an interface in 4.3. */
  private Object getCurrentCatalog() throws IOException {
    try {
      return MethodUtils.invokeMethod(spark.sessionState().catalogManager(), "currentCatalog");
    } catch (ReflectiveOperationException e) {
      throw new IOException("Cannot get Spark's current catalog", e);
    }
  }

  private static List<List<@Nullable Object>> convertRows(List<Row> rows) {
    QueryResult.checkRowCount(rows.size());
    List<List<@Nullable Object>> values = new ArrayList<>(rows.size());
    for (Row row : rows) {
      @Nullable Object[] rowValues = new Object[row.length()];
      Arrays.setAll(
          rowValues, column -> ResultValues.normalize(row.get(column), LocalSession::unwrap));
      values.add(Arrays.asList(rowValues));
    }
    return values;
  }

  private static Object unwrap(Object value) {
    return switch (value) {
      case Row struct -> CollectionConverters.asJava(struct.toSeq());
      case scala.collection.Seq<?> array -> CollectionConverters.asJava(array);
      case scala.collection.Map<?, ?> map -> CollectionConverters.asJava(map);
      case VariantVal variant -> new ResultValues.JsonText(variant.toJson(ZoneOffset.UTC));
      // These reverse Spark's conversion to the Julian calendar.
      case Date date -> DateTimeUtils.daysToLocalDate(DateTimeUtils.fromJavaDate(date));
      case Timestamp time -> DateTimeUtils.microsToInstant(DateTimeUtils.fromJavaTimestamp(time));
      case Boolean _, Temporal _, byte[] _ -> value;
      // Intervals, for which engines have no common type.
      default -> value.toString();
    };
  }
}
