package dev.lakemark.spi.catalog;

import dev.lakemark.spi.storage.S3Config;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The connection settings of an Iceberg REST catalog and its tables' files. They contain secrets.
 *
 * @param uri the base URI, without {@code /v1}
 * @param s3 empty if the files are local, or if the catalog vends credentials
 */
public record RestCatalogConfig(URI uri, String warehouse, Auth auth, Optional<S3Config> s3) {

  /** The {@code catalog_service} values of AWS catalogs, which require {@link SigV4}. */
  public static final Set<String> AWS_SERVICES = Set.of("aws-glue", "aws-s3tables");

  public sealed interface Auth {}

  public record NoAuth() implements Auth {}

  /**
   * A bearer token.
   *
   * @param oneTimeCredentials supplies single-use credentials that the catalog exchanges for the
   *     token, if it supports them
   */
  public record Token(String token, Optional<Supplier<OAuth2>> oneTimeCredentials) implements Auth {
    public Token(String token) {
      this(token, Optional.empty());
    }
  }

  public record OAuth2(String clientId, String clientSecret, URI tokenUri, String scope)
      implements Auth {}

  /** Requests are signed for this AWS service and region, with the credentials of {@code s3}. */
  public record SigV4(String service, String region) implements Auth {}

  /** Returns the properties of Iceberg's Java REST client, in an engine or in Lakemark. */
  public Map<String, String> getClientProperties() {
    Map<String, String> properties = new LinkedHashMap<>();
    properties.put("uri", uri.toString());
    if (!warehouse.isEmpty()) {
      properties.put("warehouse", warehouse);
    }
    // A metrics report after every scan would be a timed request that no other engine makes.
    properties.put("rest-metrics-reporting-enabled", "false");
    s3.ifPresentOrElse(
        s3Config -> properties.putAll(getFileIoProperties(s3Config)),
        () -> properties.put("header.X-Iceberg-Access-Delegation", "vended-credentials"));
    if (auth instanceof Token token) {
      properties.put("rest.auth.type", "oauth2");
      properties.put("token", token.token());
      properties.put("token-refresh-enabled", "false");
    } else if (auth instanceof OAuth2 oauth) {
      properties.put("rest.auth.type", "oauth2");
      properties.put("credential", oauth.clientId() + ":" + oauth.clientSecret());
      properties.put("oauth2-server-uri", oauth.tokenUri().toString());
      properties.put("scope", oauth.scope());
      // Entra ID and Keycloak reject the token-exchange grant, Iceberg's default for renewal.
      properties.put("token-exchange-enabled", "false");
    } else if (auth instanceof SigV4 sigV4) {

      properties.put("rest.auth.type", "sigv4");
      properties.put("rest.signing-name", sigV4.service());
      properties.put("rest.signing-region", sigV4.region());
      putAccessKeys(properties, "rest.", s3.orElseThrow());
    }
    return properties;
  }

  /** Returns the properties of Iceberg's S3FileIO. */
  public static Map<String, String> getFileIoProperties(S3Config s3Config) {
    Map<String, String> properties = new LinkedHashMap<>();
    properties.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
    properties.put("client.region", s3Config.region());
    properties.put("s3.path-style-access", Boolean.toString(s3Config.pathStyle()));
    if (s3Config.isGcs()) {
      S3Config.disableTrailingChecksums();
      properties.put("s3.chunked-encoding-enabled", "false");
    }
    s3Config.endpoint().ifPresent(endpoint -> properties.put("s3.endpoint", endpoint.toString()));
    putAccessKeys(properties, "s3.", s3Config);
    return properties;
  }

  private static void putAccessKeys(Map<String, String> properties, String prefix, S3Config s3) {
    s3.accessKeys()
        .ifPresent(keys -> {
          properties.put(prefix + "access-key-id", keys.id());
          properties.put(prefix + "secret-access-key", keys.secret());
          keys.findSessionToken()
              .ifPresent(token -> properties.put(prefix + "session-token", token));
        });
  }

  @Override
  public String toString() {
    return uri.toString();
  }
}
