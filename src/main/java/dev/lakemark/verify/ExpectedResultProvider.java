package dev.lakemark.verify;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.lakemark.config.ErrorMessages;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.dataset.generate.GeneratedSource;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.verify.ReferenceEngine.ReferenceQueryException;
import dev.lakemark.verify.compare.ExpectedResult;
import dev.lakemark.verify.compare.TiedRowLookup;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Provides the expected results on one dataset: shipped, else cached, else computed by the
 * reference engine. A result is used only for the exact data and SQL that it was computed from.
 */
public final class ExpectedResultProvider {
  private final ExpectedResultStore store;
  private final Supplier<Dataset> dataset;
  private final String task;

  private final ProgressListener progress;
  private final Map<VerificationQuery, SourcedResult> resultsByQuery = new HashMap<>();

  private @Nullable Consumer<List<VerificationQuery>> delegate;

  /** An expected result with a description of its source. */
  public record SourcedResult(ExpectedResult result, String source) {}

  /** {@code task} is the name under which {@code progress} shows the computation. */
  public ExpectedResultProvider(
      ExpectedResultStore store,
      Supplier<Dataset> dataset,
      String task,
      ProgressListener progress) {
    this.dataset = dataset;
    this.store = store;
    this.task = task;
    this.progress = progress;
  }

  public ExpectedResultStore getStore() {
    return store;
  }

  /**
   * Has {@code otherProcess} compute what the default reference engine would. It must use the same
   * cache and {@linkplain ExpectedResultStore#shareFailures failure file}.
   */
  public void delegateTo(Consumer<List<VerificationQuery>> otherProcess) {
    delegate = otherProcess;
  }

  public SourcedResult getExpectedResult(VerificationQuery query) {
    return resultsByQuery.computeIfAbsent(
        store.minimizeRefreshCount(query),
        key -> store.find(key).orElseGet(() -> computeAndGet(key)));
  }

  /**
   * Verifies rows that match an expected result with a {@link ExpectedResult#findCaveat()}. Returns
   * the difference that the reference engine finds, the empty string if there is none, or empty if
   * it cannot decide.
   */
  public Optional<String> verifyTiedRows(VerificationQuery query, QueryResult actual) {
    try {
      return TiedRowLookup.buildSql(query.sql(), actual)
          .map(sql -> new VerificationQuery(query.name() + "_lookup", sql, query.refreshCount()))
          .flatMap(lookup -> TiedRowLookup.compareRows(getExpectedResult(lookup).result(), actual));
    } catch (ReferenceQueryException _) {
      return Optional.empty();
    }
  }

  /**
   * Computes the results that are neither shipped nor cached, in one batch. A query that the
   * reference engine cannot run fails only when its result is requested.
   */
  public void computeMissing(List<VerificationQuery> queries) {
    computeAll(findMissing(queries));
  }

  /**
   * Creates the dataset. If that runs the generator, it also computes the missing checksums that
   * {@code queries} depend on, which saves reading the files again.
   */
  public void createDataset(List<VerificationQuery> queries) {
    Map<VerificationQuery, ChecksumGenerator> generators = new HashMap<>();
    if (store.getSource() instanceof GeneratedSource source) {
      List<VerificationQuery> missing = findMissing(queries);
      source.setTableDecorator(table -> {
        VerificationQuery query = VerificationQuery.forChecksum(table.schema());
        boolean isNeeded =
            missing.stream().anyMatch(other -> other.isChecksumOf(table.schema()))
                && store.engineSelector.apply(query).isDefault()
                && !store.contains(query);
        return isNeeded
            ? generators.computeIfAbsent(query, _ -> new ChecksumGenerator(table))
            : table;
      });
    }
    var _ = dataset.get();
    generators.forEach((query, generator) ->
        generator
            .findChecksum()
            .ifPresent(checksum -> store.save(query, ExpectedResult.of(checksum))));
  }

  /** Returns the queries without a shipped or cached result, by ascending refresh count. */
  public List<VerificationQuery> findMissing(List<VerificationQuery> queries) {
    return queries.stream()
        .map(store::minimizeRefreshCount)
        .distinct()
        .filter(query -> !resultsByQuery.containsKey(query) && !store.contains(query))
        .sorted(Comparator.comparingInt(VerificationQuery::refreshCount))
        .toList();
  }

  private SourcedResult computeAndGet(VerificationQuery query) {
    computeAll(List.of(query));
    return store.find(query).orElseThrow(() -> store.findFailure(query).orElseThrow());
  }

  private void computeAll(List<VerificationQuery> queries) {
    queries.stream()
        .filter(query -> store.findFailure(query).isEmpty())
        .collect(groupingBy(store.engineSelector, LinkedHashMap::new, toList()))
        .forEach(this::computeWith);
  }

  private void computeWith(ReferenceEngineSupplier supplier, List<VerificationQuery> queries) {
    if (delegate != null && supplier.isDefault()) {
      delegate.accept(queries);
      recordNotComputed(supplier, findMissing(queries));
      return;
    }
    if (supplier.factory().isEmpty()) {
      recordNotComputed(supplier, queries);
      return;
    }
    int index = 0;
    while (index < queries.size()) {
      try (ReferenceEngine engine = supplier.factory().get().get()) {
        new LiveRowVerifier(store, engine, progress).confirmTables(supplier.name());
        store
            .getSource()
            .getSuite()
            .getPipeline()
            .filter(_ -> supplier.isDefault())
            .ifPresent(pipeline -> engine.shareSubqueries(pipeline.listSharedSubqueries()));
        do {
          progress.updateProgress(task, index, queries.size());
          computeResult(engine, queries.get(index++));
        } while (index < queries.size() && engine.canCompute(queries.get(index)));
      }
    }
    progress.updateProgress(task, queries.size(), queries.size());
  }

  private void recordNotComputed(
      ReferenceEngineSupplier supplier, List<VerificationQuery> queries) {
    for (VerificationQuery query : queries) {
      if (store.findFailure(query).isEmpty()) {
        String message =
            "The reference engine %s has not computed the expected result of %s, and is not started beside a measured engine."
                .formatted(supplier.name(), query.name());
        store.saveFailure(query, new ReferenceQueryException(message, /* timedOut= */ false));
      }
    }
  }

  private void computeResult(ReferenceEngine engine, VerificationQuery query) {
    ReferenceQueryException failure;
    try {
      if (findOrScan(query).isEmpty()) {
        store.save(query, engine.computeExpectedResult(query, this::findOrScan));
      }
      return;
    } catch (ReferenceQueryException e) {
      failure = e;
    } catch (OutOfMemoryError e) {
      String message =
          "The expected result of " + query.name() + " does not fit into the Java heap.";
      failure = new ReferenceQueryException(message, e);
    }
    store.saveFailure(query, failure);
    progress.printMessage(ErrorMessages.format(failure));
  }

  /** Returns a stored result, or else scans and stores the checksum of a generated table. */
  private Optional<ExpectedResult> findOrScan(VerificationQuery query) {
    Optional<ExpectedResult> stored = store.find(query).map(SourcedResult::result);
    if (stored.isPresent()
        || query.refreshCount() > 0
        || !(store.getSource() instanceof GeneratedSource source)
        || !store.engineSelector.apply(query).isDefault()) {
      return stored;
    }
    Optional<ExpectedResult> scanned =
        source.getSuite().getTables().stream()
            .filter(query::isChecksumOf)
            .findFirst()
            .flatMap(table -> new FileChecksum().compute(table, dataset.get()))
            .map(ExpectedResult::of);
    scanned.ifPresent(result -> store.save(query, result));
    return scanned;
  }
}
