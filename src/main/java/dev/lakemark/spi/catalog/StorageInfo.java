package dev.lakemark.spi.catalog;

import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.S3Config;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The location of a catalog and its files. The strings are columns of logs.csv, empty if unknown.
 *
 * @param localDirectory empty unless the files, or a simulated store's backing files, are on this
 *     machine
 */
public record StorageInfo(
    Optional<Path> localDirectory,
    String storageService,
    String storageRegion,
    String catalogRegion) {

  public static StorageInfo of(Location location) {
    // A simulated store has no region, and reading its settings would start it.
    Optional<S3Config> s3 =
        location.findSimulatedStore().isPresent() ? Optional.empty() : location.getS3Config();
    return new StorageInfo(
        location.findBackingPath(),
        location.getStorageService().toString(),
        s3.filter(config -> !config.isGcs()).map(S3Config::region).orElse(""),
        "");
  }
}
