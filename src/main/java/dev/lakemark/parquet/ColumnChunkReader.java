package dev.lakemark.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.lakemark.spi.table.GrowableByteBuffer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.BitSet;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.SchemaElement;

/**
 * Reads a flat column chunk of version 1 pages, and maps each value to a long. A dictionary entry
 * is mapped once. Unlike parquet-java's readers it reuses its buffers, so that a scan does not grow
 * the heap of a JVM whose memory is measured. Not thread-safe.
 */
public final class ColumnChunkReader {
  /** Maps a BYTE_ARRAY or FIXED_LEN_BYTE_ARRAY value. At least 8 bytes follow it in the array. */
  public interface BytesMapper {
    long map(byte[] bytes, int offset, int length);
  }

  /** {@code numbers} receives an integer's value, or a double's bits. Booleans are 0 or 1. */
  public record ValueMapper(LongUnaryOperator numbers, BytesMapper bytes) {
    /** The reader skips the calls of this operator. */
    public static final LongUnaryOperator IDENTITY = value -> value;
  }

  private final GrowableByteBuffer chunk = new GrowableByteBuffer();
  private final GrowableByteBuffer page = new GrowableByteBuffer();
  private long[] dictionary = {};
  private long[] values = {};
  private final BitSet nulls = new BitSet();
  private int[] integers = {};

  /** Returns the mapped value of each row of the last chunk. That of a NULL is undefined. */
  public long[] getValues() {
    return values;
  }

  /** Returns the rows of the last chunk that are NULL. */
  public BitSet getNulls() {
    return nulls;
  }

  /**
   * Replaces the values and NULLs with those of the chunk that {@code metadata} describes.
   *
   * @throws UnsupportedOperationException for another type, encoding, codec or page version
   */
  public void read(
      RandomAccessFile file, SchemaElement field, ColumnMetaData metadata, ValueMapper mapper)
      throws IOException {
    int rowCount = Math.toIntExact(metadata.getNum_values());
    if (values.length < rowCount) {
      values = new long[rowCount + rowCount / 8];
      integers = new int[values.length];
    }
    nulls.clear();
    int chunkLength = Math.toIntExact(metadata.getTotal_compressed_size());
    byte[] bytes = chunk.ensureCapacity(chunkLength);
    long dictionaryOffset = metadata.getDictionary_page_offset();
    file.seek(dictionaryOffset > 0 ? dictionaryOffset : metadata.getData_page_offset());
    file.readFully(bytes, 0, chunkLength);
    Compression compression = Compression.of(metadata.getCodec());
    ByteArrayInputStream input = new ByteArrayInputStream(bytes, 0, chunkLength);
    for (int row = 0; row < rowCount; ) {
      PageHeader header = new PageHeader();
      ThriftCodec.read(input, header);
      byte[] body = page.ensureCapacity(header.getUncompressed_page_size());
      int offset = chunkLength - input.available();
      compression.decompress(bytes, offset, header.getCompressed_page_size(), body);
      input.skipNBytes(header.getCompressed_page_size());
      ByteBuffer data = ByteBuffer.wrap(body).order(LITTLE_ENDIAN);
      switch (header.getType()) {
        case DICTIONARY_PAGE -> {
          int entryCount = header.getDictionary_page_header().getNum_values();
          dictionary = dictionary.length < entryCount ? new long[2 * entryCount] : dictionary;
          readPlain(data, field, mapper, dictionary, 0, entryCount);
        }
        case DATA_PAGE -> {
          readDataPage(data, header.getData_page_header(), field, mapper, row);
          row += header.getData_page_header().getNum_values();
        }
        default -> throw new UnsupportedOperationException("Page type " + header.getType());
      }
    }
  }

