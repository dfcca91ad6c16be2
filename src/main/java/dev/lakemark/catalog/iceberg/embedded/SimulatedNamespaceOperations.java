package dev.lakemark.catalog.iceberg.embedded;

import dev.lakemark.catalog.iceberg.CatalogServiceTraits;
import dev.lakemark.catalog.iceberg.IcebergNamespaceOperations;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.SimulatedLocation;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** A namespace of the embedded catalog on a simulated store. */
final class SimulatedNamespaceOperations extends IcebergNamespaceOperations {
  private final SimulatedLocation warehouse;

  SimulatedNamespaceOperations(
      NamespaceHandle.Iceberg handle,
      JdbcCatalog catalog,
      Map<String, String> properties,
      SimulatedLocation warehouse) {
    var traits = new CatalogServiceTraits(Optional.of(warehouse));
    super(handle, catalog, traits, properties, warehouse.bucketDirectory());
    this.warehouse = warehouse;
  }

  /** A marker precedes every timed commit, whose server thread cannot pause the step's timer. */
  @Override
  public void writeMarker(String text) {
    super.writeMarker(text);
    warehouse.initializeClient(warehouse.store().getCatalogS3Config());
  }

  /** The table is created in this process, but costs the round trip of an engine's request. */
  @Override
  public void createTable(TableSchema table, String token) {
    warehouse.store().simulateCatalogCall("POST tables");
    super.createTable(table, token);
  }
}
