package dev.lakemark.catalog.iceberg;

import dev.lakemark.spi.storage.Location;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;

/** An Iceberg catalog in which users' tables can be looked up. A lookup modifies nothing. */
public interface TableLocator {
  /** Returns the table's current metadata file, with the settings of its object store. */
  Optional<Location> findMetadataFile(TableIdentifier table);
}
