package dev.lakemark.catalog.iceberg.source;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinWriter;
import org.apache.iceberg.puffin.StandardBlobTypes;
import org.apache.iceberg.types.Comparators;

/** Writes a clone's position delete files and deletion vectors, which name their data files. */
record DeleteFileRewriter(Table source, ClonePaths paths, FileIO targetIo, String compression) {

  /**
   * A rewritten file.
   *
   * @param positionDeletes describes the new file, unless it has deletion vectors
   * @param referencedFiles the sorted data files that position deletes name
   * @param offsetsBySourceOffset the new offset of each deletion vector
   */
  record Result(
      long byteCount,
      Optional<DeleteFile> positionDeletes,
      List<String> referencedFiles,
      Map<Long, Long> offsetsBySourceOffset) {}

  /** {@code entries} are the live manifest entries of one file. */
  Result rewriteFile(List<DeleteFile> entries) {
    DeleteFile file = entries.getFirst();
    OutputFile output = targetIo.newOutputFile(paths.mapAddress(file.location()));
    try {
      return file.format() == FileFormat.PUFFIN
          ? rewriteDeletionVectors(entries, output)
          : rewritePositionDeletes(file, output);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot clone " + file.location(), e);
    }
  }

  private Result rewritePositionDeletes(DeleteFile file, OutputFile output) throws IOException {
    Map<String, LongStream.Builder> positionsBySourceFile = new HashMap<>();
    try (CloseableIterable<Record> records =
        FormatModelRegistry.<Record, Object>readBuilder(
                file.format(), Record.class, source.io().newInputFile(file))
            .project(DeleteSchemaUtil.pathPosSchema())
            .reuseContainers()
            .build()) {
      for (Record record : records) {
        positionsBySourceFile
            .computeIfAbsent(record.get(0, String.class), _ -> LongStream.builder())
            .add(record.get(1, Long.class));
      }
    }
    // The specification requires an order by path and position, and the new paths may sort
    // differently.
    Map<String, LongStream.Builder> positionsByFile = new TreeMap<>(Comparators.charSequences());
    positionsBySourceFile.forEach(
        (address, positions) -> positionsByFile.put(paths.mapAddress(address), positions));
    PositionDeleteWriter<Record> writer =
        FormatModelRegistry.<Record>positionDeleteWriteBuilder(
                file.format(), EncryptedFiles.plainAsEncryptedOutput(output))
            .set(TableProperties.PARQUET_COMPRESSION, compression)
            .spec(source.specs().get(file.specId()))
            .partition(file.partition())
            .build();
    try (writer) {
      PositionDelete<Record> delete = PositionDelete.create();
      positionsByFile.forEach((address, positions) ->
          positions
              .build()
              .sorted()
              .forEach(position -> writer.write(delete.set(address, position))));
    }
    DeleteFile written = writer.toDeleteFile();
    return new Result(
        written.fileSizeInBytes(),
        Optional.of(written),
        List.copyOf(positionsByFile.keySet()),
        Map.of());
  }

  /** Locates the vectors by their manifest entries, as readers do, and not by the file's footer. */
  private Result rewriteDeletionVectors(List<DeleteFile> vectors, OutputFile output)
      throws IOException {
    Map<Long, Long> offsets = new HashMap<>();
    PuffinWriter writer = Puffin.write(output).build();
    try (writer;
        SeekableInputStream in = source.io().newInputFile(vectors.getFirst()).newStream()) {
      for (DeleteFile vector : vectors) {
        byte[] bytes = new byte[Math.toIntExact(vector.contentSizeInBytes())];
        in.seek(vector.contentOffset());
        IOUtil.readFully(in, bytes, 0, bytes.length);
        offsets.put(vector.contentOffset(), writer.write(createBlob(vector, bytes)).offset());
      }
    }
    return new Result(writer.fileSize(), Optional.empty(), List.of(), offsets);
  }

  /** The specification sets a deletion vector's snapshot id and sequence number to -1. */
  private Blob createBlob(DeleteFile vector, byte[] bytes) {
    return new Blob(
        StandardBlobTypes.DV_V1,
        List.of(MetadataColumns.ROW_POSITION.fieldId()),
        /* snapshotId= */ -1,
        /* sequenceNumber= */ -1,
        ByteBuffer.wrap(bytes),
        /* requestedCompression= */ null,
        Map.of(
            "referenced-data-file", paths.mapAddress(vector.referencedDataFile()),
            "cardinality", Long.toString(vector.recordCount())));
  }
}
