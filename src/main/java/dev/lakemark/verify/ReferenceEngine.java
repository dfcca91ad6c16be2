package dev.lakemark.verify;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.dataset.RefreshSequence;
import dev.lakemark.engine.DmlStatement;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.engine.ActiveStatement.StatementTimeoutException;
import dev.lakemark.spi.engine.Capability;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.ShadowTables;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.RefreshFunction;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.verify.compare.ExpectedResult;
import dev.lakemark.verify.compare.OuterQuery;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the common SQL on a dataset's Parquet files, or on a user's tables in place. */
public final class ReferenceEngine implements AutoCloseable {
  private final Engine engine;
  private final CatalogConnection connection;
  private final RefreshSequence refreshSequence;
  private final List<TableSchema> tables;
  private final MemoryBudget memory;
  private final StatementTimeout timeout;
  private ShadowTables shadowTables = statement -> statement;
  private Optional<IncrementalChecksum> checksums = Optional.empty();
  private List<String> sharedSubqueries = List.of();
  private final Set<String> materializedTables = new HashSet<>();
  private int refreshCount;
  private Map<String, Integer> laggingTables = Map.of();
  private @Nullable ReferenceQueryException refreshFailure;
  private boolean broken;
  private boolean hasAppliedWrite;

  /**
   * Takes ownership of {@code engine}, and closes it in {@link #close}.
   *
   * @param statementTimeout limits each query and each refresh function
   */
  public ReferenceEngine(
      Engine engine, Dataset dataset, RefreshSequence refreshSequence, Duration statementTimeout) {
    this(
        engine,
        dataset.getSpec().getTables(),
        dataset.getTotalBytes(),
        () -> connectToDataset(engine, dataset),
        refreshSequence,
        statementTimeout);
  }

