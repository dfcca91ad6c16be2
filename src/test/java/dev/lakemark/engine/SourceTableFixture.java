package dev.lakemark.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakemark.catalog.iceberg.embedded.EmbeddedCatalog;
import dev.lakemark.io.Directories;
import dev.lakemark.io.Json;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.source.TextLayout;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.testing.SharedEngines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;

/**
 * Writes tables of three commits. Commit {@code id} adds the row with that id, in its own
 * partition. Each table is pinned before the last commit, and its schema omits the column ignored.
 *
 * @param root the parent of the tables' directories
 * @param scratch a local directory for other files
 */
record SourceTableFixture(Location root, Path scratch) {
  static final List<String> REGIONS = List.of("007", "eu", "us");

  private static final List<Column> COLUMNS =
      List.of(
          new Column("id", ColumnType.BIGINT),
          new Column("created", ColumnType.TIMESTAMP),
          new Column("region", ColumnType.TEXT));

  private static final String ROW =
      "select %1$s::bigint as id, timestamptz '2026-01-01 23:30:00+00' + to_days(%1$s) as created,"
          + " 'x' as ignored, '%2$s' as region";

  SourceTable writeTable(String name) throws IOException {
    return switch (name) {
      case "delta" -> writeDelta();
      case "iceberg" -> writeIceberg(name, /* isCurrent= */ true);
      case "iceberg_history" -> writeIceberg(name, /* isCurrent= */ false);
      case "ducklake" -> writeDuckLake();
      case "parquet" -> writeParquet(name, /* partitioned= */ false);
      case "hive" -> writeParquet(name, /* partitioned= */ true);
      case "csv" ->
          writeText(
              TableFormat.CSV,
              "Id;Created;Ignored;Region\n%1$s;2026-01-0%3$s 23:30:00;\"a\"\"\nb\";%2$s\n");
      case "json" ->
          writeText(
              TableFormat.JSON,
              "{\"Id\": %1$s, \"Created\": \"2026-01-0%3$sT23:30:00Z\", \"Region\": \"%2$s\"}\n");
      default -> throw new IllegalArgumentException(name);
    };
  }

  Location getDataFile(String table, int id) {
    return root.resolve(table).resolve(getPath(id, /* partitioned= */ true));
  }

  private static String getPath(int id, boolean partitioned) {
    return (partitioned ? "region=" + REGIONS.get(id) + "/" : "") + id + ".parquet";
  }

  private SourceTable writeDelta() throws IOException {
    Location location = root.resolve("delta");
    List<Map<String, Object>> fields = new ArrayList<>();
    for (String field :
        List.of("id long", "created timestamp", "ignored string", "region string")) {
      String[] parts = field.split(" ", 2);
      fields.add(
          Map.of("name", parts[0], "type", parts[1], "nullable", true, "metadata", Map.of()));
    }
    String header =
        """
        {"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}
        {"metaData": {"id": "1", "format": {"provider": "parquet", "options": {}}, "schemaString": %s, "partitionColumns": ["region"], "configuration": {}}}
        """
            .formatted(Json.toLine(Json.toLine(Map.of("type", "struct", "fields", fields))));
    for (int id = 0; id < REGIONS.size(); id++) {
      long bytes = writeRow(getDataFile("delta", id), id, "* exclude region", "");
      String action =
          """
          {"add": {"path": "%s", "partitionValues": {"region": "%s"}, "size": %s, "modificationTime": 0, "dataChange": true}}
          """
              .formatted(getPath(id, /* partitioned= */ true), REGIONS.get(id), bytes);
      location
          .resolve("_delta_log/%020d.json".formatted(id))
          .writeString(id == 0 ? header + action : action);
    }
    return createTable("delta", new TableSnapshot.Delta(location, 1));
  }

