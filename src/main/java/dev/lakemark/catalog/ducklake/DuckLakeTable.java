package dev.lakemark.catalog.ducklake;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.lakemark.catalog.SourceAddresses;
import dev.lakemark.catalog.ducklake.MetadataSession.Row;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.EnumUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** The metadata of one table of a user's DuckLake, at one snapshot. */
record DuckLakeTable(
    MetadataSession metadata,
    long id,
    long snapshotId,
    List<DuckLakeField> columns,
    List<DataFile> dataFiles,
    List<InlinedTable> inlinedTables) {
  private static final Pattern BUCKET = Pattern.compile("bucket\\((\\d+)\\)");

  /** A row of {@code ducklake_data_file} or {@code ducklake_delete_file}. */
  record StoredFile(Row row, Location location) {
    long getByteCount() {
      return row.getLong("file_size_bytes");
    }

    boolean isPuffin() {
      return row.getString("format").equalsIgnoreCase("puffin");
    }

    /** Whether it also holds the changes of later snapshots, which a reader must skip. */
    boolean extendsBeyond(long snapshotId) {
      return row.getLong("partial_max") > snapshotId;
    }
  }

  /** A live data file, with its delete files and the positions of its inlined deletes. */
  record DataFile(StoredFile data, List<StoredFile> deleteFiles, List<Long> inlinedDeletes) {
    Stream<StoredFile> streamFiles() {
      return Stream.concat(Stream.of(data), deleteFiles.stream());
    }
  }

  /** Lists the tables called {@code name} in any letter case, with their schemas' names. */
  static List<Row> findByName(MetadataSession metadata, String name, long snapshotId) {
    return metadata
        .queryRows(
            """
            select t.*, s.* exclude (schema_id, begin_snapshot, end_snapshot)
              rename (path as schema_path, path_is_relative as schema_path_is_relative)
            from (from ducklake_table where %1$s) t
            join (from ducklake_schema where %1$s) s using (schema_id)
            where lower(table_name) = lower(%2$s) order by schema_name
            """
                .formatted(MetadataSession.buildValidPredicate(snapshotId), Sql.quoteLiteral(name)))
        .stream()
        .filter(row -> row.findString("parent_schema_id").isEmpty())
        .toList();
  }

  static DuckLakeTable load(MetadataSession metadata, TableSnapshot.DuckLake snapshot) {
    long snapshotId = snapshot.snapshotId();
    Row table =
        findByName(metadata, snapshot.table(), snapshotId).stream()
            .filter(row -> row.getString("schema_name").equals(snapshot.lake().schema()))
            .findFirst()
            .orElseThrow(() ->
                new LakemarkException(
                    "Snapshot %s of the DuckLake table %s has expired."
                        .formatted(snapshotId, snapshot.table())));
    long id = table.getLong("table_id");
    Location directory =
        resolvePath(resolvePath(snapshot.location(), table, "schema_path"), table, "path");
    return new DuckLakeTable(
        metadata,
        id,
        snapshotId,
        DuckLakeField.readColumns(metadata, id, snapshotId),
        readDataFiles(metadata, id, snapshotId, directory),
        InlinedTable.listAll(metadata, id, snapshotId));
  }

  private static List<DataFile> readDataFiles(
      MetadataSession metadata, long tableId, long snapshotId, Location directory) {
    Function<String, Stream<StoredFile>> readFiles =
        name ->
            metadata
                .queryRows(
                    "select * from %s where table_id = %s and %s order by data_file_id"
                        .formatted(name, tableId, MetadataSession.buildValidPredicate(snapshotId)))
                .stream()
                .map(row -> new StoredFile(row, resolvePath(directory, row, "path")));
    Map<Long, List<StoredFile>> deleteFiles =
        readFiles
            .apply("ducklake_delete_file")
            .collect(groupingBy(file -> file.row().getLong("data_file_id")));
    ListMultimap<Long, Long> inlinedDeletes = ArrayListMultimap.create();
    String deleteTable = "ducklake_inlined_delete_" + tableId;
    if (metadata.listTables().contains(deleteTable)) {
      metadata
          .queryRows("from %s where begin_snapshot <= %s".formatted(deleteTable, snapshotId))
          .forEach(row -> inlinedDeletes.put(row.getLong("file_id"), row.getLong("row_id")));
    }
    return readFiles
        .apply("ducklake_data_file")
        .map(file -> {
          long fileId = file.row().getLong("data_file_id");
          return new DataFile(
              file, deleteFiles.getOrDefault(fileId, List.of()), inlinedDeletes.get(fileId));
        })
        .toList();
  }

  private static Location resolvePath(Location parent, Row row, String column) {
    String path = StringUtils.stripEnd(row.getString(column), "/");
    if (path.isEmpty()) {
      return parent;
    }
    return row.isTrue(column + "_is_relative")
        ? parent.resolve(path)
        : SourceAddresses.resolveAbsolute(parent, path);
  }

  TableFiles listFiles() {
    return new TableFiles(
        dataFiles.stream().map(file -> file.data().location().getAddress()).toList(),
        streamDeleteFiles().map(file -> file.location().getAddress()).toList(),
        dataFiles.stream()
            .flatMap(DataFile::streamFiles)
            .mapToLong(StoredFile::getByteCount)
            .sum());
  }

  /** DuckLake's month, day and hour are cyclic, so the finest unit of a column stands for all. */
  List<TableLayout.Partition> readPartitions() {
    Map<String, TableLayout.Partition> partitions = new LinkedHashMap<>();
    for (Row row :
        metadata.queryRows(
            """
            select column_id, transform from ducklake_partition_column where partition_id in (
              select partition_id from ducklake_partition_info where table_id = %s and %s)
            order by partition_key_index
            """
                .formatted(id, MetadataSession.buildValidPredicate(snapshotId)))) {
      for (DuckLakeField column : columns) {
        if (column.id() == row.getLong("column_id")) {
          TableLayout.Partition key = parsePartition(column.name(), row.getString("transform"));
          partitions.merge(
              column.id() + (key.buckets() > 0 ? " bucket" : ""),
              key,
              BinaryOperator.maxBy(Comparator.comparing(TableLayout.Partition::transform)));
        }
      }
    }
    return List.copyOf(partitions.values());
  }

  private static TableLayout.Partition parsePartition(String column, String transform) {
    Matcher bucket = BUCKET.matcher(transform);
    if (bucket.matches()) {
      return new TableLayout.Partition(
          TableLayout.Transform.BUCKET, column, Integer.parseInt(bucket.group(1)));
    }
    TableLayout.Transform parsed =
        EnumUtils.getEnumIgnoreCase(
            TableLayout.Transform.class, Strings.CS.removeStart(transform, "epoch_"));
    if (parsed == null) {
      throw new UsageException(
          "The DuckLake column %s has the partition transform %s, which Lakemark does not support."
              .formatted(column, transform));
    }
    return new TableLayout.Partition(parsed, column, 0);
  }

  boolean usesFeature(TableFeature feature, TableSchema schema, Location dataLocation) {
    return switch (feature) {
      case DELETION_VECTORS -> streamDeleteFiles().anyMatch(StoredFile::isPuffin);
      case POSITION_DELETES -> streamDeleteFiles().anyMatch(file -> !file.isPuffin());
      case INLINED_DATA ->
          inlinedTables.stream().anyMatch(InlinedTable::hasLiveRows)
              || dataFiles.stream().anyMatch(file -> !file.inlinedDeletes().isEmpty());
      case SCHEMA_EVOLUTION -> hasColumnChange("true");
      case DEFAULT_VALUES -> hasColumnChange("initial_default is not null");
      case TYPE_WIDENING ->
          hasColumnChange(
              "column_type <> any (select column_type from ducklake_column o"
                  + " where o.table_id = c.table_id and o.column_id = c.column_id"
                  + " and o.end_snapshot = c.begin_snapshot)");
      case PARTITION_EVOLUTION ->
          dataFiles.stream()
                  .mapToLong(file -> file.data().row().getLong("partition_id"))
                  .distinct()
                  .count()
              > 1;
      case ABSOLUTE_PATHS ->
          dataFiles.stream()
              .flatMap(DataFile::streamFiles)
              .anyMatch(file -> !SourceAddresses.isBelow(dataLocation, file.location()));
      case NESTED_COLUMNS -> schema.columns().stream().anyMatch(each -> each.type().isNested());
      default -> false;
    };
  }

  /** Whether a column that matches {@code predicate} changed after the oldest live data file. */
  private boolean hasColumnChange(String predicate) {
    long oldestSnapshotId =
        dataFiles.stream()
            .mapToLong(file -> file.data().row().getLong("begin_snapshot"))
            .min()
            .orElse(snapshotId);
    return !metadata
        .queryRows(
            """
            select column_id from ducklake_column c where table_id = %1$s and (%2$s)
              and (begin_snapshot between %3$s and %4$s or end_snapshot between %3$s and %4$s)
            """
                .formatted(id, predicate, oldestSnapshotId + 1, snapshotId))
        .isEmpty();
  }

  private Stream<StoredFile> streamDeleteFiles() {
    return dataFiles.stream().flatMap(file -> file.deleteFiles().stream());
  }
}