  private void readDataPage(
      ByteBuffer data, DataPageHeader header, SchemaElement field, ValueMapper mapper, int start) {
    int rowCount = header.getNum_values();
    int valueCount = rowCount;
    if (field.getRepetition_type() != FieldRepetitionType.REQUIRED) {
      if (header.getDefinition_level_encoding() != Encoding.RLE) {
        throw new UnsupportedOperationException(
            "Levels in " + header.getDefinition_level_encoding());
      }
      int levelsEnd = data.getInt() + Integer.BYTES;
      HybridDecoder.decode(data, 1, integers, rowCount);
      data.position(levelsEnd);
      valueCount -= recordNulls(start, rowCount);
    }
    if (valueCount == 0) {
      return;
    }
    switch (header.getEncoding()) {
      case PLAIN -> readPlain(data, field, mapper, values, start, start + valueCount);
      case PLAIN_DICTIONARY, RLE_DICTIONARY -> {
        HybridDecoder.decode(data, data.get(), integers, valueCount);
        lookUpEntries(start, valueCount);
      }
      default -> throw new UnsupportedOperationException("Encoding " + header.getEncoding());
    }
    moveValuesToRows(start + valueCount, start + rowCount);
  }

  /** Converts the decoded definition levels. Returns the number of NULLs. */
  private int recordNulls(int start, int rowCount) {
    int nullCount = 0;
    for (int index = 0; index < rowCount; index++) {
      if (integers[index] == 0) {
        nulls.set(start + index);
        nullCount++;
      }
    }
    return nullCount;
  }

  private void lookUpEntries(int start, int valueCount) {
    for (int index = 0; index < valueCount; index++) {
      values[start + index] = dictionary[integers[index]];
    }
  }

  /** A page stores no value for a NULL, so the values before {@code valueEnd} are consecutive. */
  private void moveValuesToRows(int valueEnd, int rowEnd) {
    for (int row = rowEnd - 1, index = valueEnd - 1; index < row; row--) {
      if (!nulls.get(row)) {
        values[row] = values[index--];
      }
    }
  }

  private static void readPlain(
      ByteBuffer data, SchemaElement field, ValueMapper mapper, long[] target, int start, int end) {
    switch (field.getType()) {
      case BOOLEAN -> readBooleans(data, target, start, end);
      case INT32 -> readNumbers(data, Integer.BYTES, mapper.numbers(), target, start, end);
      case INT64, DOUBLE -> readNumbers(data, Long.BYTES, mapper.numbers(), target, start, end);
      case BYTE_ARRAY -> readBytes(data, 0, mapper.bytes(), target, start, end);
      case FIXED_LEN_BYTE_ARRAY ->
          readBytes(data, field.getType_length(), mapper.bytes(), target, start, end);
      default -> throw new UnsupportedOperationException("Type " + field.getType());
    }
  }

  /** The first value is the least significant bit of the first byte. */
  private static void readBooleans(ByteBuffer data, long[] target, int start, int end) {
    for (int index = 0, offset = data.position(); index < end - start; index++) {
      target[start + index] = ((long) data.get(offset + (index >>> 3)) >>> (index & 7)) & 1;
    }
  }

  private static void readNumbers(
      ByteBuffer data, int width, LongUnaryOperator mapper, long[] target, int start, int end) {
    if (width == Long.BYTES) {
      data.asLongBuffer().get(target, start, end - start);
    } else {
      readIntegers(data.asIntBuffer(), target, start, end);
    }
    if (!mapper.equals(ValueMapper.IDENTITY)) {
      for (int index = start; index < end; index++) {
        target[index] = mapper.applyAsLong(target[index]);
      }
    }
  }

  private static void readIntegers(IntBuffer data, long[] target, int start, int end) {
    for (int index = start; index < end; index++) {
      target[index] = data.get(index - start);
    }
  }

  /** If {@code fixedLength} is 0, each value follows its length. */
  private static void readBytes(
      ByteBuffer data, int fixedLength, BytesMapper mapper, long[] target, int start, int end) {
    for (int index = start, offset = data.position(); index < end; index++) {
      int length = fixedLength;
      if (fixedLength == 0) {
        length = data.getInt(offset);
        offset += Integer.BYTES;
      }
      target[index] = mapper.map(data.array(), data.arrayOffset() + offset, length);
      offset += length;
    }
  }
}
