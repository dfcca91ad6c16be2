package dev.lakemark.storage;

import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.Secrets;
import dev.lakemark.spi.storage.AzureConfig;
import dev.lakemark.spi.storage.AzureConfig.Credential;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.LocationFactory;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.storage.SimulatedStoreConfig;
import dev.lakemark.spi.storage.StorageService;
import dev.lakemark.storage.azure.AzureLocation;
import dev.lakemark.storage.s3.S3Location;
import dev.lakemark.storage.simulator.SimulatedStoreProcess;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses object store URIs, with settings from a catalog file or else from the environment. */
public final class DefaultLocationFactory implements LocationFactory {
  private static final Map<String, String> VARIABLE_BY_KEY =
      Map.of(
          "azure_account_name", "AZURE_STORAGE_ACCOUNT",
          "azure_account_key", "AZURE_STORAGE_KEY",
          "azure_tenant_id", "AZURE_TENANT_ID",
          "azure_client_id", "AZURE_CLIENT_ID",
          "azure_client_secret", "AZURE_CLIENT_SECRET",
          "azure_endpoint", "AZURE_STORAGE_SERVICE_ENDPOINT",
          "gcs_access_key_id", "GCS_ACCESS_KEY_ID",
          "gcs_secret_access_key", "GCS_SECRET_ACCESS_KEY",
          "gcs_endpoint", "GCS_ENDPOINT");

  private static final String CONTAINER = "(?<container>[\\w-]+)";
  private static final String HOST = "(?<host>[a-z0-9-]+\\.%s(?:\\.[a-z0-9-]+)+)";
  private static final String KEY = "(?:/+(?<key>[^?]*?))?/*";

  @Override
  public List<String> getConfigKeys() {
    return Stream.concat(S3Config.CONFIG_KEYS.stream(), VARIABLE_BY_KEY.keySet().stream())
        .sorted()
        .toList();
  }

  @Override
  public Location createLocal(Path path) {
    return new LocalLocation(path);
  }

  @Override
  public Location createSimulated(SimulatedStoreConfig config, Path directory, Path workDirectory) {
    var store = new SimulatedStoreProcess(config, directory, workDirectory);
    return new SimulatedLocation(store, SimulatedLocation.getBucketDirectory(directory), "");
  }

  @Override
  public Optional<Location> parseUri(String address, ConfigSection config) {
    if (address.matches("(?is)s3a?://[^/].*")) {
      return Optional.of(S3Location.of(address, S3Config.of(config)));
    }
    if (address.matches("(?is)gc?s://[^/].*")) {
      return Optional.of(S3Location.of(address, parseGcsConfig(config)));
    }
    if (address.matches("(?is)(abfss?|az|azure)://.*")) {
      return Optional.of(parseAzureUri(address, config));
    }
    return Optional.empty();
  }

  /** Google Cloud Storage is accessed through its S3-compatible XML API, with HMAC keys. */
  private static S3Config parseGcsConfig(ConfigSection config) {
    S3Config.AccessKeyPair keys =
        new S3Config.AccessKeyPair(
            Secrets.register(getValue(config, "gcs_access_key_id")),
            Secrets.register(getValue(config, "gcs_secret_access_key")));

    URI endpoint =
        findUrl(config, "gcs_endpoint").orElse(URI.create("https://storage.googleapis.com"));
    // GCS accepts any region in a signature, and Hadoop reserves "auto".
    return new S3Config("gcs", Optional.of(endpoint), true, Optional.of(keys), StorageService.GCS);
  }

