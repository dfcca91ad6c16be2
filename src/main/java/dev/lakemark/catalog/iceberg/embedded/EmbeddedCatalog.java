package dev.lakemark.catalog.iceberg.embedded;

import com.sun.net.httpserver.HttpHandler;
import dev.lakemark.catalog.iceberg.CatalogServiceTraits;
import dev.lakemark.catalog.iceberg.IcebergNamespaceOperations;
import dev.lakemark.catalog.iceberg.TableAddresses;
import dev.lakemark.catalog.iceberg.TableLocator;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.MarkerScope;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.NamespaceOperations;
import dev.lakemark.spi.catalog.RestCatalogConfig;
import dev.lakemark.spi.catalog.StorageInfo;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.engine.LazyConnection;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.storage.SimulatedStore;
import dev.lakemark.storage.SimulatedLocation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FilenameUtils;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.jspecify.annotations.Nullable;

/** Iceberg's JDBC catalog on a SQLite file, served to engines by a REST server on loopback. */
public final class EmbeddedCatalog implements Catalog, TableLocator {
  static final String DATABASE = "lakemark-catalog.sqlite";
  static final String BUSY_TIMEOUT_MILLIS = "20000";

  private final Location warehouse;
  private final Path directory;
  private final Map<String, String> tableProperties;
  private final WriteSettings writeSettings;
  private final Map<String, LazyConnection> connectionsByNamespace = new ConcurrentHashMap<>();
  private @Nullable Instance instance;

  private record Instance(
      JdbcCatalog jdbcCatalog, RestServer server, RestCatalogConfig.Auth auth) {}

  EmbeddedCatalog(CatalogConfig config, Path workDirectory) {
    warehouse = config.getWarehouse(workDirectory);
    if (warehouse.getAzureConfig().isPresent()) {
      String problem =
          "the embedded Iceberg catalog cannot write to Azure. Use Delta, DuckLake or Parquet there";
      throw config.keys().createUsageException(problem);
    }
    directory = warehouse.findBackingPath().orElse(config.getLocalDirectory(workDirectory));
    tableProperties = config.getTableProperties();
    writeSettings = config.getWriteSettings();
  }

  @Override
  public StorageInfo getStorageInfo() {
    return StorageInfo.of(warehouse);
  }

  @Override
  public boolean isEmbedded() {
    return true;
  }

  @Override
  public Optional<SimulatedStore> findSimulatedStore() {
    return warehouse.findSimulatedStore();
  }

  @Override
  public MarkerScope getMarkerScope() {
    return warehouse.findBackingPath().isPresent() ? MarkerScope.LOCAL : MarkerScope.DETACHED;
  }

  @Override
  public List<String> listExclusiveResources(String namespace) {
    return List.of(
        getLockFile(namespace).toString(), Catalog.identifyResource(warehouse.resolve(namespace)));
  }

  @Override
  public Path getLockFile(String namespace) {
    return Catalog.resolveLockFile(directory, namespace);
  }

  @Override
  public Set<String> listNamespaces(LazyConnection connection) {
    Set<String> names = new TreeSet<>();
    if (Files.exists(directory.resolve(DATABASE))) {
      startIfNeeded().jdbcCatalog.listNamespaces().forEach(each -> names.add(each.toString()));
    }
    return names;
  }

  @Override
  public NamespaceOperations openNamespace(String namespace, LazyConnection connection) {
    Instance started = startIfNeeded();
    connectionsByNamespace.put(namespace, connection);
    Optional<S3Config> s3 =
        connection.isMetadataOnly() ? Optional.empty() : warehouse.getS3Config();
    var clientConfig = new RestCatalogConfig(started.server().getUri(), "", started.auth(), s3);
    var handle = new NamespaceHandle.Iceberg(clientConfig, namespace, Map.of(), writeSettings);
    if (warehouse instanceof SimulatedLocation bucket && !connection.isMetadataOnly()) {
      return new SimulatedNamespaceOperations(
          handle, started.jdbcCatalog(), tableProperties, bucket);
    }
    if (warehouse.getLocalPath().isPresent()) {
      return new RelocatableNamespaceOperations(
          handle, started.jdbcCatalog(), tableProperties, directory);
    }
    var traits = new CatalogServiceTraits(Optional.of(warehouse));
    return new IcebergNamespaceOperations(
        handle, started.jdbcCatalog, traits, tableProperties, directory);
  }

