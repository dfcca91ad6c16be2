package dev.lakemark.spi.engine;

import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.config.EngineFallback;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.table.ColumnType;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Creates the engines whose file has this {@code type}. Loaded by ServiceLoader. */
public interface EngineFactory {
  String getName();

  /** Returns the keys that an engine file may have besides {@code type} and {@code settings}. */
  default List<String> getConfigKeys() {
    return List.of();
  }

  /** Identifies the build that runs unless a file names another. Empty if it is not known. */
  default String getBundledVersion() {
    return "";
  }

  /** Returns the catalog that {@code catalog=auto} resolves to. */
  String getDefaultCatalog();

  /**
   * Returns why the engine cannot execute {@code request}, or empty if it can. An implementation
   * lists what it supports, and rejects every other operation and table format.
   */
  default Optional<String> checkSupport(EngineConfig config, SupportRequest request) {
    return request.checkOperation(getName(), List.of());
  }

  /** Returns why the engine cannot query {@code table} where it is, or empty if it can. */
  default Optional<String> checkSourceSupport(EngineConfig config, SourceTable table) {
    return Optional.of(getName() + " cannot query tables in place; name another catalog");
  }

  /**
   * Returns why the engine cannot execute a user's write, or empty if it can. The catalog and its
   * write settings are checked separately.
   */
  default Optional<String> checkWriteSupport(EngineConfig config, WriteRequest request) {
    return checkSupport(config, request.toSupportRequest(Operation.CHANGE));
  }

  /**
   * Whether it can split any write at the target file size, in bytes or by a {@link FileRowLimit}.
   * If not, a benchmark is skipped once a file exceeds the target.
   */
  default boolean supportsTargetFileSize(
      EngineConfig config, TableFormat format, boolean partitioned) {
    return true;
  }

  /** Returns the fallback that it needs for tables of {@code format} on {@code storageService}. */
  default Optional<EngineFallback> findFallback(TableFormat format, String storageService) {
    return Optional.empty();
  }

  /** Returns the directories of query overrides to search after the engine's own. */
  default List<String> getDialectNames() {
    return List.of(getName());
  }

  /**
   * Whether it can load a column of {@code type}, which is binary or nested, into {@code format}.
   */
  default boolean canLoadNestedColumn(TableFormat format, ColumnType type) {
    return false;
  }

  /** Whether it executes SQL. If not, it runs only the queries that have a program for it. */
  default boolean supportsSql() {
    return true;
  }

  /** Whether {@link Engine#rewriteSql} may change a statement. */
  default boolean rewritesSql() {
    return false;
  }

  /** Whether first use downloads more than a small extension, so {@code doctor} is opt-in. */
  default boolean requiresDownloads() {
    return false;
  }

  /** Whether it runs entirely on this machine, where its memory can be monitored. */
  default boolean isLocal(EngineConfig config) {
    return true;
  }

  /** Whether its timed work runs in the benchmark JVM's process, as Java or native code. */
  default boolean runsInProcess(EngineConfig config) {
    return isLocal(config);
  }

  /** Returns false if the engine is known to have no access to this machine's file system. */
  default boolean canReadLocalFiles(EngineConfig config) {
    return true;
  }

  /** Whether its timed work runs in native code or another process, loading no Java classes. */
  default boolean executesOutsideJvm() {
    return false;
  }

  /** Whether the query {@code text} is a program rather than SQL. */
  default boolean isProgram(String text) {
    return false;
  }

  /** Returns the driver jars that the engine file names, as paths or Maven coordinates. */
  default List<String> getDriverJars(EngineConfig config) {
    return List.of();
  }

  /** Returns the paths or Maven coordinates that {@code settings} add to {@code jars}. */
  default List<String> getClassPathJars(EngineConfig config) {
    return List.of();
  }

  /** Returns what the engine is tested against, for the support matrix. */
  default String describeTestCoverage() {
    return "unknown";
  }

  /**
   * Checks the engine's prerequisites on this machine, in the parent JVM, before any data is
   * generated. It runs on every invocation, so it starts no engine.
   *
   * @throws dev.lakemark.spi.UsageException if a prerequisite is missing
   */
  default void checkPrerequisites(EngineConfig config, Path workDirectory) {}

  /**
   * Estimates the memory that its processes retain between statements on a dataset of {@code
   * dataBytes}. Targets are interleaved only if they fit in memory together.
   */
  default long estimateIdleBytes(EngineConfig config, long dataBytes) {
    return (512L << 20) + dataBytes;
  }

  /** Returns the arguments of a JVM that runs only this engine. */
  default List<String> getJvmArguments(EngineConfig config) {
    return List.of();
  }

  Engine createEngine(EngineConfig config, EngineContext context);

  /** Whether statements are timed on the server, so the client has {@link ClientOverhead}. */
  default boolean isTimedOnServer() {
    return false;
  }
}
