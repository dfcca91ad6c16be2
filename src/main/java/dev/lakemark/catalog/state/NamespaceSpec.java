package dev.lakemark.catalog.state;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.OwnershipMarker;
import dev.lakemark.catalog.OwnershipMarker.State;
import dev.lakemark.config.Durations;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.engine.Capability;
import dev.lakemark.spi.engine.Capability.Statistics;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The expected contents of a namespace.
 *
 * @param tables the suite's tables, each with its layout
 * @param dataset the fingerprint of the dataset
 * @param writer the engine that writes the tables, or {@code generator}
 * @param layoutDigest see {@link OwnershipMarker#layoutDigest()}
 * @param persistent whether the tables outlive this and later runs
 */
public record NamespaceSpec(
    Suite suite,
    List<TableSchema> tables,
    ScaleFactor scale,
    String dataset,
    String writer,
    String layoutDigest,
    boolean persistent) {
  private static final String INTERRUPTED_WRITE =
      "an earlier run vacuumed them, or stopped while writing to them";

  /** Creates the specification of tables that are dropped after use. */
  public static NamespaceSpec forTemporaryTables(Suite suite, Dataset dataset, String writer) {
    return new NamespaceSpec(
        suite, suite.getTables(), dataset.getScale(), dataset.getFingerprint(), writer, "", false);
  }

  public List<String> getTableNames() {
    return tables.stream().map(TableSchema::name).toList();
  }

  public OwnershipMarker createMarker(Dataset dataset) {
    Map<String, Long> rowCounts = new LinkedHashMap<>();
    getTableNames().forEach(table -> rowCounts.put(table, dataset.getRowCount(table)));
    suite.getPipeline().ifPresent(pipeline -> rowCounts.put(pipeline.table().name(), 0L));
    return createMarker(dataset.getFingerprint(), rowCounts);
  }

  /** Describes tables that are read in place. It is never stored. */
  OwnershipMarker createSourceMarker() {
    return OwnershipMarker.create(suite.getName(), scale, dataset, "", "", Map.of(), false);
  }

  OwnershipMarker createMarker(String fingerprint, Map<String, Long> rowCounts) {
    return OwnershipMarker.create(
        suite.getName(), scale, fingerprint, writer, layoutDigest, rowCounts, persistent);
  }

  public TableLoader getLoader() {
    return TableLoader.of(suite, writer);
  }

  /** Returns why the tables must be loaded, or empty if they can be reused. */
  public Optional<String> findReloadReason(ManagedNamespace namespace) {
    Optional<OwnershipMarker> existing = namespace.findMarker();
    if (existing.isEmpty() || existing.get().rowCounts().isEmpty()) {
      return Optional.of("it has no tables");
    }
    OwnershipMarker marker = existing.get();
    Optional<String> mismatch = findDataMismatch(namespace, marker);
    if (mismatch.isEmpty()
        && !(marker.writer().equals(writer) && marker.layoutDigest().equals(layoutDigest))) {
      if (marker.kept()) {
        throw new UsageException(
            "The tables in %s were kept by --keep-tables, and %s wrote them with another engine, version or table settings. Query them with --skip-datagen, or remove them with lakemark clean --catalog."
                .formatted(namespace.getName(), marker.writer()));
      }
      return Optional.of("they were written by another engine, version or table settings");
    }
    return marker.state() == State.WRITING
        ? mismatch
        : mismatch.or(() -> getLoader().findStoredMismatch(this, namespace, marker));
  }

  /** Marks existing tables as persistent if requested, before any later step can fail. */
  public void markPersistent(ManagedNamespace namespace) {
    if (persistent) {
      namespace.markPersistent();
    }
  }

  /** Has the engine load the tables, untimed. The queries that follow verify their contents. */
  public void loadTables(ManagedNamespace namespace, Dataset dataset, ProgressListener progress) {
    OwnershipMarker marker = createMarker(dataset);
    long totalRowCount = marker.rowCounts().values().stream().mapToLong(Long::longValue).sum();
    runLoad(
        namespace,
        marker,
        progress,
        () -> {
          long loadedRowCount = 0;
          for (TableSchema table : tables) {
            progress.updateProgress(
                "Loading " + namespace.getName(), loadedRowCount, totalRowCount);
            namespace.claimByName(table.name());
            namespace.loadTable(table, dataset.getFileLocations(table.name()));
            analyzeTable(namespace, table);
            loadedRowCount += dataset.getRowCount(table.name());
          }
          progress.updateProgress("Loading " + namespace.getName(), totalRowCount, totalRowCount);
        });
  }

  static void analyzeTable(ManagedNamespace namespace, TableSchema table) {
    if (!table.layout().analyzed().isEmpty()) {
      namespace.getConnection().getCapability(Statistics.class).analyzeTable(table);
    }
  }

  /**
   * Empties the namespace, runs {@code load}, and marks the tables as ready if their counts match.
   */
  void runLoad(
      ManagedNamespace namespace,
      OwnershipMarker marker,
      ProgressListener progress,
      Runnable load) {
    long startNanos = System.nanoTime();
    namespace.beginLoad(marker);
    load.run();
    Optional<String> difference = getLoader().findStoredMismatch(this, namespace, marker);
    if (difference.isPresent()) {
      throw new LakemarkException(
          "After loading " + namespace.getName() + ", " + difference.get() + ".");
    }
    namespace.finishLoad();
    progress.printMessage(
        "Loaded " + namespace.getName() + " in " + Durations.formatElapsed(startNanos) + ".");
  }

  /** Throws unless {@link #writer} has loaded the namespace. Unmarked tables would go unchecked. */
  void checkWriter(ManagedNamespace namespace) {
    if (namespace.findMarker().filter(marker -> marker.writer().equals(writer)).isEmpty()) {
      throw new UsageException(
          "The namespace %1$s has no tables that %2$s wrote. Load them with lakemark --writer %2$s, and --keep-tables if the catalog is outside the work directory."
              .formatted(namespace.getName(), writer));
    }
  }

  /** Throws unless the read-only tables in the namespace match this specification. */
  public void validateExternalTables(
      ManagedNamespace namespace,
      int refreshCount,
      String refreshDigest,
      Map<String, Long> defaultRowCounts) {
    Set<String> existingTables = namespace.listTables();
    List<String> missingTables =
        getTableNames().stream().filter(name -> !existingTables.contains(name)).toList();
    Optional<OwnershipMarker> marker = namespace.findMarker();
    Map<String, Long> rowCounts = marker.map(OwnershipMarker::rowCounts).orElse(defaultRowCounts);
    Optional<String> problem =
        marker
            .flatMap(existing ->
                findDataMismatch(namespace, existing)
                    .or(() -> findStateMismatch(existing, refreshCount, refreshDigest)))
            .or(() ->
                missingTables.isEmpty()
                    ? getLoader().findReadMismatch(this, namespace, rowCounts, refreshCount)
                    : Optional.of("it has no table " + String.join(", ", missingTables)));
    if (problem.isPresent()) {
      throw new UsageException(
          "The namespace %s does not hold %s at SF %s as this run needs it: %s."
              .formatted(namespace.getName(), suite.getTitle(), scale, problem.get()));
    }
  }

  private static Optional<String> findStateMismatch(
      OwnershipMarker marker, int refreshCount, String refreshDigest) {
    if (marker.state() == State.WRITING) {
      return Optional.of(INTERRUPTED_WRITE);
    }
    if (marker.state() == State.COMPACTED) {
      return Optional.of("they were compacted after loading");
    }
    if (marker.refreshCount() != refreshCount) {
      return Optional.of(
          "they have had %s refresh functions applied, but dmRounds requires %s"
              .formatted(marker.refreshCount(), refreshCount));
    }
    return marker.refreshDigest().equals(refreshDigest)
        ? Optional.empty()
        : Optional.of("they were modified with other refresh data");
  }

  private Optional<String> findDataMismatch(ManagedNamespace namespace, OwnershipMarker marker) {
    if (marker.state() == State.WRITING && marker.savepoints().isEmpty()) {
      return Optional.of(INTERRUPTED_WRITE);
    }
    if (!marker.suite().equals(suite.getName()) || !marker.scale().equals(scale)) {
      throw new UsageException(
          "The namespace %s holds %s at SF %s, but this run is for %s at SF %s. Change sf or --namespace."
              .formatted(
                  namespace.getName(), marker.suite(), marker.scale(), suite.getName(), scale));
    }
    return getLoader()
        .findMarkerMismatch(marker)
        .or(() ->
            marker.datasetFingerprint().equals(dataset)
                ? namespace.getOwnership().findMismatch(marker)
                : Optional.of("they were loaded from other data"));
  }

  /**
   * Also registers the tables with the engine. Skips those that refresh functions have modified,
   * which checksums verify instead.
   */
  Optional<String> findRowCountMismatch(
      ManagedNamespace namespace, Map<String, Long> loadedRowCounts, int refreshCount) {
    Map<String, Long> expected = new HashMap<>(loadedRowCounts);
    if (refreshCount > 0) {
      suite.getRefreshSpec().stream()
          .flatMap(spec -> spec.getFunctions().stream())
          .forEach(function -> function.modifiedTables().forEach(expected::remove));
    }
    try {
      return compareRowCounts(countRows(namespace), expected);
    } catch (EngineException e) {
      return Optional.of(describeReadFailure(e));
    }
  }

  /** Ignores the tables that {@code expected} lacks. */
  static Optional<String> compareRowCounts(Map<String, Long> actual, Map<String, Long> expected) {
    return actual.keySet().stream()
        .filter(table ->
            expected.containsKey(table) && !Objects.equals(expected.get(table), actual.get(table)))
        .findFirst()
        .map(table ->
            table + " has " + actual.get(table) + " rows instead of " + expected.get(table));
  }

  static String describeReadFailure(RuntimeException failure) {
    return "they cannot be read (" + failure.getMessage() + ")";
  }

  /** Registers the tables with the engine, and makes it load their metadata. */
  public void loadMetadata(ManagedNamespace namespace) {
    getLoader().loadMetadata(this, namespace);
  }

  /** Registers the tables with the engine, and returns the row count of each. */
  @CanIgnoreReturnValue
  Map<String, Long> countRows(ManagedNamespace namespace) {
    CatalogConnection connection = namespace.getConnection();
    if (suite.getSourceTables().isEmpty()) {
      connection.registerTables(suite.getTables());
    } else {
      connection
          .getCapability(Capability.SourceTables.class)
          .registerSourceTables(suite.getSourceTables());
    }
    String sql =
        getTableNames().stream()
            .map(table ->
                "select %s, count(*) from %s"
                    .formatted(Sql.quoteLiteral(table), namespace.quoteIdentifier(table)))
            .collect(joining(" union all "));
    QueryResult result = connection.getSession().execute(sql);
    Map<String, Long> rowCounts = new LinkedHashMap<>();
    for (int row = 0; row < result.getRowCount(); row++) {
      rowCounts.put(result.getString(row, 0), result.getLong(row, 1));
    }
    return rowCounts;
  }
}
