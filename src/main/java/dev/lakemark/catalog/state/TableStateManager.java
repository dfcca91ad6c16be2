package dev.lakemark.catalog.state;

import com.google.common.collect.Maps;
import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.NamespaceNames;
import dev.lakemark.catalog.OwnershipMarker;
import dev.lakemark.catalog.OwnershipMarker.State;
import dev.lakemark.config.Durations;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.dataset.DatasetSource;
import dev.lakemark.dataset.RefreshSequence;
import dev.lakemark.io.Directories;
import dev.lakemark.io.PageCache;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.catalog.Savepoint;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.engine.Capability.CsvFiles;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.SimulatedLocation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Brings one suite's tables to the state that a benchmark starts from: it loads them, applies
 * refresh functions, restores savepoints, and drops the tables that must not outlive the run.
 *
 * <p>The durable state is the {@link OwnershipMarker}. It is WRITING during every change, so a
 * later run detects an interrupted one.
 */
public final class TableStateManager {
  /** The data that the tables are loaded and refreshed from. */
  public interface SourceData {
    Dataset getOrCreateDataset();

    DatasetSource getDatasetSource();

    RefreshSequence getRefreshSequence();

    /** Returns the row counts that external tables without a marker must have. */
    Map<String, Long> getKnownRowCounts();
  }

  /** The parts of untimed work that depend on the engine under test. */
  public interface TableWriter {
    boolean supportsSql();

    WriteSettings getWriteSettings();

    String getSql(Query refreshFunction);

    /** Returns how the data files of {@code tables} violate the write settings, if they do. */
    Optional<String> checkFiles(ManagedNamespace namespace, List<TableSchema> tables);

    /** Runs {@code change}, and throws if its files violate the write settings. */
    void runVerified(ManagedNamespace namespace, List<String> tables, Runnable change);

    void onTablesReused(String namespace);

    void onTablesPrepared();
  }

  /** The data files at the time of preparation, and now. */
  public record DataFileChanges(Set<String> before, Set<String> after) {}

  private record Prepared(CatalogConnection connection, int refreshCount) {}

  private final NamespaceSpec spec;
  private final TableMode mode;
  private final NamespacePool namespaces;
  private final SourceData source;
  private final TableWriter writer;
  private final ProgressListener progress;
  private final Map<Integer, RuntimeException> failureByRefreshCount = new HashMap<>();

  private boolean provisioned;
  private boolean loadedInThisJvm;
  private boolean temporaryNamespaceInUse;
  private boolean dropOnRelease;
  private boolean hasLease;
  private boolean pageCacheWarmed;
  private boolean warmedUp;
  private Optional<OwnershipMarker> preparedMarker = Optional.empty();
  private @Nullable Prepared prepared;
  private @Nullable CatalogConnection validatedConnection;
  private @Nullable Set<String> codecs;
  private Map<String, TableFiles> filesByTable = Map.of();
  private @Nullable Set<String> preparedDataFiles;

  public TableStateManager(
      NamespaceSpec spec,
      TableMode mode,
      NamespacePool namespaces,
      SourceData source,
      TableWriter writer,
      ProgressListener progress) {
    this.spec = spec;
    this.mode = mode;
    this.namespaces = namespaces;
    this.source = source;
    this.writer = writer;
    this.progress = progress;
  }

  public NamespaceSpec getNamespaceSpec() {
    return spec;
  }

  public ManagedNamespace getNamespace() {
    return switch (mode) {
      case TableMode.InPlace _ -> namespaces.openDataset(source.getOrCreateDataset());
      case TableMode.Source _ ->
          namespaces.openForSourceTables(mode.namespace(), spec.suite().getSourceTables());
      case TableMode.Managed _, TableMode.External _, TableMode.Copy _ -> openCatalogNamespace();
    };
  }

