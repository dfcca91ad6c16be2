package dev.lakemark.catalog.iceberg.source;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.UUID;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.types.Types;

/** Commits rows to an unpartitioned table with Iceberg's Java API. */
public final class RecordWriter {
  public static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "code", Types.StringType.get()));

  private RecordWriter() {}

  /** Appends one file, in which the code of id 1 is "c1". */
  public static void appendIds(Table table, long... ids) {
    try {
      DataWriter<Record> writer =
          FormatModelRegistry.<Record, Object>dataWriteBuilder(
                  FileFormat.PARQUET, Record.class, createFile(table))
              .schema(SCHEMA)
              .spec(table.spec())
              .build();
      try (writer) {
        for (long id : ids) {
          writer.write(GenericRecord.create(SCHEMA).copy("id", id, "code", "c" + id));
        }
      }
      table.newAppend().appendFile(writer.toDataFile()).commit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void deleteByCode(Table table, String code) throws IOException {
    Schema keys = SCHEMA.select("code");
    var writer =
        FormatModelRegistry.<Record, Object>equalityDeleteWriteBuilder(
                FileFormat.PARQUET, Record.class, createFile(table))
            .schema(keys)
            .spec(table.spec())
            .equalityFieldIds(keys.findField("code").fieldId())
            .build();
    try (writer) {
      writer.write(GenericRecord.create(keys).copy("code", code));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  private static EncryptedOutputFile createFile(Table table) {
    String address = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    return EncryptedFiles.plainAsEncryptedOutput(table.io().newOutputFile(address));
  }
}
