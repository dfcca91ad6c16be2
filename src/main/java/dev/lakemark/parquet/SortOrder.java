package dev.lakemark.parquet;

import dev.lakemark.spi.LakemarkException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/**
 * How closely stored rows follow an ascending sort key, with NULLs first.
 *
 * @param descentCount the rows whose key is less than that of the previous row in the same file
 */
public record SortOrder(long rowCount, long descentCount) {
  public static SortOrder measureFile(InputFile file, List<String> keyColumns) {
    try (ParquetFileReader reader = ParquetRecords.openFile(file)) {
      MessageType schema = reader.getFileMetaData().getSchema();
      List<Type> fields = keyColumns.stream().map(name -> getField(file, schema, name)).toList();
      MessageType projection = new MessageType(schema.getName(), fields);
      reader.setRequestedSchema(projection);
      List<KeyColumn> key = projection.getColumns().stream().map(KeyColumn::new).toList();
      var converter = new GroupRecordConverter(projection).getRootConverter();
      String writer = reader.getFileMetaData().getCreatedBy();
      long descentCount = 0;
      for (PageReadStore pages = reader.readNextRowGroup();
          pages != null;
          pages = reader.readNextRowGroup()) {
        var columns = new ColumnReadStoreImpl(pages, converter, projection, writer);
        descentCount += countDescents(columns, key, Math.toIntExact(pages.getRowCount()));
      }
      return new SortOrder(reader.getRecordCount(), descentCount);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file, e);
    }
  }

  public SortOrder plus(SortOrder other) {
    return new SortOrder(rowCount + other.rowCount, descentCount + other.descentCount);
  }

  private static Type getField(InputFile file, MessageType schema, String name) {
    return schema.getFields().stream()
        .filter(field -> field.getName().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new LakemarkException(file + " has no column " + name + "."));
  }

  private static long countDescents(ColumnReadStore columns, List<KeyColumn> key, int rowCount) {
    boolean[] isDecided = new boolean[rowCount];
    long descentCount = 0;
    for (KeyColumn column : key) {
      ColumnReader values = columns.getColumnReader(column.descriptor);
      for (int row = 0; row < rowCount; row++, values.consume()) {
        int order = column.compareWithNext(values);
        if (order != 0 && !isDecided[row]) {
          isDecided[row] = true;
          descentCount += order > 0 ? 1 : 0;
        }
      }
    }
    return descentCount;
  }

  /** Holds the previous row's value of one column. Before the first row, that is NULL. */
  private static final class KeyColumn {
    private final ColumnDescriptor descriptor;
    private final PrimitiveType type;
    private boolean isPresent;
    private long integer;
    private double real;
    private Binary binary = Binary.EMPTY;

    KeyColumn(ColumnDescriptor descriptor) {
      this.descriptor = descriptor;
      type = descriptor.getPrimitiveType();
    }

    /** Compares the held value with the current one of {@code values}, and then holds that. */
    int compareWithNext(ColumnReader values) {
      boolean wasPresent = isPresent;
      isPresent = values.getCurrentDefinitionLevel() == descriptor.getMaxDefinitionLevel();
      if (!isPresent) {
        return wasPresent ? 1 : 0;
      }
      int order =
          switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> replaceInteger(values.getBoolean() ? 1 : 0);
            case INT32 -> replaceInteger(values.getInteger());
            case INT64 -> replaceInteger(values.getLong());
            case FLOAT -> replaceReal(values.getFloat());
            case DOUBLE -> replaceReal(values.getDouble());
            case INT96, BINARY, FIXED_LEN_BYTE_ARRAY ->
                replaceBinary(values.getBinary(), wasPresent);
          };
      return wasPresent ? order : -1;
    }

    private int replaceInteger(long next) {
      int order = Long.compare(integer, next);
      integer = next;
      return order;
    }

    private int replaceReal(double next) {
      // Adding 0.0 makes -0.0 equal to 0.0, as it is in SQL.
      int order = Double.compare(real + 0.0, next + 0.0);
      real = next;
      return order;
    }

    private int replaceBinary(Binary next, boolean wasPresent) {
      int order = wasPresent ? type.comparator().compare(binary, next) : 0;
      binary = next;
      return order;
    }
  }
}
