package dev.lakemark.docs;

import static java.util.Comparator.comparingInt;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * A command in a fenced code block.
 *
 * @param program {@code lakemark}, or {@code java} with its class path and main class
 */
record DocumentedCommand(MarkdownPage page, String program, String arguments) {
  /** A command ends at a line break, comment, pipe or closing parenthesis. */
  private static final Pattern COMMAND =
      Pattern.compile("\\b(lakemark(?= )|java -jar \\S+|java -cp \\S+ \\S+)([^\\n|&)]*)");

  private static final String ANSWER_FILE_HEADER = "lakemark answer 1";
  private static final Set<MarkdownPage> TUTORIAL =
      Set.of(MarkdownPage.README, new MarkdownPage(Path.of("docs/getting-started.md")));

  private static final String CLOUD = "(s3|gs)://|s3tables|adls\\.yml";
  private static final String PUBLISHED = "Taxi|ClickBench|--suite (taxi|clickbench)";
  private static final String NEEDS_INSTALLATION =
      "clickhouse|polars|deltars|daft|sail|trino|duckdb-1";
  private static final String SLOW =
      "spark|Tpcds|--suite tpcds|TpchScore|TpchRefresh|--benchmark analytical|Ingest|ConcurrentWriters|MetadataScale|TaxiLarge|ClickBench|--memory-cap|--repeats|--precision|--input|s3sim,|source,";

  enum TestMode {
    RUN,
    DRY_RUN,
    MOCK_CLOUD,
    MOCK_MIRROR
  }

  /** Returns the tutorial's commands, then benchmark runs, then commands that read results. */
  static List<DocumentedCommand> listAll() {
    return MarkdownPage.listAll().stream()
        .flatMap(page -> page.getCodeBlocks().stream().flatMap(block -> parseBlock(page, block)))
        .sorted(comparingInt(command -> command.isTutorial() ? 0 : command.readsResults() ? 2 : 1))
        .toList();
  }

  private static Stream<DocumentedCommand> parseBlock(MarkdownPage page, String block) {
    String lines = block.replaceAll("(?m)(^| )#.*", "").replace("\\\n", " ");
    return COMMAND
        .matcher(lines)
        .results()
        .filter(match -> !match.group().equals(ANSWER_FILE_HEADER))
        .map(match ->
            new DocumentedCommand(
                page, match.group(1), StringUtils.normalizeSpace(match.group(2))));
  }

  TestMode getTestMode() {
    if (isTutorial() || hasArgument("--dry-run")) {
      return TestMode.RUN;
    }
    if (hasArgument(CLOUD)) {
      return TestMode.MOCK_CLOUD;
    }
    if (runsBenchmarks() && hasArgument(NEEDS_INSTALLATION)) {
      return TestMode.DRY_RUN;
    }
    if (hasArgument(PUBLISHED) && !hasArgument("--synthetic|--input")) {
      return TestMode.MOCK_MIRROR;
    }
    return runsBenchmarks() && hasArgument(SLOW) ? TestMode.DRY_RUN : TestMode.RUN;
  }

  /** Excludes the EC2 example on the same page, which runs a whole suite on Spark. */
  boolean isTutorial() {
    return TUTORIAL.contains(page) && !hasArgument("/mnt/lakemark");
  }

  /** Returns whether this runs benchmarks. Subcommands start with a lower-case name. */
  boolean runsBenchmarks() {
    return !hasArgument("^[a-z]");
  }

  boolean hasArgument(String regex) {
    return Pattern.compile(regex).matcher(arguments).find();
  }

  private boolean readsResults() {
    return hasArgument("^(plot|compare|history|report|export|convert|clean)\\b");
  }

  @Override
  public String toString() {
    return page.file() + ": " + program + " " + arguments;
  }
}
