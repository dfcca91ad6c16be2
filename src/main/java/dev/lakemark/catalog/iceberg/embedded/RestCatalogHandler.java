package dev.lakemark.catalog.iceberg.embedded;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.lakemark.config.ErrorMessages;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.RESTCatalogProperties.SnapshotMode;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.shaded.com.fasterxml.jackson.annotation.JsonAutoDetect;
import org.apache.iceberg.shaded.com.fasterxml.jackson.annotation.PropertyAccessor;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.PropertyNamingStrategies;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/**
 * Routes the REST catalog requests that engines use to Iceberg's handlers.
 *
 * @param clientDefaults the defaults in the configuration response
 * @param isReadOnly whether changes to a namespace are rejected
 */
public record RestCatalogHandler(
    JdbcCatalog catalog, Map<String, String> clientDefaults, Predicate<String> isReadOnly)
    implements HttpHandler {
  /**
   * A client that needs a scheme in every location requests this warehouse, which is also its path
   * prefix. The same constant is in python/clickhouse_tables.py.
   */
  private static final String FILE_URI_WAREHOUSE = "file-uris";

  private static final Map<Class<?>, Integer> STATUS_BY_EXCEPTION =
      Map.of(
          NoSuchTableException.class,
          404,
          NoSuchNamespaceException.class,
          404,
          AlreadyExistsException.class,
          409,
          CommitFailedException.class,
          409,
          NamespaceNotEmptyException.class,
          409,
          ValidationException.class,
          400,
          ForbiddenException.class,
          403,
          IllegalArgumentException.class,
          400,
          UnsupportedOperationException.class,
          406);

  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
          .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  static {
    RESTSerializers.registerAll(MAPPER);
  }

  public RestCatalogHandler(JdbcCatalog catalog, Map<String, String> clientDefaults) {
    this(catalog, clientDefaults, _ -> false);
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getRawPath().replaceFirst("^/v1/", "");
    respond(exchange, path, exchange.getRequestBody().readAllBytes());
  }

  /** {@code path} is what follows {@code /v1/} and any prefix. */
  public void respond(HttpExchange exchange, String path, byte[] body) throws IOException {
    List<String> parts = Arrays.stream(path.split("/", -1)).map(RESTUtil::decodeString).toList();
    String query =
        Objects.toString(exchange.getRequestURI().getQuery(), "").toLowerCase(Locale.ROOT);
    try {
      String method = exchange.getRequestMethod().replace("HEAD", "GET");
      Object response =
          parts.getFirst().equals(FILE_URI_WAREHOUSE)
              ? addFileScheme(route(method, parts.subList(1, parts.size()), query, body))
              : route(method, parts, query, body);
      sendResponse(exchange, 200, response);
    } catch (RuntimeException e) {
      int status = STATUS_BY_EXCEPTION.getOrDefault(e.getClass(), 500);
      sendError(exchange, status, e.getClass().getSimpleName(), ErrorMessages.format(e));
    }
  }

  // Synchronized, so that no client sees a partial multi-table commit.
  private synchronized @Nullable Object route(
      String method, List<String> path, String query, byte[] body) throws IOException {
    if (path.equals(List.of("config"))) {
      var config = ConfigResponse.builder().withDefaults(new HashMap<>(clientDefaults));
      if (query.equals("warehouse=" + FILE_URI_WAREHOUSE)) {
        config.withOverride("prefix", FILE_URI_WAREHOUSE);
      }
      return config.build();
    }
    if (path.equals(List.of("transactions", "commit"))) {
      commitTransaction(MAPPER.readValue(body, CommitTransactionRequest.class).tableChanges());
      return null;
    }
    if (path.equals(List.of("namespaces"))) {
      return method.equals("POST")
          ? CatalogHandlers.createNamespace(
              catalog, MAPPER.readValue(body, CreateNamespaceRequest.class))
          : CatalogHandlers.listNamespaces(catalog, parseParentNamespace(query));
    }
    if (path.getFirst().equals("namespaces")) {
      return routeInNamespace(
          method, Namespace.of(path.get(1)), path.subList(2, path.size()), query, body);
    }
    throw createUnsupportedException(method, path);
  }

  private @Nullable Object routeInNamespace(
      String method, Namespace namespace, List<String> path, String query, byte[] body)
      throws IOException {
    TableIdentifier table = TableIdentifier.of(namespace, path.size() > 1 ? path.get(1) : "none");
    String resource = path.isEmpty() ? "namespace" : path.getFirst() + "/*".repeat(path.size() - 1);
    // A client also posts the metrics of a scan.
    if (!method.equals("GET") && !resource.equals("tables/*/*")) {
      checkWritable(namespace);
    }
    return switch (method + " " + resource) {
      case "GET namespace" -> CatalogHandlers.loadNamespace(catalog, namespace);
      case "GET tables" -> CatalogHandlers.listTables(catalog, namespace);
      case "POST tables" -> {
        CreateTableRequest request = MAPPER.readValue(body, CreateTableRequest.class);
        yield request.stageCreate()
            ? CatalogHandlers.stageTableCreate(catalog, namespace, request)
            : CatalogHandlers.createTable(catalog, namespace, request);
      }
      case "GET tables/*" -> CatalogHandlers.loadTable(catalog, table, SnapshotMode.ALL);
      case "POST tables/*" ->
          CatalogHandlers.updateTable(
              catalog, table, MAPPER.readValue(body, UpdateTableRequest.class));
      case "DELETE namespace" -> {
        CatalogHandlers.dropNamespace(catalog, namespace);
        yield null;
      }
      case "DELETE tables/*" -> {
        if (query.contains("purgerequested=true")) {
          CatalogHandlers.purgeTable(catalog, table);
        } else {
          CatalogHandlers.dropTable(catalog, table);
        }
        yield null;
      }
      default -> throw createUnsupportedException(method, path);
    };
  }

  /** DuckDB commits every write this way. Atomic unless the JVM dies during the call. */
  private void commitTransaction(List<UpdateTableRequest> changes) {
    for (UpdateTableRequest change : changes) {
      checkWritable(change.identifier().namespace());
      TableMetadata current =
          ((HasTableOperations) catalog.loadTable(change.identifier())).operations().current();
      change.requirements().forEach(requirement -> requirement.validate(current));
    }
    changes.forEach(change -> CatalogHandlers.updateTable(catalog, change.identifier(), change));
  }

  /** Prefixes the local paths of a table and of its metadata file with {@code file://}. */
  private static @Nullable Object addFileScheme(@Nullable Object response) {
    if (!(response instanceof LoadTableResponse table)
        || !table.tableMetadata().location().startsWith("/")) {
      return response;
    }
    ObjectNode json = MAPPER.valueToTree(table);
    json.put("metadata-location", "file://" + table.metadataLocation());
    json.withObjectProperty("metadata")
        .put("location", "file://" + table.tableMetadata().location());
    return json;
  }

  private void checkWritable(Namespace namespace) {
    if (isReadOnly.test(namespace.toString())) {
      throw new ForbiddenException("The namespace %s is read-only in this benchmark.", namespace);
    }
  }

  private static Namespace parseParentNamespace(String query) {
    String parent = query.replaceFirst("^(?:.*\\bparent=([^&]*))?.*$", "$1");
    return parent.isEmpty() ? Namespace.empty() : Namespace.of(parent);
  }

  private static UnsupportedOperationException createUnsupportedException(
      String method, List<String> path) {
    return new UnsupportedOperationException(
        "The embedded catalog has no " + method + " " + String.join("/", path));
  }

  /** Sends 204 instead of 200 if there is no body. */
  static void sendResponse(HttpExchange exchange, int status, @Nullable Object body)
      throws IOException {
    try (exchange) {
      if (body == null || exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(status == 200 ? 204 : status, -1);
        return;
      }
      byte[] json = MAPPER.writeValueAsBytes(body);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(status, json.length);
      exchange.getResponseBody().write(json);
    }
  }

  static void sendError(HttpExchange exchange, int status, String type, String message)
      throws IOException {
    var error = ErrorResponse.builder().responseCode(status).withType(type).withMessage(message);
    sendResponse(exchange, status, error.build());
  }
}
