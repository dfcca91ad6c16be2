package dev.lakemark.engine.spark;

import com.google.common.collect.Iterators;
import dev.lakemark.engine.spark.dialect.IcebergDialect;
import dev.lakemark.spi.engine.Capability.RowPositions;
import dev.lakemark.spi.spark.SparkTableDialect;
import dev.lakemark.spi.storage.Location;
import java.net.URI;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.spark.SparkReadOptions;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;
import scala.Tuple3;

/** Reads the metadata columns that locate the rows of an Iceberg, Delta or Parquet table. */
record SparkRowPositions(SparkTableDialect dialect, LocalSession session) implements RowPositions {
  private static final String VIEW_NAME = "lakemark_first_rows";
  private static final String POSITION_COLUMN = "lakemark_position";
  private static final String OPEN_COST_SETTING = "spark.sql.files.openCostInBytes";

  /** Exceeds any split size, so that no task reads more than one split. */
  private static final String OPEN_COST_BYTES = Long.toString(1L << 36);

  @Override
  public Optional<Map<String, BitSet>> findLiveRows(String table) {
    List<Tuple3<String, Long, long[]>> splits =
        session.runJobs(spark ->
            spark
                .table(dialect.getRelation(table))
                .selectExpr(isIceberg() ? "_file" : "_metadata.file_path", getPositionColumn())
                .queryExecution()
                .toRdd()
                .toJavaRDD()
                .mapPartitions(SparkRowPositions::collectPositions)
                .collect());
    Map<String, BitSet> rowsByFile = new HashMap<>();
    long rowCount = 0;
    for (Tuple3<String, Long, long[]> split : splits) {
      // Iceberg's location is not percent-encoded.
      String path =
          isIceberg() ? Location.removeFileScheme(split._1()) : URI.create(split._1()).getPath();
      rowsByFile.computeIfAbsent(path, _ -> new BitSet()).or(BitSet.valueOf(split._3()));
      rowCount += split._2();
    }
    long distinctCount = rowsByFile.values().stream().mapToLong(BitSet::cardinality).sum();
    return distinctCount == rowCount ? Optional.of(rowsByFile) : Optional.empty();
  }

  /** Returns the file, row count and position bitmap of each run of rows from one file. */
  private static Iterator<Tuple3<String, Long, long[]>> collectPositions(
      Iterator<InternalRow> rows) {
    List<Tuple3<String, Long, long[]>> splits = new ArrayList<>();
    UTF8String file = UTF8String.EMPTY_UTF8;
    BitSet positions = new BitSet();
    long rowCount = 0;
    while (rows.hasNext()) {
      InternalRow row = rows.next();
      if (!row.getUTF8String(0).equals(file)) {
        splits.add(new Tuple3<>(file.toString(), rowCount, positions.toLongArray()));
        // Spark reuses the row's buffer.
        file = row.getUTF8String(0).copy();
        positions.clear();
        rowCount = 0;
      }
      positions.set(Math.toIntExact(row.getLong(1)));
      rowCount++;
    }
    splits.add(new Tuple3<>(file.toString(), rowCount, positions.toLongArray()));
    // The first entry precedes the first file.
    return splits.listIterator(1);
  }

  /**
   * Spark would decode every row for a filter on the position, so each task stops after {@code
   * position} rows of its only split.
   */
  @Override
  public <T> T readRowsBefore(String table, int position, Function<String, T> reader) {
    Option<String> openCost =
        session.runJobs(spark -> spark.conf().getAll().get(OPEN_COST_SETTING));
    try {
      session.configure(spark -> createView(spark, table, position));
      return reader.apply(VIEW_NAME);
    } finally {
      session.configure(spark -> {
        if (openCost.isDefined()) {
          spark.conf().set(OPEN_COST_SETTING, openCost.get());
        } else {
          spark.conf().unset(OPEN_COST_SETTING);
        }
        spark.catalog().dropTempView(VIEW_NAME);
      });
    }
  }

  private void createView(SparkSession spark, String table, int position) {
    spark.conf().set(OPEN_COST_SETTING, OPEN_COST_BYTES);
    Dataset<Row> rows =
        spark
            .read()
            .options(
                isIceberg() ? Map.of(SparkReadOptions.FILE_OPEN_COST, OPEN_COST_BYTES) : Map.of())
            .table(dialect.getRelation(table))
            .selectExpr("*", getPositionColumn() + " as " + POSITION_COLUMN);
    MapPartitionsFunction<Row, Row> limit = input -> Iterators.limit(input, position);
    rows.mapPartitions(limit, rows.encoder())
        .where(POSITION_COLUMN + " < " + position)
        .createOrReplaceTempView(VIEW_NAME);
  }

  private String getPositionColumn() {
    return isIceberg() ? "_pos" : "_metadata.row_index";
  }

  private boolean isIceberg() {
    return dialect instanceof IcebergDialect;
  }
}
