package dev.lakemark.report.html;

import com.google.common.collect.Lists;
import dev.lakemark.report.DisplayFormat;
import dev.lakemark.report.html.StepModelMapper.StringPool;
import dev.lakemark.result.RunResult;
import dev.lakemark.result.StoreRequestLog;
import dev.lakemark.spi.config.Secrets;
import dev.lakemark.spi.storage.StoreRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Maps a step's requests to a bounded number of bars. */
final class TimelineMapper {
  private static final int MAX_KEY_LENGTH = 140;

  final StringPool labels = new StringPool(500_000, "(key omitted; see requests.jsonl)");

  /** Only requests of one category share a bar. */
  private record Category(String kind, boolean isInChain, boolean isFailed) {}

  /** Returns at most {@code maxBarCount} bars, plus one for each category. */
  ReportModel.Timeline toModel(StoreRequestLog log, int maxBarCount) {
    RequestChain chain = RequestChain.of(log);
    Set<StoreRequest> chained = Set.copyOf(chain.requests());
    Map<Category, List<StoreRequest>> categories =
        RunResult.groupBy(
            log.requests(),
            request ->
                new Category(
                    getKind(request), chained.contains(request), RequestChain.isFailed(request)));
    // Small categories, such as the chain, keep a bar per request, and the others share the rest.
    List<Map.Entry<Category, List<StoreRequest>>> smallestFirst =
        new ArrayList<>(categories.entrySet());
    smallestFirst.sort(Comparator.comparingInt(entry -> entry.getValue().size()));
    List<ReportModel.Bar> bars = new ArrayList<>();
    int remainingCount = categories.size();
    for (Map.Entry<Category, List<StoreRequest>> entry : smallestFirst) {
      int barCount = Math.max(1, (maxBarCount - bars.size()) / remainingCount--);
      Lists.partition(entry.getValue(), Math.ceilDiv(entry.getValue().size(), barCount))
          .forEach(batch -> bars.add(toBar(entry.getKey(), batch, log.startMicros())));
    }
    bars.sort(Comparator.comparingDouble(ReportModel.Bar::start));
    return new ReportModel.Timeline(
        log.runId(),
        toMillis((double) (log.endMicros() - log.startMicros())),
        chain.describe(),
        chain.findFirstDataMillis().orElse(null),
        log.requestCount(),
        log.requests().size(),
        bars);
  }

  private ReportModel.Bar toBar(Category category, List<StoreRequest> batch, long originMicros) {
    long start = batch.stream().mapToLong(StoreRequest::startMicros).min().orElseThrow();
    long span = batch.stream().mapToLong(StoreRequest::endMicros).max().orElseThrow() - start;
    double waitMicros = batch.stream().mapToLong(r -> r.firstByteMicros() - r.startMicros()).sum();
    double totalMicros = batch.stream().mapToLong(r -> r.endMicros() - r.startMicros()).sum();
    double waitFraction = totalMicros > 0 ? Math.clamp(waitMicros / totalMicros, 0, 1) : 0;
    return new ReportModel.Bar(
        category.kind(),
        toMillis((double) (start - originMicros)),
        toMillis(span * waitFraction),
        toMillis(span * (1 - waitFraction)),
        batch.stream().mapToLong(StoreRequest::byteCount).sum(),
        labels.add(batch.size() == 1 ? formatLabel(batch.getFirst()) : batch.size() + " requests"),
        category.isInChain() ? Boolean.TRUE : null,
        category.isFailed() ? Boolean.TRUE : null);
  }

  /** Keeps the end of a long key, which names the table and the file. */
  private static String formatLabel(StoreRequest request) {
    String key = DisplayFormat.sanitize(Secrets.redact(request.key()));
    return (request.type() == StoreRequest.Type.CATALOG ? "Catalog: " : request.type() + " ")
        + (key.length() > MAX_KEY_LENGTH ? "…" + StringUtils.right(key, MAX_KEY_LENGTH) : key)
        + (request.status() >= 400 ? " (HTTP " + request.status() + ")" : "")
        + (request.sentByCatalog() && request.type() != StoreRequest.Type.CATALOG
            ? ", sent by the catalog"
            : "");
  }

  private static String getKind(StoreRequest request) {
    Enum<?> kind =
        request.type() == StoreRequest.Type.CATALOG ? request.type() : request.fileKind();
    return kind.name().toLowerCase(Locale.ROOT);
  }

  private static double toMillis(double micros) {
    return Math.round(micros / 10) / 100.0;
  }
}
