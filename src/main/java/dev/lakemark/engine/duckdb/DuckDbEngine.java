package dev.lakemark.engine.duckdb;

import static dev.lakemark.engine.duckdb.dialect.DuckDbSecrets.S3_SECRET;
import static dev.lakemark.spi.Sql.quoteLiteral;

import com.sun.management.OperatingSystemMXBean;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.engine.duckdb.dialect.DuckDbConflicts;
import dev.lakemark.engine.duckdb.dialect.DuckDbSecrets;
import dev.lakemark.engine.duckdb.dialect.DuckDbSourceViews;
import dev.lakemark.engine.duckdb.dialect.DuckDbTableDialect;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.config.KnownNames;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.ChecksumDialect;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.explain.StatementLog;
import dev.lakemark.spi.jdbc.JdbcSession;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.AzureConfig;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.RequestCounter;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.storage.SimulatedStore;
import dev.lakemark.spi.storage.StorageService;
import dev.lakemark.spi.storage.StoreRequest;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An in-memory DuckDB instance, to which namespaces are attached. */
final class DuckDbEngine implements Engine {
  private static final String JDBC_ERROR_PREFIX =
      "(?s)^.*Attempting to execute an unsuccessful or closed pending query result\\s*Error: ";

  private static final String AZURE_TRANSPORT = "azure_transport_option_type";

  private static final String LOG_SETTINGS = ".*(logging|log_types).*";
  static final String MEMORY_PERCENT_KEY = "percent_of_memory_cap";

  private final EngineConfig config;
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Set<String> pendingKeys = new LinkedHashSet<>();
  private final Map<String, String> renewalStatementsByName = new LinkedHashMap<>();
  private final Connection rootConnection;
  private final JdbcSession adminSession;
  private final ExtensionInstaller extensionInstaller;
  private final String version;
  private final String defaultMemoryLimit;
  private @Nullable NamespaceHandle connectedHandle;

  DuckDbEngine(EngineConfig config, EngineContext context) {
    this.config = config;
    putDefaultSettings(context);
    Optional<Integer> percent = config.section().findInteger(MEMORY_PERCENT_KEY, 1);
    if (percent.isPresent() && config.memoryCap() > 0) {
      settings.put("memory_limit", ((config.memoryCap() * percent.get() / 100) >> 20) + "MiB");
    }
    config.settings().forEach((key, value) -> settings.put(key.toLowerCase(Locale.ROOT), value));
    if (settings.containsKey("allow_unsigned_extensions")) {
      throw config.createUsageException(
          "allow_unsigned_extensions is not allowed: the signature check on extensions stays on");
    }
    try {
      rootConnection =
          DuckDbDriverLoader.loadDriver(config, context).connect("jdbc:duckdb:", new Properties());
    } catch (SQLException e) {
      throw translateException(e);
    } catch (LinkageError e) {
      throw new LakemarkException(
          "Cannot load DuckDB's native library. " + ErrorMessages.format(e), e);
    }
    adminSession = new JdbcSession(rootConnection, DuckDbEngine::translateException);
    version = adminSession.execute("select version()").getString(0, 0).replaceFirst("^v", "");
    pendingKeys.addAll(settings.keySet());
    applySettings();
    defaultMemoryLimit =
        adminSession.execute("select current_setting('memory_limit')").getString(0, 0);
    extensionInstaller = new ExtensionInstaller(adminSession, version, context);
  }

  private void putDefaultSettings(EngineContext context) {
    // Only ExtensionInstaller downloads extensions.
    settings.put("autoinstall_known_extensions", "false");
    // Otherwise repeated queries would read DuckDB's cache and not the tables' files.
    settings.put("enable_external_file_cache", "false");
    settings.put("timezone", "UTC");
    settings.put("calendar", "gregorian");
    settings.put("threads", Integer.toString(context.threadCount()));
    settings.put("temp_directory", context.spillDirectory().toString());
    settings.put("default_null_order", "nulls_first_on_asc_last_on_desc");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    if (home.isEmpty() || !Files.isWritable(Path.of(home))) {
      settings.put("home_directory", context.workDirectory().toString());
    }
  }

  @Override
  public String getVersion() {
    return version;
  }

  @Override
  public Map<String, String> getSettings() {
    Map<String, String> effectiveSettings = new TreeMap<>(settings);
    effectiveSettings.put("memory_limit", defaultMemoryLimit);
    getExtensionVersions()
        .forEach((name, value) -> effectiveSettings.put("extension." + name, value));
    return effectiveSettings;
  }

