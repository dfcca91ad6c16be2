package dev.lakemark.catalog;

import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.lakemark.catalog.Lease.Owner;
import dev.lakemark.catalog.OwnershipMarker.State;
import dev.lakemark.io.PathLock;
import dev.lakemark.parquet.FooterReader;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.MarkerScope;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.NamespaceOperations;
import dev.lakemark.spi.catalog.Savepoint;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.FileRowLimit;
import dev.lakemark.spi.engine.LazyConnection;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.spi.table.TableSchema;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A namespace that this process has locked. Modifies only the tables that Lakemark created. */
public final class ManagedNamespace implements AutoCloseable {
  private static final int SAMPLED_FILES_PER_TABLE = 4;

  private final String namespace;
  private final PathLock lock;
  private final LazyConnection lazyConnection;
  private final NamespaceOperations operations;
  private final LeaseManager leases;
  private final TableOwnership ownership;
  private final ClaimHeartbeat heartbeat;

  /**
   * A shutdown hook may drop the tables from another thread. A table written after that would have
   * no marker, and would be treated as a user's.
   */
  private final ReentrantLock writeLock = new ReentrantLock();

  private boolean dropped;

  /** The files of each table, or null unless writes are disabled. A listing costs a query. */
  private @Nullable Map<String, TableFiles> cachedFiles;

  /** The token of the last written marker, so that a timed load need not read it. */
  private String creationToken = "";

