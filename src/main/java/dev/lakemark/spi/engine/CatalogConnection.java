package dev.lakemark.spi.engine;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.table.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An engine's connection to one namespace. Closing it ends its sessions and discards all cached
 * table metadata, so the tables' files can then be changed externally.
 */
public interface CatalogConnection extends AutoCloseable {

  /** Returns the main session, which single-stream workloads use. */
  Session getSession();

  /**
   * Loads the rows of Parquet {@code files}, local or in an object store. An Iceberg or Delta table
   * already exists, empty and with its properties set; in the other formats this method creates the
   * table.
   */
  void loadTable(TableSchema table, List<String> files);

  /** Sets the limits of later writes, by table name. A writer that limits bytes ignores them. */
  default void setRowLimits(Map<String, FileRowLimit> limits) {}

  /** Makes the unqualified names of these existing tables resolve, also as DML targets. */
  void registerTables(List<TableSchema> tables);

  /**
   * In a Parquet namespace, makes each table name resolve to exactly its listed files. Returns
   * false, and does nothing, if the engine reads only whole directories.
   */
  default boolean registerFiles(Map<TableSchema, List<String>> filesByTable) {
    return false;
  }

  /** Returns the text that the main session needs for a user's write to a registered table. */
  default String prepareWrite(String sql) {
    return sql;
  }

  /** Returns the library to which the engine delegates {@code operation}, if any. */
  default Optional<String> findDelegateLibrary(Operation operation) {
    return Optional.empty();
  }

  /** Returns an importer for files below the namespace's location, if the engine has one. */
  default Optional<Importer> findImporter() {
    return Optional.empty();
  }

  /**
   * Replaces {@code tables}, in {@link #getSession()}, with mutable shadow tables that accept all
   * of the {@code changes}. By default they are copies. Every table is copied: on a mix of copies
   * and files, DuckDB picks a join order for TPC-DS q64 that spills until the disk is full.
   */
  default ShadowTables createShadowTables(List<TableSchema> tables, List<String> changes) {
    for (TableSchema table : tables) {
      String name = Sql.quoteIdentifier(table.name());
      getSession().execute("create temporary table " + name + " as select * from " + name);
    }
    return statement -> statement;
  }

  /**
   * Makes the main session's {@link dev.lakemark.spi.explain.ExecutedStatement#plans plans} include
   * actual rows and times, or reverts that. Returns false if the engine has no such mode, or needs
   * none. It is never enabled for an execution whose time is reported.
   */
  @CanIgnoreReturnValue
  default boolean setProfilerEnabled(boolean enabled) {
    return false;
  }

  /**
   * Returns the plan of {@code sql}, just executed in the main session, or an empty string. Called
   * only if the session logged no plan for it.
   */
  default String explainQuery(String sql) {
    return "";
  }

  /**
   * Returns this connection as {@code capability}. A benchmark requests only those that {@link
   * EngineFactory#checkSupport} implies.
   */
  default <T extends Capability> T getCapability(Class<T> capability) {
    if (!capability.isInstance(this)) {
      throw new UsageException(
          "The engine does not implement the capability " + capability.getSimpleName() + ".");
    }
    return capability.cast(this);
  }

  /** From another thread, makes all running statements fail. The sessions stay usable. */
  void cancel();

  @Override
  void close();
}
