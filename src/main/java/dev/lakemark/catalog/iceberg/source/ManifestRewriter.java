package dev.lakemark.catalog.iceberg.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.shaded.org.apache.avro.file.CodecFactory;
import org.apache.iceberg.shaded.org.apache.avro.file.DataFileStream;
import org.apache.iceberg.shaded.org.apache.avro.file.DataFileWriter;
import org.apache.iceberg.shaded.org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.shaded.org.apache.avro.generic.GenericDatumWriter;
import org.apache.iceberg.shaded.org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/**
 * Copies manifests and manifest lists with a clone's paths. It edits their Avro records, so that
 * entry statuses, sequence numbers, row ids and statistics stay as they are. Iceberg's {@code
 * RewriteTablePathUtil} requires all files to share one prefix.
 *
 * @param deleteFiles the rewritten delete files by their address in the source
 */
record ManifestRewriter(
    FileIO sourceIo,
    FileIO targetIo,
    ClonePaths paths,
    Map<String, DeleteFileRewriter.Result> deleteFiles) {
  private static final String REFERENCED_FILE = "referenced_data_file";
  private static final String CONTENT_OFFSET = "content_offset";

  /** Returns the length of the new manifest. */
  long rewriteManifest(ManifestFile manifest) {
    return copyRecords(
        sourceIo.newInputFile(manifest),
        manifest.path(),
        entry -> editFile((GenericRecord) entry.get("data_file")));
  }

  void rewriteManifestList(String address, Map<String, Long> manifestLengths) {
    var _ =
        copyRecords(
            sourceIo.newInputFile(address),
            address,
            manifest ->
                manifest.put(
                    "manifest_length", manifestLengths.get(mapField(manifest, "manifest_path"))));
  }

  private void editFile(GenericRecord file) {
    DeleteFileRewriter.Result rewritten = deleteFiles.get(mapField(file, "file_path"));
    if (findField(file, REFERENCED_FILE) != null) {
      var _ = mapField(file, REFERENCED_FILE);
    }
    if (rewritten != null) {
      file.put("file_size_in_bytes", rewritten.byteCount());
      if (findField(file, CONTENT_OFFSET) instanceof Long offset) {
        // The entry of a deleted vector keeps its offset, which is never read.
        file.put(CONTENT_OFFSET, rewritten.offsetsBySourceOffset().getOrDefault(offset, offset));
      }
      if (findField(file, "split_offsets") != null) {
        file.put(
            "split_offsets",
            rewritten.positionDeletes().map(DeleteFile::splitOffsets).orElse(null));
      }
    }
    List<String> referenced =
        findField(file, REFERENCED_FILE) instanceof String address
            ? List.of(address)
            : rewritten == null ? List.of() : rewritten.referencedFiles();
    replacePathBound(file, "lower_bounds", referenced.stream().findFirst());
    replacePathBound(file, "upper_bounds", referenced.reversed().stream().findFirst());
  }

  /** Readers match position deletes to data files by the bounds of the {@code file_path} column. */
  private static void replacePathBound(GenericRecord file, String field, Optional<String> path) {
    if (!(findField(file, field) instanceof List<?> bounds)) {
      return;
    }
    List<GenericRecord> newBounds = new ArrayList<>();
    for (Object element : bounds) {
      GenericRecord bound = (GenericRecord) element;
      if (!bound.get("key").equals(MetadataColumns.DELETE_FILE_PATH.fieldId())) {
        newBounds.add(bound);
      } else if (path.isPresent()) {
        bound.put("value", ByteBuffer.wrap(path.get().getBytes(UTF_8)));
        newBounds.add(bound);
      }
    }
    file.put(field, newBounds);
  }

  /** Replaces the address in {@code field}, and returns the old one. */
  private String mapField(GenericRecord record, String field) {
    String address = record.get(field).toString();
    record.put(field, paths.mapAddress(address));
    return address;
  }

  private static @Nullable Object findField(GenericRecord record, String field) {
    return record.hasField(field) ? record.get(field) : null;
  }

  /** Returns the length of the new file. */
  private long copyRecords(InputFile input, String address, Consumer<GenericRecord> editor) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      try (var reader =
              new DataFileStream<GenericRecord>(input.newStream(), new GenericDatumReader<>());
          var writer = new DataFileWriter<GenericRecord>(new GenericDatumWriter<>())) {
        for (String key : reader.getMetaKeys()) {
          if (!DataFileWriter.isReservedMeta(key)) {
            writer.setMeta(key, reader.getMeta(key));
          }
        }
        writer.setCodec(
            CodecFactory.fromString(
                Objects.requireNonNullElse(reader.getMetaString("avro.codec"), "null")));
        writer.create(reader.getSchema(), bytes);
        for (GenericRecord record : reader) {
          editor.accept(record);
          writer.append(record);
        }
      }
      try (OutputStream out =
          targetIo.newOutputFile(paths.mapAddress(address)).createOrOverwrite()) {
        bytes.writeTo(out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot clone " + address, e);
    }
    return bytes.size();
  }
}
