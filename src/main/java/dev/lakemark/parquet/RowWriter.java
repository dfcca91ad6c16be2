package dev.lakemark.parquet;

import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableGenerator;
import dev.lakemark.spi.table.TableSchema;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes a Parquet file one row at a time. All columns are nullable. */
public final class RowWriter {
  private static final int ROWS_PER_GROUP = 4 * TableGenerator.MAX_UNITS_PER_BATCH;

  private final BufferedRows buffer;
  private final ParquetStreamWriter file;
  private final RowGroup rowGroup = new RowGroup(Compression.SNAPPY);

  private RowWriter(TableSchema schema, OutputStream out) throws IOException {
    buffer = new BufferedRows(schema, new ArrayList<>());
    file = new ParquetStreamWriter(buffer, out);
  }

  /** Returns the number of rows that {@code source} added. */
  public static long write(Path path, TableSchema schema, Consumer<RowWriter> source) {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(path))) {
      RowWriter writer = new RowWriter(schema, out);
      source.accept(writer);
      writer.flush();
      writer.file.finish();
      return writer.file.getRowCount();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + path, e);
    }
  }

  /** Adds a row of String, Number, BigDecimal, Boolean, LocalDate or Instant (UTC) values. */
  public void add(List<? extends @Nullable Object> row) {
    buffer.rows().add(row);
    if (buffer.unitCount() == ROWS_PER_GROUP) {
      flush();
    }
  }

  private void flush() {
    try {
      rowGroup.encode(buffer, 0, buffer.unitCount());
      file.append(rowGroup);
      buffer.rows().clear();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write the table " + buffer.schema().name(), e);
    }
  }

  private record BufferedRows(TableSchema schema, List<List<? extends @Nullable Object>> rows)
      implements TableGenerator {

    @Override
    public long unitCount() {
      return rows.size();
    }

    @Override
    public int getBytesPerUnit() {
      return Long.BYTES * schema.columns().size();
    }

    @Override
    public void fill(long first, int count, ColumnBatch batch) {
      var selected = rows.subList((int) first, (int) first + count);
      ObjectRowAdapter.fillBatch(batch, schema, selected, BufferedRows::encodeAsLong);
    }

    private static long toEpochMicros(Instant time) {
      return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
    }

    private static long encodeAsLong(ColumnType type, Object value) {
      return switch (type.kind()) {
        case SMALLINT, INTEGER, BIGINT -> ((Number) value).longValue();
        case FLOAT, DOUBLE -> Double.doubleToRawLongBits(((Number) value).doubleValue());
        case DECIMAL ->
            ((BigDecimal) value)
                .setScale(type.scale(), RoundingMode.HALF_EVEN)
                .unscaledValue()
                .longValueExact();
        case BOOLEAN -> (Boolean) value ? 1 : 0;
        case DATE -> ((LocalDate) value).toEpochDay();
        case TIMESTAMP -> toEpochMicros((Instant) value);
        case TEXT, BINARY, LIST, MAP, STRUCT ->
            throw new IllegalArgumentException("Cannot encode " + value + " as " + type.kind());
      };
    }
  }
}
