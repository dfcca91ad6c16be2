package dev.lakemark.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.io.CountingOutputStream;
import dev.lakemark.spi.table.GrowableByteBuffer;
import dev.lakemark.spi.table.TableGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.TypeDefinedOrder;

/**
 * Writes row groups, their page indexes and the Parquet footer to a stream. It uses only the
 * format's Thrift structures, because parquet-java's writer costs a new JVM a second of CPU time.
 */
public final class ParquetStreamWriter {
  private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

  /** In the syntax that readers parse to detect writers with known defects. */
  private static final String CREATED_BY = "lakemark version 1.0.0 (build 0)";

  private final CountingOutputStream out;
  private final FileMetaData footer;

  /** Until {@link #finish}, the footer's offsets of page indexes are relative to these buffers. */
  private final GrowableByteBuffer columnIndexes = new GrowableByteBuffer();

  private final GrowableByteBuffer offsetIndexes = new GrowableByteBuffer();

  /** The caller closes {@code out}, and should buffer it. */
  public ParquetStreamWriter(TableGenerator table, OutputStream out) throws IOException {
    this(table, out, /* hasFieldIds= */ false);
  }

  /** Creates a writer that numbers the columns from 1, as a new Iceberg or DuckLake table does. */
  public static ParquetStreamWriter withFieldIds(TableGenerator table, OutputStream out)
      throws IOException {
    return new ParquetStreamWriter(table, out, /* hasFieldIds= */ true);
  }

  private ParquetStreamWriter(TableGenerator table, OutputStream out, boolean hasFieldIds)
      throws IOException {
    this.out = new CountingOutputStream(out);
    ColumnOrder order = ColumnOrder.TYPE_ORDER(new TypeDefinedOrder());
    footer =
        new FileMetaData(1, SchemaElements.createSchema(table, hasFieldIds), 0, new ArrayList<>())
            .setCreated_by(CREATED_BY)
            .setColumn_orders(Collections.nCopies(table.schema().columns().size(), order));
    this.out.write(MAGIC);
  }

  public void append(RowGroup rowGroup) throws IOException {
    if (rowGroup.getRowCount() == 0) {
      return;
    }
    long start = out.getCount();
    List<ColumnChunk> chunks = new ArrayList<>();
    long uncompressedBytes = 0;
    for (EncodedChunk encoded : rowGroup.getChunks()) {
      ColumnChunk chunk = writeChunk(encoded);
      uncompressedBytes += chunk.meta_data.total_uncompressed_size;
      chunks.add(chunk);
    }
    footer.addToRow_groups(
        new org.apache.parquet.format.RowGroup(chunks, uncompressedBytes, rowGroup.getRowCount())
            .setFile_offset(start)
            .setTotal_compressed_size(out.getCount() - start));
    footer.num_rows += rowGroup.getRowCount();
  }

  private ColumnChunk writeChunk(EncodedChunk encoded) throws IOException {
    OffsetIndex offsetIndex = new OffsetIndex();
    ColumnChunk chunk = new ColumnChunk(0).setMeta_data(encoded.writePages(out, offsetIndex));
    chunk.setOffset_index_offset(offsetIndexes.size());
    chunk.setOffset_index_length(ThriftCodec.write(offsetIndex, offsetIndexes));
    Optional<ColumnIndex> columnIndex = encoded.getStatistics().toColumnIndex();
    if (columnIndex.isPresent()) {
      chunk.setColumn_index_offset(columnIndexes.size());
      chunk.setColumn_index_length(ThriftCodec.write(columnIndex.get(), columnIndexes));
    }
    return chunk;
  }

  public void finish() throws IOException {
    long columnIndexStart = writeBuffer(columnIndexes);
    long offsetIndexStart = writeBuffer(offsetIndexes);
    for (var rowGroup : footer.row_groups) {
      for (ColumnChunk chunk : rowGroup.columns) {
        chunk.column_index_offset += columnIndexStart;
        chunk.offset_index_offset += offsetIndexStart;
      }
    }
    GrowableByteBuffer trailer = new GrowableByteBuffer();
    trailer.writeInt(ThriftCodec.write(footer, trailer));
    trailer.write(MAGIC);
    writeBuffer(trailer);
  }

  /** Returns the file offset at which {@code buffer} starts. */
  private long writeBuffer(GrowableByteBuffer buffer) throws IOException {
    long start = out.getCount();
    out.write(buffer.getArray(), 0, buffer.size());
    return start;
  }

  public long getRowCount() {
    return footer.num_rows;
  }

  public long getBytesWritten() {
    return out.getCount();
  }
}
