package dev.lakemark.catalog.ducklake;

import static dev.lakemark.spi.Sql.quoteIdentifier;
import static dev.lakemark.spi.Sql.quoteLiteral;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.lakemark.catalog.ducklake.DuckLakeTable.DataFile;
import dev.lakemark.catalog.ducklake.DuckLakeTable.StoredFile;
import dev.lakemark.io.TempDirectory;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.storage.LocalLocation;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Copies a DuckLake's metadata, reduces the copy to one table at one snapshot, and links its files.
 * The copy keeps the format version, options, statistics, partitioning and inlined rows.
 */
final class CloneMetadataWriter {
  private static final String DATABASE = "lakemark_clone";

  private final DuckLakeTable table;
  private final MetadataSession metadata;
  private final String name;
  private final Location dataLocation;
  private long nextFileId;

  CloneMetadataWriter(DuckLakeTable table, String name, Location dataLocation) {
    this.table = table;
    this.name = name;
    this.dataLocation = dataLocation;
    metadata = table.metadata();
  }

  /** Writes {@code file}, and returns its ATTACH address. */
  String writeClone(String sourceAddress, Path file) {
    checkStatistics();
    Optional<Path> sourceFile = MetadataCopies.findFile(sourceAddress);
    String address =
        sourceFile
            .map(path -> MetadataCopies.createCopy(new LocalLocation(path), file))
            .orElse(file.toString());
    if (sourceFile.isEmpty()) {
      attachClone(address);
      exportTables();
      metadata.execute("commit");
    } else {
      metadata.execute("commit");
      attachClone(address);
    }
    metadata.execute("use " + DATABASE);
    metadata.execute("begin");
    nextFileId = metadata.execute("select max(next_file_id) from ducklake_snapshot").getLong(0, 0);
    removeOtherTables();
    removeOtherSnapshots();
    table.dataFiles().forEach(this::cloneDataFile);
    relocateTable();
    metadata.execute("commit");
    return address;
  }

  /** A rewrite narrows the table's bounds, which have no history, so filters would lose rows. */
  private void checkStatistics() {
    String sql =
        """
        select snapshot_id from ducklake_snapshot_changes where snapshot_id > %s
          and list_contains(string_split(changes_made, ','), 'rewrite_delete:%s')
        """
            .formatted(table.snapshotId(), table.id());
    if (!metadata.queryRows(sql).isEmpty()) {
      throw new UsageException(
          "Cannot clone snapshot %s of the DuckLake table %s, because a later compaction replaced its statistics. Name a later snapshot."
              .formatted(table.snapshotId(), name));
    }
  }

  /** By default DuckDB would upgrade the file, which its previous release could then not open. */
  private void attachClone(String address) {
    String attach = "attach %s as %s".formatted(quoteLiteral(address), DATABASE);
    if (address.startsWith("sqlite:")) {
      metadata.execute(attach);
      return;
    }
    try {
      metadata.execute(attach + " (storage_version 'v1.5.0')");
    } catch (EngineException _) {
      // The file already has a newer version.
      metadata.execute(attach);
    }
  }

  /** Lakemark creates nothing on a user's database server, so the clone uses a DuckDB file. */
  private void exportTables() {
    Map<String, String> columnsByTable = new LinkedHashMap<>();
    listSystemTables().forEach(each -> columnsByTable.put(each, "*"));
    table
        .inlinedTables()
        .forEach(each -> columnsByTable.put(each.name(), each.buildTypedColumnList()));
    columnsByTable.forEach((each, columns) ->
        metadata.execute(
            "create table %1$s.%2$s as select %3$s from %2$s"
                .formatted(DATABASE, quoteIdentifier(each), columns)));
  }

  private void removeOtherTables() {
    for (String each : listTablesWith("table_id")) {
      metadata.execute("delete from %s where table_id <> %s".formatted(each, table.id()));
    }
    metadata.execute("delete from ducklake_view");
    metadata.execute("delete from ducklake_files_scheduled_for_deletion");
    List<String> retained = table.inlinedTables().stream().map(InlinedTable::name).toList();
    metadata.execute(
        "delete from ducklake_inlined_data_tables where not list_contains(%s, table_name)"
            .formatted(retained.stream().map(Sql::quoteLiteral).collect(joining(", ", "[", "]"))));
    metadata.listTables().stream()
        .filter(each -> isInlinedData(each) && !retained.contains(each))
        .forEach(each -> metadata.execute("drop table " + quoteIdentifier(each)));
  }

  private void removeOtherSnapshots() {
    long snapshotId = table.snapshotId();
    String delete = "delete from %s where %s > " + snapshotId;
    String reopen = "update %1$s set %2$s = null where %2$s > " + snapshotId;
    for (String each : listTablesWith("begin_snapshot")) {
      metadata.execute(delete.formatted(each, "begin_snapshot"));
    }
    for (String each : listTablesWith("end_snapshot")) {
      metadata.execute(reopen.formatted(each, "end_snapshot"));
    }
    for (InlinedTable each : table.inlinedTables()) {
      metadata.execute(delete.formatted(quoteIdentifier(each.name()), each.getBeginColumn()));
      metadata.execute(reopen.formatted(quoteIdentifier(each.name()), each.getEndColumn()));
    }
    // Only the live files are linked.
    metadata.execute("delete from ducklake_data_file where end_snapshot is not null");
    metadata.execute(
        "delete from ducklake_delete_file where end_snapshot is not null"
            + " or data_file_id not in (select data_file_id from ducklake_data_file)");
    // Rows that are keyed by the ids of later snapshots remain, so those ids are not reused.
    long nextCatalogId =
        metadata.execute("select max(next_catalog_id) from ducklake_snapshot").getLong(0, 0);
    for (String each : List.of("ducklake_snapshot", "ducklake_snapshot_changes")) {
      metadata.execute(delete.formatted(each, "snapshot_id"));
    }
    metadata.execute(
        "update ducklake_snapshot set next_catalog_id = %s where snapshot_id = %s"
            .formatted(nextCatalogId, snapshotId));
  }

