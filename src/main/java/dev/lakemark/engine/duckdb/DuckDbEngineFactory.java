package dev.lakemark.engine.duckdb;

import static dev.lakemark.spi.Operation.CHANGE;
import static dev.lakemark.spi.Operation.COMPACT;
import static dev.lakemark.spi.Operation.LOAD;
import static dev.lakemark.spi.Operation.MERGE;
import static dev.lakemark.spi.Operation.QUERY;
import static dev.lakemark.spi.Operation.TIME_TRAVEL;
import static dev.lakemark.spi.Operation.VACUUM;

import dev.lakemark.engine.duckdb.dialect.DeltaDialect;
import dev.lakemark.engine.duckdbdelta.DuckDbDeltaExtension;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.config.EngineFallback;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.spi.engine.EngineFactory;
import dev.lakemark.spi.engine.SupportRequest;
import dev.lakemark.spi.engine.WriteRequest;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.ColumnType;
import java.io.File;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** DuckDB, inside the JVM through its JDBC driver. */
public final class DuckDbEngineFactory implements EngineFactory {
  static final String NAME = "duckdb";

  /** ANALYZE is absent because it works only on DuckDB's native tables. */
  private static final Map<TableFormat, List<Operation>> OPERATIONS =
      Map.of(
          TableFormat.DUCKLAKE,
          List.of(QUERY, LOAD, MERGE, CHANGE, TIME_TRAVEL, COMPACT, VACUUM),
          TableFormat.ICEBERG,
          List.of(QUERY, LOAD, MERGE, CHANGE, TIME_TRAVEL, COMPACT),
          TableFormat.DELTA,
          List.of(QUERY, LOAD, TIME_TRAVEL),
          TableFormat.PARQUET,
          List.of(QUERY, LOAD));

  @Override
  public String getName() {
    return NAME;
  }

  @Override
  public List<String> getConfigKeys() {
    return List.of(DriverVersions.DRIVER_KEY, DuckDbEngine.MEMORY_PERCENT_KEY);
  }

  @Override
  public String getBundledVersion() {
    return DriverVersions.BUNDLED_DRIVER;
  }

  @Override
  public boolean canLoadNestedColumn(TableFormat format, ColumnType type) {
    return format != TableFormat.DELTA || DeltaDialect.canInsert(type);
  }

  @Override
  public String getDefaultCatalog() {
    return "ducklake";
  }

  @Override
  public Optional<String> checkSupport(EngineConfig config, SupportRequest request) {
    boolean isDelta = request.format() == TableFormat.DELTA;
    boolean isDeltaOnAzure = isDelta && request.storageService().equals("azure");
    // On a simulated store, DuckDB opens only DuckLake's metadata file by its path.
    Optional<Path> localDirectory =
        request
            .localDirectory()
            .filter(_ -> !request.isSimulated() || request.format() == TableFormat.DUCKLAKE);
    return request
        .checkOperation("DuckDB", OPERATIONS.getOrDefault(request.format(), List.of()))
        .or(() -> Optional.of(DeltaDialect.AZURE_UNSUPPORTED).filter(_ -> isDeltaOnAzure))
        .or(() -> localDirectory.flatMap(directory -> checkPath(directory, request)))
        .or(() -> localDirectory.flatMap(DuckDbEngineFactory::checkBackslash))
        .or(() -> DriverVersions.checkSupport(config, request))
        .or(() ->
            isDelta
                ? request.checkCompression("DuckDB", "snappy")
                : request.checkMergeOnRead("DuckDB"));
  }

  @Override
  public Optional<String> checkSourceSupport(EngineConfig config, SourceTable table) {
    TableFormat format = table.getFormat();
    if (!OPERATIONS.containsKey(format) && !(table.snapshot() instanceof TableSnapshot.Files)) {
      return Optional.of(table.describeUnreadableFormat("DuckDB"));
    }
    Location location = table.snapshot().location();
    boolean isDelta = format == TableFormat.DELTA;
    return Optional.of(DeltaDialect.AZURE_UNSUPPORTED)
        .filter(_ -> isDelta && location.getAzureConfig().isPresent())
        .or(() ->
            findFallback(format, location.getStorageService().toString())
                .flatMap(_ -> DriverVersions.checkUntestedExtensions(config)))
        .or(() -> table.checkPath("DuckDB", isDelta ? "%\\p{XDigit}{2}|\\\\" : "\\\\"))
        .or(() ->
            table.checkFeatures(
                "DuckDB",
                isDelta
                    ? DuckDbDeltaExtension.SOURCE_FEATURES
                    : EnumSet.allOf(TableFeature.class)));
  }

