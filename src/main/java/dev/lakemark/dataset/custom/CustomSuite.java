package dev.lakemark.dataset.custom;

import dev.lakemark.dataset.importer.InputLocation;
import dev.lakemark.dataset.importer.InputTable;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.suite.Generator;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The tables and statements of a user's suite file. They do not depend on the scale factor.
 *
 * @param inputTables the files of those {@code sourceTables} that are plain files
 * @param inPlace whether the tables are queried where they are, and not copied
 */
public record CustomSuite(
    String displayName,
    InputLocation input,
    List<InputTable> inputTables,
    List<SourceTable> sourceTables,
    Statements statements,
    boolean inPlace)
    implements Suite {
  /** The files in the directories {@code queries} and {@code writes}, and {@code clone_path}. */
  public record Statements(List<Query> queries, List<Query> writes, Optional<String> clonePath) {}

  /** Returns this suite for the catalog {@code source}. */
  public CustomSuite asInPlace() {
    return new CustomSuite(displayName, input, inputTables, sourceTables, statements, true);
  }

  /** Returns the tables that have a table format. */
  public List<SourceTable> listSnapshotTables() {
    return sourceTables.stream().filter(table -> !table.isPlainFiles()).toList();
  }

  @Override
  public String getName() {
    return "custom_" + displayName;
  }

  @Override
  public String getTitle() {
    return displayName;
  }

  @Override
  public String getNotice() {
    return "";
  }

  @Override
  public List<TableSchema> getTables() {
    return sourceTables.stream().map(SourceTable::schema).toList();
  }

  @Override
  public List<SourceTable> getSourceTables() {
    return inPlace ? sourceTables : List.of();
  }

  @Override
  public Generator getGenerator() {
    throw new UsageException(
        "The tables of " + displayName + " are files, so there is nothing to generate.");
  }

  @Override
  public Map<String, Long> getExactRowCounts(ScaleFactor scale) {
    return Map.of();
  }

  @Override
  public List<Query> getQueries(ScaleFactor scale) {
    return statements.queries();
  }

  @Override
  public List<Query> getWrites() {
    return statements.writes();
  }

  @Override
  public Optional<String> findClonePath() {
    return statements.clonePath();
  }

  @Override
  public List<Query> getAllStatements(ScaleFactor scale) {
    return Stream.concat(statements.queries().stream(), statements.writes().stream()).toList();
  }
}