  /** Returns the ownership marker of the last prepared tables; empty for a user's tables. */
  public Optional<OwnershipMarker> findPreparedMarker() {
    return preparedMarker;
  }

  /** Returns the observed codecs of the last prepared tables; none if they are unknown. */
  public Set<String> getCodecs() {
    return Objects.requireNonNullElse(codecs, Set.of());
  }

  /** Returns the files of {@code tables} as last prepared for queries, if they are known. */
  public Optional<TableFiles> findPreparedFiles(List<String> tables) {
    return tables.isEmpty() || !filesByTable.keySet().containsAll(tables)
        ? Optional.empty()
        : Optional.of(TableFiles.concat(tables.stream().map(filesByTable::get).toList()));
  }

  /** Lists the data files again, if the catalog runs background maintenance. */
  public Optional<DataFileChanges> findDataFileChanges() {
    return Optional.ofNullable(preparedDataFiles)
        .map(before -> new DataFileChanges(before, listDataFiles()));
  }

  public boolean wasLoadedInThisJvm() {
    return loadedInThisJvm;
  }

  /** Returns true on the first call only. */
  public boolean isFirstWarmUp() {
    boolean first = !warmedUp;
    warmedUp = true;
    return first;
  }

  /**
   * Ensures that managed tables exist, at any refresh count, or that tables in place are readable.
   */
  public void ensureLoaded() {
    dropTemporaryNamespace();
    if (!provisioned && mode instanceof TableMode.Managed) {
      runUnlessFailedBefore(0, this::loadOrReuse);
      preparedMarker = getNamespace().findMarker();
    } else if (mode instanceof TableMode.Source && preparedMarker.isEmpty()) {
      prepareTablesForQueries(0);
    }
  }

  /** Brings managed tables to {@code refreshCount}, for other processes to read. */
  public void provisionCopy(int refreshCount) {
    ensureLoaded();
    OwnershipMarker marker = getNamespace().getMarker();
    if (marker.state() != State.READY
        || marker.refreshCount() != refreshCount
        || !marker.refreshDigest().equals(getRefreshDigest(refreshCount))) {
      moveTo(getNamespace(), refreshCount);
    }
  }

  /** Brings the tables to {@code refreshCount}, registers them, and warms the page cache. */
  public CatalogConnection prepareTables(int refreshCount) {
    return prepare(refreshCount, /* queryOnly= */ false);
  }

  /** Like {@link #prepareTables}, but the connection is read-only. Consecutive calls share it. */
  public CatalogConnection prepareTablesForQueries(int refreshCount) {
    return prepare(refreshCount, /* queryOnly= */ true);
  }

  private CatalogConnection prepare(int refreshCount, boolean queryOnly) {
    dropTemporaryNamespace();
    ManagedNamespace namespace = getNamespace();
    namespace.renewLease();
    if (queryOnly) {
      // Reused tables then need only one connection. A load or a refresh enables writes again.
      namespace.clearFileCache();
      namespace.disableWrites();
    } else {
      namespace.enableWrites();
    }
    if (prepared == null
        || prepared.refreshCount() != refreshCount
        || !prepared.connection().equals(namespace.getConnection())) {
      prepared = null;
      runUnlessFailedBefore(
          refreshCount,
          () -> {
            switch (mode) {
              case TableMode.Managed _ -> {
                moveTo(namespace, refreshCount);
                if (queryOnly) {
                  makeReadOnly();
                }
              }
              case TableMode.External _ -> {
                validateExternalTables(namespace, refreshCount);
                progress.printMessage("Using the tables in " + mode.namespace() + " as they are.");
              }
              case TableMode.Copy _ -> {
                spec.checkWriter(namespace);
                validateExternalTables(namespace, refreshCount);
              }
              case TableMode.InPlace _ -> registerDataset(namespace);
              case TableMode.Source _ -> spec.loadMetadata(namespace);
            }
            finishPreparation(namespace);
            // Without codecs, the files could not be listed or read.
            filesByTable =
                queryOnly && !getCodecs().isEmpty()
                    ? Maps.toMap(spec.getTableNames(), table -> namespace.listFiles(List.of(table)))
                    : Map.of();
          });
      prepared = new Prepared(namespace.getConnection(), refreshCount);
    }
    return prepared.connection();
  }

