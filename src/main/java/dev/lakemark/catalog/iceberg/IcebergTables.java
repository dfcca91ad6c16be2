package dev.lakemark.catalog.iceberg;

import static java.util.stream.Collectors.toSet;

import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;

/** Conversions and operations on a single Iceberg table. */
public final class IcebergTables {
  private static final String NO_SNAPSHOT = "-1";

  private IcebergTables() {}

  static Schema toSchema(TableSchema table) {
    // Nested fields are numbered after the columns, as Iceberg does for a new table.
    AtomicInteger lastId = new AtomicInteger();
    return new Schema(toFields(table.columns(), lastId));
  }

  private static List<Types.NestedField> toFields(List<Column> columns, AtomicInteger lastId) {
    int firstId = lastId.getAndAdd(columns.size()) + 1;
    List<Types.NestedField> fields = new ArrayList<>();
    for (Column column : columns) {
      Type type = toIcebergType(column.type(), lastId);
      fields.add(Types.NestedField.optional(firstId + fields.size(), column.name(), type));
    }
    return fields;
  }

  public static TableMetadata getMetadata(Table table) {
    return ((HasTableOperations) table).operations().current();
  }

  static String getCurrentVersion(Table table) {
    Snapshot current = table.currentSnapshot();
    return current == null ? NO_SNAPSHOT : Long.toString(current.snapshotId());
  }

  /** Returns the size of each data and delete file that any snapshot refers to. */
  static Map<String, Long> getFileSizesOfAllSnapshots(Table table) {
    Map<String, Long> sizes = new LinkedHashMap<>();
    for (Snapshot snapshot : table.snapshots()) {
      snapshot.allManifests(table.io()).forEach(file -> collectFileSizes(table, file, sizes));
    }
    return sizes;
  }

  /** Iceberg neither expires snapshots nor purges data files where this is false. */
  private static boolean isGcEnabled(Table table) {
    return PropertyUtil.propertyAsBoolean(
        table.properties(), TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
  }

  /** Reads through the table's FileIO, which has any credentials that the catalog vended. */
  static List<RangeInputFile> openFiles(Table table, List<String> addresses) {
    return addresses.stream()
        .map(table.io()::newInputFile)
        .map(file ->
            new RangeInputFile(
                file.location(),
                file.getLength(),
                (offset, byteCount) -> readRange(file, offset, byteCount)))
        .toList();
  }

  private static byte[] readRange(InputFile file, long offset, int byteCount) throws IOException {
    byte[] bytes = new byte[byteCount];
    try (SeekableInputStream stream = file.newStream()) {
      if (stream instanceof RangeReadable ranges) {
        ranges.readFully(offset, bytes);
      } else {
        stream.seek(offset);
        IOUtil.readFully(stream, bytes, 0, byteCount);
      }
    }
    return bytes;
  }

  static Set<String> getAnalyzedColumns(Table table) {
    return table.statisticsFiles().stream()
        .filter(file -> Long.toString(file.snapshotId()).equals(getCurrentVersion(table)))
        .flatMap(file -> file.blobMetadata().stream())
        .flatMap(blob -> blob.fields().stream())
        .map(table.schema()::findColumnName)
        .collect(toSet());
  }

  static PartitionSpec toPartitionSpec(TableSchema table) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(toSchema(table));
    for (TableLayout.Partition partition : table.layout().partitions()) {
      spec =
          switch (partition.transform()) {
            case IDENTITY -> spec.identity(partition.column());
            case YEAR -> spec.year(partition.column());
            case MONTH -> spec.month(partition.column());
            case DAY -> spec.day(partition.column());
            case HOUR -> spec.hour(partition.column());
            case TRUNCATE -> spec.truncate(partition.column(), partition.buckets());
            case BUCKET -> spec.bucket(partition.column(), partition.buckets());
          };
    }
    return spec.build();
  }

  /** Reads the manifests, because DuckDB's snapshot summaries have no file sizes. */
  public static TableFiles listFiles(Table table) {
    Snapshot current = table.currentSnapshot();
    List<ManifestFile> manifests = current == null ? List.of() : current.allManifests(table.io());
    Map<String, Long> dataFiles = new LinkedHashMap<>();
    Map<String, Long> deleteFiles = new LinkedHashMap<>();
    for (ManifestFile manifest : manifests) {
      collectFileSizes(
          table, manifest, manifest.content() == ManifestContent.DATA ? dataFiles : deleteFiles);
    }
    return toTableFiles(dataFiles, deleteFiles);
  }

