package dev.lakemark.catalog.delta;

import com.google.common.collect.Sets;
import dev.lakemark.parquet.ParquetRecords;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.spi.table.TableSchema;
import io.delta.kernel.Snapshot;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.Type;

/** Finds the features that a reader needs for a Delta snapshot. */
final class DeltaFeatures {
  private DeltaFeatures() {}

  static Set<TableFeature> detectFeatures(DeltaSnapshot loaded, TableSchema schema) {
    return EnumSet.allOf(TableFeature.class).stream()
        .filter(feature -> isUsed(feature, loaded, schema))
        .collect(Sets.toImmutableEnumSet());
  }

  private static boolean isUsed(TableFeature feature, DeltaSnapshot loaded, TableSchema schema) {
    Snapshot snapshot = loaded.snapshot();
    Set<String> readerFeatures = snapshot.getProtocol().getReaderFeatures();
    // A reader rejects a feature of the protocol even if the table does not use it.
    return switch (feature) {
      case DELETION_VECTORS ->
          loaded.liveFiles().stream()
              .anyMatch(file -> file.action().getDeletionVector().isPresent());
      case COLUMN_MAPPING ->
          snapshot.getProtocol().getMinReaderVersion() == 2
              || readerFeatures.contains("columnMapping");
      case MAPPED_PARTITION_COLUMNS ->
          snapshot.getPartitionColumnNames().stream()
              .map(snapshot.getSchema()::get)
              .anyMatch(field -> !ColumnMapping.getPhysicalName(field).equals(field.getName()));
      case VACUUM_PROTOCOL_CHECK -> readerFeatures.contains("vacuumProtocolCheck");
      case SCHEMA_EVOLUTION -> oldestFileLacksField(loaded);
      case TYPE_WIDENING ->
          readerFeatures.contains("typeWidening")
              || readerFeatures.contains("typeWidening-preview");
      // A concurrent writer may add the first such checkpoint at any time.
      case V2_CHECKPOINTS -> readerFeatures.contains("v2Checkpoint");
      case ABSOLUTE_PATHS ->
          loaded.listFilePaths().stream()
              .anyMatch(path -> !path.startsWith(KernelLogReader.TABLE_PATH + "/"));
      case NESTED_COLUMNS -> schema.columns().stream().anyMatch(each -> each.type().isNested());
      default -> false;
    };
  }

  /** The log may have expired the schema changes, and the oldest file precedes the most of them. */
  private static boolean oldestFileLacksField(DeltaSnapshot loaded) {
    DeltaSnapshot.LiveFile oldest =
        loaded.liveFiles().stream()
            .min(Comparator.comparingLong(file -> file.action().getModificationTime()))
            .orElse(null);
    if (oldest == null) {
      return false;
    }
    Location file = loaded.reader().resolveFile(oldest.getDataPath());
    try (ParquetFileReader reader =
        ParquetRecords.openFile(RangeInputFile.of(file, oldest.action().getSize()))) {
      StructType expected = loaded.snapshot().getMetadata().getDataSchema();
      return lacksField(reader.getFileMetaData().getSchema(), expected);
    } catch (IOException | RuntimeException e) {
      throw new LakemarkException(
          "Cannot read %s, a data file of the Delta table %s: %s"
              .formatted(
                  file.getAddress(),
                  loaded.table().getAddress(),
                  ExceptionUtils.getRootCauseMessage(e)),
          e);
    }
  }

  private static boolean lacksField(Type stored, DataType expected) {
    if (stored.isPrimitive()) {
      return false;
    }
    GroupType group = stored.asGroupType();
    return switch (expected) {
      case StructType struct -> struct.fields().stream().anyMatch(field -> isMissing(group, field));
      case ArrayType array -> lacksField(getRepeatedValue(group), array.getElementType());
      case MapType map -> lacksField(getRepeatedValue(group), map.getValueType());
      default -> false;
    };
  }

  private static boolean isMissing(GroupType group, StructField field) {
    String name = ColumnMapping.getPhysicalName(field);
    return !group.containsField(name) || lacksField(group.getType(name), field.getDataType());
  }

  /** Returns a list's element or a map's value. */
  private static Type getRepeatedValue(GroupType group) {
    Type repeated = group.getType(0);
    return repeated.isPrimitive() ? repeated : repeated.asGroupType().getFields().getLast();
  }
}
