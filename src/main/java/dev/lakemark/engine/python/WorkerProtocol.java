package dev.lakemark.engine.python;

import com.google.common.collect.Maps;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.ResultValues;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.storage.StorageService;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes the requests to the Python worker, and decodes its responses. */
final class WorkerProtocol {
  private WorkerProtocol() {}

  private record ColumnMessage(
      String name, String kind, int precision, int scale, List<ColumnMessage> children) {
    static ColumnMessage of(Column column) {
      ColumnType type = column.type();
      String kind = type.kind().name().toLowerCase(Locale.ROOT);
      List<ColumnMessage> children = type.children().stream().map(ColumnMessage::of).toList();
      return new ColumnMessage(column.name(), kind, type.precision(), type.scale(), children);
    }
  }

  static Map<String, Object> encodeTable(TableSchema table) {
    List<ColumnMessage> columns = table.columns().stream().map(ColumnMessage::of).toList();
    return Map.of("name", table.name(), "sorted_by", table.layout().sortedBy(), "columns", columns);
  }

  static List<Map<String, Object>> encodeTables(List<TableSchema> tables) {
    return tables.stream().map(WorkerProtocol::encodeTable).toList();
  }

  static Map<String, Object> encodeNamespace(NamespaceHandle handle) {
    Map<String, Object> fields = new HashMap<>(Map.of("catalog", Map.of()));
    if (handle instanceof NamespaceHandle.Iceberg iceberg) {
      fields.put("format", "iceberg");
      fields.put("root", iceberg.namespace());
      fields.put("catalog", iceberg.catalog().getClientProperties());
    } else {
      fields.put("format", handle instanceof NamespaceHandle.Delta ? "delta" : "parquet");
      fields.put("root", handle.findLocation().orElseThrow().getAddress());
    }
    fields.put("compression", handle.writeSettings().compression());
    fields.put("target_file_size", handle.writeSettings().targetFileSize());
    handle.findS3Config().ifPresent(s3 -> fields.put("s3", encodeS3Config(s3)));
    return fields;
  }

  static Map<String, Object> encodeSource(SourceTable table) {
    Location location = table.snapshot().location();
    Map<String, Object> fields = new HashMap<>();
    fields.put("table", encodeTable(table.schema()));
    fields.put("format", table.getFormat().toString());
    fields.put("location", location.getAddress());
    location.getS3Config().ifPresent(s3 -> fields.put("s3", encodeS3Config(s3)));
    switch (table.snapshot()) {
      case TableSnapshot.Delta delta -> fields.put("version", delta.version());
      case TableSnapshot.Iceberg iceberg -> {
        fields.put("metadata_file", iceberg.metadataFile());
        iceberg.snapshotId().ifPresent(id -> fields.put("snapshot_id", id));
        if (!iceberg.isCurrent()) {
          iceberg.snapshotId().ifPresent(id -> fields.put("version", id));
        }
      }
      case TableSnapshot.Files files -> {
        fields.put("partition_keys", files.listPartitionKeys());
        files
            .textLayout()
            .ifPresent(layout -> {
              fields.put(
                  "stored_table", encodeTable(new TableSchema(table.getName(), layout.columns())));
              fields.put("delimiter", String.valueOf(layout.delimiter()));
              fields.put("is_multiline", layout.isMultiline());
            });

        fields.put(
            "files",
            files.files().stream()
                .map(file -> location.resolve(file.path()).getAddress())
                .toList());
      }
      default -> throw new UsageException(table.describeUnreadableFormat("A Python engine"));
    }
    return fields;
  }

  static Map<String, String> decodeStringMap(JsonElement object) {
    return Maps.transformValues(object.getAsJsonObject().asMap(), JsonElement::getAsString);
  }

  static List<String> decodeStringList(JsonElement array) {
    return array.getAsJsonArray().asList().stream().map(JsonElement::getAsString).toList();
  }

  static QueryResult decodeResult(JsonElement encoded) {
    JsonObject response = encoded.getAsJsonObject();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (JsonElement row : response.getAsJsonArray("rows")) {
      rows.add(ResultValues.decodeList(row.getAsJsonArray()));
    }
    return new QueryResult(decodeStringList(response.get("columns")), rows);
  }

  private static Map<String, Object> encodeS3Config(S3Config s3) {
    Map<String, Object> fields =
        new HashMap<>(Map.of("region", s3.region(), "path_style", s3.pathStyle()));
    fields.put("simulated", s3.service() == StorageService.S3_SIMULATED);
    s3.endpoint().ifPresent(endpoint -> fields.put("endpoint", endpoint.toString()));
    s3.accessKeys()
        .ifPresent(keys -> fields.putAll(Map.of("key_id", keys.id(), "secret", keys.secret())));
    s3.accessKeys()
        .flatMap(S3Config.AccessKeyPair::findSessionToken)
        .ifPresent(token -> fields.put("session_token", token));
    return fields;
  }
}
