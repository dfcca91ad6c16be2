package dev.lakemark.catalog.delta;

import com.google.common.base.Strings;
import dev.lakemark.spi.source.FileShard;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import io.delta.kernel.Scan;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.DelegateRow;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads the live rows of a Delta snapshot with Delta Kernel. */
final class KernelRowReader {
  private KernelRowReader() {}

  static void readRows(
      DeltaSnapshot loaded,
      TableSchema schema,
      FileShard shard,
      Consumer<List<@Nullable Object>> consumer) {
    StructType tableType = loaded.snapshot().getSchema();
    StructType readType =
        new StructType(schema.getColumnNames().stream().map(tableType::get).toList());
    Row scanState =
        loaded
            .snapshot()
            .getScanBuilder()
            .withReadSchema(readType)
            .build()
            .getScanState(loaded.engine());
    for (DeltaSnapshot.LiveFile file :
        shard.selectFiles(loaded.liveFiles(), DeltaSnapshot.LiveFile::getDataPath)) {
      try (CloseableIterator<FilteredColumnarBatch> batches = openFile(loaded, scanState, file)) {
        batches.forEachRemaining(batch -> readBatch(batch, schema.columns(), consumer));
      } catch (IOException e) {
        throw DeltaSnapshot.createReadException(loaded.table(), new UncheckedIOException(e));
      } catch (RuntimeException e) {
        throw DeltaSnapshot.createReadException(loaded.table(), e);
      }
    }
  }

  private static CloseableIterator<FilteredColumnarBatch> openFile(
      DeltaSnapshot loaded, Row scanState, DeltaSnapshot.LiveFile file) throws IOException {
    FileStatus status = FileStatus.of(file.getDataPath(), file.action().getSize(), 0);
    CloseableIterator<ColumnarBatch> physicalBatches =
        loaded
            .engine()
            .getParquetHandler()
            .readParquetFiles(
                Utils.singletonCloseableIterator(status),
                ScanStateRow.getPhysicalDataReadSchema(scanState),
                Optional.empty())
            .map(FileReadResult::getData);
    Row scanFile = replaceEmptyPartitionValues(file.scanFile());
    return Scan.transformPhysicalData(loaded.engine(), scanState, scanFile, physicalBatches);
  }

  /** The protocol defines an empty partition value as NULL, but Kernel takes it literally. */
  private static Row replaceEmptyPartitionValues(Row scanFile) {
    Map<String, @Nullable String> values =
        new HashMap<>(InternalScanFileUtils.getPartitionValues(scanFile));
    values.replaceAll((_, value) -> Strings.emptyToNull(value));
    Row action = scanFile.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL);
    int ordinal = action.getSchema().indexOf("partitionValues");
    Row replaced =
        new DelegateRow(action, Map.of(ordinal, VectorUtils.stringStringMapValue(values)));
    return new DelegateRow(scanFile, Map.of(InternalScanFileUtils.ADD_FILE_ORDINAL, replaced));
  }

  private static void readBatch(
      FilteredColumnarBatch batch,
      List<Column> columns,
      Consumer<List<@Nullable Object>> consumer) {
    ColumnarBatch data = batch.getData();
    ColumnVector selection = batch.getSelectionVector().orElse(null);
    for (int row = 0; row < data.getSize(); row++) {
      if (selection == null || (!selection.isNullAt(row) && selection.getBoolean(row))) {
        consumer.accept(readFields(data::getColumnVector, row, columns));
      }
    }
  }

  private static List<@Nullable Object> readFields(
      IntFunction<ColumnVector> vectors, int row, List<Column> fields) {
    List<@Nullable Object> values = new ArrayList<>(fields.size());
    for (int index = 0; index < fields.size(); index++) {
      values.add(readValue(vectors.apply(index), row, fields.get(index).type()));
    }
    return values;
  }

  private static @Nullable Object readValue(ColumnVector vector, int row, ColumnType type) {
    if (vector.isNullAt(row)) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> vector.getBoolean(row);
      case SMALLINT ->
          vector.getDataType() instanceof ByteType ? vector.getByte(row) : vector.getShort(row);
      case INTEGER -> vector.getInt(row);
      case BIGINT -> vector.getLong(row);
      case FLOAT -> vector.getFloat(row);
      case DOUBLE -> vector.getDouble(row);
      case DECIMAL -> vector.getDecimal(row);
      case TEXT -> vector.getString(row);
      case BINARY -> vector.getBinary(row);
      case DATE -> LocalDate.ofEpochDay(vector.getInt(row));
      case TIMESTAMP -> LocalDate.EPOCH.atStartOfDay().plus(vector.getLong(row), ChronoUnit.MICROS);
      case STRUCT -> readFields(vector::getChild, row, type.children());
      case LIST -> readList(vector.getArray(row).getElements(), type.getElementType());
      case MAP -> readMap(vector.getMap(row), type);
    };
  }

  private static List<@Nullable Object> readList(ColumnVector elements, ColumnType type) {
    List<@Nullable Object> values = new ArrayList<>(elements.getSize());
    for (int index = 0; index < elements.getSize(); index++) {
      values.add(readValue(elements, index, type));
    }
    return values;
  }

  private static Map<@Nullable Object, @Nullable Object> readMap(MapValue map, ColumnType type) {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int index = 0; index < map.getSize(); index++) {
      entries.put(
          readValue(map.getKeys(), index, type.getKeyType()),
          readValue(map.getValues(), index, type.getValueType()));
    }
    return entries;
  }
}