  private ReferenceEngine(
      Engine engine,
      List<TableSchema> tables,
      long dataBytes,
      Supplier<CatalogConnection> connector,
      RefreshSequence refreshSequence,
      Duration statementTimeout) {
    this.engine = engine;
    this.refreshSequence = refreshSequence;
    this.tables = tables;
    memory = MemoryBudget.of(engine, dataBytes);
    try {
      connection = connector.get();
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
    timeout = new StatementTimeout(statementTimeout, connection::cancel);
  }

  /** Like the constructor, but reads users' tables in place. {@code directory} must be empty. */
  public static ReferenceEngine createForSourceTables(
      Engine engine,
      List<SourceTable> tables,
      Location directory,
      RefreshSequence refreshSequence,
      Duration statementTimeout) {
    Supplier<CatalogConnection> connector =
        () -> {
          CatalogConnection connection = engine.connect(new NamespaceHandle.Parquet(directory));
          connection.getCapability(Capability.SourceTables.class).registerSourceTables(tables);
          return connection;
        };
    return new ReferenceEngine(
        engine,
        tables.stream().map(SourceTable::schema).toList(),
        tables.stream().mapToLong(table -> table.files().totalBytes()).sum(),
        connector,
        refreshSequence,
        statementTimeout);
  }

  private static CatalogConnection connectToDataset(Engine engine, Dataset dataset) {
    List<TableSchema> tables = dataset.getSpec().getTables();
    CatalogConnection connection =
        engine.connect(new NamespaceHandle.Parquet(dataset.getLocation()));
    if (!connection.registerFiles(
        Maps.toMap(tables, table -> dataset.getFileLocations(table.name())))) {
      requireOnlyManifestFiles(dataset);
      connection.registerTables(tables);
    }
    return connection;
  }

  /** For an engine that reads whole directories. Readers skip names that start with . or _. */
  private static void requireOnlyManifestFiles(Dataset dataset) {
    for (TableSchema table : dataset.getSpec().getTables()) {
      Location directory = dataset.getLocation().resolve(table.name());
      Set<String> listed = Set.copyOf(dataset.getFileLocations(table.name()));
      for (Location.Entry entry : directory.listFiles()) {
        String file = directory.resolve(entry.path()).getAddress();
        if (!listed.contains(file) && !entry.path().matches("[._].*(?<!\\.parquet)")) {
          throw new UsageException(
              "%s is not in the dataset's manifest, but the reference engine would read it. Move it elsewhere."
                  .formatted(file));
        }
      }
    }
  }

  /**
   * Has the engine, which must support temporary tables, evaluate each of {@code subqueries} only
   * once on the loaded tables. A subquery must precede those that it contains.
   */
  void shareSubqueries(List<String> subqueries) {
    sharedSubqueries = subqueries;
  }

  /** Whether the engine still works, and can bring its tables to the state of {@code query}. */
  boolean canCompute(VerificationQuery query) {
    return !broken
        && !hasAppliedWrite
        && (refreshCount == 0
            || (refreshCount <= query.refreshCount()
                && laggingTables.equals(query.laggingTables())));
  }

  /** Queries must be passed in ascending order of their refresh counts. */
  public ExpectedResult computeExpectedResult(VerificationQuery query) {
    return computeExpectedResult(query, _ -> Optional.empty());
  }

  /** Like the public overload, but reuses the results that {@code knownResults} provides. */
  ExpectedResult computeExpectedResult(
      VerificationQuery query, Function<VerificationQuery, Optional<ExpectedResult>> knownResults) {
    if (refreshFailure == null) {
      try {
        laggingTables = query.laggingTables();
        applyRefreshes(query.refreshCount());
      } catch (UsageException e) {
        throw e;
      } catch (LakemarkException e) {
        refreshFailure =
            new ReferenceQueryException(
                "The reference engine cannot apply the refresh functions: " + e.getMessage(), e);
      }
    }
    if (refreshFailure != null) {
      throw refreshFailure;
    }
    try {
      if (query.write() != null) {
        hasAppliedWrite = true;
        return ExpectedWrite.compute(query.write(), query.sql(), this::runSql);
      }
      String sql = getEngineSql(query);
      engine.checkReadOnly(engine.rewriteSql(sql, tables));
      return checksums
          .flatMap(incremental -> incremental.findExpectedResult(query, knownResults))
          .orElseGet(() -> ExpectedResult.compute(sql, this::runQuery));
    } catch (LakemarkException e) {
      broken = !isResponsive();
      throw new ReferenceQueryException(
          "The reference engine cannot run " + query.name() + ": " + e.getMessage(), e);
    }
  }

  /** The common text of a table checksum has double quotes, which Spark reads as a string. */
  private String getEngineSql(VerificationQuery query) {
    for (TableSchema table : tables) {
      if (query.isChecksumOf(table)) {
        return TableChecksum.buildReferenceSql(table, engine);
      }
    }
    return refreshCount == 0 ? materializeSubqueries(query.sql(), 0) : query.sql();
  }

  /**
   * Returns {@code sql} with a temporary table for each shared subquery from {@code firstIndex}.
   */
  private String materializeSubqueries(String sql, int firstIndex) {
    String rewritten = sql;
    for (int index = firstIndex; index < sharedSubqueries.size(); index++) {
      String subquery = sharedSubqueries.get(index);
      String table = "lakemark_shared_" + index;
      if (rewritten.contains(subquery) && !materializedTables.contains(table)) {
        String select = materializeSubqueries(subquery, index + 1);
        runSql("create temporary table " + table + " as " + select);
        materializedTables.add(table);
      }
      rewritten = rewritten.replace(subquery, "select * from " + table);
    }
    return rewritten;
  }

  /** Runs {@code sql} on the current tables, as an engine under test would. */
  public QueryResult runQuery(String sql) {
    // Otherwise a missing join condition would exhaust the machine's memory and end the run.
    String bounded =
        engine.buffersUnboundedResults()
            ? new OuterQuery(sql).limitRowCount(QueryResult.MAX_ROW_COUNT + 1L)
            : sql;
    return runSql(engine.rewriteSql(bounded, tables));
  }

  private QueryResult runSql(String sql) {
    return timeout.runStatement(() -> memory.runQuery(connection.getSession(), sql));
  }

  private boolean isResponsive() {
    try {
      return runSql("select 1").getRowCount() == 1;
    } catch (LakemarkException _) {
      return false;
    }
  }

  @Override
  public void close() {
    try (engine) {
      connection.close();
    } catch (EngineException e) {
      if (!broken) {
        throw e;
      }
    }
  }

  private void applyRefreshes(int targetRefreshCount) {
    if (refreshCount < targetRefreshCount) {
      memory.removeLimit();
    }
    if (refreshCount == 0 && targetRefreshCount > 0) {
      List<String> changes =
          refreshSequence.getRoundSteps(1).stream()
              .flatMap(change -> splitStatements(change.function().toQuery()))
              .toList();
      shadowTables = timeout.runStatement(() -> connection.createShadowTables(tables, changes));
      checksums = Optional.of(new IncrementalChecksum(tables, shadowTables, this::runSql));
    }
    for (; refreshCount < targetRefreshCount; refreshCount++) {
      var step = refreshSequence.getStep(refreshCount);
      var refresh = refreshSequence.prepareStep(step, connection, this::rewriteForShadowTables);
      timeout.runStatement(refresh::apply);
    }
  }

  private String rewriteForShadowTables(Query function) {
    return splitStatements(function)
        .filter(statement -> !changesLaggingTable(statement))
        .map(shadowTables::rewriteStatement)
        .collect(joining(";\n"));
  }

  /** Whether {@code statement} modifies a table that must stay at its current refresh count. */
  private boolean changesLaggingTable(String statement) {
    return DmlStatement.parseChange(statement, tables)
        .map(change -> laggingTables.get(change.table().name()))
        .filter(tableRefreshCount -> tableRefreshCount <= refreshCount)
        .isPresent();
  }

  private static Stream<String> splitStatements(Query function) {
    return RefreshFunction.splitStatements(function.loadSql(List.of())).stream();
  }

  /** The expected result of one query cannot be computed. Other queries are not affected. */
  public static final class ReferenceQueryException extends LakemarkException {
    private static final long serialVersionUID = 1;

    private final boolean timedOut;

    ReferenceQueryException(String message, boolean timedOut) {
      super(message);
      this.timedOut = timedOut;
    }

    ReferenceQueryException(String message, Throwable cause) {
      super(message, cause);
      timedOut = cause instanceof StatementTimeoutException;
    }

    public boolean isTimeout() {
      return timedOut;
    }
  }
}
