package dev.lakemark.parquet;

import com.google.common.io.CountingOutputStream;
import dev.lakemark.parquet.ChunkStatistics.PageStatistics;
import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.GrowableByteBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** The compressed pages of one column chunk, in a buffer that the row group's chunks share. */
final class EncodedChunk {
  /** In the buffer a page's header follows its data, because it holds the data's length. */
  private record Page(int offset, int dataLength, int headerLength, int valueCount) {}

  private final ColumnEncoder encoder;
  private final Compression compression;
  private final GrowableByteBuffer uncompressed;
  private final GrowableByteBuffer compressed;
  private final ChunkStatistics statistics = new ChunkStatistics();
  private final List<Page> dataPages = new ArrayList<>();
  private @Nullable Page dictionaryPage;
  private long uncompressedBytes;

  /**
   * {@code uncompressed} is an empty scratch buffer, and pages are appended to {@code compressed}.
   */
  EncodedChunk(
      ColumnEncoder encoder,
      Compression compression,
      GrowableByteBuffer uncompressed,
      GrowableByteBuffer compressed) {
    this.encoder = encoder;
    this.compression = compression;
    this.uncompressed = uncompressed;
    this.compressed = compressed;
  }

  /** Does nothing if the column has no dictionary. {@code batch} only provides scratch arrays. */
  void addDictionaryPage(ColumnBatch batch) throws IOException {
    int entryCount = encoder.encodeDictionary(batch, uncompressed);
    if (entryCount > 0) {
      int offset = compressed.size();
      compression.compress(uncompressed, compressed);
      PageHeader header = new PageHeader().setType(PageType.DICTIONARY_PAGE);
      header.dictionary_page_header =
          new DictionaryPageHeader(entryCount, Encoding.PLAIN_DICTIONARY);
      dictionaryPage = finishPage(header, offset, entryCount);
    }
  }

  void addDataPage(ColumnBatch batch) throws IOException {
    PageStatistics page = encoder.encode(batch, uncompressed);
    statistics.addPage(page);
    int offset = compressed.size();
    compressDataPage(page.range(), page.nonNullCount());
    PageHeader header = new PageHeader().setType(PageType.DATA_PAGE);
    header.data_page_header =
        new DataPageHeader(batch.getRowCount(), getEncoding(), Encoding.RLE, Encoding.RLE);
    dataPages.add(finishPage(header, offset, batch.getRowCount()));
  }

  private void compressDataPage(@Nullable ValueRange range, int count) throws IOException {
    if (compression == Compression.SNAPPY
        && dictionaryPage == null
        && encoder.getType() == Type.INT64
        && range != null
        && SparseLongSnappyEncoder.isApplicable(
            range.min().getSortKey(), range.max().getSortKey(), count)) {
      SparseLongSnappyEncoder.compress(uncompressed, count, range.max().getSortKey(), compressed);
    } else {
      compression.compress(uncompressed, compressed);
    }
  }

  private Page finishPage(PageHeader header, int offset, int valueCount) throws IOException {
    int dataLength = compressed.size() - offset;
    header.setUncompressed_page_size(uncompressed.size()).setCompressed_page_size(dataLength);
    int headerLength = ThriftCodec.write(header, compressed);
    uncompressedBytes += (long) headerLength + uncompressed.size();
    uncompressed.setSize(0);
    return new Page(offset, dataLength, headerLength, valueCount);
  }

  /** Version 1 pages use PLAIN_DICTIONARY, which is deprecated but supported by every reader. */
  private Encoding getEncoding() {
    return dictionaryPage == null ? Encoding.PLAIN : Encoding.PLAIN_DICTIONARY;
  }

  ChunkStatistics getStatistics() {
    return statistics;
  }

  /** Writes the pages, adds their locations to {@code offsetIndex}, and describes the chunk. */
  ColumnMetaData writePages(CountingOutputStream out, OffsetIndex offsetIndex) throws IOException {
    long start = out.getCount();
    ColumnMetaData metadata = new ColumnMetaData();
    if (dictionaryPage != null) {
      writePage(dictionaryPage, out);
      metadata.setDictionary_page_offset(start);
      metadata.addToEncoding_stats(
          new PageEncodingStats(PageType.DICTIONARY_PAGE, getEncoding(), 1));
    }
    metadata.setData_page_offset(out.getCount());
    long rowCount = 0;
    for (Page page : dataPages) {
      offsetIndex.addToPage_locations(
          new PageLocation(out.getCount(), page.headerLength() + page.dataLength(), rowCount));
      writePage(page, out);
      rowCount += page.valueCount();
    }
    metadata.addToEncoding_stats(
        new PageEncodingStats(PageType.DATA_PAGE, getEncoding(), dataPages.size()));
    return metadata
        .setType(encoder.getType())
        .setPath_in_schema(List.of(encoder.getName()))
        .setEncodings(List.of(getEncoding(), Encoding.RLE))
        .setCodec(compression.getCodec())
        .setNum_values(rowCount)
        .setTotal_uncompressed_size(uncompressedBytes)
        .setTotal_compressed_size(out.getCount() - start)
        .setStatistics(statistics.toStatistics(encoder.getType() != Type.BYTE_ARRAY));
  }

  private void writePage(Page page, CountingOutputStream out) throws IOException {
    out.write(compressed.getArray(), page.offset() + page.dataLength(), page.headerLength());
    out.write(compressed.getArray(), page.offset(), page.dataLength());
  }
}