  @Override
  public Optional<String> checkWriteSupport(EngineConfig config, WriteRequest request) {
    if (request.format() == TableFormat.DELTA) {
      // The insert would raise an internal error that invalidates the whole instance.
      return request
          .checkKind("DuckDB", Set.of(WriteRequest.Kind.INSERT))
          .or(() ->
              Optional.of("DuckDB cannot write to partitioned Delta tables")
                  .filter(_ -> request.partitioned()))
          .or(() -> request.checkFeatures("DuckDB", Set.of(TableFeature.COLUMN_MAPPING)));
    }
    boolean allowsOneAction =
        request.format() == TableFormat.DUCKLAKE || DriverVersions.hasVersionPrefix(config, "1.");
    return EngineFactory.super
        .checkWriteSupport(config, request)
        .or(() ->
            Optional.of(
                    "this version of DuckDB allows only one UPDATE or DELETE action in a MERGE on %s tables"
                        .formatted(request.format().getDisplayName()))
                .filter(_ -> allowsOneAction && request.form().rowActionCount() > 1));
  }

  /** DuckDB treats a backslash as a separator on every platform. */
  private static Optional<String> checkBackslash(Path directory) {
    return checkCharacters(directory, "\\\\", "find files").filter(_ -> File.separatorChar == '/');
  }

  /** Rejects the characters in a table path on which DuckDB 1.5 would fail during a run. */
  private static Optional<String> checkPath(Path directory, SupportRequest request) {
    TableFormat format = request.format();
    if (format == TableFormat.ICEBERG && List.of(CHANGE, MERGE).contains(request.operation())) {
      // It casts a deleted row's file name to a BLOB.
      return checkCharacters(directory, "\\P{ASCII}", "delete from Iceberg tables");
    }
    if (format == TableFormat.DELTA) {
      // The Delta kernel parses the path as a URL.
      return checkCharacters(directory, "%\\p{XDigit}{2}", "find Delta tables");
    }
    // It would truncate the path of the metadata's write-ahead log at the question mark.
    return format == TableFormat.DUCKLAKE
        ? checkCharacters(directory, "\\?", "store a DuckLake")
        : Optional.empty();
  }

  private static Optional<String> checkCharacters(Path directory, String regex, String action) {
    Matcher match = Pattern.compile(regex).matcher(directory.toString());
    return match.find()
        ? Optional.of(
            "DuckDB cannot %s in a directory whose path contains \"%s\"; change --work-dir or the catalog's location"
                .formatted(action, match.group()))
        : Optional.empty();
  }

  @Override
  public Optional<EngineFallback> findFallback(TableFormat format, String storageService) {
    return DriverVersions.findFallback(format, storageService);
  }

  @Override
  public boolean executesOutsideJvm() {
    return true;
  }

  /** DuckDB frees a statement's memory when the statement ends. */
  @Override
  public long estimateIdleBytes(EngineConfig config, long dataBytes) {
    return EngineFactory.super.estimateIdleBytes(config, /* dataBytes= */ 0);
  }

  @Override
  public List<String> getJvmArguments(EngineConfig config) {
    return List.of(
        // DuckDB allocates outside the heap, so GC threads would only compete with it for CPU.
        "-XX:+UseSerialGC",
        "-Xms256m",
        // So would C2, while it optimizes Lakemark's own code. The loops that read a large result
        // still reach these thresholds.
        "-XX:Tier4InvocationThreshold=500000",
        "-XX:Tier4MinInvocationThreshold=60000",
        "-XX:Tier4CompileThreshold=1500000",
        "-XX:Tier4BackEdgeThreshold=1000000");
  }

  @Override
  public String describeTestCoverage() {
    return "the real engine";
  }

  @Override
  public List<String> getDriverJars(EngineConfig config) {
    return DriverVersions.findExternalDriver(config).stream().toList();
  }

  @Override
  public Engine createEngine(EngineConfig config, EngineContext context) {
    return new DuckDbEngine(config, context);
  }

  @Override
  public boolean supportsTargetFileSize(
      EngineConfig config, TableFormat format, boolean partitioned) {
    return !(partitioned && DriverVersions.hasVersionPrefix(config, "1."));
  }
}