  /** Returns the loaded tables, for a workload that only reads them and tracks its own state. */
  public ManagedNamespace prepareLoadedNamespace() {
    ensureLoaded();
    ManagedNamespace namespace = getNamespace();
    finishPreparation(namespace);
    return namespace;
  }

  /**
   * Returns the namespace for a timed load, with the source files in the page cache. It is a
   * temporary one if the suite's own has valid tables, which a timed load never destroys.
   */
  public ManagedNamespace prepareForTimedLoad() {
    Dataset dataset = source.getOrCreateDataset();
    codecs = null;
    prepared = null;
    preparedMarker = Optional.of(spec.createMarker(dataset));
    if (dataset.getLocation().getLocalPath().isPresent()) {
      spec.getTableNames().forEach(table -> PageCache.loadFiles(dataset.getFileLocations(table)));
    }
    ManagedNamespace namespace = acquireLease();
    provisioned = false;
    if (spec.findReloadReason(namespace).isPresent()) {
      loadedInThisJvm = true;
      dropOnRelease = true;
    } else {
      spec.markPersistent(namespace);
      temporaryNamespaceInUse = true;
      namespace = openTemporaryNamespace();
    }
    setRowLimits(namespace, dataset);
    return namespace;
  }

  /** Empties and connects the namespace of {@link #prepareForTimedLoad} before an iteration. */
  public void beginTimedLoad(ManagedNamespace namespace) {
    namespace.beginLoad(spec.createMarker(source.getOrCreateDataset()));
    namespace.getConnection();
    writer.onTablesPrepared();
  }

  /** Prepares the tables, and marks them as being written until {@link #commitChange}. */
  public Savepoint beginChange(int refreshCount) {
    prepareTables(refreshCount);
    prepared = null;
    return createSavepoint(getNamespace());
  }

  public void commitChange(int refreshCount, State state) {
    String digest = getRefreshDigest(refreshCount);
    getNamespace()
        .updateMarker(marker -> marker.withRefreshState(refreshCount, digest).withState(state));
  }

  /** Creates a clone of {@code table} in {@code parent}, and disconnects from the tables. */
  public ClonedTable createClone(SourceTable table, Location parent, RunOptions options) {
    return namespaces.createClone(table, parent, options, progress);
  }

  public void deleteClone() {
    namespaces.deleteClone();
  }

  public void evictFromPageCache() {
    List<String> files = listLocalFiles();
    if (!files.isEmpty()) {
      PageCache.evictFiles(files);
    }
  }

  /** Leaves the tables and their lease to the next JVM. */
  public void handOver() {
    dropOnRelease = false;
    if (hasLease) {
      hasLease = false;
      openCatalogNamespace().handOverLease();
    }
  }

  /** Drops the tables that are neither cached nor kept, and releases the lease. */
  public void release() {
    dropTemporaryNamespace();
    if (dropOnRelease
        && mode instanceof TableMode.Managed managed
        && !managed.cached()
        && getNamespace().findMarker().filter(marker -> !marker.kept()).isPresent()) {
      getNamespace().drop();
      progress.printMessage(ManagedNamespace.formatDropMessage(mode.namespace()));
    }
    if (hasLease) {
      openCatalogNamespace().releaseLease();
    }
  }

