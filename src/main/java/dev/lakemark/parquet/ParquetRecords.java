package dev.lakemark.parquet;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Reads a Parquet file record by record, with parquet-java. */
public final class ParquetRecords {
  private ParquetRecords() {}

  public static ParquetFileReader openFile(InputFile file) throws IOException {
    return ParquetFileReader.open(
        file,
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withUseHadoopVectoredIo(false)
            .build());
  }

  /** Returns the records in file order, with only {@code fields}. It can be iterated once. */
  public static Iterable<Group> readRecords(ParquetFileReader reader, List<Type> fields) {
    MessageType projection =
        new MessageType(reader.getFileMetaData().getSchema().getName(), fields);
    reader.setRequestedSchema(projection);
    MessageColumnIO columns = new ColumnIOFactory().getColumnIO(projection);
    Iterable<Iterable<Group>> rowGroups =
        () ->
            Stream.generate(() -> Optional.ofNullable(Uncheck.get(reader::readNextRowGroup)))
                .takeWhile(Optional::isPresent)
                .map(pages -> readRowGroup(pages.get(), columns, projection))
                .iterator();
    return Iterables.concat(rowGroups);
  }

  private static Iterable<Group> readRowGroup(
      PageReadStore pages, MessageColumnIO columns, MessageType projection) {
    RecordReader<Group> records =
        columns.getRecordReader(pages, new GroupRecordConverter(projection));
    return () -> Stream.generate(records::read).limit(pages.getRowCount()).iterator();
  }
}
