package dev.lakemark.engine.sail;

import dev.lakemark.engine.python.PythonEngineFactory;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.RestCatalogConfig;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.spi.engine.SupportRequest;
import dev.lakemark.spi.engine.WriteRequest;
import dev.lakemark.spi.engine.WriteRequest.Kind;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.source.TableSnapshot;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Sail's server inside the worker, or the Spark Connect server that {@code remote} names. */
public final class SailEngineFactory extends PythonEngineFactory {
  /** A pinned Iceberg snapshot has its own schema in Sail, without any later change. */
  private static final Map<TableFormat, Set<TableFeature>> SOURCE_FEATURES =
      Map.of(
          TableFormat.DELTA,
          Set.of(
              TableFeature.DELETION_VECTORS,
              TableFeature.COLUMN_MAPPING,
              TableFeature.MAPPED_PARTITION_COLUMNS,
              TableFeature.SCHEMA_EVOLUTION,
              TableFeature.TYPE_WIDENING,
              TableFeature.V2_CHECKPOINTS,
              TableFeature.VACUUM_PROTOCOL_CHECK,
              TableFeature.NESTED_COLUMNS),
          TableFormat.ICEBERG,
          Set.of(
              TableFeature.DELETION_VECTORS,
              TableFeature.POSITION_DELETES,
              TableFeature.EQUALITY_DELETES,
              TableFeature.NAME_MAPPING,
              TableFeature.PARTITION_EVOLUTION,
              TableFeature.ABSOLUTE_PATHS,
              TableFeature.NESTED_COLUMNS),
          TableFormat.PARQUET,
          Set.of(TableFeature.NESTED_COLUMNS),
          TableFormat.CSV,
          Set.of(TableFeature.NESTED_COLUMNS),
          TableFormat.JSON,
          Set.of(TableFeature.NESTED_COLUMNS));

  private static final String REMOTE_KEY = "remote";

  public SailEngineFactory() {
    super("sail", SOURCE_FEATURES, REMOTE_KEY, "remote_catalog");
  }

  @Override
  protected String getIdentifierQuote() {
    return "`";
  }

  @Override
  protected Optional<String> findSourceLimit(TableSnapshot snapshot) {
    return switch (snapshot) {
      case TableSnapshot.Files files when files.hasJsonArrays() -> Optional.of("JSON arrays");
      // It finds partitions only in a whole directory, whose files could change.
      case TableSnapshot.Files files ->
          files.findPartitionRoot().map(_ -> "Hive partitions in a fixed list of files");
      case TableSnapshot.Iceberg iceberg when iceberg.snapshotId().isEmpty() ->
          Optional.of("a history without a snapshot");
      case TableSnapshot.Iceberg iceberg
          when iceberg.location().getLocalPath().isPresent()
              && !iceberg.location().getAddress().matches("[\\w./=~-]*") ->
          Optional.of("a path that a URL must escape");
      default -> Optional.empty();
    };
  }

  /** Sail implements Spark SQL. */
  @Override
  public List<String> getDialectNames() {
    return List.of(getName(), "spark");
  }

  @Override
  public boolean isLocal(EngineConfig config) {
    return config.section().findString(REMOTE_KEY).isEmpty();
  }

  @Override
  protected Map<String, String> getEnvironmentVariables(
      EngineConfig config, EngineContext context) {
    return Map.of(
        "TOKIO_WORKER_THREADS", Integer.toString(context.threadCount()), "RUST_LOG", "warn");
  }

  @Override
  public String describeTestCoverage() {
    return "the real engine; with `remote`, its server on the same machine, without TLS";
  }

  @Override
  protected List<Operation> getOperations(TableFormat format) {
    return format == TableFormat.ICEBERG
        ? List.of(Operation.QUERY, Operation.LOAD, Operation.MERGE)
        : super.getOperations(format);
  }

  @Override
  protected Optional<String> checkWriteSettings(SupportRequest request) {
    return request.format() == TableFormat.DELTA
        ? request.checkCompression("Sail", "snappy")
        : Optional.empty();
  }

  /** Sail executes the statement itself. */
  @Override
  public Optional<String> checkWriteSupport(EngineConfig config, WriteRequest request) {
    boolean isDelta = request.format() == TableFormat.DELTA;
    // On Iceberg, UPDATE needs format version 3, and DELETE a table without partitions or floats.
    Set<Kind> kinds = isDelta ? EnumSet.allOf(Kind.class) : Set.of(Kind.INSERT, Kind.MERGE);
    return checkSupport(config, request.toSupportRequest(Operation.MERGE))
        .or(() -> request.checkKind("Sail", kinds))
        .or(() -> request.checkJoins("Sail"))
        .or(() ->
            Optional.of("Sail's INSERT into a Delta table needs all columns, in the table's order")
                .filter(_ -> isDelta && request.form().mapsColumns()));
  }

  /** A remote server has its own catalog credentials. */
  @Override
  protected Optional<String> checkAuthentication(EngineConfig config, SupportRequest request) {
    boolean needsOtherCredentials =
        request.auth().orElse(null) instanceof RestCatalogConfig.OAuth2
            || super.checkAuthentication(config, request).isPresent();
    return Optional.of(
            "without the key remote, Sail authenticates to a catalog only with a bearer token")
        .filter(_ -> needsOtherCredentials && isLocal(config));
  }

  /** A Parquet insert has no size limit. It writes four files, so three leave a margin. */
  @Override
  protected int getMaxFilesPerLoad(NamespaceHandle handle) {
    return handle instanceof NamespaceHandle.Parquet ? 3 : 0;
  }

  @Override
  public boolean supportsTargetFileSize(
      EngineConfig config, TableFormat format, boolean partitioned) {
    return format != TableFormat.PARQUET;
  }
}