  private void loadOrReuse() {
    ManagedNamespace namespace = acquireLease();
    Optional<String> reason =
        spec.findReloadReason(namespace).or(() -> checkReusedFiles(namespace));
    dropOnRelease = true;
    if (reason.isPresent()) {
      if (namespace.findMarker().filter(marker -> !marker.rowCounts().isEmpty()).isPresent()) {
        progress.printMessage(
            "Loading the tables in %s again: %s.".formatted(mode.namespace(), reason.get()));
      }
      load(namespace);
    } else if (!loadedInThisJvm) {
      markValidated(namespace);
      spec.markPersistent(namespace);
      source.getDatasetSource().findDataset().ifPresent(found -> setRowLimits(namespace, found));
      writer.onTablesReused(mode.namespace());
    }
    provisioned = true;
  }

  private void load(ManagedNamespace namespace) {
    provisioned = false;
    spec.getLoader()
        .loadTables(
            spec, namespace, source::getOrCreateDataset, writer.getWriteSettings(), progress);
    markValidated(namespace);
    loadedInThisJvm = true;
    Optional<String> violation = writer.checkFiles(namespace, spec.tables());
    if (violation.isPresent()) {
      throw new LakemarkException(
          "After loading %s, %s.".formatted(mode.namespace(), violation.get()));
    }
    provisioned = true;
  }

  private void markValidated(ManagedNamespace namespace) {
    validatedConnection = spec.getLoader().opensTables() ? namespace.getConnection() : null;
  }

  private void setRowLimits(ManagedNamespace namespace, Dataset dataset) {
    namespace.setRowLimits(
        FileRowLimits.estimateLimits(spec.suite(), dataset, writer.getWriteSettings()));
  }

  /** Kept tables are never reloaded for their files. The results record their codec. */
  private Optional<String> checkReusedFiles(ManagedNamespace namespace) {
    Optional<String> violation;
    try {
      violation = writer.checkFiles(namespace, spec.tables());
    } catch (UnsupportedWriteException e) {
      violation = Optional.of(ErrorMessages.format(e));
    } catch (RuntimeException _) {
      // An interrupted change leaves files that the savepoint restores. Queries report any others.
      return Optional.empty();
    }
    if (violation.isPresent() && namespace.getMarker().kept()) {
      progress.printMessage(
          "In the kept namespace %s, %s.".formatted(mode.namespace(), violation.get()));
      return Optional.empty();
    }
    return violation;
  }

  /** Leaves exactly the files that a load and {@code refreshCount} refresh functions produce. */
  private void moveTo(ManagedNamespace namespace, int refreshCount) {
    ensureLoaded();
    OwnershipMarker marker = namespace.getMarker();
    if (marker.state() != State.READY
        || !canAdvance(marker.refreshCount(), marker.refreshDigest(), refreshCount)) {
      rollBack(namespace, marker, refreshCount);
    }
    namespace.getConnection().registerTables(spec.suite().getTables());
    int appliedCount = namespace.getMarker().refreshCount();
    if (appliedCount < refreshCount) {
      applyRefreshes(namespace, appliedCount, refreshCount);
    }
  }

  /**
   * Makes the loaded tables read-only until the next write. It counts their rows on a new
   * connection, so that the first query does not have to load table metadata.
   */
  public void makeReadOnly() {
    ManagedNamespace namespace = getNamespace();
    namespace.disableWrites();
    if (!namespace.getConnection().equals(validatedConnection)) {
      spec.loadMetadata(namespace);
      validatedConnection = namespace.getConnection();
    }
  }

  private void applyRefreshes(ManagedNamespace namespace, int fromCount, int toCount) {
    long startNanos = System.nanoTime();
    RefreshSequence sequence = source.getRefreshSequence();
    String task = "Applying refresh functions to " + mode.namespace();
    // Only the loaded state needs a savepoint here; a timed change creates its own.
    if (fromCount == 0) {
      createSavepoint(namespace);
    } else {
      namespace.updateMarker(marker -> marker.withState(State.WRITING));
    }
    List<String> tables = sequence.getModifiedTables().stream().map(TableSchema::name).toList();
    Runnable change =
        () -> {
          for (int index = fromCount; index < toCount; index++) {
            progress.updateProgress(task, index - fromCount, toCount - fromCount);
            var step = sequence.getStep(index);
            namespace.runWrite(
                sequence.prepareStep(step, namespace.getConnection(), writer::getSql)::apply);
          }
        };
    writer.runVerified(namespace, tables, change);
    progress.updateProgress(task, 1, 1);
    commitChange(toCount, State.READY);
    progress.printMessage(
        "Applied %s refresh functions, untimed, in %s."
            .formatted(toCount - fromCount, Durations.formatElapsed(startNanos)));
  }

