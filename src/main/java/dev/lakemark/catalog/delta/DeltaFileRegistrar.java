package dev.lakemark.catalog.delta;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.net.UrlEscapers;
import dev.lakemark.catalog.TableDirectory;
import dev.lakemark.io.Json;
import dev.lakemark.spi.catalog.FileRegistrar;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.ColumnStatistics;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;

/** Registers files by writing commits of {@code add} actions. No other writer may be active. */
record DeltaFileRegistrar(Location table, List<String> partitionColumns) implements FileRegistrar {
  @Override
  public void writeFile(String path, byte[] content) {
    new TableDirectory(table).writeFile(path, content);
  }

  @Override
  public void cloneFile(String path, Location source, long byteCount) {
    new TableDirectory(table).cloneFile(path, source, byteCount);
  }

  @Override
  public void commitFiles(List<DataFile> files) {
    long timeMillis = System.currentTimeMillis();
    var info = Map.of("timestamp", timeMillis, "operation", "WRITE", "isBlindAppend", true);
    String commit =
        Stream.concat(
                Stream.of(Map.of("commitInfo", info)),
                files.stream().map(file -> Map.of("add", toAddAction(file, timeMillis))))
            .map(Json::toLine)
            .collect(joining("\n", "", "\n"));
    new DeltaLog(table).getCommitFile(getLatestVersion() + 1).writeString(commit);
  }

  /** A table that grew by many commits has a checkpoint, so readers do not replay its JSON. */
  @Override
  public void finish() {
    KernelCheckpointWriter.writeCheckpoint(table, getLatestVersion());
  }

  private long getLatestVersion() {
    return new DeltaLog(table).getLatestVersion();
  }

  private Map<String, Object> toAddAction(DataFile file, long timeMillis) {
    var columns = Maps.filterKeys(file.statistics(), name -> !partitionColumns.contains(name));
    Map<String, Object> statistics = new LinkedHashMap<>();
    statistics.put("numRecords", file.rowCount());
    statistics.put("minValues", Maps.transformValues(columns, each -> toJsonValue(each.min())));
    statistics.put(
        "maxValues", Maps.transformValues(columns, each -> toJsonValue(roundUp(each.max()))));
    statistics.put("nullCount", Maps.transformValues(columns, ColumnStatistics::nullCount));
    Map<String, Object> action = new LinkedHashMap<>();
    action.put("path", UrlEscapers.urlFragmentEscaper().escape(file.path()));
    action.put(
        "partitionValues",
        Maps.toMap(partitionColumns, column -> file.getPartitionValue(column).toString()));
    action.put("size", file.byteCount());
    action.put("modificationTime", timeMillis);
    action.put("dataChange", true);
    action.put("stats", Json.toLine(statistics));
    return action;
  }

  /** Delta's statistics have milliseconds. */
  private static Object roundUp(Object max) {
    return max instanceof LocalDateTime time ? time.plusNanos(999_999) : max;
  }

  private static Object toJsonValue(Object bound) {
    return switch (bound) {
      case LocalDate date -> date.toString();
      case LocalDateTime time ->
          DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT).format(time);
      default -> bound;
    };
  }
}
