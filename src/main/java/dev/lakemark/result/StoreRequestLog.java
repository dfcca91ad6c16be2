package dev.lakemark.result;

import dev.lakemark.io.JsonLines;
import dev.lakemark.result.StatementRecord.Scope;
import dev.lakemark.spi.storage.StoreRequest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The requests that one measured execution of a step sent to a simulated store: a line of
 * requests.jsonl. Times are microseconds since the epoch.
 *
 * @param requestCount the number of requests and catalog calls, including those beyond {@link
 *     #MAX_REQUEST_COUNT}
 * @param requests the first {@link #MAX_REQUEST_COUNT} of them, by start
 */
public record StoreRequestLog(
    String runId,
    String step,
    Scope scope,
    long startMicros,
    long endMicros,
    int requestCount,
    List<StoreRequest> requests) {
  public static final int MAX_REQUEST_COUNT = 2000;

  /** The stored form. Each of {@code requests} has the fields of {@link #encodeRequest}. */
  private record Line(
      @Nullable String runId,
      @Nullable String step,
      @Nullable Scope scope,
      long startUs,
      long durationUs,
      int requestCount,
      @Nullable List<String> keys,
      @Nullable List<String> requests) {}

  public StoreRequestLog {
    requests = requests.stream().limit(MAX_REQUEST_COUNT).toList();
  }

  /** Returns the log of {@code row}, whose step sent {@code requests}. */
  public static StoreRequestLog of(Execution row, List<StoreRequest> requests) {
    long start = ChronoUnit.MICROS.between(Instant.EPOCH, row.start());
    // The duration excludes untimed work within the step, but the requests' times include it.
    long end = start + row.nanos() / 1000 + row.metrics().find(Metric.TRANSIT_US).orElse(0L);
    Scope scope = Scope.of(row.partOf(), row.metrics());
    return new StoreRequestLog(
        row.run().id(), row.step(), scope, start, end, requests.size(), requests);
  }

  /** Returns the logs of an invocation. Skips damaged lines, and accepts a missing file. */
  public static List<StoreRequestLog> read(InvocationDirectory directory) {
    return openFile(directory).readNew().stream()
        .filter(Objects::nonNull)
        .flatMap(line -> decodeLine(line).stream())
        .toList();
  }

  public void appendTo(InvocationDirectory directory) {
    Map<String, Integer> indexByKey = new LinkedHashMap<>();
    List<String> encoded = new ArrayList<>();
    for (StoreRequest request : requests) {
      int keyIndex = indexByKey.computeIfAbsent(request.key(), _ -> indexByKey.size());
      encoded.add(encodeRequest(request, keyIndex));
    }
    List<String> keys = List.copyOf(indexByKey.keySet());
    long duration = endMicros - startMicros;
    openFile(directory)
        .append(new Line(runId, step, scope, startMicros, duration, requestCount, keys, encoded));
  }

  private String encodeRequest(StoreRequest request, int keyIndex) {
    return "%s %s %s %s %s %s %s %s %s"
        .formatted(
            request.type(),
            request.fileKind(),
            keyIndex,
            request.startMicros() - startMicros,
            request.firstByteMicros() - startMicros,
            request.endMicros() - startMicros,
            request.byteCount(),
            request.status(),
            request.sentByCatalog() ? 1 : 0);
  }

  private static Optional<StoreRequestLog> decodeLine(Line line) {
    if (line.runId == null
        || line.step == null
        || line.scope == null
        || line.keys == null
        || line.requests == null
        || line.keys.contains(null)
        || line.requests.contains(null)) {
      return Optional.empty();
    }
    List<StoreRequest> requests = new ArrayList<>();
    try {
      for (String request : line.requests) {
        requests.add(decodeRequest(request.split(" ", -1), line.keys, line.startUs));
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
      return Optional.empty();
    }
    long end = line.startUs + line.durationUs;
    return Optional.of(
        new StoreRequestLog(
            line.runId, line.step, line.scope, line.startUs, end, line.requestCount, requests));
  }

  private static StoreRequest decodeRequest(String[] fields, List<String> keys, long startMicros) {
    return new StoreRequest(
        StoreRequest.Type.valueOf(fields[0]),
        keys.get(Integer.parseInt(fields[2])),
        StoreRequest.FileKind.valueOf(fields[1]),
        startMicros + Long.parseLong(fields[3]),
        startMicros + Long.parseLong(fields[4]),
        startMicros + Long.parseLong(fields[5]),
        Long.parseLong(fields[6]),
        Integer.parseInt(fields[7]),
        fields[8].equals("1"));
  }

  private static JsonLines<Line> openFile(InvocationDirectory directory) {
    return new JsonLines<>(directory.path().resolve("requests.jsonl"), Line.class);
  }
}
