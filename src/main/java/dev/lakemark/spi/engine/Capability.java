package dev.lakemark.spi.engine;

import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.table.TableSchema;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** An optional feature of a {@link CatalogConnection}, which implements those that it supports. */
public interface Capability {
  /** Executes statements in several sessions at once. */
  interface ConcurrentSessions extends Capability {
    /** Opens a concurrent session in which the registered table names resolve. */
    Session openSession();
  }

  /** Reads earlier versions of tables. */
  interface TimeTravel extends Capability {
    /** Opens a session in which each table name in {@code versions} resolves to that version. */
    Session openSessionAsOf(Map<String, String> versions);
  }

  /** Tells where rows are stored, so that a checksum can read the Parquet files directly. */
  interface RowPositions extends Capability {
    /**
     * Returns the 0-based positions of the rows that a scan of {@code table} returns, by the path
     * of their file. Empty if they are unknown, or if the scan returns a position twice.
     */
    Optional<Map<String, BitSet>> findLiveRows(String table);

    /**
     * Calls {@code reader} with a FROM item, which is valid in the main session during the call. It
     * has the rows of {@code table} that are before {@code position} in their file.
     */
    <T> T readRowsBefore(String table, int position, Function<String, T> reader);

    /** Whether compiling a checksum's SQL takes longer than fetching some thousand rows. */
    default boolean hasSlowCompilation() {
      return false;
    }
  }

  /** Writes the result of a query to a table. */
  interface QueryWrites extends Capability {
    /** Like {@link CatalogConnection#loadTable}, from {@code select} in the main session. */
    void writeTable(TableSchema table, String select);

    /** Appends the rows of {@code select} to a registered table, in one commit. */
    default void appendRows(TableSchema table, String select) {
      writeTable(table, select);
    }
  }

  /** Modifies tables with INSERT, DELETE and MERGE statements that read staged files. */
  interface Transactions extends Capability {
    /** Makes Parquet {@code files} readable as {@code schema}, in the main session only. */
    void stageFiles(TableSchema schema, List<String> files);

    /**
     * Executes {@code statements} in the main session, in one transaction if the engine can.
     * Returns the number of commits.
     */
    int executeInTransaction(List<String> statements);

    /** If false, a transaction of two statements replaces a MERGE that has both actions. */
    default boolean canUpdateAndDeleteInOneMerge() {
      return true;
    }
  }

  /** Compacts tables and deletes their unreferenced files. */
  interface Maintenance extends Capability {
    /**
     * Rewrites {@code table} into as few data files as its target file size allows, with no delete
     * files. Returns the executed statements.
     */
    List<String> compactTable(String table);

    /** Like {@link #compactTable}, but must not rewrite a partition that is already compact. */
    default List<String> compactChangedPartitions(String table) {
      return compactTable(table);
    }

    /**
     * Deletes every file that the current version of {@code table} does not reference. Returns the
     * executed statements.
     */
    List<String> vacuumTable(String table);
  }

  /** Collects column statistics. */
  interface Statistics extends Capability {
    /** Collects statistics on the columns that the table's layout names. */
    void analyzeTable(TableSchema table);
  }

  /** Queries users' tables where they are. */
  interface SourceTables extends Capability {
    /**
     * Makes each table's name resolve, read-only, to its snapshot and the columns of its schema.
     * The connection may be to any namespace, and may be read-only. A column may keep its type in
     * the table format, such as a timestamp with a zone, since a cast would prevent file skipping.
     * The session's time zone is UTC.
     */
    void registerSourceTables(List<SourceTable> tables);
  }

  /** Queries CSV files without loading them. */
  interface CsvFiles extends Capability {
    /** Makes the table name resolve to a local CSV file with a header, reread by every query. */
    void registerCsv(TableSchema table, String file);
  }
}
