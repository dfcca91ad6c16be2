package dev.lakemark.catalog.iceberg.source;

import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.storage.Location;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Finds the features that a snapshot's live files use. */
final class FeatureDetector {
  private FeatureDetector() {}

  static Set<TableFeature> detectFeatures(OpenSnapshot source, List<ContentFile<?>> files) {
    Set<TableFeature> features = EnumSet.noneOf(TableFeature.class);
    Location root = source.toLocation(source.table().location());
    int specId = source.getSpec().specId();
    Set<Long> dataSequenceNumbers = new HashSet<>();
    for (ContentFile<?> file : files) {
      switch (file.content()) {
        case POSITION_DELETES ->
            features.add(
                file.format() == FileFormat.PUFFIN
                    ? TableFeature.DELETION_VECTORS
                    : TableFeature.POSITION_DELETES);
        case EQUALITY_DELETES -> features.add(TableFeature.EQUALITY_DELETES);
        default -> {
          dataSequenceNumbers.add(Objects.requireNonNullElse(file.fileSequenceNumber(), 0L));
          if (file.specId() != specId) {
            features.add(TableFeature.PARTITION_EVOLUTION);
          }
        }
      }
      if (!isBelow(source.toLocation(file.location()), root)) {
        features.add(TableFeature.ABSOLUTE_PATHS);
      }
    }
    if (source.table().properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)) {
      features.add(TableFeature.NAME_MAPPING);
    }
    addSchemaFeatures(source, dataSequenceNumbers, features);
    return features;
  }

  private static boolean isBelow(Location file, Location directory) {
    return FilenameUtils.separatorsToUnix(file.getAddress())
        .startsWith(FilenameUtils.separatorsToUnix(directory.getAddress()) + "/");
  }

  /**
   * A file has the schema of the snapshot that added it. If that snapshot has expired, or format
   * version 1 has no sequence numbers, every earlier schema is assumed.
   */
  private static void addSchemaFeatures(
      OpenSnapshot source, Set<Long> sequenceNumbers, Set<TableFeature> features) {
    Map<Long, Integer> schemaIdsBySequenceNumber = new HashMap<>();
    for (Snapshot snapshot : source.table().snapshots()) {
      if (snapshot.sequenceNumber() > 0 && snapshot.schemaId() != null) {
        schemaIdsBySequenceNumber.put(snapshot.sequenceNumber(), snapshot.schemaId());
      }
    }
    Schema schema = source.getSchema();
    Set<Integer> writerSchemaIds = new HashSet<>();
    sequenceNumbers.forEach(number -> writerSchemaIds.add(schemaIdsBySequenceNumber.get(number)));
    if (writerSchemaIds.remove(null)) {
      IntStream.range(0, schema.schemaId()).forEach(writerSchemaIds::add);
    }
    for (int schemaId : writerSchemaIds) {
      Schema writerSchema = source.table().schemas().get(schemaId);
      if (writerSchema == null) {
        // Snapshot expiry can also remove unused schemas.
        features.add(TableFeature.SCHEMA_EVOLUTION);
        addDifferences(new Schema(), schema, features);
      } else {
        addDifferences(writerSchema, schema, features);
      }
    }
  }

  private static void addDifferences(
      Schema writerSchema, Schema schema, Set<TableFeature> features) {
    if (!listFields(writerSchema).equals(listFields(schema))) {
      features.add(TableFeature.SCHEMA_EVOLUTION);
    }
    for (Types.NestedField field : TypeUtil.indexById(schema.asStruct()).values()) {
      Type writerType = writerSchema.findType(field.fieldId());
      if (writerType == null && field.initialDefaultLiteral() != null) {
        features.add(TableFeature.DEFAULT_VALUES);
      } else if (writerType != null
          && writerType.isPrimitiveType()
          && !writerType.equals(field.type())) {
        features.add(TableFeature.TYPE_WIDENING);
        features.add(TableFeature.SCHEMA_EVOLUTION);
      }
    }
  }

  /** Returns the id and name of the fields at every depth, in order. */
  private static List<Object> listFields(Schema schema) {
    return listFields(schema.asStruct());
  }

  private static List<Object> listFields(Type type) {
    return type.isNestedType()
        ? type.asNestedType().fields().stream()
            .<Object>map(field -> List.of(field.fieldId(), field.name(), listFields(field.type())))
            .toList()
        : List.of();
  }
}
