package dev.lakemark.result;

import dev.lakemark.catalog.state.TableLoader;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.config.Secrets;
import dev.lakemark.spi.storage.StorageService;
import dev.lakemark.spi.suite.Suite;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * One benchmark of one suite on one engine, catalog and scale factor: a row of logs.csv. An unknown
 * value is the empty string.
 *
 * @param id 32 hex digits
 * @param invocation the name of the invocation directory
 * @param benchmark the benchmark kind, such as load or analytical
 * @param dataset the fingerprint of the data
 * @param writer the engine that wrote the tables, or {@code generator}
 */
public record Run(
    String id,
    String invocation,
    String suite,
    String benchmark,
    ScaleFactor scale,
    String namespace,
    String instanceType,
    String label,
    String engine,
    String engineVersion,
    String tableFormat,
    String catalogService,
    String catalogName,
    String catalogRegion,
    String storageService,
    String storageRegion,
    String dataset,
    String writer) {

  /** Redacts {@code label}, which is null in a corrupt journal. */
  public Run {
    if (label != null) {
      label = Secrets.redact(label);
    }
  }

  /** Creates a run from the text of each of its columns other than the scale factor. */
  public static Run fromColumns(ScaleFactor scale, Function<RunColumn, String> values) {
    return new Run(
        values.apply(RunColumn.RUN_ID),
        values.apply(RunColumn.INVOCATION),
        values.apply(RunColumn.SUITE),
        values.apply(RunColumn.BENCHMARK),
        scale,
        values.apply(RunColumn.NAMESPACE),
        values.apply(RunColumn.BENCH_INSTANCE_TYPE),
        values.apply(RunColumn.LABEL),
        values.apply(RunColumn.ENGINE),
        values.apply(RunColumn.ENGINE_VERSION),
        values.apply(RunColumn.TABLE_FORMAT),
        values.apply(RunColumn.CATALOG_SERVICE),
        values.apply(RunColumn.CATALOG_NAME),
        values.apply(RunColumn.CATALOG_REGION),
        values.apply(RunColumn.STORAGE_SERVICE),
        values.apply(RunColumn.STORAGE_REGION),
        values.apply(RunColumn.DATASET),
        values.apply(RunColumn.WRITER));
  }

  /** {@code target} is the key of the run's entry in environment.json. */
  public static String computeId(String invocation, String suite, String kind, String target) {
    return Fingerprints.of(invocation, suite, kind, target);
  }

  public Run with(RunColumn column, String value) {
    return fromColumns(scale, other -> other == column ? value : other.getValue(this));
  }

  /** Returns the name of the suite without the suffix that marks synthetic data. */
  public String getBaseSuite() {
    return suite.replace(Suite.SYNTHETIC_SUFFIX, "");
  }

  /** Removes the namespace from {@code text}, since it differs between otherwise equal targets. */
  public String maskNamespace(String text) {
    return namespace.isEmpty()
        ? text
        : text.replaceAll("(?<!\\w)" + Pattern.quote(namespace) + "(?!\\w)", "<ns>");
  }

  /**
   * Returns the writer if it separates this run's series from that of the engine's own tables, and
   * otherwise "". A suite with a registered table has only one writer.
   */
  public String getSeparateWriter() {
    boolean isSeparate =
        writer != null
            && !writer.isEmpty()
            && !writer.equals(engine)
            && Suite.loadAll().stream()
                .noneMatch(
                    each -> each.getName().equals(suite) && !TableLoader.of(each).needsDataset());
    return isSeparate ? writer : "";
  }

  /** Returns the text that follows the catalog in a name, unless {@code writer} is empty. */
  public static String formatWriterSuffix(String writer) {
    return writer.isEmpty() ? "" : " written by " + writer;
  }

  public boolean hasSimulatedStore() {
    return storageService.equalsIgnoreCase(StorageService.S3_SIMULATED.toString());
  }

  public String getShortId() {
    return StringUtils.left(id, 8);
  }
}
