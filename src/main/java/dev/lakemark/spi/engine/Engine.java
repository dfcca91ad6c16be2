package dev.lakemark.spi.engine;

import dev.lakemark.spi.Sql;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.RequestCounter;
import dev.lakemark.spi.table.TableSchema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** A running engine. */
public interface Engine extends AutoCloseable {
  String getVersion();

  /** Returns the effective settings and component versions to record. May contain secrets. */
  default Map<String, String> getSettings() {
    return Map.of();
  }

  /** Returns the versions of the extensions loaded so far, by name. */
  default Map<String, String> getExtensionVersions() {
    return Map.of();
  }

  /** Returns the engine's local processes other than this JVM, without their descendants. */
  default List<ProcessHandle> getWorkerProcesses() {
    return List.of();
  }

  /** Returns the engine's core count, unless {@code --threads} determines it. */
  default OptionalInt getCoreCount() {
    return OptionalInt.empty();
  }

  /** Returns a runner for Lakemark's own tasks, if the engine has executors. */
  default Optional<RemoteTaskRunner> findTaskRunner() {
    return Optional.empty();
  }

  /** Returns the metrics, by time.csv column, of the work started in this interval. */
  default Map<String, Long> getMetrics(Instant start, Instant end) {
    return Map.of();
  }

  /**
   * Starts counting the requests for the connected namespace, which is on S3 or GCS, if the engine
   * exposes exact counts. Called untimed before each iteration, and never on a simulated store.
   */
  default Optional<RequestCounter> startRequestCounter() {
    return Optional.empty();
  }

  /** Returns the text that the engine executes for {@code sql}. Called untimed. */
  default String rewriteSql(String sql, List<TableSchema> tables) {
    return sql;
  }

  /**
   * Has the engine's own parser confirm that {@code sql}, a result of {@link #rewriteSql}, is a
   * query. It executes nothing, and is called before any timer. By default every text is accepted.
   *
   * @throws EngineException if the text is invalid or could write
   */
  default void checkReadOnly(String sql) {}

  /** Returns {@code name} as a quoted identifier in this engine's SQL. */
  default String quoteIdentifier(String name) {
    return Sql.quoteIdentifier(name);
  }

  /** Returns the engine's fastest SQL for the character lookups of table checksums. */
  default ChecksumDialect getChecksumDialect() {
    return ChecksumDialect.STANDARD;
  }

  /** If empty, the checksum of a table with binary or nested columns fetches the table's rows. */
  default Optional<ChecksumDialect.NestedSyntax> findNestedSyntax() {
    return Optional.empty();
  }

  /**
   * Lets later connections load files below {@code location}. By default, access to an object store
   * comes from the catalog's storage settings and the engine's own configuration.
   */
  default void configureStorageAccess(Location location) {}

  /**
   * Verifies that every process of the engine can access {@code location}. Called untimed.
   *
   * @throws dev.lakemark.spi.UsageException if a process cannot access it
   */
  default void checkStorageAccess(Location location) {}

  /** Whether it collects a whole result in this process, regardless of its memory limit. */
  default boolean buffersUnboundedResults() {
    return false;
  }

  /**
   * Limits an untimed engine to {@code bytes} of memory, beyond which it spills. Returns false if
   * its default limit applies instead.
   */
  default boolean limitMemory(long bytes) {
    return false;
  }

  /**
   * Installs and loads the components that tables of {@code format} on {@code storageService} need,
   * so that a missing one is reported before any data is generated.
   *
   * @throws dev.lakemark.spi.UsageException if a component is unavailable
   */
  default void loadComponents(TableFormat format, String storageService) {}

  /**
   * Returns whether the server reports that the cancelled statements have ended. Called untimed
   * after a timeout, unless the engine {@link EngineFactory#isLocal is local}. If it returns false,
   * no later step of the invocation is timed on this engine.
   */
  default boolean confirmCancellation() {
    return false;
  }

  /** Replaces temporary credentials that the engine does not renew itself. Called untimed. */
  default void renewCredentials() {}

  /** Connects to one namespace of a catalog. Only one connection is open at a time. */
  CatalogConnection connect(NamespaceHandle handle);

  /** Like {@link #connect}, but the engine rejects writes to the tables if it has such a mode. */
  default CatalogConnection connectReadOnly(NamespaceHandle handle) {
    return connect(handle);
  }

  /** Whether {@link #connectReadOnly} differs from {@link #connect}. An override requires true. */
  default boolean supportsReadOnlyConnections() {
    return false;
  }

  @Override
  void close();
}
