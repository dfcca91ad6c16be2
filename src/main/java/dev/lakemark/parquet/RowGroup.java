package dev.lakemark.parquet;

import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.Dictionary;
import dev.lakemark.spi.table.GrowableByteBuffer;
import dev.lakemark.spi.table.TableGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One row group's compressed pages, in buffers that a thread reuses for all its row groups. */
public final class RowGroup {
  private final Compression compression;
  private final ColumnBatch batch = new ColumnBatch();
  private final GrowableByteBuffer uncompressed = new GrowableByteBuffer();
  private final GrowableByteBuffer compressed = new GrowableByteBuffer();
  private final List<EncodedChunk> chunks = new ArrayList<>();
  private long rowCount;

  public RowGroup(Compression compression) {
    this.compression = compression;
  }

  /** Replaces the contents with the units from {@code first} to {@code end} (exclusive). */
  public void encode(TableGenerator generator, long first, long end) throws IOException {
    chunks.clear();
    compressed.setSize(0);
    rowCount = 0;
    Map<String, Dictionary> dictionaries = generator.getDictionaries();
    Set<String> nullableColumns = generator.getNullableColumns();
    for (Column column : generator.schema().columns()) {
      ColumnEncoder encoder =
          new ColumnEncoder(
              column, dictionaries.get(column.name()), nullableColumns.contains(column.name()));
      EncodedChunk chunk = new EncodedChunk(encoder, compression, uncompressed, compressed);
      batch.clear();
      chunk.addDictionaryPage(batch);
      chunks.add(chunk);
    }
    for (long unit = first; unit < end; unit += generator.getUnitsPerBatch()) {
      batch.clear();
      generator.fill(unit, (int) Math.min(generator.getUnitsPerBatch(), end - unit), batch);
      if (batch.getRowCount() > 0) {
        for (EncodedChunk chunk : chunks) {
          chunk.addDataPage(batch);
        }
        rowCount += batch.getRowCount();
      }
    }
  }

  long getRowCount() {
    return rowCount;
  }

  List<EncodedChunk> getChunks() {
    return chunks;
  }
}