  /** In a copied warehouse it returns the copy's file, and never that of the original. */
  @Override
  public Optional<Location> findMetadataFile(TableIdentifier table) {
    if (findSimulatedStore().isPresent()) {
      throw new UsageException("A simulated store holds only the tables that Lakemark loads.");
    }
    Path database = directory.resolve(DATABASE);
    if (!Files.exists(database)) {
      throw new UsageException("The catalog's database " + database + " does not exist.");
    }
    return SqliteCatalogFile.readEntries(database).stream()
        .filter(entry ->
            entry.namespace().equals(table.namespace().toString())
                && entry.table().equals(table.name()))
        .findFirst()
        .map(entry -> locateMetadataFile(table, entry.metadataFile()));
  }

  private Location locateMetadataFile(TableIdentifier table, String address) {
    Location ownFile =
        warehouse.resolve(
            String.join(
                "/",
                String.join("/", table.namespace().levels()),
                table.name(),
                "metadata",
                FilenameUtils.getName(address)));
    return ownFile.getLocalPath().filter(Files::exists).isPresent()
        ? ownFile
        : TableAddresses.parse(address, warehouse).orElse(ownFile);
  }

  @Override
  public void close() {
    if (instance != null) {
      instance.server().close();
      instance.jdbcCatalog().close();
      instance = null;
    }
    findSimulatedStore().ifPresent(SimulatedStore::close);
  }

  private boolean isReadOnly(String namespace) {
    LazyConnection connection = connectionsByNamespace.get(namespace);
    return connection != null && connection.rejectsWrites();
  }

  private Instance startIfNeeded() {
    if (instance == null) {
      JdbcCatalog jdbcCatalog =
          openJdbcCatalog(Directories.create(directory).resolve(DATABASE), warehouse);
      var handler =
          new RestCatalogHandler(jdbcCatalog, getClientDefaults(warehouse), this::isReadOnly);
      var authenticator = new TokenAuthenticator(addRoundTrips(handler));
      RestServer server = new RestServer(authenticator);
      instance = new Instance(jdbcCatalog, server, authenticator.createAuth(server.getUri()));
    }
    return instance;
  }

  /** On a simulated store, delays each request before it takes the handler's lock. */
  private HttpHandler addRoundTrips(HttpHandler handler) {
    SimulatedStore store = findSimulatedStore().orElse(null);
    if (store == null) {
      return handler;
    }
    return exchange -> {
      String resource =
          exchange.getRequestURI().getPath().replaceFirst("^/v1/(namespaces/[^/]+/)?", "");
      store.simulateCatalogCall(exchange.getRequestMethod() + " " + resource);
      handler.handle(exchange);
    };
  }

  static Map<String, String> getClientDefaults(Location warehouse) {
    return warehouse.getLocalPath().isPresent() ? LocalFileIO.PROPERTIES : Map.of();
  }

  public static JdbcCatalog openJdbcCatalog(Path database, Location warehouse) {
    return openJdbcCatalog(database.toUri().toString(), warehouse);
  }

  /** {@code database} is a file's URI, or {@code :memory:}. */
  static JdbcCatalog openJdbcCatalog(String database, Location warehouse) {
    Map<String, String> properties = new HashMap<>();
    properties.put("uri", "jdbc:sqlite:" + database);
    properties.put("warehouse", warehouse.getAddress());
    properties.put("clients", "1");
    // Runs on other namespaces share the file.
    properties.put("jdbc.busy_timeout", BUSY_TIMEOUT_MILLIS);
    // No other local catalog syncs a commit to disk either.
    properties.put("jdbc.synchronous", "OFF");
    JdbcCatalog catalog =
        new JdbcCatalog(_ -> new FailFastMetadataFileIO(createFileIo(warehouse)), null, true);
    catalog.initialize("lakemark", properties);
    return catalog;
  }

  public static FileIO createFileIo(Location warehouse) {
    if (warehouse instanceof SimulatedLocation bucket) {
      return new SimulatedFileIO(bucket);
    }
    Map<String, String> properties =
        warehouse
            .getS3Config()
            .map(RestCatalogConfig::getFileIoProperties)
            .orElse(LocalFileIO.PROPERTIES);
    return CatalogUtil.loadFileIO(properties.get("io-impl"), properties, null);
  }
}
