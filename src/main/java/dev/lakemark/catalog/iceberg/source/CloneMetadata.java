package dev.lakemark.catalog.iceberg.source;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.lakemark.io.Json;
import dev.lakemark.spi.catalog.WriteMode;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.storage.Location;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;

/** Derives a clone's table metadata, which has one snapshot and names no path of the source. */
final class CloneMetadata {
  /** Properties that direct new files to another directory than the table's. */
  private static final Pattern LOCATION_PROPERTY =
      Pattern.compile(
          "write\\.((data|metadata|object-storage|folder-storage)\\.path|(py-)?location-provider\\.impl)");

  /** Iceberg's default for new tables. Without the property, each engine would choose its own. */
  private static final String DEFAULT_COMPRESSION = "zstd";

  private CloneMetadata() {}

  static WriteSettings getWriteSettings(TableMetadata metadata) {
    return new WriteSettings(
        metadata
            .property(TableProperties.PARQUET_COMPRESSION, DEFAULT_COMPRESSION)
            .toLowerCase(Locale.ROOT),
        metadata.propertyAsLong(
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT),
        getWriteMode(metadata, TableProperties.MERGE_MODE),
        getWriteMode(metadata, TableProperties.DELETE_MODE),
        metadata.formatVersion());
  }

  private static WriteMode getWriteMode(TableMetadata metadata, String property) {
    return metadata.property(property, "").equalsIgnoreCase(WriteMode.MERGE_ON_READ.toString())
        ? WriteMode.MERGE_ON_READ
        : WriteMode.COPY_ON_WRITE;
  }

  /**
   * {@code cloneFile} clones a statistics file, given its address and length, and returns the new
   * address.
   */
  static String createJson(
      OpenSnapshot source,
      Location directory,
      ClonePaths paths,
      BiFunction<String, Long, String> cloneFile) {
    JsonObject json =
        Json.parse(TableMetadataParser.toJson(source.getMetadata()), JsonObject.class);
    json.addProperty("table-uuid", UUID.randomUUID().toString());
    json.addProperty("location", directory.getAddress());
    json.add("properties", createProperties(source.getMetadata()));
    List.of("refs", "metadata-log", "snapshot-log").forEach(json::remove);
    long snapshotId = source.snapshot().map(Snapshot::snapshotId).orElse(-1L);
    json.addProperty("current-snapshot-id", snapshotId);
    for (JsonObject snapshot : retainSnapshot(json, "snapshots", snapshotId)) {
      snapshot.remove("parent-snapshot-id");
      snapshot.addProperty(
          "manifest-list", paths.mapAddress(snapshot.get("manifest-list").getAsString()));
    }
    for (String key : List.of("statistics", "partition-statistics")) {
      for (JsonObject file : retainSnapshot(json, key, snapshotId)) {
        String address = file.get("statistics-path").getAsString();
        file.addProperty(
            "statistics-path",
            cloneFile.apply(address, file.get("file-size-in-bytes").getAsLong()));
      }
    }
    if (!source.isCurrent()) {
      restoreDefinition(source, json);
    }
    // Parsing validates the result, and restores the main branch and the fields of version 1.
    return TableMetadataParser.toJson(TableMetadataParser.fromJson(json.toString()));
  }

  private static JsonObject createProperties(TableMetadata metadata) {
    // Hive and Glue repeat the table's paths in properties such as metadata_location.
    String root = metadata.location().replaceFirst("^\\w+:/*", "/").replaceFirst("/+$", "");
    Pattern sourcePath = Pattern.compile(Pattern.quote(root) + "(/|$)");
    JsonObject properties = new JsonObject();
    properties.addProperty(TableProperties.PARQUET_COMPRESSION, DEFAULT_COMPRESSION);
    metadata
        .properties()
        .forEach((key, value) -> {
          if (!LOCATION_PROPERTY.matcher(key).matches() && !sourcePath.matcher(value).find()) {
            properties.addProperty(key, value);
          }
        });
    return properties;
  }

  /** Makes an earlier snapshot's schema and partition spec the defaults. */
  private static void restoreDefinition(OpenSnapshot source, JsonObject json) {
    Schema schema = source.getSchema();
    json.addProperty("current-schema-id", schema.schemaId());
    json.addProperty("default-spec-id", source.getSpec().specId());
    if (source.table().sortOrder().fields().stream()
        .anyMatch(field -> schema.findField(field.sourceId()) == null)) {
      json.addProperty("default-sort-order-id", SortOrder.unsorted().orderId());
      if (!source.table().sortOrders().containsKey(SortOrder.unsorted().orderId())) {
        json.getAsJsonArray("sort-orders")
            .add(Json.parse(SortOrderParser.toJson(SortOrder.unsorted()), JsonObject.class));
      }
    }
  }

  /** Removes the elements of other snapshots from the array {@code key}, and returns the rest. */
  private static List<JsonObject> retainSnapshot(JsonObject json, String key, long snapshotId) {
    List<JsonElement> elements = json.getAsJsonArray(key).asList();
    elements.removeIf(
        element -> element.getAsJsonObject().get("snapshot-id").getAsLong() != snapshotId);
    return elements.stream().map(JsonElement::getAsJsonObject).toList();
  }
}
