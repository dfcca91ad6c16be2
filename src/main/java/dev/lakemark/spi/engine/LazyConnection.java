package dev.lakemark.spi.engine;

import dev.lakemark.spi.catalog.NamespaceHandle;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An engine's connection to a namespace, opened on first use and again after a disconnect. */
public final class LazyConnection {
  private final Supplier<Engine> engine;
  private final boolean readOnly;
  private final boolean metadataOnly;
  private volatile boolean queryOnly;
  private volatile @Nullable CatalogConnection connection;
  private Map<String, FileRowLimit> rowLimits = Map.of();

  public LazyConnection(Supplier<Engine> engine, boolean readOnly) {
    this(engine, readOnly, /* metadataOnly= */ false);
  }

  private LazyConnection(Supplier<Engine> engine, boolean readOnly, boolean metadataOnly) {
    this.engine = engine;
    this.readOnly = readOnly;
    this.metadataOnly = metadataOnly;
  }

  /** Creates a connection for listing and dropping. See {@link #isMetadataOnly}. */
  public static LazyConnection createForMetadata(Supplier<Engine> engine, boolean readOnly) {
    return new LazyConnection(engine, readOnly, /* metadataOnly= */ true);
  }

  /** Whether the engine accesses no table's files, so that a simulated store need not start. */
  public boolean isMetadataOnly() {
    return metadataOnly;
  }

  /** Whether the caller only reads, so that connecting must neither create nor upgrade metadata. */
  public boolean isReadOnly() {
    return readOnly;
  }

  /** Whether the engine must not write now, by {@link #isReadOnly} or {@link #setQueryOnly}. */
  public boolean rejectsWrites() {
    return readOnly || queryOnly;
  }

  /**
   * Makes a writable namespace temporarily read-only, or reverts that. Closes the connection if the
   * engine must connect in the other mode.
   */
  public void setQueryOnly(boolean enabled) {
    boolean modeChanges = !readOnly && queryOnly != enabled;
    queryOnly = enabled;
    if (modeChanges && connection != null && engine.get().supportsReadOnlyConnections()) {
      disconnect();
    }
  }

  public CatalogConnection connect(NamespaceHandle handle) {
    CatalogConnection current = connection;
    if (current == null) {
      current =
          rejectsWrites() ? engine.get().connectReadOnly(handle) : engine.get().connect(handle);
      current.setRowLimits(rowLimits);
      connection = current;
    }
    return current;
  }

  /** Closes the connection, releasing the namespace's files and the engine's cached metadata. */
  public void disconnect() {
    CatalogConnection current = connection;
    connection = null;
    if (current != null) {
      current.close();
    }
  }

  public void setRowLimits(Map<String, FileRowLimit> limits) {
    rowLimits = limits;
    CatalogConnection current = connection;
    if (current != null) {
      current.setRowLimits(limits);
    }
  }

  public String quoteIdentifier(String name) {
    return engine.get().quoteIdentifier(name);
  }

  public void cancel() {
    CatalogConnection current = connection;
    if (current != null) {
      current.cancel();
    }
  }
}
