package dev.lakemark.catalog.ducklake;

import dev.lakemark.catalog.ducklake.DuckLakeTable.DataFile;
import dev.lakemark.catalog.ducklake.DuckLakeTable.StoredFile;
import dev.lakemark.io.Json;
import dev.lakemark.parquet.ParquetRecords;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Finds the positions in a DuckLake data file that a snapshot does not see. */
final class DuckLakeDeletes {
  /** In a file with the changes of several snapshots, this column has each row's snapshot. */
  private static final String SNAPSHOT_COLUMN = "_ducklake_internal_snapshot_id";

  private static final String SNAPSHOT_PROPERTY = "ducklake-snapshot-id";

  /** A Puffin footer ends with its payload's size, flags and the magic number. */
  private static final int FOOTER_TAIL_BYTES = 12;

  /** A deletion vector starts with its length and a magic number. */
  private static final int VECTOR_HEADER_BYTES = 8;

  private record PuffinFooter(List<PuffinBlob> blobs) {}

  private record PuffinBlob(String type, int offset, @Nullable Map<String, String> properties) {}

  private DuckLakeDeletes() {}

  /** Returns the positions in delete files, and those of rows that later snapshots inserted. */
  static Roaring64NavigableMap readHiddenPositions(DataFile file, long snapshotId) {
    Roaring64NavigableMap positions = new Roaring64NavigableMap();
    for (StoredFile deletes : file.deleteFiles()) {
      if (deletes.isPuffin()) {
        addDeletionVectors(deletes, snapshotId, positions);
      } else {
        addPositionDeletes(deletes, snapshotId, positions);
      }
    }
    if (file.data().extendsBeyond(snapshotId)) {
      addLaterRows(file.data(), snapshotId, positions);
    }
    return positions;
  }

  private static void addPositionDeletes(
      StoredFile file, long snapshotId, Roaring64NavigableMap positions) {
    DuckLakeFileReader.readFile(
        file,
        reader -> {
          List<Type> fields = selectFields(reader, "pos", SNAPSHOT_COLUMN);
          for (Group row : ParquetRecords.readRecords(reader, fields)) {
            if (fields.size() == 1 || row.getLong(SNAPSHOT_COLUMN, 0) <= snapshotId) {
              positions.addLong(row.getLong("pos", 0));
            }
          }
        });
  }

  private static void addLaterRows(
      StoredFile file, long snapshotId, Roaring64NavigableMap positions) {
    DuckLakeFileReader.readFile(
        file,
        reader -> {
          long position = 0;
          for (Group row :
              ParquetRecords.readRecords(reader, selectFields(reader, SNAPSHOT_COLUMN))) {
            if (row.getLong(SNAPSHOT_COLUMN, 0) > snapshotId) {
              positions.addLong(position);
            }
            position++;
          }
        });
  }

  private static List<Type> selectFields(ParquetFileReader reader, String... names) {
    return reader.getFileMetaData().getSchema().getFields().stream()
        .filter(field -> Arrays.asList(names).contains(field.getName()))
        .toList();
  }

  /** The file is one bare vector, or a Puffin file with a cumulative vector for each snapshot. */
  private static void addDeletionVectors(
      StoredFile file, long snapshotId, Roaring64NavigableMap positions) {
    byte[] content = file.location().readRange(0, Math.toIntExact(file.getByteCount()));
    if (!new String(content, 0, 4, StandardCharsets.ISO_8859_1).equals("PFA1")) {
      positions.or(decodeVector(content, 0));
      return;
    }
    int payloadEnd = content.length - FOOTER_TAIL_BYTES;
    int payloadSize = ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN).getInt(payloadEnd);
    String payload =
        new String(content, payloadEnd - payloadSize, payloadSize, StandardCharsets.UTF_8);
    for (PuffinBlob blob : Json.parse(payload, PuffinFooter.class).blobs()) {
      String since = blob.properties() == null ? null : blob.properties().get(SNAPSHOT_PROPERTY);
      if (blob.type().equals("deletion-vector-v1")
          && (since == null || Long.parseLong(since) <= snapshotId)) {
        positions.or(decodeVector(content, blob.offset()));
      }
    }
  }

  private static Roaring64NavigableMap decodeVector(byte[] content, int offset) {
    int start = offset + VECTOR_HEADER_BYTES;
    var in = new DataInputStream(new ByteArrayInputStream(content, start, content.length - start));
    Roaring64NavigableMap vector = new Roaring64NavigableMap();
    Uncheck.run(() -> vector.deserializePortable(in));
    return vector;
  }
}
