package dev.lakemark.catalog.iceberg.hosted;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.sun.net.httpserver.HttpExchange;
import dev.lakemark.catalog.iceberg.embedded.EmbeddedCatalog;
import dev.lakemark.catalog.iceberg.embedded.RestCatalogHandler;
import dev.lakemark.catalog.iceberg.embedded.RestServer;
import dev.lakemark.io.Directories;
import dev.lakemark.io.Json;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.S3Config.AccessKeyPair;
import dev.lakemark.testing.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

/**
 * A hosted catalog on loopback: a service's authentication and restrictions in front of a
 * JdbcCatalog.
 */
final class MockRestCatalog implements AutoCloseable {
  static final String TOKEN = "dummy-bearer-token";
  static final String CLIENT_SECRET = "dummy-client's+secret";

  private static final String ROOT = "/iceberg/v1/";
  private static final Pattern TABLE_ROUTE = Pattern.compile("namespaces/([^/]+)/tables/([^/]+)");
  private static final Pattern MAINTENANCE_ROUTE =
      Pattern.compile("/tables/([^/]+)/([^/]+/[^/]+)/maintenance/icebergCompaction");

  final Location files;
  final JdbcCatalog backingCatalog;
  final Set<String> tablesWithoutCompaction = ConcurrentHashMap.newKeySet();
  final Map<String, String> configOverrides = new ConcurrentHashMap<>();
  volatile Runnable beforeEachRequest = () -> {};
  volatile MockAuthenticator authenticator;

  /** If set, it changes the metadata in each response to a table load. */
  volatile Consumer<JsonObject> metadataEditor;

  /** Further fields of the responses that {@link #metadataEditor} changes. */
  final Map<String, Object> tableResponseFields = new ConcurrentHashMap<>();

  private final Kind kind;
  private final S3Server storage;
  private final RestCatalogHandler handler;
  private final RestServer server;

  /**
   * Each has the lines of a catalog file, in which %1$s is the server's URI and %2$s the data
   * directory.
   */
  enum Kind {
    OPEN(
        MockServiceProfile.REST,
        _ -> MockAuthenticator.NONE,
        "type: iceberg_rest\nwarehouse: bench"),
    BEARER(
        MockServiceProfile.REST,
        _ -> MockAuthenticator.forBearerToken(TOKEN),
        "type: iceberg_rest\nwarehouse: bench\ntoken: " + TOKEN),
    OAUTH2(
        MockServiceProfile.REST,
        _ ->
            MockAuthenticator.forOAuth2(
                "/login", "bench-client", CLIENT_SECRET, "PRINCIPAL_ROLE:ALL"),
        "type: iceberg_rest\nwarehouse: bench\nclient_id: bench-client\nscope: PRINCIPAL_ROLE:ALL\n"
            + ("oauth2_server_uri: %1$s/login\nclient_secret: " + CLIENT_SECRET)),
    NESSIE(
        MockServiceProfile.NESSIE,
        _ -> MockAuthenticator.NONE,
        "type: iceberg_rest\nwarehouse: bench"),
    LAKEKEEPER(
        MockServiceProfile.LAKEKEEPER,
        _ -> MockAuthenticator.NONE,
        "type: iceberg_rest\nwarehouse: bench"),
    GLUE(
        MockServiceProfile.GLUE,
        keys -> createSigV4Verifier(keys, "glue"),
        formatAwsKeys("glue") + "s3_region: us-east-1\nbase_location: %2$s"),
    S3_TABLES(
        MockServiceProfile.S3_TABLES,
        keys -> createSigV4Verifier(keys, "s3tables"),
        formatAwsKeys("s3tables") + "bucket: bench");

    private final MockServiceProfile service;

    @SuppressWarnings("ImmutableEnumChecker") // The factories are stateless.
    private final Function<AccessKeyPair, MockAuthenticator> authenticatorFactory;

    private final String keys;

    Kind(
        MockServiceProfile service,
        Function<AccessKeyPair, MockAuthenticator> authenticatorFactory,
        String keys) {
      this.service = service;
      this.authenticatorFactory = authenticatorFactory;
      this.keys = keys;
    }

    private static MockAuthenticator createSigV4Verifier(AccessKeyPair keys, String service) {
      return new SigV4Verifier(keys.id(), keys.secret(), MockServiceProfile.REGION, service);
    }

    private static String formatAwsKeys(String type) {
      return "type: %s\nregion: %s\naccount_id: %s\n"
          .formatted(type, MockServiceProfile.REGION, MockServiceProfile.ACCOUNT);
    }
  }

  MockRestCatalog(Kind kind, Path directory) {
    this(kind, directory, S3Server.getShared());
  }