  private void cloneDataFile(DataFile file) {
    linkFile(file.data(), "data");
    if (file.streamFiles().anyMatch(each -> each.extendsBeyond(table.snapshotId()))) {
      replaceDeleteFiles(file);
    } else {
      file.deleteFiles().forEach(each -> linkFile(each, "delete"));
    }
  }

  /** {@code kind} is "data" or "delete". A new path keeps the Hive partition directories. */
  private void linkFile(StoredFile file, String kind) {
    String path = file.row().getString("path");
    if (!file.row().isTrue("path_is_relative") || path.startsWith("/") || path.contains("..")) {
      long fileId = file.row().getLong(kind + "_file_id");
      List<String> segments =
          Splitter.onPattern("[/\\\\]").splitToList(file.location().getAddress());
      path =
          Stream.concat(
                  segments.subList(0, segments.size() - 1).stream()
                      .filter(segment -> segment.contains("=")),
                  Stream.of(fileId + "-" + segments.getLast()))
              .collect(joining("/"));
      metadata.execute(
          "update ducklake_%1$s_file set path = %2$s, path_is_relative = true where %1$s_file_id = %3$s"
              .formatted(kind, quoteLiteral(path), fileId));
    }
    resolveFile(path).cloneFrom(file.location(), file.getByteCount());
  }

  /**
   * The clone reuses the later snapshots' ids, so their changes in a file would become visible. One
   * plain delete file hides what the cloned snapshot does not see.
   */
  private void replaceDeleteFiles(DataFile file) {
    long dataFileId = file.data().row().getLong("data_file_id");
    metadata.execute("delete from ducklake_delete_file where data_file_id = " + dataFileId);
    metadata.execute(
        "update ducklake_data_file set partial_max = %1$s where data_file_id = %2$s and partial_max > %1$s"
            .formatted(table.snapshotId(), dataFileId));
    Roaring64NavigableMap hidden = DuckLakeDeletes.readHiddenPositions(file, table.snapshotId());
    if (hidden.isEmpty()) {
      return;
    }
    String path = "ducklake-" + UUID.randomUUID() + "-delete.parquet";
    try (TempDirectory directory = TempDirectory.createInSystemTemp()) {
      Path tempFile = directory.getPath().resolve(path);
      metadata.execute(
          "copy (select %s as file_path, unnest(%s::bigint[]) as pos) to %s (format parquet)"
              .formatted(
                  quoteLiteral(file.data().row().getString("path")),
                  quoteLiteral(Arrays.toString(hidden.toArray())),
                  quoteLiteral(tempFile.toString())));
      resolveFile(path).upload(tempFile);
      metadata.execute(
          """
          insert into ducklake_delete_file (delete_file_id, table_id, begin_snapshot, data_file_id,
            path, path_is_relative, format, delete_count, file_size_bytes)
          values (%s, %s, %s, %s, %s, true, 'parquet', %s, %s)
          """
              .formatted(
                  nextFileId++,
                  table.id(),
                  table.snapshotId(),
                  dataFileId,
                  quoteLiteral(path),
                  hidden.getLongCardinality(),
                  tempFile.toFile().length()));
    }
  }

  private void relocateTable() {
    metadata.execute(
        "update ducklake_snapshot set next_file_id = %s where snapshot_id = %s"
            .formatted(nextFileId, table.snapshotId()));
    metadata.execute("update ducklake_schema set path = '', path_is_relative = true");
    metadata.execute(
        "update ducklake_table set table_name = %s, path = %s, path_is_relative = true"
            .formatted(quoteLiteral(name), quoteLiteral(name + "/")));
    metadata.execute(
        "update ducklake_metadata set value = %s where key = 'data_path'"
            .formatted(quoteLiteral(dataLocation.getAddress() + "/")));
  }

  private Location resolveFile(String path) {
    return dataLocation.resolve(name).resolve(path);
  }

  private List<String> listTablesWith(String column) {
    List<String> systemTables = listSystemTables();
    return metadata
        .queryRows(
            "select table_name from duckdb_columns() where database_name = '%s' and column_name = '%s'"
                .formatted(DATABASE, column))
        .stream()
        .map(row -> row.getString("table_name"))
        .filter(systemTables::contains)
        .map(Sql::quoteIdentifier)
        .toList();
  }

  private List<String> listSystemTables() {
    return metadata.listTables().stream().filter(each -> !isInlinedData(each)).toList();
  }

  private static boolean isInlinedData(String tableName) {
    return tableName.matches("ducklake_inlined_data_\\d.*");
  }
}
