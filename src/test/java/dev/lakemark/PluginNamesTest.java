package dev.lakemark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.spi.config.Plugins;
import dev.lakemark.spi.engine.EngineFactory;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.storage.LocalLocation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.junit.jupiter.api.Test;

/** Checks that the names of registered engines and suites appear only in their packages. */
class PluginNamesTest {
  private static final Path MAIN = Path.of("src/main/java/dev/lakemark");
  private static final Path BENCH = Path.of("src/jmh/java/dev/lakemark");

  /** jdbc is also the name of Java's interface to any database. */
  private static final List<String> ENGINES =
      Plugins.loadAll(EngineFactory.class).stream()
          .filter(type -> type.getClass().getName().startsWith("dev.lakemark.engine."))
          .map(EngineFactory::getName)
          .filter(name -> !name.equals("jdbc"))
          .toList();

  /** Path prefixes of the files that may mention an engine name, but not compare against it. */
  private static final List<String> ALLOWED_PATH_PREFIXES =
      List.of(
          // The extension point for table formats on Spark.
          "spi/spark/",
          // Defaults, and text for users.
          "config/BenchmarkConfig",
          "config/RunOptions",
          "bench/state/",
          "cli/",
          "suite/clickbench/ClickBenchSuite",
          // DuckLake is read through DuckDB's functions, and AWS's catalog files have keys for
          // Athena.
          "catalog/ducklake/",
          "catalog/iceberg/hosted/",
          // Addresses of other projects' files and hosts, and the library that makes TPC-DS's rows.
          "storage/DefaultLocationFactory",
          "suite/tpcds/",
          "suite/clickbench/PublishedHits");

  private static final Pattern IMPORT_OR_COMMENT =
      Pattern.compile("(?m)^(import |package |\\s*(/?\\*|//)).*");

  @Test
  void engineNamesAppearOnlyInEnginePackages() {
    assertThat(
            findMatches(
                compileNamePattern(ENGINES),
                file ->
                    !file.startsWith("engine/")
                        && ALLOWED_PATH_PREFIXES.stream().noneMatch(file::startsWith)))
        .isEmpty();
  }

  @Test
  void sharedEngineCodeHasNoEngineNames() {
    assertThat(
            findMatches(
                compileNamePattern(ENGINES),
                file -> file.matches("(spi/)?engine/((jdbc|python)/)?\\w+\\.java")))
        .isEmpty();
  }

  @Test
  void onlyEnginePackagesCompareEngineNames() {
    assertThat(findMatches(compileComparisonPattern(ENGINES), file -> !file.startsWith("engine/")))
        .isEmpty();
  }

  @Test
  void enginesAndDatasetsHaveNoSuiteNames() {
    List<String> suites = Suite.loadAll().stream().map(Suite::getName).toList();
    // metadata is also the term for what table formats and Parquet footers store.
    List<String> names =
        suites.stream().map(name -> name.equals("metadata") ? "MetadataSuite" : name).toList();
    Predicate<String> isChecked = file -> file.matches("(engine|dataset|parquet)/.*");
    assertThat(findMatches(compileNamePattern(names), isChecked)).isEmpty();
    assertThat(findMatches(compileComparisonPattern(suites), isChecked)).isEmpty();
  }

  @Test
  void patternsMatchKnownExamples() {
    assertThat(findMatches(compileNamePattern(ENGINES), file -> true))
        .contains(
            "engine/trino/TrinoEngineFactory.java: trino",
            "engine/duckdb/DuckDbEngineFactory.java: DuckDb");
    assertThat(
            List.of(
                "name.equals(\"spark\")",
                "\"duckdb\".equalsIgnoreCase(name)",
                "case \"trino\" ->",
                "name.startsWith(\"polars\")"))
        .allMatch(compileComparisonPattern(ENGINES).asPredicate());
    assertThat("isNamedAfter DELTA")
        .doesNotContainPattern(compileNamePattern(List.of("daft", "elt")));
  }

  /** Matches one of {@code names} as a word or as part of a camel-case identifier. */
  private static Pattern compileNamePattern(List<String> names) {
    return Pattern.compile(
        "((?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:" + String.join("|", names) + ")(?![a-z])");
  }

  private static Pattern compileComparisonPattern(List<String> names) {
    String literal = "\"(" + String.join("|", names) + ")\"";
    return Pattern.compile(
        "(equals\\w*\\(|startsWith\\(|contains\\(|matches\\(|case )\\s*%1$s|%1$s\\s*(\\.|::)equals"
            .formatted(literal));
  }

  private static List<String> findMatches(Pattern pattern, Predicate<String> fileFilter) {
    List<String> hits = new ArrayList<>();
    for (Path root : List.of(MAIN, BENCH)) {
      for (Path path : Directories.listFilesRecursively(root)) {
        String file = FilenameUtils.separatorsToUnix(root.relativize(path).toString());
        if (fileFilter.test(file)) {
          String code =
              IMPORT_OR_COMMENT
                  .matcher(new LocalLocation(path).readString().orElseThrow())
                  .replaceAll("");
          pattern.matcher(code).results().forEach(hit -> hits.add(file + ": " + hit.group()));
        }
      }
    }
    return hits;
  }
}
