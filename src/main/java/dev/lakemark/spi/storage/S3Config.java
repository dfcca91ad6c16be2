package dev.lakemark.spi.storage;

import dev.lakemark.spi.ConfigSection;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;

/**
 * The connection settings of S3 or an S3-compatible service.
 *
 * @param endpoint includes the scheme; empty for AWS
 * @param accessKeys empty for the default AWS credential chain
 */
public record S3Config(
    String region,
    Optional<URI> endpoint,
    boolean pathStyle,
    Optional<AccessKeyPair> accessKeys,
    StorageService service) {
  public static final List<String> CONFIG_KEYS =
      List.of(
          "region",
          "s3_region",
          "s3_endpoint",
          "s3_access_key_id",
          "s3_secret_access_key",
          "s3_url_style",
          "s3_use_ssl");

  /** The key IDs that AWS STS issues. */
  private static final String TEMPORARY_KEY_ID = "ASIA[A-Z0-9]{16,}";

  public boolean isGcs() {
    return service == StorageService.GCS;
  }

  /**
   * Disables the AWS SDK's trailing checksums, which GCS rejects. This affects the whole JVM, so it
   * is only for Hadoop's and Iceberg's clients of GCS, which have no key for them.
   */
  public static void disableTrailingChecksums() {
    System.setProperty("aws.requestChecksumCalculation", "when_required");
    System.setProperty("aws.responseChecksumValidation", "when_required");
  }

  /** Returns the configured keys, or else the current ones of the AWS credential chain. */
  public AwsCredentials resolveCredentials() {
    return accessKeys
        .map(AccessKeyPair::toCredentials)
        .orElseGet(() -> CredentialChain.INSTANCE.resolveCredentials());
  }

  /** Initialized on first use. The provider caches credentials until they are about to expire. */
  private static final class CredentialChain {
    static final AwsCredentialsProvider INSTANCE = DefaultCredentialsProvider.builder().build();
  }

  /**
   * {@code sessionToken} belongs to the temporary keys that a catalog vends. It is not an {@code
   * Optional}, which the JSON of a simulated store's settings cannot hold.
   */
  public record AccessKeyPair(String id, String secret, @Nullable String sessionToken) {
    public AccessKeyPair(String id, String secret) {
      this(id, secret, null);
    }

    public Optional<String> findSessionToken() {
      return Optional.ofNullable(sessionToken);
    }

    private AwsCredentials toCredentials() {
      return sessionToken != null
          ? AwsSessionCredentials.create(id, secret, sessionToken)
          : AwsBasicCredentials.create(id, secret);
    }

    @Override
    public String toString() {
      return "***";
    }
  }

  /** Uses the AWS environment variables and the default credential chain. */
  public static S3Config fromEnvironment() {
    return of(readEnvironment());
  }

  static ConfigSection readEnvironment() {
    return Stream.of("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
        .filter(name -> !System.getenv().getOrDefault(name, "").isEmpty())
        .findFirst()
        .map(name -> ConfigSection.parse(name, "s3_endpoint: ${" + name + "}"))
        .orElseGet(() -> ConfigSection.parse("The environment", "{}"));
  }

  public static S3Config of(ConfigSection config) {
    Optional<String> id = config.findString("s3_access_key_id");
    Optional<String> secret = config.findString("s3_secret_access_key");
    if (id.isPresent() != secret.isPresent()) {
      throw config.createUsageException(
          "s3_access_key_id and s3_secret_access_key must be set together");
    }
    if (id.filter(value -> value.matches(TEMPORARY_KEY_ID)).isPresent()) {
      throw config.createUsageException(
          "s3_access_key_id is a temporary AWS key, which needs a session token. Remove"
              + " s3_access_key_id and s3_secret_access_key: the AWS credential chain reads"
              + " AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN");
    }
    Optional<URI> endpoint =
        config.findString("s3_endpoint").map(text -> parseEndpoint(config, text));
    String region =
        Stream.of(
                config.findString("s3_region"),
                config.findString("region"),
                Optional.ofNullable(System.getenv("AWS_REGION")),
                Optional.ofNullable(System.getenv("AWS_DEFAULT_REGION")))
            .flatMap(Optional::stream)
            .findFirst()
            .orElse("us-east-1");
    if (!region.matches("[\\w-]+")) {
      throw config.createInvalidValueException("region", "a name such as eu-central-1", region);
    }
    // S3-compatible services rarely support virtual-hosted buckets.
    Optional<String> style = config.findChoice("s3_url_style", List.of("path", "vhost"));
    boolean pathStyle = style.map("path"::equals).orElse(endpoint.isPresent());
    Optional<AccessKeyPair> keys = id.map(value -> new AccessKeyPair(value, secret.orElseThrow()));
    return new S3Config(region, endpoint, pathStyle, keys, StorageService.S3);
  }

  private static URI parseEndpoint(ConfigSection config, String text) {
    String scheme = config.findBoolean("s3_use_ssl").orElse(true) ? "https://" : "http://";
    String address = (text.contains("://") ? text : scheme + text).replaceFirst("/$", "");
    if (!address.matches("https?://([a-zA-Z0-9.-]+|\\[[0-9a-fA-F:]+])(:\\d{1,5})?")) {
      throw config.createInvalidValueException("s3_endpoint", "a host with an optional port", text);
    }
    return URI.create(address);
  }
}
