package dev.lakemark.spi.suite;

import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.config.KnownNames;
import dev.lakemark.spi.config.Plugins;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.table.FileGenerator;
import dev.lakemark.spi.table.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A benchmark suite: tables, data and queries. Implementations are loaded by ServiceLoader. */
public interface Suite extends DatasetSpec {
  /** Appended to the suite name in results on synthetic data, to separate them from real data. */
  String SYNTHETIC_SUFFIX = "-synthetic";

  /** Returns the disclaimer that must accompany the results of this suite. */
  String getNotice();

  /** Returns the row counts that the scale factor determines. Other tables are omitted. */
  Map<String, Long> getExactRowCounts(ScaleFactor scale);

  /** Returns estimates for tables whose row count is random. */
  default Map<String, RowCountEstimate> getEstimatedRowCounts(ScaleFactor scale) {
    return Map.of();
  }

  /** Returns the queries in execution order, with the parameters for {@code scale}. */
  List<Query> getQueries(ScaleFactor scale);

  /** Returns empty if the suite never modifies its tables. */
  default Optional<RefreshSpec> getRefreshSpec() {
    return Optional.empty();
  }

  /** Returns empty if the suite has no power or throughput test. */
  default Optional<QueryStreams> getQueryStreams() {
    return Optional.empty();
  }

  /** Returns empty unless the suite builds a derived table. */
  default Optional<Pipeline> getPipeline() {
    return Optional.empty();
  }

  /**
   * Returns whether the suite measures reading plain files. If so, {@code catalog=auto} selects
   * Parquet, and all engines read the dataset's files directly.
   */
  default boolean readsSourceFiles() {
    return false;
  }

  /**
   * Returns the suite's only table, if its files are generated inside each catalog and registered
   * there. Such a suite has no dataset, and no scale factor other than 1.
   */
  default Optional<FileGenerator> getRegisteredTable() {
    return Optional.empty();
  }

  /** Returns this suite with another number of files in its {@link #getRegisteredTable}. */
  default Suite withFileCount(int fileCount) {
    return this;
  }

  /** Returns the user's tables if they are queried where they are, and otherwise none. */
  default List<SourceTable> getSourceTables() {
    return List.of();
  }

  /** Returns the user's INSERT, UPDATE, DELETE and MERGE statements. */
  default List<Query> getWrites() {
    return List.of();
  }

  /** Returns the absolute path or URI of the directory for clones of the user's tables. */
  default Optional<String> findClonePath() {
    return Optional.empty();
  }

  /** Returns the tables stored as a CSV file with a header, which queries parse while timed. */
  default Set<String> getCsvTables() {
    return Set.of();
  }

  /** Returns this suite with query parameters derived from the names of the input files. */
  default Suite withInputFiles(List<String> fileNames) {
    return this;
  }

  /** Returns the keys of a workload file that {@link #withWorkload} reads. */
  default List<String> getWorkloadKeys() {
    return List.of();
  }

  /** Returns this suite with the settings of the file that {@code --workload} names. */
  default Suite withWorkload(ConfigSection workload) {
    return this;
  }

  /** Returns the queries, followed by all other statements of the suite. */
  default List<Query> getAllStatements(ScaleFactor scale) {
    List<Query> all = new ArrayList<>(getQueries(scale));
    getRefreshSpec()
        .ifPresent(refreshSpec ->
            refreshSpec.getFunctions().forEach(function -> all.add(function.toQuery())));
    getPipeline().ifPresent(pipeline -> all.addAll(pipeline.getStatements()));
    return all;
  }

  /** Returns the queries, or all statements if there are no queries. */
  default List<Query> getReadStatements(ScaleFactor scale) {
    return getQueries(scale).isEmpty() ? getAllStatements(scale) : getQueries(scale);
  }

  /** Returns the source tables and the derived table, if any. */
  default List<TableSchema> getAllTables() {
    return Stream.concat(getTables().stream(), getPipeline().map(Pipeline::table).stream())
        .toList();
  }

  static List<Suite> loadAll() {
    return Plugins.loadAll(Suite.class);
  }

  static Suite findByName(String name) {
    List<Suite> suites = loadAll();
    List<String> names = suites.stream().map(Suite::getName).toList();
    return suites.stream()
        .filter(suite -> suite.getName().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> KnownNames.createUnknownNameException("suite", name, names));
  }
}
