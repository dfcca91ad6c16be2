package dev.lakemark.parquet;

import com.github.luben.zstd.Zstd;
import dev.lakemark.spi.config.KnownNames;
import dev.lakemark.spi.table.GrowableByteBuffer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.CompressionCodec;
import org.xerial.snappy.Snappy;

/** Page compression codecs. They are called directly, because parquet-java's codecs load Hadoop. */
public enum Compression {
  SNAPPY(1),
  ZSTD(0.75),
  GZIP(0.75),
  NONE(2.2);

  private static final int ZSTD_LEVEL = 1;

  private final double relativeSize;

  Compression(double relativeSize) {
    this.relativeSize = relativeSize;
  }

  public static Compression parse(String name) {
    List<String> known = Stream.of(values()).map(Compression::toString).toList();
    return values()[known.indexOf(KnownNames.resolveName("compression", name.strip(), known))];
  }

  /** Returns the approximate file size relative to Snappy. */
  public double getRelativeSize() {
    return relativeSize;
  }

  CompressionCodec getCodec() {
    return this == NONE ? CompressionCodec.UNCOMPRESSED : CompressionCodec.valueOf(name());
  }

  /** Appends the compressed {@code page} to {@code out}. */
  void compress(GrowableByteBuffer page, GrowableByteBuffer out) throws IOException {
    int start = out.size();
    switch (this) {
      case SNAPPY -> {
        byte[] target = out.ensureCapacity(Snappy.maxCompressedLength(page.size()));
        out.setSize(start + Snappy.compress(page.getArray(), 0, page.size(), target, start));
      }
      case ZSTD -> {
        int maxLength = (int) Zstd.compressBound(page.size());
        byte[] target = out.ensureCapacity(maxLength);
        long length =
            Zstd.compressByteArray(
                target, start, maxLength, page.getArray(), 0, page.size(), ZSTD_LEVEL);
        out.setSize(start + (int) length);
      }
      case GZIP -> {
        try (OutputStream gzip = new GZIPOutputStream(out, 1 << 14)) {
          gzip.write(page.getArray(), 0, page.size());
        }
      }
      case NONE -> out.write(page.getArray(), 0, page.size());
    }
  }

  /**
   * @throws UnsupportedOperationException if {@link #decompress} does not implement {@code codec}
   */
  static Compression of(CompressionCodec codec) {
    return switch (codec) {
      case SNAPPY -> SNAPPY;
      case ZSTD -> ZSTD;
      case GZIP -> GZIP;
      case UNCOMPRESSED -> NONE;
      default -> throw new UnsupportedOperationException("Codec " + codec);
    };
  }

  /** Decompresses a page to the start of {@code target}. */
  void decompress(byte[] source, int offset, int length, byte[] target) throws IOException {
    switch (this) {
      case SNAPPY -> {
        // The native decoder does not check the target's bounds.
        Objects.checkFromIndexSize(offset, length, source.length);
        Objects.checkIndex(Snappy.uncompressedLength(source, offset, length), target.length);
        Snappy.uncompress(source, offset, length, target, 0);
      }
      case ZSTD -> Zstd.decompressByteArray(target, 0, target.length, source, offset, length);
      case GZIP -> {
        try (var gzip = new GZIPInputStream(new ByteArrayInputStream(source, offset, length))) {
          gzip.readNBytes(target, 0, target.length);
        }
      }
      case NONE -> System.arraycopy(source, offset, target, 0, length);
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
