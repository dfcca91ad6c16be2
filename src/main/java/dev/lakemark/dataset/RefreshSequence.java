package dev.lakemark.dataset;

import static dev.lakemark.dataset.DatasetStore.REFRESH_SETS_DIRECTORY;

import com.google.common.base.Suppliers;
import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.generate.GenerateOptions;
import dev.lakemark.dataset.generate.GenerationExecutor;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.ResourceLoader;
import dev.lakemark.spi.engine.Capability.Transactions;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.DatasetSpec;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.RefreshFunction;
import dev.lakemark.spi.suite.RefreshSpec;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * The ordered refresh functions of a suite, round by round. The number of functions applied so far,
 * the refresh count, identifies the contents of the tables.
 */
public final class RefreshSequence {
  private final Suite suite;
  private final ScaleFactor scale;
  private final RunOptions options;
  private final ProgressListener progress;
  private final Map<Integer, DatasetSpec> specs = new HashMap<>();
  private final Map<Integer, Dataset> refreshSets = new HashMap<>();
  private final List<String> fingerprints = new ArrayList<>(List.of(""));
  private final Supplier<Boolean> hasOverriddenFunction =
      Suppliers.memoize(() ->
          getRefreshSpec().getFunctions().stream()
              .anyMatch(function -> isOverridden(function.toQuery())));

  /** The refresh function that is applied after {@code refreshCount} earlier ones. */
  public record RefreshStep(int refreshCount, RefreshFunction function, int round) {}

  /** A step with its files and statements resolved. */
  public interface PreparedRefresh {
    /** Returns the number of commits. */
    int apply();
  }

  public RefreshSequence(
      Suite suite, ScaleFactor scale, RunOptions options, ProgressListener progress) {
    this.suite = suite;
    this.scale = scale;
    this.options = options;
    this.progress = progress;
  }

  public int getRefreshCount(int roundCount) {
    if (roundCount == 0) {
      return 0;
    }
    int maxRoundCount = getRefreshSpec().getMaxRoundCount(scale);
    if (roundCount > maxRoundCount) {
      throw new UsageException(
          "%s at SF %s has at most %s refresh rounds, not %s."
              .formatted(suite.getTitle(), scale, maxRoundCount, roundCount));
    }
    return roundCount * getRefreshSpec().getFunctions().size();
  }

  public RefreshStep getStep(int refreshCount) {
    List<RefreshFunction> functions = getRefreshSpec().getFunctions();
    int round = refreshCount / functions.size() + 1;
    return new RefreshStep(refreshCount, functions.get(refreshCount % functions.size()), round);
  }

  /** Returns the name of {@code step} in time.csv. */
  public String getStepName(RefreshStep step) {
    return getRefreshSpec().getStepName(step.function(), step.round());
  }

  public List<RefreshStep> getRoundSteps(int round) {
    return IntStream.range(getRefreshCount(round - 1), getRefreshCount(round))
        .mapToObj(this::getStep)
        .toList();
  }

  /** Returns the tables that a round modifies. */
  public List<TableSchema> getModifiedTables() {
    List<RefreshFunction> functions = getRefreshSpec().getFunctions();
    return getTables(functions.stream().flatMap(each -> each.modifiedTables().stream()).toList());
  }

  public List<TableSchema> getTables(List<String> names) {
    return suite.getTables().stream().filter(table -> names.contains(table.name())).toList();
  }

  /** Returns the refresh count at the latest change of {@code table} so far, or 0. */
  public int findLastModification(String table, int refreshCount) {
    int earliest = refreshCount;
    while (earliest > 0 && !getStep(earliest - 1).function().modifiedTables().contains(table)) {
      earliest--;
    }
    return earliest;
  }

  /** Returns the modified tables that {@code sql} names, even if only in a comment or literal. */
  public List<String> findModifiedInputs(String sql) {
    return getModifiedTables().stream()
        .map(TableSchema::name)
        .filter(
            name -> Pattern.compile("(?i)\\b" + Pattern.quote(name) + "\\b").matcher(sql).find())
        .toList();
  }

