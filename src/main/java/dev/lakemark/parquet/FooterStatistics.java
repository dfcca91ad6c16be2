package dev.lakemark.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnStatistics;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Combines the statistics of a dataset file's row groups into those of the whole file. */
public final class FooterStatistics {
  private FooterStatistics() {}

  /**
   * Returns the statistics by column name. A column is omitted if it is nested or binary, has only
   * NULLs, or has a row group whose bounds are unknown.
   */
  public static Map<String, ColumnStatistics> readStatistics(
      RangeInputFile file, TableSchema table) {
    ListMultimap<List<String>, ColumnMetaData> chunksByPath = ArrayListMultimap.create();
    FooterReader.readMetadata(file).getRow_groups().stream()
        .flatMap(rowGroup -> rowGroup.getColumns().stream())
        .map(ColumnChunk::getMeta_data)
        .forEach(chunk -> chunksByPath.put(chunk.getPath_in_schema(), chunk));
    Map<String, ColumnStatistics> statistics = new LinkedHashMap<>();
    for (Column column : table.columns()) {
      combineChunks(chunksByPath.get(List.of(column.name())), column.type())
          .ifPresent(combined -> statistics.put(column.name(), combined));
    }
    return statistics;
  }

  private static Optional<ColumnStatistics> combineChunks(
      List<ColumnMetaData> chunks, ColumnType type) {
    List<Object> bounds = new ArrayList<>();
    long nullCount = 0;
    for (ColumnMetaData chunk : chunks) {
      Statistics statistics = chunk.getStatistics();
      if (statistics == null || !statistics.isSetNull_count()) {
        return Optional.empty();
      }
      nullCount += statistics.getNull_count();
      if (statistics.getNull_count() < chunk.getNum_values()) {
        bounds.add(decodeBound(statistics.getMin_value(), chunk.getType(), type));
        bounds.add(decodeBound(statistics.getMax_value(), chunk.getType(), type));
      }
    }
    if (bounds.isEmpty() || bounds.contains(null)) {
      return Optional.empty();
    }
    bounds.sort(FooterStatistics::compareBounds);
    return Optional.of(new ColumnStatistics(bounds.getFirst(), bounds.getLast(), nullCount));
  }

  /** Table formats order strings by their UTF-8 bytes, and Java by UTF-16 code units. */
  @SuppressWarnings("unchecked") // The bounds of one column have one comparable class.
  private static int compareBounds(Object left, Object right) {
    return left instanceof String text
        ? Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) right).getBytes(UTF_8))
        : ((Comparable<Object>) left).compareTo(right);
  }

  /** Returns null if the bound is missing, or has no representation in a table format. */
  private static @Nullable Object decodeBound(
      byte @Nullable [] bytes, Type physicalType, ColumnType type) {
    if (bytes == null) {
      return null;
    }
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT -> decodeInteger(buffer, physicalType).longValueExact();
      case DECIMAL -> new BigDecimal(decodeInteger(buffer, physicalType), type.scale());
      case DATE ->
          Optional.of(LocalDate.ofEpochDay(buffer.getInt()))
              .filter(date -> hasFourDigits(date.getYear()))
              .orElse(null);
      case TIMESTAMP ->
          Optional.of(LocalDate.EPOCH.atStartOfDay().plus(buffer.getLong(), ChronoUnit.MICROS))
              .filter(time -> hasFourDigits(time.getYear()))
              .orElse(null);
      case FLOAT -> Optional.of(buffer.getFloat()).filter(Float::isFinite).orElse(null);
      case DOUBLE -> Optional.of(buffer.getDouble()).filter(Double::isFinite).orElse(null);
      case BOOLEAN -> bytes[0] != 0;
      // A writer may truncate a bound within a character.
      case TEXT -> Utf8.isWellFormed(bytes) ? new String(bytes, UTF_8) : null;
      default -> null;
    };
  }

  private static BigInteger decodeInteger(ByteBuffer buffer, Type physicalType) {
    return switch (physicalType) {
      case INT32 -> BigInteger.valueOf(buffer.getInt());
      case INT64 -> BigInteger.valueOf(buffer.getLong());
      default -> {
        byte[] bigEndian = new byte[buffer.remaining()];
        buffer.get(bigEndian);
        yield new BigInteger(bigEndian);
      }
    };
  }

  /** Delta stores a bound as text with a four-digit year, after rounding a timestamp up. */
  private static boolean hasFourDigits(int year) {
    return year >= 1 && year < 9999;
  }
}