  private static Location parseAzureUri(String address, ConfigSection config) {
    Matcher uri =
        Stream.of(
                "az(?:ure)?://" + CONTAINER,
                "az(?:ure)?://" + HOST.formatted("blob") + "/" + CONTAINER,
                "abfss?://" + CONTAINER + "@" + HOST.formatted("dfs"),
                "abfss?://" + HOST.formatted("dfs") + "/" + CONTAINER)
            .map(prefix -> Pattern.compile("(?i)" + prefix + KEY).matcher(address))
            .filter(Matcher::matches)
            .findFirst()
            .orElseThrow(() ->
                config.createUsageException(
                    "an address on Azure is abfss://container@account.dfs.core.windows.net/directory"
                        + " or az://container/directory, with no query"));
    String host =
        (uri.namedGroups().containsKey("host") ? uri.group("host") : getAccountHost(config))
            .toLowerCase(Locale.ROOT);
    Optional<URI> emulator = findUrl(config, "azure_endpoint");
    AzureConfig azure = new AzureConfig(host, emulator, parseAzureCredential(host, config));
    if (emulator.isPresent() && azure.isDataLake()) {
      throw createException(
          config, "azure_endpoint", "is a Blob endpoint, so it needs an az:// address");
    }
    if (emulator.isPresent() && !(azure.credential() instanceof AzureConfig.AccountKey)) {
      throw createException(config, "azure_endpoint", "needs azure_account_key");
    }
    return new AzureLocation(azure, uri.group("container"), Objects.toString(uri.group("key"), ""));
  }

  private static String getAccountHost(ConfigSection config) {
    String account = getValue(config, "azure_account_name");
    if (!account.matches("[a-zA-Z0-9]+")) {
      throw config.createInvalidValueException("azure_account_name", "letters and digits", account);
    }
    return account + ".blob.core.windows.net";
  }

  private static Credential parseAzureCredential(String host, ConfigSection config) {
    boolean isOneLake = host.endsWith(".fabric.microsoft.com");
    // The config file takes precedence over the environment.
    boolean prefersPrincipal = isOneLake || config.findString("azure_client_id").isPresent();
    if (!prefersPrincipal && findValue(config, "azure_account_key").isPresent()) {
      String key = Secrets.register(getValue(config, "azure_account_key"));
      if (!key.matches("[A-Za-z0-9+/]+={0,2}") || key.length() % 4 != 0) {
        throw createException(config, "azure_account_key", "is not a key in Base64");
      }
      return new AzureConfig.AccountKey(key);
    }
    if (findValue(config, "azure_client_id").isEmpty()) {
      throw config.createUsageException(
          "%s needs %sa service principal: AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET"
              .formatted(host, isOneLake ? "" : describeKey("azure_account_key") + " or "));
    }
    String tenant = getValue(config, "azure_tenant_id");
    if (!tenant.matches("[\\w.-]+")) {
      throw config.createInvalidValueException("azure_tenant_id", "an id or a domain name", tenant);
    }
    return new AzureConfig.ServicePrincipal(
        URI.create("https://login.microsoftonline.com"),
        tenant,
        getValue(config, "azure_client_id"),
        Secrets.register(getValue(config, "azure_client_secret")));
  }

  private static Optional<URI> findUrl(ConfigSection config, String key) {
    Optional<String> url = findValue(config, key);
    // The message omits the value, because a URL may contain a signature.
    if (url.isPresent() && !url.get().matches("https?://[a-zA-Z0-9.-]+(:\\d{1,5})?(/\\w+)?/?")) {
      throw createException(config, key, "must be a URL such as https://host:port");
    }
    return url.map(text -> URI.create(text.replaceFirst("/$", "")));
  }

  private static Optional<String> findValue(ConfigSection config, String key) {
    return config
        .findString(key)
        .or(() -> Optional.ofNullable(VARIABLE_BY_KEY.get(key)).map(System::getenv))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  private static String getValue(ConfigSection config, String key) {
    return findValue(config, key).orElseThrow(() -> createException(config, key, "is missing"));
  }

  private static UsageException createException(ConfigSection config, String key, String problem) {
    return config.createUsageException(describeKey(key) + " " + problem);
  }

  private static String describeKey(String key) {
    return key + " (or the variable " + VARIABLE_BY_KEY.get(key) + ")";
  }
}