  /** Saves the current state and sets the marker to WRITING. May replace the connection. */
  private Savepoint createSavepoint(ManagedNamespace namespace) {
    OwnershipMarker marker = namespace.getMarker().withState(State.WRITING);
    for (Savepoint existing : marker.savepoints()) {
      if (existing.refreshCount() == marker.refreshCount()
          && existing.refreshDigest().equals(marker.refreshDigest())) {
        namespace.writeMarker(marker);
        return existing;
      }
    }
    // Remove the previous savepoint from the marker before it is overwritten.
    List<Savepoint> savepoints = new ArrayList<>(marker.savepoints());
    savepoints.removeIf(savepoint -> savepoint.refreshCount() > 0);
    namespace.writeMarker(marker.withSavepoints(savepoints));
    savepoints.add(
        namespace.createSavepoint(
            marker.refreshCount(), marker.refreshDigest(), spec.getTableNames()));
    namespace.writeMarker(marker.withSavepoints(savepoints));
    namespace.getConnection().registerTables(spec.suite().getTables());
    return savepoints.getLast();
  }

  /** Restores the latest savepoint that leads to {@code refreshCount}, or else reloads. */
  private void rollBack(ManagedNamespace namespace, OwnershipMarker marker, int refreshCount) {
    List<Savepoint> usable =
        marker.savepoints().stream()
            .filter(savepoint ->
                canAdvance(savepoint.refreshCount(), savepoint.refreshDigest(), refreshCount))
            .sorted(Comparator.comparingInt(Savepoint::refreshCount).reversed())
            .toList();
    for (int index = 0; index < usable.size(); index++) {
      Savepoint savepoint = usable.get(index);
      OwnershipMarker restored =
          marker
              .withRefreshState(savepoint.refreshCount(), savepoint.refreshDigest())
              .withSavepoints(usable.subList(index, usable.size()));
      namespace.writeMarker(restored.withState(State.WRITING));
      if (namespace.restore(savepoint)) {
        namespace.writeMarker(restored.withState(State.READY));
        return;
      }
    }
    progress.printMessage("Loading the tables in " + mode.namespace() + " again, to undo changes.");
    load(namespace);
  }

  private boolean canAdvance(int fromCount, String fromDigest, int toCount) {
    return fromCount <= toCount && getRefreshDigest(fromCount).equals(fromDigest);
  }

  private String getRefreshDigest(int refreshCount) {
    return source.getRefreshSequence().getFingerprint(refreshCount);
  }

  private void validateExternalTables(ManagedNamespace namespace, int refreshCount) {
    spec.validateExternalTables(
        namespace, refreshCount, getRefreshDigest(refreshCount), source.getKnownRowCounts());
  }

  private void registerDataset(ManagedNamespace namespace) {
    Dataset dataset = source.getOrCreateDataset();
    namespace.getConnection().registerTables(spec.tables());
    if (writer.supportsSql()) {
      // Counting rows, as for loaded tables, also keeps the engine's first statement untimed.
      spec.validateExternalTables(namespace, 0, "", spec.createMarker(dataset).rowCounts());
    }
    for (TableSchema table : spec.tables()) {
      if (spec.suite().getCsvTables().contains(table.name())) {
        CsvFiles csvFiles = namespace.getConnection().getCapability(CsvFiles.class);
        csvFiles.registerCsv(table, dataset.getCsvLocation(table.name()));
      }
    }
  }