  @Override
  public Map<String, String> getExtensionVersions() {
    return extensionInstaller.getLoadedVersions();
  }

  @Override
  public void configureStorageAccess(Location location) {
    configureAzureAccess(location);
    Optional<String> scope = Optional.of(location.getAddress());
    location.getS3Config().ifPresent(s3 -> createS3Secret("lakemark_s3_sources", s3, scope));
  }

  /** A secret holds the keys that the credential chain returned when the secret was created. */
  @Override
  public void renewCredentials() {
    renewalStatementsByName.values().forEach(adminSession::execute);
  }

  @Override
  public boolean buffersUnboundedResults() {
    return true;
  }

  @Override
  public boolean limitMemory(long bytes) {
    if (settings.containsKey("memory_limit") || settings.containsKey("max_memory")) {
      return false;
    }
    long totalMemory =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    boolean limited = bytes <= totalMemory / 2;
    // RESET would report the default limit, but leave the previous one in effect.
    adminSession.execute(
        "set global memory_limit = " + quoteLiteral(limited ? bytes + "B" : defaultMemoryLimit));
    return limited;
  }

  @Override
  public void checkReadOnly(String sql) {
    ReadOnlyCheck.checkStatement(adminSession, sql);
  }

  @Override
  public Optional<ChecksumDialect.NestedSyntax> findNestedSyntax() {
    return Optional.of(ChecksumDialect.NestedSyntax.COMMON);
  }

  /** With a constant index, DuckDB evaluates the lookup once per dictionary entry. */
  @Override
  public ChecksumDialect getChecksumDialect() {
    return (text, position, alphabet) -> {
      String index =
          switch (position) {
            case FIRST -> "1";
            case MIDDLE -> "(length(" + text + ") >> 1) + 1";
            case LAST -> "-1";
          };
      return "position(array_extract(%s, %s) in %s)".formatted(text, index, quoteLiteral(alphabet));
    };
  }

  @Override
  public void loadComponents(TableFormat format, String storageService) {
    if (storageService.equals(StorageService.AZURE.toString())) {
      loadAzureExtension();
    } else if (storageService.equals(StorageService.S3.toString())
        || storageService.equals(StorageService.S3_SIMULATED.toString())
        || storageService.equals(StorageService.GCS.toString())) {
      extensionInstaller.loadExtension("httpfs");
    }
    DuckDbTableDialect.getFormatExtensions(format).forEach(extensionInstaller::loadExtension);
  }

  @Override
  public CatalogConnection connect(NamespaceHandle handle) {
    return connect(handle, /* readOnly= */ false);
  }

  @Override
  public boolean supportsReadOnlyConnections() {
    return true;
  }

  @Override
  public CatalogConnection connectReadOnly(NamespaceHandle handle) {
    return connect(handle, /* readOnly= */ true);
  }

  private CatalogConnection connect(NamespaceHandle handle, boolean readOnly) {
    DuckDbTableDialect dialect = DuckDbTableDialect.of(handle, readOnly);
    handle.findS3Config().ifPresent(s3 -> createS3Secret(S3_SECRET, s3, Optional.empty()));
    handle.findLocation().ifPresent(this::configureAzureAccess);
    dialect.getRequiredExtensions().forEach(extensionInstaller::loadExtension);
    applySettings();
    if (!pendingKeys.isEmpty()) {
      String unknownKey = pendingKeys.iterator().next();
      var unknown =
          KnownNames.createUnknownNameException("setting", unknownKey, listSettingNames());
      throw config.createUsageException(String.valueOf(unknown.getMessage()));
    }

    connectedHandle = handle;
    return new DuckDbCatalogConnection(
        dialect, createSessionFactory(handle), version, this::prepareSource);
  }

  private void prepareSource(SourceTable table) {
    TableSnapshot snapshot = table.snapshot();
    configureAzureAccess(snapshot.location());
    snapshot
        .location()
        .getS3Config()
        .ifPresent(s3 -> {
          for (String root : table.listRootAddresses()) {
            String scope = DuckDbSourceViews.toUri(snapshot, root);
            createS3Secret(Sql.quoteIdentifier("lakemark_" + scope), s3, Optional.of(scope));
          }
        });
    DuckDbSourceViews.getRequiredExtensions(snapshot).forEach(extensionInstaller::loadExtension);
    applySettings();
  }