  /**
   * Returns the refresh count at the latest change so far of a table that {@code sql} names, or 0.
   * An overridden function may change any table.
   */
  public int findLastInputModification(String sql, int refreshCount) {
    return hasOverriddenFunction.get()
        ? refreshCount
        : findModifiedInputs(sql).stream()
            .mapToInt(table -> findLastModification(table, refreshCount))
            .max()
            .orElse(0);
  }

  /** Returns a hash of the data and SQL of the first {@code refreshCount} steps; empty for 0. */
  public String getFingerprint(int refreshCount) {
    while (fingerprints.size() <= refreshCount) {
      RefreshStep step = getStep(fingerprints.size() - 1);
      String statements = getFingerprintText(step.function().toQuery());
      String data = Datasets.computeFingerprint(getRefreshSetSpec(step.round()), scale);
      fingerprints.add(Fingerprints.of(fingerprints.getLast(), data, statements));
    }
    return fingerprints.get(refreshCount);
  }

  /** Returns overridden SQL verbatim, and bundled SQL with whitespace normalized as in markers. */
  private static String getFingerprintText(Query function) {
    String sql = function.loadSql(List.of());
    return isOverridden(function) ? sql : StringUtils.normalizeSpace(sql);
  }

  private static boolean isOverridden(Query function) {
    String path = function.directory() + "/" + function.name() + ".sql";
    return !ResourceLoader.read(path).equals(ResourceLoader.readBundled(path));
  }

  /** Generates the missing refresh sets of the first {@code refreshCount} functions. */
  public void ensureRefreshSets(int refreshCount) {
    IntStream.range(0, refreshCount).forEach(count -> ensureRefreshSet(getStep(count).round()));
  }

  /** Returns the refresh set of {@code round}, generating it if it is missing. */
  public Dataset ensureRefreshSet(int round) {
    return refreshSets.computeIfAbsent(round, _ -> ensureChangeSet(getRefreshSetSpec(round)));
  }

  /** Returns the dataset of changes {@code spec}, which is stored where the engine can read it. */
  public Dataset ensureChangeSet(DatasetSpec spec) {
    String dataDir = options.data().dataDir();
    Location location =
        dataDir == null
            ? new LocalLocation(Datasets.getDirectory(options.workDir(), spec, scale))
            : Location.of(dataDir).resolve(REFRESH_SETS_DIRECTORY).resolve(spec.getName());
    GenerationExecutor executor = GenerationExecutor.createLocal(options.workDir());
    return Datasets.ensureDataset(
        location, spec, scale, GenerateOptions.defaults(), executor, progress);
  }

  /** Resolves the files and statements of {@code step}, so that this is not timed. */
  public PreparedRefresh prepareStep(
      RefreshStep step, CatalogConnection connection, Function<Query, String> dialect) {
    Dataset refreshSet = ensureRefreshSet(step.round());
    Map<TableSchema, List<String>> sources = new LinkedHashMap<>();
    refreshSet.getSpec().getTables().stream()
        .filter(table -> step.function().sourceTables().contains(table.name()))
        .forEach(table -> sources.put(table, refreshSet.getFileLocations(table.name())));
    List<String> statements =
        RefreshFunction.splitStatements(dialect.apply(step.function().toQuery()));
    boolean singleTransaction = getRefreshSpec().prefersSingleTransaction();
    return () -> {
      sources.forEach(connection.getCapability(Transactions.class)::stageFiles);
      if (singleTransaction) {
        return connection.getCapability(Transactions.class).executeInTransaction(statements);
      }
      statements.forEach(connection.getSession()::execute);
      return statements.size();
    };
  }

  private DatasetSpec getRefreshSetSpec(int round) {
    Path directory = options.data().updateDir();
    RefreshSpec spec = getRefreshSpec();
    return specs.computeIfAbsent(
        round,
        _ -> directory == null ? spec.getRefreshSet(round) : spec.loadRefreshSet(round, directory));
  }

  private RefreshSpec getRefreshSpec() {
    return suite
        .getRefreshSpec()
        .orElseThrow(() -> new UsageException(suite.getTitle() + " has no refresh rounds."));
  }
}
