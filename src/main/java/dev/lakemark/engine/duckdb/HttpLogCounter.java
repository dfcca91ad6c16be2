package dev.lakemark.engine.duckdb;

import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.RestCatalogConfig;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.storage.RequestCounter;
import dev.lakemark.spi.storage.RequestHistory;
import dev.lakemark.spi.storage.StoreRequest;
import dev.lakemark.spi.storage.StoreRequest.FileKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/**
 * Counts requests in DuckDB's HTTP log, which has an entry for each attempt. The log stays in
 * memory for one iteration, and only counts leave this class. The counters of httpfs are cheaper,
 * but only the profiler shows them, without listings and with rounded sizes.
 */
final class HttpLogCounter implements RequestCounter {
  /**
   * A cast by field name gives NULL for {@code request_body_length}, which old versions lack.
   * DuckDB 1.5's {@code duckdb_logs_parsed} omits new entries after a truncation.
   */
  private static final String LOG_QUERY =
      """
      select
        request.type,
        request.url,
        epoch_us(request.start_time),
        coalesce(try_cast(regexp_extract(response.status, '\\d+$') as integer), 0),
        coalesce(
          if(
            request.type = 'GET',
            try_cast(
              [entry.value for entry in map_entries(response.headers)
                if lower(entry.key) = 'content-length'][1] as bigint),
            cast(request as struct(type varchar, request_body_length bigint)).request_body_length),
          %s)
      from (
        select unnest(parse_duckdb_log_message('HTTP', message))
        from duckdb_logs(denormalized_table = false)
        where type = 'HTTP')
      """
          .formatted(RequestHistory.UNKNOWN_BYTE_COUNT);

  private final Session session;
  private final List<String> catalogUrls;
  private Optional<RequestHistory> history = Optional.empty();

  private HttpLogCounter(Session session, List<String> catalogUrls) {
    this.session = session;
    this.catalogUrls = catalogUrls;
  }

  /** Returns empty if the log would miss some of the requests for {@code handle}. */
  static Optional<RequestCounter> start(Session session, NamespaceHandle handle) {
    if (handle instanceof NamespaceHandle.Delta) {
      // The Delta kernel reads and writes the transaction log with its own client.
      return Optional.empty();
    }
    try {
      session.execute("call enable_logging('HTTP', storage = 'memory')");
      session.execute("call truncate_duckdb_logs()");
    } catch (EngineException _) {
      // The version has no such log, or a setting such as lock_configuration forbids it.
      return Optional.empty();
    }
    return Optional.of(new HttpLogCounter(session, listCatalogUrls(handle)));
  }

  private static List<String> listCatalogUrls(NamespaceHandle handle) {
    List<String> urls = new ArrayList<>();
    if (handle instanceof NamespaceHandle.Iceberg iceberg) {
      urls.add(Strings.CS.removeEnd(iceberg.catalog().uri().toString(), "/") + "/v1/");
      if (iceberg.catalog().auth() instanceof RestCatalogConfig.OAuth2 oauth) {
        urls.add(oauth.tokenUri().toString());
      }
    }
    return urls;
  }

  @Override
  public void stop() {
    try {
      session.execute("call disable_logging()");
      QueryResult log = session.execute(LOG_QUERY);
      session.execute("call truncate_duckdb_logs()");
      List<StoreRequest> requests = new ArrayList<>();
      for (int row = 0; row < log.getRowCount(); row++) {
        if (catalogUrls.stream().noneMatch(log.getString(row, 1)::startsWith)) {
          requests.add(parseEntry(log, row));
        }
      }
      history = Optional.of(new RequestHistory(requests));
    } catch (EngineException _) {
      // A fatal error has invalidated the database, or this version's log has other fields.
    }
  }

  @Override
  public Map<String, Long> getCounts(Instant start, Instant end) {
    return history.map(all -> all.selectInterval(start, end).countByColumn()).orElse(Map.of());
  }

  private static StoreRequest parseEntry(QueryResult log, int row) {
    String url = log.getString(row, 1);
    // DuckDB 2.0 redacts the query string, so only the path tells a bucket from an object.
    String path = StringUtils.substringBefore(url, '?');
    boolean isBucket = path.endsWith("/") && url.contains("?");
    StoreRequest.Type type =
        switch (log.getString(row, 0)) {
          case "GET" -> isBucket ? StoreRequest.Type.LIST : StoreRequest.Type.GET;
          case "HEAD" -> StoreRequest.Type.HEAD;
          case "DELETE" -> StoreRequest.Type.DELETE;
          default -> isBucket ? StoreRequest.Type.DELETE : StoreRequest.Type.PUT;
        };
    // A POST starts or completes a multipart upload, or deletes objects. It has no object content.
    long byteCount = log.getString(row, 0).equals("POST") ? 0 : log.getLong(row, 4);
    long start = log.getLong(row, 2);
    int status = (int) log.getLong(row, 3);
    return new StoreRequest(
        type, path, FileKind.of(type, path), start, start, start, byteCount, status, false);
  }
}