  private void finishPreparation(ManagedNamespace namespace) {
    preparedMarker =
        switch (mode) {
          case TableMode.InPlace _ -> Optional.of(spec.createMarker(source.getOrCreateDataset()));
          case TableMode.Source _ -> Optional.of(spec.createSourceMarker());
          case TableMode.Managed _, TableMode.External _, TableMode.Copy _ ->
              namespace.findMarker();
        };
    if (!pageCacheWarmed) {
      // Files that are written later enter the page cache anyway.
      PageCache.loadFiles(listLocalFiles());
      pageCacheWarmed = true;
    }
    if (codecs == null) {
      try {
        codecs = namespace.sampleCodecs(spec.getTableNames());
      } catch (RuntimeException e) {
        // The engine may have access to files of a user's tables that this process cannot read.
        codecs = Set.of();
        progress.printMessage(
            "The compression of %s is not recorded: %s"
                .formatted(mode.namespace(), ErrorMessages.format(e)));
      }
    }
    if (namespaces.getCatalog().maintainsTables()) {
      preparedDataFiles = listDataFiles();
    }
    writer.onTablesPrepared();
  }

  /** Bypasses the namespace's cache, since the catalog may have rewritten files. */
  private Set<String> listDataFiles() {
    var listings = spec.getTableNames().stream().map(getNamespace().getOperations()::listFiles);
    return Set.copyOf(TableFiles.concat(listings.toList()).dataFiles());
  }

  /** Omits the catalog's database: closing a second descriptor of it would release its locks. */
  private List<String> listLocalFiles() {
    Optional<Path> directory =
        mode instanceof TableMode.InPlace
            ? source.getDatasetSource().getLocation().getLocalPath()
            : namespaces.getCatalog().getStorageInfo().localDirectory();
    if (directory.isEmpty()) {
      return List.of();
    }
    TableFiles files = getNamespace().listFiles(spec.getTableNames());
    List<String> paths = new ArrayList<>(files.dataFiles());
    paths.addAll(files.deleteFiles());
    if (mode instanceof TableMode.Source) {
      paths.removeIf(address -> address.contains("://"));
    }
    if (getNamespace().getOperations().getDirectory().orElse(null)
        instanceof SimulatedLocation root) {
      paths.replaceAll(address ->
          root.parseAddress(address)
              .map(file -> file.getBackingLocation().getAddress())
              .orElse(address));
    }
    for (Path file : Directories.listFilesRecursively(directory.get().resolve(mode.namespace()))) {
      Path parent = file.resolveSibling("");
      if (parent.endsWith("metadata") || parent.endsWith("_delta_log")) {
        paths.add(file.toString());
      }
    }
    return List.copyOf(paths);
  }

  /** Rethrows an earlier failure, so that later benchmarks do not repeat the failing work. */
  private void runUnlessFailedBefore(int refreshCount, Runnable action) {
    RuntimeException earlierFailure = failureByRefreshCount.get(refreshCount);
    if (earlierFailure != null) {
      throw earlierFailure;
    }
    try {
      action.run();
    } catch (RuntimeException e) {
      failureByRefreshCount.put(refreshCount, e);
      throw e;
    }
  }

  private void dropTemporaryNamespace() {
    if (temporaryNamespaceInUse) {
      temporaryNamespaceInUse = false;
      openTemporaryNamespace().drop();
    }
  }

  private ManagedNamespace acquireLease() {
    ManagedNamespace namespace = openCatalogNamespace();
    namespace.acquireLease();
    hasLease = true;
    return namespace;
  }

  private ManagedNamespace openCatalogNamespace() {
    return namespaces.open(mode.namespace());
  }

  private ManagedNamespace openTemporaryNamespace() {
    return namespaces.open(NamespaceNames.getTemporaryName(mode.namespace()));
  }
}