  /** On a simulated store, DuckLake's sessions pay a round trip for each metadata query. */
  private Supplier<JdbcSession> createSessionFactory(NamespaceHandle handle) {
    SimulatedStore store = handle.findLocation().flatMap(Location::findSimulatedStore).orElse(null);
    if (store == null || !(handle instanceof NamespaceHandle.DuckLake)) {
      return this::openJdbcSession;
    }
    Session logSession = sql -> StatementLog.runUnrecorded(() -> adminSession.execute(sql));
    var simulator =
        new MetadataQuerySimulator(
            logSession,
            () -> store.simulateCatalogCall(StoreRequest.DEFERRED_CALL_KEY),
            System::nanoTime);
    return () -> {
      JdbcSession session = openJdbcSession();
      session.setInterceptor(simulator);
      return session;
    };
  }

  /** Leaves the log alone if the engine file configures it. */
  @Override
  public Optional<RequestCounter> startRequestCounter() {
    boolean configuresLog = settings.keySet().stream().anyMatch(key -> key.matches(LOG_SETTINGS));
    return connectedHandle == null || configuresLog
        ? Optional.empty()
        : HttpLogCounter.start(adminSession, connectedHandle);
  }

  @Override
  public void close() {
    adminSession.close();
  }

  /** The extension finds the CA bundle of Debian and Ubuntu only with its curl transport. */
  private void loadAzureExtension() {
    extensionInstaller.loadExtension("azure");
    if (settings.putIfAbsent(AZURE_TRANSPORT, "curl") == null) {
      pendingKeys.add(AZURE_TRANSPORT);
    }
    applySettings();
  }

  private void createS3Secret(String name, S3Config s3, Optional<String> scope) {
    String statement = DuckDbSecrets.buildS3Secret(name, s3, scope);
    extensionInstaller.loadExtension("httpfs");
    if (s3.accessKeys().isEmpty()) {
      extensionInstaller.loadExtension("aws");
    }
    applySettings();
    adminSession.execute(statement);
    if (s3.accessKeys().isEmpty()) {
      renewalStatementsByName.put(name, statement);
    } else {
      renewalStatementsByName.remove(name);
    }
  }

  private void configureAzureAccess(Location location) {
    AzureConfig azure = location.getAzureConfig().orElse(null);
    if (azure != null) {
      loadAzureExtension();
      adminSession.execute(DuckDbSecrets.buildAzureSecret(azure, location.getAddress()));
    }
  }

  private JdbcSession openJdbcSession() {
    try {
      // Uses reflection, because a driver from another jar has its own classes.
      Object duplicate = rootConnection.getClass().getMethod("duplicate").invoke(rootConnection);
      return new JdbcSession((Connection) duplicate, DuckDbEngine::translateException);
    } catch (ReflectiveOperationException e) {
      throw new EngineException("Cannot open another connection to DuckDB.", e);
    }
  }

  /** Applies the pending settings that DuckDB knows; an extension's exist once it is loaded. */
  private void applySettings() {
    for (String key : List.copyOf(pendingKeys)) {
      try {
        String value = quoteLiteral(settings.getOrDefault(key, ""));
        adminSession.execute("set global " + Sql.quoteIdentifier(key) + " = " + value);
        pendingKeys.remove(key);
      } catch (EngineException e) {
        if (listSettingNames().contains(key)) {
          throw config.createUsageException(
              "DuckDB rejects the setting " + key + ": " + e.getMessage());
        }
      }
    }
  }

  private List<String> listSettingNames() {
    QueryResult names = adminSession.execute("select lower(name) from duckdb_settings()");
    return names.rows().stream().map(row -> String.valueOf(row.getFirst())).toList();
  }

  private static EngineException translateException(SQLException e) {
    String message =
        String.valueOf(e.getMessage())
            .replaceFirst(JDBC_ERROR_PREFIX, "")
            .replaceFirst("(?s)\\s*(\nLINE \\d+:|Stack Trace:).*", "");
    if (message.startsWith("Not implemented Error")) {
      return new EngineException.NotImplemented(message, e);
    }
    return message.startsWith("Out of Memory Error")
        ? new EngineException.OutOfMemory(message, e)
        : DuckDbConflicts.MESSAGES.createException(message, e);
  }
}
