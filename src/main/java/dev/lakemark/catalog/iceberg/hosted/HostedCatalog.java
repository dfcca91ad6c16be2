package dev.lakemark.catalog.iceberg.hosted;

import com.google.common.base.Suppliers;
import dev.lakemark.catalog.iceberg.CatalogServiceTraits;
import dev.lakemark.catalog.iceberg.CatalogServiceTraits.Trait;
import dev.lakemark.catalog.iceberg.ConnectionCheck;
import dev.lakemark.catalog.iceberg.HostedFiles;
import dev.lakemark.catalog.iceberg.IcebergNamespaceOperations;
import dev.lakemark.catalog.iceberg.TableLocator;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.NamespaceOperations;
import dev.lakemark.spi.catalog.RestCatalogConfig;
import dev.lakemark.spi.catalog.StorageInfo;
import dev.lakemark.spi.catalog.WriteMode;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.engine.LazyConnection;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.S3Config;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.RESTCatalog;
import org.jspecify.annotations.Nullable;

/** An external Iceberg REST catalog. */
final class HostedCatalog implements Catalog, TableLocator {
  private final RestCatalogConfig service;
  private final CatalogServiceTraits traits;
  private final CatalogConfig config;
  private final Path lockDirectory;
  private final Supplier<Boolean> servesCurrentSnapshotOnly =
      Suppliers.memoize(this::probeForNessie);
  private @Nullable RESTCatalog client;

  HostedCatalog(
      RestCatalogConfig service, CatalogServiceTraits traits, CatalogConfig config, Path workDir) {
    this.service = service;
    this.traits = traits;
    this.config = config;
    lockDirectory = config.getLocalDirectory(workDir);
  }

  @Override
  public StorageInfo getStorageInfo() {
    return new StorageInfo(
        Optional.empty(),
        service.s3().isPresent() ? "s3" : "",
        service.s3().map(S3Config::region).orElse(""),
        config.keys().findString("region").orElse(""));
  }

  @Override
  public boolean maintainsTables() {
    return traits.hasTrait(Trait.MAINTAINS_TABLES);
  }

  @Override
  public Optional<RestCatalogConfig.Auth> findAuth() {
    return Optional.of(service.auth());
  }

  /** For time travel and vacuum, this requests the server's configuration once. */
  @Override
  public Optional<String> checkSupport(Operation operation) {
    return switch (operation) {
      case TIME_TRAVEL, VACUUM ->
          Optional.of("Nessie serves only the current snapshot of a table")
              .filter(_ -> servesCurrentSnapshotOnly.get());
      case MERGE, CHANGE ->
          Optional.of(
                  "Databricks accepts no position delete files; set format_version: 3 or write_mode: copy-on-write")
              .filter(_ ->
                  traits.hasTrait(Trait.NO_POSITION_DELETE_FILES)
                      && writesPositionDeleteFiles(operation));
      default -> Optional.empty();
    };
  }

  private boolean writesPositionDeleteFiles(Operation operation) {
    WriteSettings writeSettings = config.getWriteSettings();
    return writeSettings.formatVersion() == 2
        && writeSettings.getWriteModes(operation).contains(WriteMode.MERGE_ON_READ);
  }

  private boolean probeForNessie() {
    if (service.auth() instanceof RestCatalogConfig.SigV4) {
      return false;
    }
    try (RESTCatalog probe = connect()) {
      return isNessie(probe);
    } catch (UsageException | IOException _) {
      // Opening a namespace reports the failure, and other catalogs of the run are not affected.
      return false;
    }
  }

  private static boolean isNessie(RESTCatalog catalog) {
    return Boolean.parseBoolean(catalog.properties().get("nessie.is-nessie-catalog"));
  }

  @Override
  public List<String> listExclusiveResources(String namespace) {
    return List.of(service.uri() + " " + service.warehouse() + " " + namespace);
  }

  @Override
  public Path getLockFile(String namespace) {
    return Catalog.resolveLockFile(lockDirectory, namespace);
  }

  @Override
  public Set<String> listNamespaces(LazyConnection connection) {
    Set<String> names = new TreeSet<>();
    getClient().listNamespaces().forEach(namespace -> names.add(namespace.toString()));
    return names;
  }

  @Override
  public NamespaceOperations openNamespace(String namespace, LazyConnection connection) {
    // Polaris announces the location before any table exists.
    HostedFiles.checkLocation(
        getClient().properties().getOrDefault("default-base-location", ""), service);
    // Engines that are AWS services need these keys of the catalog file.
    Map<String, String> engineProperties = new LinkedHashMap<>();
    for (String key : List.of("athena_output_location", "athena_catalog")) {
      config.keys().findString(key).ifPresent(value -> engineProperties.put(key, value));
    }
    var handle =
        new NamespaceHandle.Iceberg(
            service, namespace, engineProperties, config.getWriteSettings());
    var allTraits = isNessie(getClient()) ? traits.withTrait(Trait.CURRENT_SNAPSHOT_ONLY) : traits;
    var operations =
        new IcebergNamespaceOperations(
            handle, getClient(), allTraits, config.getTableProperties(), lockDirectory);
    operations.checkStorageAccess();
    return operations;
  }

  @Override
  public Optional<Location> findMetadataFile(TableIdentifier table) {
    try {
      return Optional.of(VendedStorage.getMetadataFile(getClient().loadTable(table), service));
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    try (RESTCatalog _ = client) {
      client = null;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot close the connection to " + service, e);
    }
  }

  private RESTCatalog getClient() {
    if (client == null) {
      client = connect();
    }
    return client;
  }

  private RESTCatalog connect() {
    RESTCatalog restClient = new RESTCatalog();
    Map<String, String> properties = service.getClientProperties();
    // The default timeout is minutes, and no engine's timeout covers these requests.
    properties.put("rest.client.socket-timeout-ms", "60000");
    Runnable request = () -> restClient.initialize("lake", properties);
    ConnectionCheck.run(service.toString(), describeAuthSettings(), request);
    return restClient;
  }

  private String describeAuthSettings() {
    return switch (service.auth()) {
      case RestCatalogConfig.SigV4 signing ->
          "the AWS credentials, region (%s), uri and the catalog's name (%s)"
              .formatted(signing.region(), service.warehouse());
      case RestCatalogConfig.OAuth2 _ ->
          "uri, warehouse, client_id, client_secret, scope and oauth2_server_uri";
      default -> "uri, warehouse and token";
    };
  }
}
