package dev.lakemark.engine.duckdb.dialect;

import static dev.lakemark.spi.Sql.quoteIdentifier;
import static dev.lakemark.spi.Sql.quoteLiteral;

import dev.lakemark.spi.storage.AzureConfig;
import dev.lakemark.spi.storage.S3Config;
import java.net.URI;
import java.util.Optional;
import java.util.StringJoiner;

/** Builds the statements that create temporary DuckDB secrets for object stores. */
public final class DuckDbSecrets {
  /** The name of the secret for the tables' files, which has no scope. */
  public static final String S3_SECRET = "lakemark_s3";

  private DuckDbSecrets() {}

  /** Builds a secret for S3 or GCS. DuckDB prefers a scoped one for the files in its scope. */
  public static String buildS3Secret(String name, S3Config config, Optional<String> scope) {
    boolean isS3Uri = scope.filter(uri -> uri.startsWith("s3://")).isPresent();
    StringJoiner options =
        new StringJoiner(", ")
            .add(config.isGcs() && !isS3Uri ? "type gcs" : "type s3")
            .add("region " + quoteLiteral(config.region()));
    options.add(
        config
            .accessKeys()
            .map(keys ->
                "key_id " + quoteLiteral(keys.id()) + ", secret " + quoteLiteral(keys.secret()))
            .orElse("provider credential_chain, refresh auto"));
    if (config.accessKeys().isPresent() && !config.isGcs()) {
      // Without this option, DuckDB would send AWS_SESSION_TOKEN, which belongs to other keys.
      options.add(
          "session_token " + quoteLiteral(config.accessKeys().get().findSessionToken().orElse("")));
    }
    options.add("url_style " + quoteLiteral(config.pathStyle() ? "path" : "vhost"));
    URI endpoint = config.endpoint().orElse(null);
    if (endpoint != null) {
      options.add("endpoint " + quoteLiteral(endpoint.getAuthority()));
      options.add("use_ssl " + endpoint.getScheme().equals("https"));
    }
    scope.ifPresent(uri -> options.add("scope " + quoteLiteral(uri + "/")));
    return "create or replace temporary secret " + name + " (" + options + ")";
  }

  public static String buildAzureSecret(AzureConfig config, String scope) {
    String name = quoteIdentifier("lakemark_" + scope);
    return "create or replace temporary secret %s (type azure, %s, scope %s)"
        .formatted(name, buildCredentialOptions(config), quoteLiteral(scope));
  }

  private static String buildCredentialOptions(AzureConfig config) {
    if (config.credential() instanceof AzureConfig.ServicePrincipal principal) {
      return "provider service_principal, tenant_id %s, client_id %s, client_secret %s, account_name %s"
          .formatted(
              quoteLiteral(principal.tenant()),
              quoteLiteral(principal.client()),
              quoteLiteral(principal.secret()),
              quoteLiteral(config.getAccount()));
    }
    String key = ((AzureConfig.AccountKey) config.credential()).key();
    String connection =
        "AccountName=%s;AccountKey=%s;BlobEndpoint=%s"
            .formatted(config.getAccount(), key, config.getBlobEndpoint());
    return "connection_string " + quoteLiteral(connection);
  }
}
