package dev.lakemark.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableGenerator;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.testing.ParquetSlices;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.testing.SampleTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.BoundaryOrder;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads the writer's page indexes and bounds with other implementations of Parquet. */
class PageIndexTest {
  private static final int PAGE_ROW_COUNT = TableGenerator.MAX_UNITS_PER_BATCH;
  private static final int ROW_COUNT = 3 * PAGE_ROW_COUNT;

  private Path file;

  @BeforeEach
  void createFilePath(@TempDir Path directory) {
    file = directory.resolve("sample.parquet");
  }

  @Test
  void parquetJavaReadsOnlyTheMatchingPages() throws IOException {
    ParquetSlices.writeSlice(new SampleTable(ROW_COUNT), 0, ROW_COUNT, Compression.NONE, file);
    List<Long> secondPage = LongStream.range(PAGE_ROW_COUNT, 2 * PAGE_ROW_COUNT).boxed().toList();

    assertThat(readIds(FilterApi.eq(FilterApi.longColumn("id"), 9000L))).isEqualTo(secondPage);
    assertThat(readIds(FilterApi.eq(FilterApi.intColumn("plain"), -9000))).isEqualTo(secondPage);
    assertThat(readIds(FilterApi.eq(FilterApi.intColumn("plain"), null))).hasSize(ROW_COUNT);
    assertThat(readIds(FilterApi.eq(FilterApi.binaryColumn("word"), Binary.fromString("émigré"))))
        .hasSize(ROW_COUNT);
    assertThat(readIds(FilterApi.gt(FilterApi.binaryColumn("note"), Binary.fromString("ü"))))
        .isEmpty();
  }

  @Test
  void columnIndexHasTheOrderAndNullCountOfThePages() throws IOException {
    ParquetSlices.writeSlice(new SampleTable(ROW_COUNT), 0, ROW_COUNT, Compression.NONE, file);

    try (ParquetFileReader reader = ParquetRecords.openFile(new LocalInputFile(file))) {
      List<ColumnChunkMetaData> chunks = reader.getRowGroups().getFirst().getColumns();
      assertThat(reader.readColumnIndex(chunks.get(0)).getBoundaryOrder())
          .isEqualTo(BoundaryOrder.ASCENDING);
      assertThat(reader.readColumnIndex(chunks.get(1)).getBoundaryOrder())
          .isEqualTo(BoundaryOrder.DESCENDING);
      assertThat(reader.readColumnIndex(chunks.get(1)).getNullCounts())
          .containsExactly(2731L, 2731L, 2730L);
      assertThat(reader.readColumnIndex(chunks.getLast())).isNull();
    }
  }

  @Test
  void boundsCoverBothZerosAndAreOmittedForNanAndLongText() {
    TableSchema schema =
        TableSchema.of(
            "t",
            new Column("zero", ColumnType.DOUBLE),
            new Column("negative", ColumnType.DOUBLE),
            new Column("nan", ColumnType.DOUBLE),
            new Column("text", ColumnType.TEXT),
            new Column("flag", ColumnType.BOOLEAN));
    RowWriter.write(
        file,
        schema,
        writer -> {
          for (int row = 0; row < PAGE_ROW_COUNT; row++) {
            writer.add(List.of(0.0, -1.5, 1.0, "a", true));
          }
          writer.add(List.of(0.0, -2.5, Double.NaN, "b".repeat(5000), false));
        });

    assertThat(
            PlainDuckDb.queryLines(
                "SELECT concat_ws(' ', path_in_schema, stats_min_value, stats_max_value) FROM parquet_metadata('%s') ORDER BY column_id"
                    .formatted(file)))
        .containsExactly(
            "zero -0.0 0.0|", "negative -2.5 -1.5|", "nan|", "text|", "flag false true|");
  }

  private List<Long> readIds(FilterPredicate predicate) throws IOException {
    var options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withRecordFilter(FilterCompat.get(predicate))
            .withUseHadoopVectoredIo(false)
            .build();
    List<Long> ids = new ArrayList<>();
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file), options)) {
      var schema = reader.getFileMetaData().getSchema();
      for (PageReadStore pages; (pages = reader.readNextFilteredRowGroup()) != null; ) {
        var records =
            new ColumnIOFactory()
                .getColumnIO(schema)
                .getRecordReader(pages, new GroupRecordConverter(schema));
        for (long row = 0; row < pages.getRowCount(); row++) {
          ids.add(records.read().getLong("id", 0));
        }
      }
    }
    return ids;
  }
}
