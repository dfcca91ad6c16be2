package dev.lakemark.verify;

import dev.lakemark.config.ErrorMessages;
import dev.lakemark.dataset.DatasetSource;
import dev.lakemark.dataset.RefreshSequence;
import dev.lakemark.io.Directories;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.io.JsonLines;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.verify.ExpectedResultProvider.SourcedResult;
import dev.lakemark.verify.ReferenceEngine.ReferenceQueryException;
import dev.lakemark.verify.compare.AnswerFile;
import dev.lakemark.verify.compare.ExpectedResult;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The answer files of one dataset: those in the jar, and those cached in the work directory. */
public final class ExpectedResultStore {
  private static final String DIRECTORY_NAME = "answers";

  /** Increment it when the same inputs give a different result, to invalidate the cache. */
  private static final int CACHE_VERSION = 2;

  private final ScaleFactor scale;
  private final DatasetSource source;
  private final RefreshSequence refreshSequence;
  private final Path workDirectory;
  final Function<VerificationQuery, ReferenceEngineSupplier> engineSelector;
  private final ShippedAnswers shipped;

  private final Map<String, ReferenceQueryException> failuresByKey = new HashMap<>();
  private @Nullable JsonLines<Failure> sharedFailures;
  private boolean usesArchives = true;

  private record Failure(String key, String message, boolean timedOut) {}

  public ExpectedResultStore(
      DatasetSource source,
      ScaleFactor scale,
      RefreshSequence refreshSequence,
      Path workDirectory,
      Function<VerificationQuery, ReferenceEngineSupplier> engineSelector) {
    shipped = new ShippedAnswers(source, scale, refreshSequence);
    this.scale = scale;
    this.source = source;
    this.refreshSequence = refreshSequence;
    this.workDirectory = workDirectory;
    this.engineSelector = engineSelector;
  }

  /** Lists the cached answer files of every suite and scale factor. */
  public static List<Path> listCachedFiles(Path workDirectory) {
    String name = ".+-[0-9a-f]{32}\\." + AnswerFile.EXTENSION;
    return Directories.listFilesRecursively(workDirectory.resolve(DIRECTORY_NAME)).stream()
        .filter(file -> file.getFileName().toString().matches(name))
        .toList();
  }

  DatasetSource getSource() {
    return source;
  }

  public ShippedAnswers getShippedAnswers() {
    return shipped;
  }

  /** Makes the shipped archives count as missing, so that their answers are computed again. */
  public void ignoreArchives() {
    usesArchives = false;
  }

  /** Returns {@code query} at the lowest refresh count at which its tables have the same rows. */
  public VerificationQuery minimizeRefreshCount(VerificationQuery query) {
    return query.refreshCount() == 0 || !query.laggingTables().isEmpty()
        ? query
        : query.withRefreshCount(
            refreshSequence.findLastInputModification(query.sql(), query.refreshCount()));
  }

  /** Does not parse a shipped file. */
  boolean contains(VerificationQuery query) {
    return shipped.readFile(query).isPresent()
        || readArchivedText(query).isPresent()
        || readCached(query).isPresent();
  }

  Optional<SourcedResult> find(VerificationQuery query) {
    return shipped
        .readFile(query)
        .or(() -> readArchivedText(query))
        .map(text ->
            new SourcedResult(AnswerFile.parse(text).expectedResult(), "the shipped answers"))
        .or(() ->
            readCached(query).map(result -> new SourcedResult(result, describeSource(query))));
  }

  void save(VerificationQuery query, ExpectedResult result) {
    getCacheFile(query).writeString(new AnswerFile(computeCacheKey(query), result).format());
  }

  /** Exchanges failures through {@code file}, so that no other process repeats an attempt. */
  public void shareFailures(Path file) {
    sharedFailures = new JsonLines<>(file, Failure.class);
  }

  /** Records that the result cannot be computed, so that it is not attempted twice. */
  void saveFailure(VerificationQuery query, ReferenceQueryException failure) {
    String key = computeCacheKey(query);
    failuresByKey.put(key, failure);
    if (sharedFailures != null) {
      sharedFailures.append(new Failure(key, ErrorMessages.format(failure), failure.isTimeout()));
    }
  }

  Optional<ReferenceQueryException> findFailure(VerificationQuery query) {
    if (sharedFailures != null) {
      for (Failure failure : sharedFailures.readNew()) {
        failuresByKey.putIfAbsent(
            failure.key, new ReferenceQueryException(failure.message, failure.timedOut));
      }
    }
    return Optional.ofNullable(failuresByKey.get(computeCacheKey(query)));
  }

  /** Returns a digest of the exact data, statements and engine that the result depends on. */
  private String computeCacheKey(VerificationQuery query) {
    return Fingerprints.of(
        CACHE_VERSION,
        source.getFingerprint(),
        refreshSequence.getFingerprint(query.refreshCount()),
        query.refreshCount() == 0 ? "" : digestRefreshFunctions(query.refreshCount()),
        new TreeMap<>(query.laggingTables()),
        engineSelector.apply(query).configuration().get(),
        query.write() == null ? query.sql() : query.write().sql() + ";\n" + query.sql());
  }

  /** The sequence's own fingerprint covers the refresh sets, but not bundled SQL's whitespace. */
  private String digestRefreshFunctions(int refreshCount) {
    return Fingerprints.of(
        refreshSequence.getRoundSteps(1).stream()
            .limit(refreshCount)
            .map(change -> change.function().toQuery().loadSql(List.of()))
            .toArray());
  }

  private String describeSource(VerificationQuery query) {
    ReferenceEngineSupplier engine = engineSelector.apply(query);
    return "answers computed "
        + (engine.isDefault() ? "" : "by " + engine.name() + " ")
        + "from "
        + source.getDescription()
        + (query.refreshCount() > 0 ? " and the refresh sets" : "");
  }

  /** Another reference engine must compute its own answers, to be independent of the default. */
  private Optional<String> readArchivedText(VerificationQuery query) {
    return usesArchives && engineSelector.apply(query).isDefault()
        ? shipped.readArchived(query)
        : Optional.empty();
  }

  private Optional<ExpectedResult> readCached(VerificationQuery query) {
    try {
      return getCacheFile(query).readString().map(text -> AnswerFile.parse(text).expectedResult());
    } catch (LakemarkException _) {
      return Optional.empty();
    }
  }

  private Location getCacheFile(VerificationQuery query) {
    ReferenceEngineSupplier engine = engineSelector.apply(query);
    String directory =
        source.getName() + "/sf" + scale + (engine.isDefault() ? "" : "/by-" + engine.name());
    String name = query.name() + "-" + computeCacheKey(query) + "." + AnswerFile.EXTENSION;
    return new LocalLocation(workDirectory.resolve(DIRECTORY_NAME)).resolve(directory + "/" + name);
  }
}