  /** Each map has the size of a file by its address. */
  public static TableFiles toTableFiles(
      Map<String, Long> dataFiles, Map<String, Long> deleteFiles) {
    var sizes = Stream.concat(dataFiles.values().stream(), deleteFiles.values().stream());
    long bytes = sizes.mapToLong(Long::longValue).sum();
    return new TableFiles(
        List.copyOf(dataFiles.keySet()), List.copyOf(deleteFiles.keySet()), bytes);
  }

  /**
   * Rolls back to {@code version} and expires later snapshots with their files. Returns false if
   * that version has expired, or if {@code gc.enabled} is false.
   */
  static boolean rollBack(Table table, String version) {
    if (getCurrentVersion(table).equals(version)
        && (version.equals(NO_SNAPSHOT) || !isGcEnabled(table))) {
      return true;
    }
    Snapshot target = table.snapshot(Long.parseLong(version));
    if (target == null || !isGcEnabled(table)) {
      return false;
    }
    if (!getCurrentVersion(table).equals(version)) {
      table.manageSnapshots().setCurrentSnapshot(target.snapshotId()).commit();
    }
    // Expire only the snapshots listed below, regardless of the table's maximum snapshot age.
    ExpireSnapshots expiry = table.expireSnapshots().expireOlderThan(0);
    boolean hasLaterSnapshots = false;
    for (Snapshot snapshot : table.snapshots()) {
      if (snapshot.sequenceNumber() > target.sequenceNumber()) {
        expiry = expiry.expireSnapshotId(snapshot.snapshotId());
        hasLaterSnapshots = true;
      }
    }
    if (hasLaterSnapshots) {
      expiry.commit();
    }
    return true;
  }

  private static void collectFileSizes(
      Table table, ManifestFile manifest, Map<String, Long> sizes) {
    forEachFile(table, manifest, file -> sizes.put(file.location(), file.fileSizeInBytes()));
  }

  /** Passes each live data or delete file of {@code manifest} to {@code action}. */
  public static void forEachFile(
      Table table, ManifestFile manifest, Consumer<ContentFile<?>> action) {
    try (ManifestReader<?> reader =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, table.io(), table.specs())
            : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
      reader.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read an Iceberg manifest", e);
    }
  }

  private static Type toIcebergType(ColumnType type, AtomicInteger lastId) {
    List<Types.NestedField> children = toFields(type.children(), lastId);
    return switch (type.kind()) {
      case SMALLINT, INTEGER -> Types.IntegerType.get();
      case BIGINT -> Types.LongType.get();
      case DECIMAL -> Types.DecimalType.of(type.precision(), type.scale());
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case BOOLEAN -> Types.BooleanType.get();
      case TIMESTAMP -> Types.TimestampType.withoutZone();
      case DATE -> Types.DateType.get();
      case TEXT -> Types.StringType.get();
      case BINARY -> Types.BinaryType.get();
      case LIST ->
          Types.ListType.ofOptional(children.getFirst().fieldId(), children.getFirst().type());
      case MAP ->
          Types.MapType.ofOptional(
              children.getFirst().fieldId(),
              children.getLast().fieldId(),
              children.getFirst().type(),
              children.getLast().type());
      case STRUCT -> Types.StructType.of(children);
    };
  }

  /** Translates {@code settings} into the properties of a new table. */
  static Map<String, String> createProperties(
      TableSchema table, WriteSettings settings, Map<String, String> overrides) {
    Map<String, String> properties = new HashMap<>();
    properties.put(TableProperties.PARQUET_COMPRESSION, settings.compression());
    properties.put(TableProperties.MERGE_MODE, settings.mergeMode().toString());
    properties.put(TableProperties.UPDATE_MODE, settings.mergeMode().toString());
    properties.put(TableProperties.DELETE_MODE, settings.deleteMode().toString());
    // DuckDB 1.5 rejects this property on a partitioned table. Iceberg's default is also 512 MiB.
    if (table.layout().partitions().isEmpty() || !settings.hasDefaultFileSize()) {
      properties.put(
          TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Long.toString(settings.targetFileSize()));
    }
    if (settings.formatVersion() != WriteSettings.DEFAULT.formatVersion()) {
      properties.put(TableProperties.FORMAT_VERSION, Integer.toString(settings.formatVersion()));
    }
    properties.putAll(overrides);
    return properties;
  }
}