  private SourceTable writeIceberg(String name, boolean isCurrent) throws IOException {
    Schema schema =
        new Schema(
            Types.NestedField.optional(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "created", Types.TimestampType.withZone()),
            Types.NestedField.optional(3, "ignored", Types.StringType.get()),
            Types.NestedField.optional(4, "region", Types.StringType.get()));
    PartitionSpec spec = PartitionSpec.builderFor(schema).identity("region").build();
    Location location = root.resolve(name);
    List<String> metadataFiles = new ArrayList<>();
    List<Long> snapshotIds = new ArrayList<>();
    try (JdbcCatalog catalog =
        EmbeddedCatalog.openJdbcCatalog(scratch.resolve(name + ".db"), root)) {
      Table table =
          catalog.createTable(
              TableIdentifier.of("shop", name), schema, spec, location.getAddress(), Map.of());
      for (int id = 0; id < REGIONS.size(); id++) {
        Location file = getDataFile(name, id);
        long bytes =
            writeRow(file, id, "*", ", field_ids {id: 1, created: 2, ignored: 3, region: 4}");
        table
            .newAppend()
            .appendFile(
                DataFiles.builder(spec)
                    .withPath(file.getAddress())
                    .withPartitionValues(List.of(REGIONS.get(id)))
                    .withFileSizeInBytes(bytes)
                    .withRecordCount(1)
                    .build())
            .commit();
        metadataFiles.add(((BaseTable) table).operations().current().metadataFileLocation());
        snapshotIds.add(table.currentSnapshot().snapshotId());
      }
    }
    String metadataFile = metadataFiles.get(isCurrent ? 1 : 2);
    var snapshotId = OptionalLong.of(snapshotIds.get(1));
    return createTable(
        name, new TableSnapshot.Iceberg(location, metadataFile, snapshotId, isCurrent));
  }

  private SourceTable writeDuckLake() {
    var lake =
        new NamespaceHandle.DuckLake(
            scratch.resolve("shop.ducklake").toString(),
            root.resolve("ducklake"),
            "main",
            /* inliningRowLimit= */ 0,
            /* readOnly= */ false,
            /* overrideDataPath= */ false);
    try (CatalogConnection connection = SharedEngines.getEngine("duckdb-1.5").connect(lake)) {
      Session session = connection.getSession();
      session.execute("create table lake.orders as " + ROW.formatted(0, REGIONS.get(0)));
      session.execute("insert into lake.orders " + ROW.formatted(1, REGIONS.get(1)));
      long snapshotId =
          session.execute("select max(snapshot_id) from lake.snapshots()").getLong(0, 0);
      session.execute("insert into lake.orders " + ROW.formatted(2, REGIONS.get(2)));
      return createTable("ducklake", new TableSnapshot.DuckLake(lake, "orders", snapshotId));
    }
  }

  private SourceTable writeParquet(String name, boolean partitioned) throws IOException {
    List<Location.Entry> files = new ArrayList<>();
    Map<String, Map<String, Optional<String>>> values = new HashMap<>();
    for (int id = 0; id < REGIONS.size(); id++) {
      String path = name + "/" + getPath(id, partitioned);
      String columns = "id as \"Id\", created, ignored" + (partitioned ? "" : ", region");
      files.add(new Location.Entry(path, writeRow(root.resolve(path), id, columns, ""), ""));
      values.put(path, partitioned ? Map.of("region", Optional.of(REGIONS.get(id))) : Map.of());
    }
    return createTable(
        name,
        new TableSnapshot.Files(
            TableFormat.PARQUET,
            root,
            files.subList(0, 2),
            values,
            Optional.empty(),
            Optional.empty()));
  }

  private SourceTable writeText(TableFormat format, String template) {
    List<Location.Entry> files = new ArrayList<>();
    for (int id = 0; id < REGIONS.size(); id++) {
      String path = format + "/" + id + "." + format;
      String text = template.formatted(id, REGIONS.get(id), id + 1);
      root.resolve(path).writeString(text);
      files.add(new Location.Entry(path, text.getBytes(UTF_8).length, ""));
    }
    List<Column> stored =
        List.of(
            new Column("Id", ColumnType.BIGINT),
            new Column("Created", ColumnType.TIMESTAMP),
            new Column("Ignored", ColumnType.TEXT),
            new Column("Region", ColumnType.TEXT));
    var layout = new TextLayout(stored, ';', /* isMultiline= */ format == TableFormat.CSV);
    return createTable(
        format.toString(),
        new TableSnapshot.Files(
            format, root, files.subList(0, 2), Map.of(), Optional.of(layout), Optional.empty()));
  }

  /** Returns the size of the Parquet file. */
  private long writeRow(Location target, int id, String columns, String options)
      throws IOException {
    Path file = Directories.create(scratch).resolve("row.parquet");
    PlainDuckDb.queryLines(
        "copy (select %s from (%s)) to %s (format parquet%s)"
            .formatted(
                columns,
                ROW.formatted(id, REGIONS.get(id)),
                Sql.quoteLiteral(file.toString()),
                options));
    target.upload(file);
    return Files.size(file);
  }

  private static SourceTable createTable(String name, TableSnapshot snapshot) {
    return new SourceTable(
        new TableSchema(name + "_orders", COLUMNS), snapshot, Set.of(), TableFiles.EMPTY);
  }
}
