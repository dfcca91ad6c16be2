package dev.lakemark.catalog;

import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.storage.s3.S3Location;
import java.io.File;
import org.apache.commons.lang3.StringUtils;

/** Resolves the absolute file addresses in the metadata of a user's table. */
public final class SourceAddresses {
  private SourceAddresses() {}

  /**
   * Returns the location of {@code address}, which is not URL-encoded. It has the settings of
   * {@code base} if both are in the same service, and otherwise those of the environment.
   */
  public static Location resolveAbsolute(Location base, String address) {
    String normalized = Location.removeFileScheme(address).replaceFirst("^s3[an]:", "s3:");
    String scheme = StringUtils.substringBefore(base.getAddress(), "://") + "://";
    if (base instanceof S3Location s3 && normalized.startsWith(scheme)) {
      return S3Location.of(normalized, s3.config());
    }
    Location root = base;
    while (root.getParent().isPresent()) {
      root = root.getParent().get();
    }
    String prefix = root.getAddress() + "/";
    return normalized.startsWith(prefix)
        ? root.resolve(normalized.substring(prefix.length()))
        : Location.of(normalized);
  }

  /** Whether {@code file} is at any depth below {@code directory}. */
  public static boolean isBelow(Location directory, Location file) {
    return file.getAddress()
        .replace(File.separatorChar, '/')
        .startsWith(directory.getAddress().replace(File.separatorChar, '/') + "/");
  }

  /** Rejects a simulated store, whose server runs only while a benchmark has its catalog open. */
  public static void checkNotSimulated(CatalogConfig catalog) {
    if (catalog.findSimulatedStoreConfig().isPresent()) {
      throw catalog
          .keys()
          .createUsageException("a suite file cannot name a table in a simulated_store");
    }
  }
}
