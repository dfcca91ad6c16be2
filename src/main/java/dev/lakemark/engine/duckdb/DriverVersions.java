package dev.lakemark.engine.duckdb;

import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.config.EngineFallback;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.SupportRequest;
import dev.lakemark.spi.storage.StorageService;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Selects the DuckDB driver of an engine file without loading it. */
final class DriverVersions {
  static final String DRIVER_KEY = "driver";

  /** Must equal the dependency in pom.xml. */
  static final String BUNDLED_DRIVER = "org.duckdb:duckdb_jdbc:2.0.0.1";

  static final String FALLBACK_DRIVER = "org.duckdb:duckdb_jdbc:1.5.5.1";
  static final String UNTESTED_EXTENSIONS = "DuckDB 2.0's delta and azure extensions are untested";

  private DriverVersions() {}

  /** Returns the path or Maven coordinates of the driver, or empty for the bundled driver. */
  static Optional<String> findExternalDriver(EngineConfig config) {
    return config.section().findString(DRIVER_KEY).filter(driver -> !driver.equals(BUNDLED_DRIVER));
  }

  /** Whether the driver's coordinates or file name have a version that starts with the prefix. */
  static boolean hasVersionPrefix(EngineConfig config, String versionPrefix) {
    return Pattern.compile("duckdb_jdbc(-|(:\\w+)*:)" + Pattern.quote(versionPrefix))
        .matcher(findExternalDriver(config).orElse(BUNDLED_DRIVER))
        .find();
  }

  static Optional<EngineFallback> findFallback(TableFormat format, String storageService) {
    if (format != TableFormat.DELTA && !storageService.equals(StorageService.AZURE.toString())) {
      return Optional.empty();
    }
    String reason =
        "Using DuckDB 1.5 for every duckdb engine that names no driver, because %s."
            .formatted(UNTESTED_EXTENSIONS);
    Map<String, String> keys = Map.of(DRIVER_KEY, FALLBACK_DRIVER);
    return Optional.of(new EngineFallback(DuckDbEngineFactory.NAME, keys, reason));
  }

  /** Returns why the driver of {@code config} cannot be used where the fallback applies. */
  static Optional<String> checkUntestedExtensions(EngineConfig config) {
    return Optional.of(UNTESTED_EXTENSIONS + "; use the engine duckdb or duckdb-1.5")
        .filter(_ -> hasVersionPrefix(config, "2.0."));
  }

  /** Returns why the driver version of {@code config} cannot execute {@code request}. */
  static Optional<String> checkSupport(EngineConfig config, SupportRequest request) {
    boolean needsFallback =
        findFallback(request.format(), request.storageService()).isPresent()
            || findFallback(TableFormat.PARQUET, request.datasetStorageService()).isPresent();
    Optional<String> untested = needsFallback ? checkUntestedExtensions(config) : Optional.empty();
    if (untested.isPresent()) {
      return untested;
    }
    if (request.operation() != Operation.COMPACT || request.format() != TableFormat.ICEBERG) {
      return Optional.empty();
    }
    if (hasVersionPrefix(config, "1.")) {
      return Optional.of("DuckDB before 2.0 cannot compact Iceberg tables");
    }
    return request
        .findFormatVersionOtherThan(2)
        .map(version -> "DuckDB compacts only Iceberg tables of format-version 2, not " + version);
  }
}