  MockRestCatalog(Kind kind, Path directory, S3Server storage) {
    this.kind = kind;
    this.storage = storage;
    files = storage.getLocation("hosted-" + UUID.randomUUID());
    authenticator = kind.authenticatorFactory.apply(storage.getAccessKeys());
    configOverrides.put("prefix", kind.service.prefix);
    if (kind == Kind.NESSIE) {
      configOverrides.put("nessie.is-nessie-catalog", "true");
      metadataEditor = NessieMock::editMetadata;
    }
    backingCatalog =
        EmbeddedCatalog.openJdbcCatalog(
            Directories.create(directory).resolve("mock.sqlite"), files);
    handler = new RestCatalogHandler(backingCatalog, Map.of());
    server = new RestServer(this::handle);
  }

  String getUri() {
    return server.getUri() + "/iceberg";
  }

  /** Returns the text of a catalog file for this server. */
  String formatCatalogFile() {
    return kind.keys.formatted(server.getUri(), files.getAddress())
        + ("\nuri: " + getUri())
        + storage.getCatalogYaml();
  }

  @Override
  public void close() {
    server.close();
    backingCatalog.close();
  }

  private void handle(HttpExchange exchange) throws IOException {
    beforeEachRequest.run();
    byte[] body = exchange.getRequestBody().readAllBytes();
    RecordedRequest request =
        new RecordedRequest(
            exchange.getRequestMethod(),
            exchange.getRequestURI(),
            exchange.getRequestHeaders(),
            new String(body, UTF_8));
    // Clients differ in whether they escape an ARN's colons.
    String path = request.uri().getRawPath().replace(":", "%3A");
    String prefix = ROOT + kind.service.prefix + "/";
    Optional<MockResponse> response = authenticator.intercept(request);
    if (response.isEmpty() && path.startsWith(prefix)) {
      String route = path.substring(prefix.length());
      response =
          kind.service.intercept(request, route).or(() -> handleTableRequest(request, route));
      if (response.isEmpty()) {
        handler.respond(exchange, route, body);
        return;
      }
    }
    send(exchange, response.orElseGet(() -> handleUnprefixedRequest(request)));
  }

  /** Returns the response for an existing table, if it differs from the backing catalog's. */
  private Optional<MockResponse> handleTableRequest(RecordedRequest request, String route) {
    Matcher path = TABLE_ROUTE.matcher(route);
    if (!path.matches()) {
      return Optional.empty();
    }
    TableIdentifier table = TableIdentifier.of(path.group(1), path.group(2));
    boolean keepsFiles = kind == Kind.NESSIE || kind == Kind.LAKEKEEPER;
    if (keepsFiles && request.method().equals("DELETE")) {
      return backingCatalog.dropTable(table, false)
          ? Optional.of(MockResponse.ok(Map.of()))
          : Optional.empty();
    }
    if (metadataEditor == null
        || !request.method().equals("GET")
        || !backingCatalog.tableExists(table)) {
      return Optional.empty();
    }
    TableMetadata current =
        ((HasTableOperations) backingCatalog.loadTable(table)).operations().current();
    JsonObject metadata = Json.parse(TableMetadataParser.toJson(current), JsonObject.class);
    metadataEditor.accept(metadata);
    Map<String, Object> fields = new HashMap<>(tableResponseFields);
    fields.putAll(
        Map.of("metadata-location", current.metadataFileLocation(), "metadata", metadata));
    return Optional.of(MockResponse.ok(fields));
  }

  private MockResponse handleUnprefixedRequest(RecordedRequest request) {
    Matcher maintenance = MAINTENANCE_ROUTE.matcher(request.uri().getRawPath());
    if (maintenance.matches()
        && request.method().equals("PUT")
        && maintenance.group(1).equals(kind.service.prefix)
        && request.body().contains("\"status\":\"disabled\"")) {
      tablesWithoutCompaction.add(maintenance.group(2));
      return MockResponse.ok(Map.of());
    }
    if (!request.uri().getPath().equals(ROOT + "config")) {
      return MockResponse.error(400, "No route for " + request.uri());
    }
    return kind.service.warehouse.equals(request.getQueryParameters().get("warehouse"))
        ? MockResponse.ok(Map.of("defaults", Map.of(), "overrides", configOverrides))
        : MockResponse.error(404, "The specified warehouse does not exist.");
  }

  private static void send(HttpExchange exchange, MockResponse response) throws IOException {
    try (exchange) {
      byte[] body = response.body().getBytes(UTF_8);
      boolean head = exchange.getRequestMethod().equals("HEAD");
      exchange.sendResponseHeaders(response.status(), head ? -1 : body.length);
      if (!head) {
        exchange.getResponseBody().write(body);
      }
    }
  }
}
