package dev.lakemark.spi.catalog;

import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.spi.table.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Operations on one namespace of a catalog, independent of the engine under test. Implementations
 * do not check ownership; the caller does.
 */
public interface NamespaceOperations {
  /** The name of the table or file that holds the ownership marker. */
  String MARKER_NAME = "lakemark_mark";

  /** The id of a table that exists, but whose metadata is damaged. */
  String UNREADABLE_ID = "unreadable";

  NamespaceHandle getHandle();

  /** Returns the parent of the tables' directories, unless a catalog service chooses those. */
  Optional<Location> getDirectory();

  /** Returns an id that changes if the table is created again; empty if there is no such table. */
  String getTableId(String table);

  /** Whether the table was copied or moved here, and its metadata names the original files. */
  default boolean isRelocated(String table) {
    return false;
  }

  /** Whether the namespace exists, whether or not Lakemark created it. */
  boolean exists();

  /** Returns the text last passed to {@link #writeMarker}, if any. */
  Optional<String> readMarker();

  /** Creates the namespace if it is missing. */
  void writeMarker(String text);

  /** Lists the namespace's tables and other entries, except the marker. */
  Set<String> listTables();

  /** Creates the empty table, in the formats where that is not part of the engine's load. */
  default void createTable(TableSchema table) {}

  /** Like {@link #createTable(TableSchema)}, and stores {@code token} in the same commit. */
  default void createTable(TableSchema table, String token) {
    createTable(table);
  }

  /**
   * Returns the token that the table was created with, which is "" for a user's table. Returns
   * empty if there is no such table, or if its format stores no token.
   */
  default Optional<String> findCreationToken(String table) {
    return Optional.empty();
  }

  /**
   * Returns when the table was created or its files last changed, whichever is later, in epoch
   * milliseconds. Returns 0 if neither exists, and {@link Long#MAX_VALUE} if the time is unknown.
   */
  default long getChangeTimeMillis(String table) {
    return getDirectory()
        .map(directory -> directory.resolve(table).getChangeTimeMillis())
        .orElseGet(() -> getTableId(table).isEmpty() ? 0 : Long.MAX_VALUE);
  }

  /** Opens a table that {@link #createTable} was called for, to add existing files to it. */
  default FileRegistrar openRegistrar(TableSchema table) {
    throw new UsageException("The catalog cannot register files in " + table.name() + ".");
  }

  /** Runs {@code registrations} of several tables in one commit, if the format has such commits. */
  default void runInTransaction(Runnable registrations) {
    registrations.run();
  }

  TableFiles listFiles(String table);

  /** Opens data files of {@code table}, by the addresses that {@link #listFiles} returned. */
  List<RangeInputFile> openDataFiles(String table, List<String> addresses);

  /** Lists the data and delete files in storage, including those of earlier versions. */
  default TableFiles listStoredFiles(String table) {
    return TableFiles.listDirectory(getDirectory().orElseThrow().resolve(table));
  }

  /** Returns false if catalog-wide maintenance would affect tables other than {@code tables}. */
  default boolean containsOnly(Set<String> tables) {
    return true;
  }

  /** Returns the columns that have statistics for the current version. */
  default Set<String> getAnalyzedColumns(String table) {
    return Set.of();
  }

  /** Returns the table's current version, as used in time travel. */
  String getCurrentVersion(String table);

  /** Opens a cursor over the table's future commits. Returns empty if the format records none. */
  default Optional<CommitHistory> openHistory(String table) {
    return Optional.empty();
  }

  /** Stores what {@link #restore} needs. The tables are at the savepoint's versions. */
  default void createSavepoint(Savepoint savepoint) {}

  /**
   * Restores exactly the savepoint's files, and deletes those written since. Returns false if that
   * is impossible and the tables must be reloaded. May also revert the marker.
   */
  boolean restore(Savepoint savepoint);

  /** Drops the table, if it exists, and deletes the files that engines generated for it. */
  void dropTable(String table);

  /** Drops the marker and the namespace, which must be otherwise empty. */
  void dropNamespace();
}
