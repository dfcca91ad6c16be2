package dev.lakemark.spi.storage;

import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.config.Plugins;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Creates {@link Location}s. Lakemark provides the only implementation. */
public interface LocationFactory {
  /** The supported URI schemes, for error messages. */
  String ADDRESS_DESCRIPTION = "an s3://, gs://, abfss:// or az:// address";

  static LocationFactory getInstance() {
    return Plugins.loadAll(LocationFactory.class).getFirst();
  }

  /** Returns the catalog file keys that configure object stores. */
  List<String> getConfigKeys();

  Location createLocal(Path path);

  /**
   * Returns the bucket of a new store, not yet started, whose files are below {@code directory}.
   */
  Location createSimulated(SimulatedStoreConfig config, Path directory, Path workDirectory);

  /** Returns empty unless {@code address} has the URI scheme of a supported object store. */
  Optional<Location> parseUri(String address, ConfigSection config);
}