  private ManagedNamespace(Catalog catalog, String namespace, LazyConnection lazyConnection) {
    this.namespace = namespace;
    this.lazyConnection = lazyConnection;
    Path lockFile = catalog.getLockFile(namespace);
    boolean isShared = lazyConnection.isReadOnly() && !lazyConnection.isMetadataOnly();
    lock =
        (isShared ? PathLock.tryAcquireShared(lockFile) : PathLock.tryAcquire(lockFile))
            .orElseThrow(() -> createInUseException(namespace));
    try {
      operations = catalog.openNamespace(namespace, lazyConnection);
      MarkerScope scope = catalog.getMarkerScope();
      boolean isRemote =
          scope == MarkerScope.SHARED || catalog.getStorageInfo().localDirectory().isEmpty();
      Supplier<Owner> owner = Suppliers.memoize(() -> Owner.createForLock(lockFile, isRemote));
      leases = new LeaseManager(namespace, scope, operations, owner, InstantSource.system());
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
    ownership = new TableOwnership(namespace, operations);
    heartbeat = new ClaimHeartbeat(lockFile);
  }

  public static ManagedNamespace open(Catalog catalog, String name, Supplier<Engine> engine) {
    return new ManagedNamespace(catalog, name, new LazyConnection(engine, /* readOnly= */ false));
  }

  /** Opens a namespace for listing or dropping. See {@link LazyConnection#isMetadataOnly}. */
  public static ManagedNamespace openForMetadata(
      Catalog catalog, String name, Supplier<Engine> engine, boolean readOnly) {
    return new ManagedNamespace(catalog, name, LazyConnection.createForMetadata(engine, readOnly));
  }

  /** Opens a namespace that other processes may read too. See {@link LazyConnection#isReadOnly}. */
  public static ManagedNamespace openReadOnly(
      Catalog catalog, String name, Supplier<Engine> engine) {
    return new ManagedNamespace(catalog, name, new LazyConnection(engine, /* readOnly= */ true));
  }

  /** Lists all namespaces of {@code catalog}. Starts the engine only if the catalog needs it. */
  public static Set<String> listNamespaces(Catalog catalog, Supplier<Engine> engine) {
    LazyConnection lazyConnection = LazyConnection.createForMetadata(engine, /* readOnly= */ true);
    try {
      return catalog.listNamespaces(lazyConnection);
    } finally {
      lazyConnection.disconnect();
    }
  }

  public static UsageException createInUseException(String namespace) {
    return new UsageException(
        "The namespace %s is in use by another process. Wait for it to end, or use another --namespace or catalog."
            .formatted(namespace));
  }

  /** Returns the message that reports dropped tables outside the work directory. */
  public static String formatDropMessage(String namespace) {
    return "Dropped the tables in " + namespace + ". Use --keep-tables to keep them.";
  }

  public String getName() {
    return namespace;
  }

  public String quoteIdentifier(String name) {
    return lazyConnection.quoteIdentifier(name);
  }

  /** Applies {@link CatalogConnection#setRowLimits} to the current connection and to later ones. */
  public void setRowLimits(Map<String, FileRowLimit> limits) {
    lazyConnection.setRowLimits(limits);
  }

  public CatalogConnection getConnection() {
    return lazyConnection.connect(operations.getHandle());
  }

  /**
   * Returns the marker, or empty if the namespace is missing or not Lakemark's. Throws for a {@link
   * ResultsNamespace}: every load and drop calls this first, which protects exported results.
   */
  public Optional<OwnershipMarker> findMarker() {
    Optional<OwnershipMarker> marker = findAnyMarker();
    if (marker.filter(OwnershipMarker::isExport).isPresent()) {
      throw new UsageException(
          "The namespace %s holds exported results, which only lakemark clean --exports removes."
              .formatted(namespace));
    }
    return marker;
  }

  public OwnershipMarker getMarker() {
    return findMarker().orElseThrow();
  }

  public void updateMarker(UnaryOperator<OwnershipMarker> update) {
    writeMarker(update.apply(getMarker()));
  }

  Optional<OwnershipMarker> findAnyMarker() {
    Optional<OwnershipMarker> marker = leases.readMarker();
    return heartbeat.isRunning()
        ? marker
        : marker.map(stored -> ownership.revokeUnprovenClaims(stored, heartbeat::readExpiryMillis));
  }

  /** Throws if another owner has the namespace. Only a running writer excludes a reader. */
  public void checkAccess() {
    if (lazyConnection.isReadOnly()) {
      leases.checkReadable();
    } else {
      leases.checkWritable();
    }
  }

  /** Throws if another owner has the namespace, even if it was opened read-only. */
  public void checkWritable() {
    leases.checkWritable();
  }

  public boolean hasOtherOwner() {
    return leases.isHeldByOther();
  }

  /** Allows writes although another owner is recorded, for {@code --ignore-owner}. */
  public void ignoreOwner() {
    leases.ignoreOwner();
  }

  /** Excludes other owners from existing tables until {@link #releaseLease} or {@link #close}. */
  public void acquireLease() {
    if (lazyConnection.isReadOnly()) {
      leases.checkReadable();
    } else if (findMarker().isPresent()) {
      runLocked(leases::acquire);
    }
  }

  /** Call between executions, outside any timer. Throws if another owner took the namespace. */
  public void renewLease() {
    // DuckLake's marker is written through the engine, which would have to reconnect.
    boolean deferWrite =
        lazyConnection.rejectsWrites()
            && operations.getHandle() instanceof NamespaceHandle.DuckLake;
    runLocked(deferWrite ? leases::renewIfExpiring : leases::renew);
  }

  public void releaseLease() {
    if (leases.isHeld()) {
      runAfterCancellingWrites(leases::release);
    }
  }

  /** Releases the lease that a killed or replaced process with the same lock file left. */
  public void releaseInheritedLease() {
    runLocked(leases::releaseInherited);
  }

  /** Makes {@link #close} leave the lease to the next process of this run. */
  public void handOverLease() {
    runLocked(leases::handOver);
  }

  LeaseManager getLeaseManager() {
    return leases;
  }

  public TableOwnership getOwnership() {
    return ownership;
  }

  public Set<String> listTables() {
    return operations.exists() ? operations.listTables() : Set.of();
  }

  public TableFiles listFiles(Collection<String> tables) {
    return TableFiles.concat(tables.stream().map(this::listFiles).toList());
  }

  private TableFiles listFiles(String table) {
    return cachedFiles == null
        ? operations.listFiles(table)
        : cachedFiles.computeIfAbsent(table, operations::listFiles);
  }

  /** Opens the Parquet files among {@code addresses}, which are data files of {@code table}. */
  public List<RangeInputFile> openDataFiles(String table, List<String> addresses) {
    return operations.openDataFiles(
        table, addresses.stream().filter(address -> !address.matches(".*\\.(orc|avro)")).toList());
  }

  /** Returns the codecs of the first few data files of each table. */
  public Set<String> sampleCodecs(List<String> tables) {
    List<RangeInputFile> files = new ArrayList<>();
    for (String table : tables) {
      List<String> addresses = listFiles(table).dataFiles();
      files.addAll(
          openDataFiles(table, addresses.stream().limit(SAMPLED_FILES_PER_TABLE).toList()));
    }
    return Set.copyOf(
        files.parallelStream().flatMap(file -> FooterReader.readCodecs(file).stream()).toList());
  }

  /** Creates a table that {@link #beginLoad} claimed, and loads {@code files} into it. */
  public void loadTable(TableSchema table, List<String> files) {
    runWrite(() -> {
      createTable(table);
      getConnection().loadTable(table, files);
    });
  }

  /** Creates a claimed table, empty, in the formats where the engine does not. */
  public void createTable(TableSchema table) {
    operations.createTable(table, creationToken);
  }

  /** Makes the next {@link #disableWrites} list the files again. */
  public void clearFileCache() {
    cachedFiles = null;
  }

  /**
   * Makes the namespace read-only until the next marker write, and caches its file lists meanwhile.
   * May close the connection.
   */
  public void disableWrites() {
    cachedFiles = Objects.requireNonNullElseGet(cachedFiles, HashMap::new);
    // Engines have no read-only mode for a directory of Parquet files.
    if (!(operations.getHandle() instanceof NamespaceHandle.Parquet)) {
      lazyConnection.setQueryOnly(true);
    }
  }

  /** Reverts {@link #disableWrites}, which may close the connection. */
  public void enableWrites() {
    cachedFiles = null;
    lazyConnection.setQueryOnly(false);
  }

  /** Runs a write operation. Throws if the tables have been dropped. */
  public void runWrite(Runnable action) {
    runLocked(() -> {
      if (dropped) {
        throw new LakemarkException("The tables in " + namespace + " have been dropped.");
      }
      action.run();
    });
  }

  public Savepoint createSavepoint(
      int refreshCount, String refreshDigest, Collection<String> tables) {
    Map<String, String> versions = new TreeMap<>();
    tables.forEach(table -> versions.put(table, operations.getCurrentVersion(table)));
    Savepoint savepoint = new Savepoint(refreshCount, refreshDigest, versions);
    operations.createSavepoint(savepoint);
    return savepoint;
  }

  /** Returns false if the tables must be reloaded. Always closes the current connection. */
  public boolean restore(Savepoint savepoint) {
    cachedFiles = null;
    lazyConnection.disconnect();
    return operations.restore(savepoint);
  }

  /** Drops Lakemark's tables and claims the names of those about to be loaded. */
  public void beginLoad(OwnershipMarker initialMarker) {
    leases.checkWritable();
    Optional<OwnershipMarker> marker = findMarker();
    if (marker.isEmpty() && operations.exists()) {
      throw new UsageException(
          "The namespace %s was not created by Lakemark, so it is not modified. Choose another --namespace, or query its tables with --skip-datagen."
              .formatted(namespace));
    }
    marker.ifPresent(existing ->
        ownership.checkNamesAvailable(
            initialMarker.rowCounts().keySet(), ownership.listOwnedTables(existing)));
    boolean persistent = marker.filter(OwnershipMarker::kept).isPresent();
    drop();
    writeMarker(
        (persistent ? initialMarker.asPersistent() : initialMarker).withState(State.WRITING));
  }

  /** Throws if a vacuum of {@code table} would delete a user's file or a user's table's history. */
  public void checkVacuumIsSafe(String table) {
    if (!operations.containsOnly(getMarker().rowCounts().keySet())) {
      throw new UsageException(
          "The namespace %s holds tables that Lakemark did not create, and a vacuum would expire their versions too."
              .formatted(getName()));
    }
    ownership.checkNoForeignFiles(table, "a vacuum may delete it");
  }

  /** Marks the tables so that only {@code clean} drops them. */
  public void markPersistent() {
    findMarker().ifPresent(marker -> writeMarker(marker.asPersistent()));
  }

  public void finishLoad() {
    updateMarker(marker -> marker.withState(State.READY));
  }

  /** Drops Lakemark's tables with their files, and the namespace if nothing else is in it. */
  public void drop() {
    dropTables(this::findMarker);
  }

  /** Drops the tables that the marker owns. The marker is read once no write is in progress. */
  void dropTables(Supplier<Optional<OwnershipMarker>> markerReader) {
    runAfterCancellingWrites(() -> {
      Optional<OwnershipMarker> marker = markerReader.get();
      if (marker.isPresent()) {
        List<String> ownedTables = ownership.listOwnedTables(marker.get());
        dropInOrder(marker.get(), ownedTables);
        heartbeat.delete();
        if (!operations.listTables().isEmpty()) {
          // The marker stays with the other tables, and must not claim later ones of these names.
          leases.writeMarker(marker.get().withOnlyTables(List.of()));
          leases.release();
        }
        dropNamespaceIfEmpty();
      }
    });
  }

  /** A partly dropped table has lost its id, so each is claimed by name during its own drop. */
  private void dropInOrder(OwnershipMarker marker, List<String> tables) {
    Map<String, String> ids = new TreeMap<>(marker.getTableIds());
    ids.keySet().retainAll(tables);
    writeMarker(marker.withOnlyTables(tables).withTableIds(ids));
    try {
      for (int index = 0; index < tables.size(); index++) {
        if (ids.remove(tables.get(index)) != null) {
          writeMarker(
              marker.withOnlyTables(tables.subList(index, tables.size())).withTableIds(ids));
        }
        operations.dropTable(tables.get(index));
      }
    } finally {
      dropped = true;
    }
  }

  /** Claims {@code table} by name and all others by id. It writes the marker: call it untimed. */
  public void claimByName(String table) {
    runWrite(() ->
        writeMarker(ownership.recordTableIds(findAnyMarker().orElseThrow()).withoutTableId(table)));
  }

  /** Like {@link #drop}, but the caller vouches that Lakemark created {@code tables}. */
  public void dropUnchecked(Collection<String> tables) {
    enableWrites();
    tables.forEach(operations::dropTable);
    heartbeat.delete();
    dropNamespaceIfEmpty();
  }

  private void dropNamespaceIfEmpty() {
    leases.clear();
    if (operations.listTables().isEmpty()) {
      operations.dropNamespace();
    }
    lazyConnection.disconnect();
  }

  /** Cancels the running statement. Called from another thread. */
  public void cancel() {
    lazyConnection.cancel();
  }

  /** Closes the engine's connection, and keeps the lock. */
  public void disconnect() {
    lazyConnection.disconnect();
  }

  @Override
  public void close() {
    try (lock) {
      heartbeat.stop();
      try {
        releaseLease();
      } finally {
        disconnect();
      }
    }
  }

  public void writeMarker(OwnershipMarker marker) {
    // An export's marker is always READY, and ResultsNamespace records its ids.
    boolean isComplete = marker.state() != State.WRITING && !marker.isExport();
    runLocked(() -> {
      enableWrites();
      creationToken =
          Objects.requireNonNullElseGet(marker.creationToken(), () -> UUID.randomUUID().toString());
      OwnershipMarker updated =
          isComplete || marker.tableIds() == null ? ownership.recordTableIds(marker) : marker;
      leases.writeMarker(updated.withClaim(creationToken, System.currentTimeMillis()));
      // Starting before the write would extend the claims of the previous marker.
      if (updated.listClaimedTables().isEmpty()) {
        heartbeat.delete();
      } else {
        heartbeat.start();
      }
      dropped = false;
    });
  }

  private void runAfterCancellingWrites(Runnable action) {
    while (!Uninterruptibles.tryLockUninterruptibly(writeLock, Duration.ofMillis(100))) {
      cancel();
    }
    try {
      action.run();
    } finally {
      writeLock.unlock();
    }
  }

  private void runLocked(Runnable action) {
    writeLock.lock();
    try {
      action.run();
    } finally {
      writeLock.unlock();
    }
  }

  public Set<String> getAnalyzedColumns(String table) {
    return operations.getAnalyzedColumns(table);
  }

  public NamespaceOperations getOperations() {
    return operations;
  }
}
