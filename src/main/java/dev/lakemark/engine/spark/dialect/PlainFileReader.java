package dev.lakemark.engine.spark.dialect;

import static dev.lakemark.engine.spark.dialect.HadoopStorageSettings.toHadoopUri;

import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.source.TextLayout;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads exactly the listed Parquet, CSV or JSON files in one scan, with their Hive partitions. */
record PlainFileReader(SparkSession spark, TableSchema table, TableSnapshot.Files files) {
  Dataset<Row> readFiles() {
    // With __globPaths__ off, Spark would read every file once for each path that has a wildcard.
    String[] paths =
        files.getSourceFiles().stream()
            .map(file ->
                ParquetScanSql.escapeGlob(toHadoopUri(file.uri()).replace(File.separatorChar, '/')))
            .toArray(String[]::new);
    DataFrameReader reader = createReader().schema(getSchema(paths[0]));
    files.findPartitionRoot().ifPresent(root -> reader.option("basePath", toHadoopUri(root)));
    return reader
        .load(paths)
        .select(
            table.getColumnNames().stream()
                .map(name -> functions.col(SparkSql.quoteIdentifier(name)).as(name))
                .toArray(org.apache.spark.sql.Column[]::new));
  }

  private DataFrameReader createReader() {
    DataFrameReader reader = spark.read().format(files.format().toString());
    TextLayout layout = files.textLayout().orElse(null);
    if (layout != null) {
      // By default, a value that Spark cannot parse becomes NULL.
      reader.option("mode", "FAILFAST").option("multiLine", layout.isMultiline());
      if (files.format() == TableFormat.CSV) {
        reader.option("header", true).option("escape", "\"");
        reader.option("sep", String.valueOf(layout.delimiter()));
      }
    }
    return reader;
  }

  /** Declares the partition columns' types, since Spark would infer a number from 007. */
  private StructType getSchema(String firstPath) {
    List<String> keys = files.listPartitionKeys();
    StructType stored =
        files
            .textLayout()
            .map(layout -> new StructType(toFields(layout.columns())))
            .orElseGet(() -> createReader().load(firstPath).schema());
    List<StructField> fields = new ArrayList<>(List.of(stored.fields()));
    fields.removeIf(field -> keys.stream().anyMatch(field.name()::equalsIgnoreCase));
    List<Column> partitionColumns =
        table.columns().stream()
            .filter(column -> keys.stream().anyMatch(column.name()::equalsIgnoreCase))
            .toList();
    fields.addAll(Arrays.asList(toFields(partitionColumns)));
    return DataTypes.createStructType(fields);
  }

  private static StructField[] toFields(List<Column> columns) {
    return columns.stream()
        .map(column ->
            DataTypes.createStructField(
                column.name(), toDataType(column.type()), /* nullable= */ true))
        .toArray(StructField[]::new);
  }

  /** A timestamp has the session's zone, UTC, because Spark parses a final Z only for that type. */
  private static DataType toDataType(ColumnType type) {
    return switch (type.kind()) {
      case TIMESTAMP -> DataTypes.TimestampType;
      case LIST -> DataTypes.createArrayType(toDataType(type.getElementType()));
      case MAP ->
          DataTypes.createMapType(toDataType(type.getKeyType()), toDataType(type.getValueType()));
      case STRUCT -> new StructType(toFields(type.children()));
      default -> DataType.fromDDL(SparkSql.formatType(type));
    };
  }
}
