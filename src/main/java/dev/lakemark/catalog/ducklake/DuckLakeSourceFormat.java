package dev.lakemark.catalog.ducklake;

import dev.lakemark.catalog.SourceColumns;
import dev.lakemark.catalog.ducklake.MetadataSession.Row;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.source.FileShard;
import dev.lakemark.spi.source.SourceContext;
import dev.lakemark.spi.source.SourceFormat;
import dev.lakemark.spi.source.SourceRequest;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.TableSchema;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.parquet.Version;
import org.jspecify.annotations.Nullable;

/** Users' DuckLake tables. */
public final class DuckLakeSourceFormat implements SourceFormat {
  /** DuckLake's own default, with which the user's writer most likely runs. */
  private static final int DEFAULT_INLINING_ROW_LIMIT = 10;

  private static final String INLINING_KEY = "data_inlining_row_limit";

  @Override
  public TableFormat getTableFormat() {
    return TableFormat.DUCKLAKE;
  }

  @Override
  public boolean isTable(Location location) {
    return location
        .getLocalPath()
        .map(MetadataCopies::isDatabase)
        .orElseGet(() -> location.getAddress().endsWith(DuckLakeCatalog.EXTENSION));
  }

  @Override
  public Optional<List<String>> listTableNames(Location location, SourceContext context) {
    DuckLakeAddress address = DuckLakeAddress.ofFile(location, "");
    try (MetadataSession metadata =
        openMetadata(address, getAttachAddress(address, context), context)) {
      String sql =
          "select distinct lower(table_name) as name from ducklake_table where end_snapshot is null order by 1";
      return Optional.of(
          metadata.queryRows(sql).stream().map(row -> row.getString("name")).toList());
    }
  }

  @Override
  public SourceTable resolveTable(SourceRequest request, SourceContext context) {
    DuckLakeAddress address = DuckLakeAddress.of(request, context.workDirectory());
    String attachAddress = getAttachAddress(address, context);
    try (MetadataSession metadata = openMetadata(address, attachAddress, context)) {
      checkFormat(metadata, address);
      long snapshotId = selectSnapshot(metadata, request, address);
      Row row = findTable(metadata, address, snapshotId);
      var lake =
          new NamespaceHandle.DuckLake(
              attachAddress,
              address.resolveDataLocation(metadata.findOption("data_path").orElse("")),
              row.getString("schema_name"),
              address
                  .catalog()
                  .flatMap(catalog -> catalog.keys().findInteger(INLINING_KEY, 0))
                  .or(() -> metadata.findOption(INLINING_KEY).map(Integer::valueOf))
                  .orElse(DEFAULT_INLINING_ROW_LIMIT),
              /* readOnly= */ true,
              /* overrideDataPath= */ true);
      var snapshot = new TableSnapshot.DuckLake(lake, row.getString("table_name"), snapshotId);
      DuckLakeTable table = DuckLakeTable.load(metadata, snapshot);
      List<SourceColumns.Declared> columns =
          table.columns().stream()
              .map(each ->
                  new SourceColumns.Declared(
                      each.name(), each.formatSqlType().replace("\"", ""), each.type()))
              .toList();
      TableSchema schema = SourceColumns.buildSchema(request, columns, table.readPartitions());
      Set<TableFeature> features =
          EnumSet.allOf(TableFeature.class).stream()
              .filter(feature -> table.usesFeature(feature, schema, lake.dataLocation()))
              .collect(Collectors.toUnmodifiableSet());
      return new SourceTable(schema, snapshot, features, table.listFiles());
    }
  }

  @Override
  public String getReaderName() {
    return "Lakemark's DuckLake reader on parquet-java " + Version.VERSION_NUMBER;
  }

  @Override
  public void readRows(
      SourceTable table,
      FileShard shard,
      SourceContext context,
      Consumer<List<@Nullable Object>> consumer) {
    TableSnapshot.DuckLake snapshot = (TableSnapshot.DuckLake) table.snapshot();
    try (MetadataSession metadata = MetadataSession.open(snapshot.lake().metadata(), context)) {
      DuckLakeTable loaded = DuckLakeTable.load(metadata, snapshot);
      List<String> names = table.schema().getColumnNames();
      List<DuckLakeField> columns =
          loaded.columns().stream().filter(column -> names.contains(column.name())).toList();
      for (DuckLakeTable.DataFile file :
          shard.selectFiles(loaded.dataFiles(), each -> each.data().location().getAddress())) {
        new DuckLakeFileReader(loaded, file).readRows(columns, consumer);
      }
      if (shard.isFirst()) {
        loaded.inlinedTables().forEach(inlined -> inlined.readRows(columns, consumer));
      }
    }
  }

