package dev.lakemark.engine.spark.dialect;

import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.storage.AzureConfig;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.storage.SimulatedLocation;
import dev.lakemark.storage.s3.S3Location;
import dev.lakemark.storage.simulator.SimulatedStoreProcess;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;

/** The Hadoop settings and URIs with which Spark accesses an object store. */
public final class HadoopStorageSettings {
  /** Spark passes the settings with this prefix to Hadoop, without the prefix. */
  public static final String HADOOP_PREFIX = "spark.hadoop.";

  private static final String S3A_PREFIX = "spark.hadoop.fs.s3a.";
  private static final String AZURE_PREFIX = "spark.hadoop.fs.azure.";

  private HadoopStorageSettings() {}

  /** Returns the settings for {@code location}, which may contain secrets. A local one has none. */
  public static Map<String, String> of(Location location) {
    S3Config s3 = location.getS3Config().orElse(null);
    if (s3 == null) {
      return location.getAzureConfig().map(HadoopStorageSettings::getAbfsSettings).orElse(Map.of());
    }
    if (location instanceof SimulatedLocation) {
      // The dataset may be on real S3, and the user's endpoint must not take precedence.
      return getBucketSettings(s3, SimulatedStoreProcess.BUCKET, "s3");
    }
    return s3.isGcs() ? getGcsSettings(s3, (S3Location) location) : getS3aSettings(s3);
  }

  /** On S3 they apply only to the table's buckets, so other tables can have other credentials. */
  static Map<String, String> of(SourceTable table) {
    Location location = table.snapshot().location();
    S3Config s3 = location.getS3Config().filter(config -> !config.isGcs()).orElse(null);
    if (s3 == null) {
      return new LinkedHashMap<>(of(location));
    }
    Map<String, String> settings = new LinkedHashMap<>();
    for (String root : table.listRootAddresses()) {
      String bucket = root.replaceFirst("(?s)^\\w+://([^/]+).*", "$1");
      settings.putAll(getBucketSettings(s3, bucket, "s3"));
    }
    return settings;
  }

  /** Uses S3A for the gs scheme, with per-bucket settings so that S3 remains usable. */
  private static Map<String, String> getGcsSettings(S3Config config, S3Location location) {
    S3Config.disableTrailingChecksums();
    String bucket = S3A_PREFIX + "bucket." + location.bucket() + ".";
    Map<String, String> settings = getBucketSettings(config, location.bucket(), "gs");
    // These follow Hadoop's documentation on third-party object stores.
    settings.put(bucket + "list.version", "1");
    settings.put(bucket + "multiobjectdelete.enable", "false");
    settings.put(bucket + "create.conditional.enabled", "false");
    settings.put(bucket + "optimized.copy.from.local.enabled", "false");
    return settings;
  }

  /** Returns the S3A settings that apply only to {@code bucket}, whose URIs have {@code scheme}. */
  private static Map<String, String> getBucketSettings(
      S3Config config, String bucket, String scheme) {
    String prefix = S3A_PREFIX + "bucket." + bucket + ".";
    Map<String, String> settings = new LinkedHashMap<>();
    getS3aSettings(config)
        .forEach((key, value) ->
            settings.put(
                key.replace(S3A_PREFIX, prefix).replace(".s3.impl", "." + scheme + ".impl"),
                value));
    return settings;
  }

  private static Map<String, String> getS3aSettings(S3Config config) {

    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("spark.hadoop.fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem");
    settings.put(S3A_PREFIX + "endpoint.region", config.region());
    settings.put(S3A_PREFIX + "path.style.access", Boolean.toString(config.pathStyle()));
    config.endpoint().ifPresent(uri -> settings.put(S3A_PREFIX + "endpoint", uri.toString()));
    // Hadoop's default chain supports neither profiles nor web identities.
    settings.put(
        S3A_PREFIX + "aws.credentials.provider",
        config.accessKeys().isPresent()
            ? "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider"
            : "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider");
    config.accessKeys().ifPresent(keys -> settings.put(S3A_PREFIX + "access.key", keys.id()));
    config.accessKeys().ifPresent(keys -> settings.put(S3A_PREFIX + "secret.key", keys.secret()));
    config
        .accessKeys()
        .flatMap(S3Config.AccessKeyPair::findSessionToken)
        .ifPresent(token -> {
          settings.put(S3A_PREFIX + "session.token", token);
          settings.put(
              S3A_PREFIX + "aws.credentials.provider",
              "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider");
        });
    return settings;
  }

  /** Converts an az:// URI, which Hadoop does not support, to abfs://. Other URIs are unchanged. */
  public static String toHadoopUri(String uri) {
    // abfs:// also uses TLS by default.
    return uri.replaceFirst("^az://([^/]+)/([^/]+)", "abfs://$2@$1");
  }

  private static Map<String, String> getAbfsSettings(AzureConfig config) {
    Map<String, String> account = new LinkedHashMap<>();
    if (config.credential() instanceof AzureConfig.ServicePrincipal principal) {
      account.put("account.auth.type", "OAuth");
      account.put(
          "account.oauth.provider.type",
          "org.apache.hadoop.fs.azurebfs.oauth2.ClientCredsTokenProvider");
      account.put("account.oauth2.client.endpoint", principal.getTokenEndpoint().toString());
      account.put("account.oauth2.client.id", principal.client());
      account.put("account.oauth2.client.secret", principal.secret());
    } else {
      account.put("account.auth.type", "SharedKey");
      account.put("account.key", ((AzureConfig.AccountKey) config.credential()).key());
    }
    if (!config.isDataLake()) {
      // Otherwise the driver would query the Data Lake endpoint.
      account.put("account.hns.enabled", "false");
    }
    Map<String, String> settings = new LinkedHashMap<>();
    URI uri = config.emulator().orElse(null);
    if (uri != null) {
      // The driver cannot parse the account from a Blob host, and puts "null" in the path.
      if (!uri.getPath().equals("/null") || uri.getPort() < 0) {
        throw new UsageException(
            "Hadoop's Azure driver supports azure_endpoint only as http://host:port/null, for an account named null.");
      }
      account.put("abfs.endpoint", uri.getAuthority());
      settings.put(
          AZURE_PREFIX + "always.use.https", Boolean.toString(uri.getScheme().equals("https")));
      if (uri.getScheme().equals("http")) {
        // Hadoop 3.5's default client needs a socket factory that it creates only for https.
        settings.put(AZURE_PREFIX + "networking.library", "JDK_HTTP_URL_CONNECTION");
      }
    }
    account.forEach((key, value) -> settings.put(AZURE_PREFIX + key + "." + config.host(), value));
    return settings;
  }
}
