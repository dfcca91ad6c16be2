package dev.lakemark.catalog.iceberg.hosted;

import dev.lakemark.catalog.iceberg.HostedFiles;
import dev.lakemark.catalog.iceberg.IcebergTables;
import dev.lakemark.catalog.iceberg.TableAddresses;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.RestCatalogConfig;
import dev.lakemark.spi.config.Secrets;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.storage.StorageService;
import dev.lakemark.storage.s3.S3Location;
import java.net.URI;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.util.PropertyUtil;

/** The storage settings with which a REST catalog serves a table. */
final class VendedStorage {
  private VendedStorage() {}

  /**
   * Returns the location of the table's metadata file. As in Iceberg's client, the settings and
   * credentials in the catalog's response override those of the catalog file.
   */
  static Location getMetadataFile(Table table, RestCatalogConfig catalog) {
    String address = IcebergTables.getMetadata(table).metadataFileLocation();
    if (address == null) {
      throw new UsageException(
          "The catalog %s names no metadata file for %s.".formatted(catalog, table.name()));
    }
    HostedFiles.checkLocation(address, catalog);
    return TableAddresses.parseLocal(address)
        .orElseGet(() -> S3Location.of(address, createS3Config(table.io(), address, catalog)));
  }

  private static S3Config createS3Config(FileIO io, String address, RestCatalogConfig catalog) {
    Map<String, String> properties = new HashMap<>(io.properties());
    if (io instanceof SupportsStorageCredentials vended) {
      vended.credentials().stream()
          .filter(credential -> address.startsWith(credential.prefix()))
          .max(Comparator.comparingInt(credential -> credential.prefix().length()))
          .ifPresent(credential -> properties.putAll(credential.config()));
    }
    S3Config defaults = catalog.s3().orElseGet(S3Config::fromEnvironment);
    return new S3Config(
        properties.getOrDefault(
            "client.region", properties.getOrDefault("s3.region", defaults.region())),
        Optional.ofNullable(properties.get("s3.endpoint"))
            .map(endpoint -> URI.create(LocationUtil.stripTrailingSlash(endpoint)))
            .or(defaults::endpoint),
        PropertyUtil.propertyAsBoolean(properties, "s3.path-style-access", defaults.pathStyle()),
        findAccessKeys(properties),
        address.startsWith("gs://") ? StorageService.GCS : StorageService.S3);
  }

  private static Optional<S3Config.AccessKeyPair> findAccessKeys(Map<String, String> properties) {
    Function<String, Optional<String>> findSecret =
        key -> Optional.ofNullable(properties.get(key)).map(Secrets::register);
    return findSecret
        .apply("s3.access-key-id")
        .flatMap(id ->
            findSecret
                .apply("s3.secret-access-key")
                .map(secret ->
                    new S3Config.AccessKeyPair(
                        id, secret, findSecret.apply("s3.session-token").orElse(null))));
  }
}
