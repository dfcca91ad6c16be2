package dev.lakemark.testing;

import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Directories;
import dev.lakemark.io.Json;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** A Delta table of (id, amount, region), partitioned by region, whose log is written directly. */
public record SampleDeltaTable(Path directory) {
  private static final List<String> FIELDS = List.of("id long", "amount long", "region string");

  /** Commits ten rows in one file. Version 0 also creates the table. */
  public SampleDeltaTable appendRows(int version, String region) throws SQLException {
    String path = "region=%s/%s.parquet".formatted(region, version);
    writeDataFile(path, 1);
    String add =
        """
        {"add": {"path": "%s", "partitionValues": {"region": "%s"}, "size": %s, "modificationTime": 0, "dataChange": true}}
        """
            .formatted(path, region, directory.resolve(path).toFile().length());
    AtomicFiles.writeString(
        directory.resolve("_delta_log/%020d.json".formatted(version)),
        version == 0 ? formatHeader() + add : add);
    return this;
  }

  /** The file's size does not depend on {@code amount}. */
  public void writeDataFile(String path, int amount) throws SQLException {
    Path file = directory.resolve(path);
    Directories.createParent(file);
    try (PlainDuckDb duckDb = new PlainDuckDb()) {
      duckDb.run(
          "copy (select id, %s::bigint as amount from range(10) t(id)) to '%s' (compression uncompressed)"
              .formatted(amount, file));
    }
  }

  private static String formatHeader() {
    List<Map<String, Object>> fields =
        FIELDS.stream()
            .map(field -> field.split(" ", 2))
            .map(parts ->
                Map.<String, Object>of(
                    "name", parts[0], "type", parts[1], "nullable", true, "metadata", Map.of()))
            .toList();
    return """
    {"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}
    {"metaData": {"id": "1", "format": {"provider": "parquet", "options": {}}, "schemaString": %s, "partitionColumns": ["region"], "configuration": {}}}
    """
        .formatted(Json.toLine(Json.toLine(Map.of("type", "struct", "fields", fields))));
  }
}
