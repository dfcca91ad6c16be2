package dev.lakemark.docs;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.testing.CliRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks that the documentation names no class that was renamed, moved or deleted. */
class ClassNamesTest {
  private static final Pattern TYPE_DECLARATION =
      Pattern.compile("\\b(?:class|interface|enum|record) ([A-Z]\\w*)");

  /** Matches {@code Name} and {@code a.b.Name}, with an optional annotation sign and member. */
  private static final Pattern CLASS_REFERENCE =
      Pattern.compile(
          "@?(?:dev\\.lakemark\\.)?(?!org\\.|sun\\.)((?:[a-z]+\\.)*[A-Z][a-z]\\w*)(?:\\.\\w+)*(?:\\(.*\\))?");

  /** Names of other projects, and values, that look like class names. */
  private static final Set<String> EXTERNAL_NAMES =
      Set.of(
          "Airport_fee",
          "Analytical",
          "AuxCounters",
          "AwsDataCatalog",
          "Benchmark",
          "Calendar",
          "ClickBench",
          "Connection",
          "Daft",
          "DataLakeCatalog",
          "DatapunkReporter",
          "Date32",
          "DateTime64",
          "DuckDB",
          "DuckLakeMetadata",
          "EventDate",
          "FabricSpark",
          "Load",
          "MaxQueryExecutionPollingIntervalMillis",
          "MinQueryExecutionPollingIntervalMillis",
          "Param",
          "Polars",
          "Sail",
          "Scope",
          "ServiceLoader",
          "Setup",
          "Spark",
          "SynapseSpark",
          "TimeZone",
          "Unknown");

  private static final Set<String> declaredNames = new HashSet<>();

  /** Collects each type's simple name, and its name with the package below dev.lakemark. */
  @BeforeAll
  static void collectDeclaredNames() throws IOException {
    for (String root : List.of("src", "docs/examples")) {
      try (Stream<Path> files = Files.walk(Path.of(root))) {
        files
            .filter(file -> file.toString().endsWith(".java"))
            .forEach(ClassNamesTest::addDeclaredNames);
      }
    }
  }

  /** Excludes the changelog, whose upgrade steps name removed classes. */
  static Stream<MarkdownPage> listPages() {
    return MarkdownPage.listAll().stream().filter(page -> !page.file().endsWith("CHANGELOG.md"));
  }

  @ParameterizedTest
  @MethodSource("listPages")
  void everyNamedClassExists(MarkdownPage page) {
    Set<String> unknownNames =
        page.getCodeSpans().stream()
            .map(CLASS_REFERENCE::matcher)
            .filter(Matcher::matches)
            .map(matcher -> matcher.group(1))
            .filter(name -> !declaredNames.contains(name) && !EXTERNAL_NAMES.contains(name))
            .collect(toSet());
    assertThat(unknownNames).as("class names in %s", page.file()).isEmpty();
  }

  private static void addDeclaredNames(Path sourceFile) {
    String source = CliRunner.readFile(sourceFile);
    String packageName = StringUtils.substringBetween(source, "package dev.lakemark.", ";");
    TYPE_DECLARATION
        .matcher(source)
        .results()
        .map(match -> match.group(1))
        .forEach(name -> declaredNames.addAll(List.of(name, packageName + "." + name)));
  }
}
