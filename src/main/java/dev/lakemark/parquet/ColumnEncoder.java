package dev.lakemark.parquet;

import com.google.common.base.Preconditions;
import com.google.common.primitives.Shorts;
import dev.lakemark.parquet.ChunkStatistics.PageStatistics;
import dev.lakemark.parquet.ValueRange.Bound;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.Dictionary;
import dev.lakemark.spi.table.GrowableByteBuffer;
import dev.lakemark.spi.table.VarcharVector;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Encodes one column of a batch as an uncompressed version 1 data page with statistics. */
final class ColumnEncoder {
  private final String name;
  private final ColumnType.Kind kind;
  private final Type type;
  private final @Nullable Dictionary dictionary;
  private final boolean nullable;

  ColumnEncoder(Column column, @Nullable Dictionary dictionary, boolean nullable) {
    this.name = column.name();
    this.kind = column.type().kind();
    this.type = SchemaElements.getPhysicalType(column);
    this.dictionary = dictionary;
    this.nullable = nullable;
    Preconditions.checkArgument(
        dictionary == null || kind != ColumnType.Kind.BOOLEAN, "%s cannot have a dictionary", name);
  }

  String getName() {
    return name;
  }

  Type getType() {
    return type;
  }

  /** Writes the dictionary page and returns its entry count, or 0 if there is no dictionary. */
  int encodeDictionary(ColumnBatch batch, GrowableByteBuffer page) {
    if (dictionary == null) {
      return 0;
    }
    if (type == Type.BYTE_ARRAY) {
      writeTextEntries(dictionary, page);
    } else {
      long[] values = batch.allocateScratch(dictionary.size());
      copyNumericEntries(dictionary, values);
      encodePlain(values, dictionary.size(), page);
    }
    return dictionary.size();
  }

  private static void writeTextEntries(Dictionary dictionary, GrowableByteBuffer page) {
    for (int code = 0; code < dictionary.size(); code++) {
      byte[] entry = dictionary.getBytes(code);
      page.writeInt(entry.length);
      page.write(entry, 0, entry.length);
    }
  }

  private static void copyNumericEntries(Dictionary dictionary, long[] values) {
    for (int code = 0; code < dictionary.size(); code++) {
      values[code] = dictionary.getLong(code);
    }
  }

  /** Writes the data page. Overwrites the column's vector in {@code batch}. */
  PageStatistics encode(ColumnBatch batch, GrowableByteBuffer page) {
    int rowCount = batch.getRowCount();
    long[] levels = batch.findDefinitionLevels(name).orElse(null);
    Preconditions.checkState(nullable || levels == null, "%s is not nullable", name);
    int count = levels == null ? rowCount : countSetBits(levels, rowCount);
    if (nullable) {
      page.writeInt(0);
      if (levels != null && count < rowCount) {
        Encodings.writeBitmapRun(levels, rowCount, page);
      } else {
        Encodings.writeRleRun(1, rowCount, page);
      }
      GrowableByteBuffer.INT.set(page.getArray(), 0, page.size() - Integer.BYTES);
    }
    if (type == Type.BYTE_ARRAY && dictionary == null) {
      return new PageStatistics(
          rowCount - count, count, encodeText(batch.getVarcharVector(name), count, page));
    }
    long[] values = count == 0 ? batch.getLongVector(name) : batch.requireLongVector(name);
    if (levels != null && count < rowCount) {
      dropNulls(values, levels, rowCount);
    }
    return new PageStatistics(rowCount - count, count, encodeNumbers(values, count, page));
  }

  private @Nullable ValueRange encodeText(
      VarcharVector values, int count, GrowableByteBuffer page) {
    if (values.getValueCount() != count) {
      throw new IllegalStateException(
          name + " has " + values.getValueCount() + " values for " + count + " rows");
    }
    if (count == 0) {
      return null;
    }
    page.write(values.getPlainBuffer().getArray(), 0, values.getPlainBuffer().size());
    List<byte[]> bounds = values.computeBounds();
    return new ValueRange(Bound.ofText(bounds.getFirst()), Bound.ofText(bounds.getLast()));
  }

  private @Nullable ValueRange encodeNumbers(long[] values, int count, GrowableByteBuffer page) {
    if (dictionary == null) {
      encodePlain(values, count, page);
    } else {
      dictionary.encode(values, count);
      page.write(dictionary.getBitWidth());
      Encodings.writeBitPackedRun(values, count, dictionary.getBitWidth(), page);
    }
    if (count == 0) {
      return null;
    }
    if (type == Type.DOUBLE && dictionary == null) {
      return computeDoubleRange(values, count);
    }
    long[] bounds = computeBounds(values, count);
    if (dictionary == null) {
      return new ValueRange(toIntegerBound(bounds[0]), toIntegerBound(bounds[1]));
    }
    if (type == Type.BYTE_ARRAY) {
      return new ValueRange(
          Bound.ofText(dictionary.getBytes(bounds[0])),
          Bound.ofText(dictionary.getBytes(bounds[1])));
    }
    long first = dictionary.getLong(bounds[0]);
    long last = dictionary.getLong(bounds[1]);
    // A negative step or divisor reverses a dictionary's order.
    return type == Type.DOUBLE
        ? computeDoubleRange(new long[] {first, last}, 2)
        : new ValueRange(
            toIntegerBound(Math.min(first, last)), toIntegerBound(Math.max(first, last)));
  }

  /** Fails if {@code value} is outside the range of the column's type. */
  private Bound toIntegerBound(long value) {
    if (type == Type.BOOLEAN) {
      return Bound.ofInteger(Objects.checkIndex(value, 2), 1);
    }
    if (type == Type.INT32) {
      int checked =
          kind == ColumnType.Kind.SMALLINT ? Shorts.checkedCast(value) : Math.toIntExact(value);
      return Bound.ofInteger(checked, Integer.BYTES);
    }
    return Bound.ofInteger(value, Long.BYTES);
  }

  private void encodePlain(long[] values, int count, GrowableByteBuffer page) {
    if (type == Type.INT32) {
      Encodings.writePlainInts(values, count, page);
    } else if (type == Type.BOOLEAN) {
      Encodings.writePlainBooleans(values, count, page);
    } else {
      Encodings.writePlainLongs(values, count, page);
    }
  }

  private static long[] computeBounds(long[] values, int count) {
    long min = values[0];
    long max = min;
    for (int i = 1; i < count; i++) {
      // A rarely taken branch is faster than a dependency chain of Math.min and Math.max.
      if (values[i] < min || values[i] > max) {
        min = Math.min(min, values[i]);
        max = Math.max(max, values[i]);
      }
    }
    return new long[] {min, max};
  }

  /** Returns null if a value is NaN, since a reader would skip it by any bounds. */
  private static @Nullable ValueRange computeDoubleRange(long[] rawBits, int count) {
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < count; i++) {
      min = Math.min(min, Double.longBitsToDouble(rawBits[i]));
      max = Math.max(max, Double.longBitsToDouble(rawBits[i]));
    }
    return Double.isNaN(min) ? null : ValueRange.ofDoubles(min, max);
  }

  private static int countSetBits(long[] bitmap, int bitCount) {
    int count = 0;
    for (int i = Math.ceilDiv(bitCount, Long.SIZE) - 1; i >= 0; i--) {
      count += Long.bitCount(bitmap[i]);
    }
    return count;
  }

  private static void dropNulls(long[] values, long[] levels, int rowCount) {
    int outputIndex = 0;
    for (int row = 0; row < rowCount; row++) {
      values[outputIndex] = values[row];
      outputIndex += (int) (levels[row >>> 6] >>> row) & 1;
    }
  }
}
