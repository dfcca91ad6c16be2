package dev.lakemark.engine.clickhouse;

import com.google.common.collect.Maps;
import dev.lakemark.engine.python.PythonEngineFactory;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.table.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** ClickHouse inside the worker, through chDB. It queries tables that another writer loaded. */
public final class ClickHouseEngineFactory extends PythonEngineFactory {
  private static final String METADATA_DISABLED_VARIABLE = "AWS_EC2_METADATA_DISABLED";

  /** Nested columns are absent, because ClickHouse reads a NULL list or map as an empty one. */
  private static final Set<TableFeature> SOURCE_FEATURES =
      Set.of(
          TableFeature.DELETION_VECTORS,
          TableFeature.POSITION_DELETES,
          TableFeature.EQUALITY_DELETES,
          TableFeature.COLUMN_MAPPING,
          TableFeature.SCHEMA_EVOLUTION,
          TableFeature.PARTITION_EVOLUTION,
          TableFeature.TYPE_WIDENING,
          TableFeature.V2_CHECKPOINTS,
          TableFeature.VACUUM_PROTOCOL_CHECK,
          TableFeature.MAPPED_PARTITION_COLUMNS,
          TableFeature.NAME_MAPPING);

  public ClickHouseEngineFactory() {
    super(
        "clickhouse",
        Maps.toMap(
            List.of(
                TableFormat.DELTA,
                TableFormat.ICEBERG,
                TableFormat.PARQUET,
                TableFormat.CSV,
                TableFormat.JSON),
            _ -> SOURCE_FEATURES));
  }

  /** By default, ClickHouse's S3 client asks the instance metadata service, even if it has keys. */
  @Override
  protected Map<String, String> getEnvironmentVariables(
      EngineConfig config, EngineContext context) {
    return Map.of(
        METADATA_DISABLED_VARIABLE,
        System.getenv().getOrDefault(METADATA_DISABLED_VARIABLE, "true"));
  }

  @Override
  protected List<Operation> getOperations(TableFormat format) {
    return super.getOperations(format).isEmpty() ? List.of() : List.of(Operation.QUERY);
  }

  @Override
  public Optional<String> checkSourceSupport(EngineConfig config, SourceTable table) {
    return super.checkSourceSupport(config, table).or(() -> checkColumnTypes(table));
  }

  @Override
  protected Optional<String> findSourceLimit(TableSnapshot snapshot) {
    String directory = snapshot.location().getAddress().replaceFirst("^.*://", "") + "/";
    return Optional.of("a metadata file outside the table's directory")
        .filter(_ ->
            snapshot instanceof TableSnapshot.Iceberg iceberg
                && !iceberg.metadataFile().contains(directory));
  }

  private static Optional<String> checkColumnTypes(SourceTable table) {
    return table.schema().columns().stream()
        .filter(column -> column.type().kind() == ColumnType.Kind.BINARY)
        .findFirst()
        .map(column ->
            "clickhouse reads the binary column %s.%s as text; list it under ignore_columns"
                .formatted(table.getName(), column.name()));
  }
}
