package dev.lakemark.catalog.state;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.directory.ParquetCatalogFactory;
import dev.lakemark.catalog.source.SourceCatalog;
import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.dataset.custom.SourceSession;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.LazyConnection;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.storage.Location;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The open namespaces of one catalog. All stay locked until it is closed; one is connected. */
public final class NamespacePool implements AutoCloseable {
  private final Catalog catalog;
  private final Supplier<Engine> engine;
  private final boolean readOnly;
  private final Path lockDirectory;
  private final Map<String, ManagedNamespace> namespaces = new LinkedHashMap<>();
  private volatile @Nullable ManagedNamespace current;
  private volatile @Nullable ClonedTable clone;

  /** Creates a pool. {@code lockDirectory} receives the lock files of {@link #openDataset}. */
  public NamespacePool(
      Catalog catalog, Supplier<Engine> engine, boolean readOnly, Path lockDirectory) {
    this.catalog = catalog;
    this.engine = engine;
    this.readOnly = readOnly;
    this.lockDirectory = lockDirectory;
  }

  Catalog getCatalog() {
    return catalog;
  }

  /** Makes {@code name} the current namespace, and disconnects the previous one. */
  public ManagedNamespace open(String name) {
    return select(
        name,
        () ->
            readOnly
                ? ManagedNamespace.openReadOnly(catalog, name, engine)
                : ManagedNamespace.open(catalog, name, engine));
  }

  /** Opens a dataset's files as a namespace. It has no marker, so it is never modified. */
  ManagedNamespace openDataset(Dataset dataset) {
    Catalog files = ParquetCatalogFactory.createForDirectory(dataset.getLocation(), lockDirectory);
    String name = dataset.getSpec().getName();
    return select(
        dataset.getLocation().getAddress(), () -> ManagedNamespace.open(files, name, engine));
  }

  /** Opens an empty namespace of this process, in which {@code tables} can be registered. */
  ManagedNamespace openForSourceTables(String name, List<SourceTable> tables) {
    return select(
        name, () -> ManagedNamespace.open(new SourceCatalog(tables, lockDirectory), name, engine));
  }

  /** Returns the namespace that was opened last. Any thread may call it. */
  public Optional<ManagedNamespace> findCurrent() {
    return Optional.ofNullable(current);
  }

  /** Returns the connection of the current clone, else that of the current namespace. */
  public Optional<CatalogConnection> findConnection() {
    return Optional.ofNullable(clone)
        .map(ClonedTable::connect)
        .or(() -> findCurrent().map(ManagedNamespace::getConnection));
  }

  /** Cancels the running statements. Any thread may call it. */
  public void cancelStatements() {
    Optional.ofNullable(clone).ifPresent(table -> table.connection().cancel());
    findCurrent().ifPresent(ManagedNamespace::cancel);
  }

  /** Creates a clone, which replaces the previous one and lasts until a namespace is opened. */
  ClonedTable createClone(
      SourceTable source, Location parent, RunOptions options, ProgressListener progress) {
    deleteClone();
    findCurrent().ifPresent(ManagedNamespace::disconnect);
    CloneDirectory.deleteAbandoned(options.workDir(), Optional.of(parent), progress);
    ClonedTable created =
        ClonedTable.create(
            source,
            CloneDirectory.create(options.workDir(), parent),
            new SourceSession(options, progress),
            new LazyConnection(engine, /* readOnly= */ false));
    clone = created;
    return created;
  }

  public void deleteClone() {
    ClonedTable table = clone;
    clone = null;
    if (table != null) {
      table.delete();
    }
  }

  private ManagedNamespace select(String key, Supplier<ManagedNamespace> opener) {
    deleteClone();
    ManagedNamespace namespace = namespaces.computeIfAbsent(key, _ -> opener.get());
    findCurrent().filter(other -> !other.equals(namespace)).ifPresent(ManagedNamespace::disconnect);
    current = namespace;
    return namespace;
  }

  @Override
  public void close() {
    try {
      deleteClone();
    } finally {
      namespaces.values().forEach(ManagedNamespace::close);
    }
  }
}
