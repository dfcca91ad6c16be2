package dev.lakemark.parquet;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.lakemark.spi.storage.RangeInputFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.parquet.format.FileMetaData;

/** Reads a Parquet footer with two range requests, and without loading Hadoop. */
public final class FooterReader {
  /** The footer's length and the magic number. */
  private static final int TRAILER_LENGTH = 8;

  private FooterReader() {}

  /** Returns the codecs of all column chunks in lower case; none if the file has no rows. */
  public static Set<String> readCodecs(RangeInputFile file) {
    return readMetadata(file).getRow_groups().stream()
        .flatMap(rowGroup -> rowGroup.getColumns().stream())
        .map(chunk -> chunk.getMeta_data().getCodec().name().toLowerCase(Locale.ROOT))
        // Writers that are configured with lz4 store either of its two framings.
        .map(codec -> codec.replace("lz4_raw", "lz4"))
        .collect(toUnmodifiableSet());
  }

  /** The size of a row group, in rows and in compressed bytes. */
  public record RowGroupSize(long rowCount, long byteCount) {}

  public static List<RowGroupSize> readRowGroupSizes(RangeInputFile file) {
    return readMetadata(file).getRow_groups().stream()
        .map(rowGroup ->
            new RowGroupSize(
                rowGroup.getNum_rows(),
                rowGroup.getColumns().stream()
                    .mapToLong(chunk -> chunk.getMeta_data().getTotal_compressed_size())
                    .sum()))
        .toList();
  }

  public static long readRowCount(RangeInputFile file) {
    return readMetadata(file).getNum_rows();
  }

  public static FileMetaData readMetadata(RangeInputFile file) {
    try {
      long end = file.length() - TRAILER_LENGTH;
      byte[] trailer = file.reader().readRange(end, Integer.BYTES);
      int length = ByteBuffer.wrap(trailer).order(ByteOrder.LITTLE_ENDIAN).getInt();
      if (length <= 0 || length > end) {
        throw new IOException("invalid footer length " + length);
      }
      FileMetaData metadata = new FileMetaData();
      ThriftCodec.read(
          new ByteArrayInputStream(file.reader().readRange(end - length, length)), metadata);
      return metadata;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the Parquet footer of " + file, e);
    }
  }
}