  @Override
  public TableClone createClone(SourceTable table, Location directory, SourceContext context) {
    return DuckLakeClone.create(table, directory, context);
  }

  private String getAttachAddress(DuckLakeAddress address, SourceContext context) {
    address
        .file()
        .filter(file -> !isTable(file))
        .ifPresent(file -> {
          throw new UsageException(
              "%s is not a DuckLake metadata file. Name that file, or a catalog file with metadata_path."
                  .formatted(file.getAddress()));
        });
    return address
        .file()
        .map(file -> MetadataCopies.getOrCreateCopy(file, context.workDirectory()))
        .orElseGet(() -> address.server().orElseThrow());
  }

  private static MetadataSession openMetadata(
      DuckLakeAddress address, String attachAddress, SourceContext context) {
    try {
      return MetadataSession.open(attachAddress, context);
    } catch (EngineException e) {
      String reason = String.valueOf(e.getMessage());
      if (reason.contains("creating a new DuckLake is explicitly disabled")) {
        throw new UsageException(address.describe() + " is a database without a DuckLake.", e);
      }
      String copy =
          MetadataCopies.findFile(attachAddress).map(Path::toString).orElse(attachAddress);
      throw new UsageException(
          "Cannot open the DuckLake %s: %s"
              .formatted(address.describe(), reason.replace(copy, address.describe())),
          e);
    }
  }

  private static void checkFormat(MetadataSession metadata, DuckLakeAddress address) {
    String version = metadata.findOption("version").orElse("");
    if (!version.matches("1\\.[01]\\b.*")) {
      throw new UsageException(
          "The DuckLake %s has the format version %s. Lakemark reads versions up to 1.1."
              .formatted(address.describe(), version));
    }
    if (metadata.findOption("encrypted").filter("true"::equals).isPresent()) {
      throw new UsageException(
          "The DuckLake %s has the feature encryption, which Lakemark does not support."
              .formatted(address.describe()));
    }
  }

  private static long selectSnapshot(
      MetadataSession metadata, SourceRequest request, DuckLakeAddress address) {
    List<Long> ids =
        metadata.queryRows("select snapshot_id from ducklake_snapshot order by 1").stream()
            .map(row -> row.getLong("snapshot_id"))
            .toList();
    long id = request.pin().map(Long::valueOf).orElse(request.snapshot().orElse(ids.getLast()));
    if (!ids.contains(id)) {
      throw new UsageException(
          "The DuckLake %s has no snapshot %s. Its oldest is %s, and its latest is %s."
              .formatted(address.describe(), id, ids.getFirst(), ids.getLast()));
    }
    return id;
  }

  /** An unqualified name is in the schema main, or else in the only schema that has it. */
  private static Row findTable(MetadataSession metadata, DuckLakeAddress address, long snapshotId) {
    List<Row> tables = DuckLakeTable.findByName(metadata, address.table(), snapshotId);
    String schema = address.schema().orElse("main");
    for (Row row : tables) {
      if (row.getString("schema_name").equalsIgnoreCase(schema)) {
        return row;
      }
    }
    if (address.schema().isPresent() || tables.isEmpty()) {
      throw new UsageException(
          "The DuckLake %s has no table %s at snapshot %s."
              .formatted(
                  address.describe(),
                  address.schema().map(name -> name + ".").orElse("") + address.table(),
                  snapshotId));
    }
    if (tables.size() > 1) {
      throw new UsageException(
          "The DuckLake %s has a table %s in the schemas %s. Name one through a catalog file."
              .formatted(
                  address.describe(),
                  address.table(),
                  tables.stream()
                      .map(row -> row.getString("schema_name"))
                      .collect(Collectors.joining(", "))));
    }
    return tables.getFirst();
  }
}
