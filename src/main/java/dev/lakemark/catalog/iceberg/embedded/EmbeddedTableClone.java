package dev.lakemark.catalog.iceberg.embedded;

import dev.lakemark.catalog.iceberg.IcebergTables;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.RestCatalogConfig;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** Serves one cloned table from a catalog in memory, which ends with this object. */
public final class EmbeddedTableClone implements TableClone {
  public static final String NAMESPACE = "lakemark_clone";

  private final Location warehouse;
  private final JdbcCatalog catalog;
  private final RestServer server;
  private final TableIdentifier table;
  private final NamespaceHandle handle;

  /** {@code metadataFile} and all files that it refers to are below {@code warehouse}. */
  public EmbeddedTableClone(
      Location warehouse, String name, String metadataFile, WriteSettings writeSettings) {
    this.warehouse = warehouse;
    catalog = EmbeddedCatalog.openJdbcCatalog(":memory:", warehouse);
    table = TableIdentifier.of(NAMESPACE, name);
    try {
      catalog.createNamespace(table.namespace());
      catalog.registerTable(table, metadataFile);
    } catch (RuntimeException e) {
      catalog.close();
      throw e;
    }
    var authenticator =
        new TokenAuthenticator(
            new RestCatalogHandler(catalog, EmbeddedCatalog.getClientDefaults(warehouse)));
    server = new RestServer(authenticator);
    URI uri = server.getUri();
    var config =
        new RestCatalogConfig(uri, "", authenticator.createAuth(uri), warehouse.getS3Config());
    handle = new NamespaceHandle.Iceberg(config, NAMESPACE, Map.of(), writeSettings);
  }

  @Override
  public NamespaceHandle getHandle() {
    return handle;
  }

  @Override
  public TableFiles listFiles() {
    return IcebergTables.listFiles(catalog.loadTable(table));
  }

  @Override
  public Optional<TableSnapshot> findSnapshot() {
    TableMetadata metadata = ((HasTableOperations) catalog.loadTable(table)).operations().current();
    OptionalLong snapshotId =
        Stream.ofNullable(metadata.currentSnapshot()).mapToLong(Snapshot::snapshotId).findFirst();
    return Optional.of(
        new TableSnapshot.Iceberg(
            warehouse, metadata.metadataFileLocation(), snapshotId, /* isCurrent= */ true));
  }

  @Override
  public void close() {
    server.close();
    catalog.close();
  }
}
