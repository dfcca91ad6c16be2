package dev.lakemark.admin;

import dev.lakemark.admin.TableFinder.FoundTable;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.custom.CustomSuiteParser;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.report.DisplayFormat;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.DataSizes;
import dev.lakemark.spi.source.SourceContext;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.verify.TableChecksum;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Writes a commented suite file and a first query for the tables that were found. */
public final class SuiteFileWriter {
  private static final int MAX_NAME_LENGTH = 50;

  /**
   * One line of {@code tables}.
   *
   * @param firstQuery empty if the table cannot be used, so that its line is commented out
   */
  public record Entry(
      String name, Location location, String description, Optional<String> firstQuery) {}

  private final Path file;
  private final RunOptions options;
  private final Path queryDirectory;
  private final Set<String> names = new HashSet<>();

  /** Throws if {@code file} or its query directory exists. */
  public SuiteFileWriter(Path file, RunOptions options) {
    this.options = options;
    this.file = file.toAbsolutePath().normalize();
    queryDirectory = this.file.resolveSibling(FilenameUtils.getBaseName(file.toString()) + "-sql");
    for (Path path : List.of(this.file, queryDirectory)) {
      if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
        throw new UsageException(path + " exists. Name another file with --output.");
      }
    }
  }

  public Path getQueryFile() {
    return queryDirectory.resolve("first.sql");
  }

  /** Returns the tables that the file names. */
  public List<Entry> writeSuite(List<FoundTable> tables, SourceContext context) {
    List<Entry> entries = new ArrayList<>();
    for (FoundTable table : tables) {
      requireOutputOutside(table.location());
      entries.addAll(describeTables(table, context));
    }
    String query =
        entries.stream()
            .flatMap(entry -> entry.firstQuery().stream())
            .findFirst()
            .orElseThrow(() ->
                new UsageException(
                    entries.isEmpty()
                        ? "The catalog has no table."
                        : entries.getFirst().description()));
    String lines = entries.stream().map(this::formatEntry).collect(Collectors.joining("\n"));
    AtomicFiles.writeString(getQueryFile(), query);
    AtomicFiles.writeString(file, formatSuite(lines));
    return entries;
  }

  private String formatSuite(String tableLines) {
    return """
    # A Lakemark suite. Its tables are only read. Relative paths start from this file.
    tables:
    %s
      # items: {catalog: prod.yml, table: shop.items, snapshot: 4711}
    queries: %s    # one SELECT in each .sql file
    # writes: dml    # one INSERT, UPDATE, DELETE or MERGE in each .sql file, timed on a clone
    # parameters: {day: 2026-07-01}    # replaces ${day} in the SQL
    # ignore_columns: [orders.comment]
    """
        .formatted(tableLines, quoteScalar(queryDirectory.getFileName().toString()));
  }

  private void requireOutputOutside(Location table) {
    if (table.getLocalPath().filter(file::startsWith).isPresent()) {
      throw new UsageException(
          "%s would be inside the table %s. Name another file with --output."
              .formatted(file, table.getAddress()));
    }
  }

  private List<Entry> describeTables(FoundTable found, SourceContext context) {
    Location location = found.location();
    try {
      Location address =
          found.format().map(format -> format.suggestAddress(location)).orElse(location);
      return found
          .format()
          .flatMap(format -> format.listTableNames(location, context))
          .map(listed -> listed.stream().map(name -> describeListedTable(name, address)).toList())
          .orElseGet(() -> List.of(describeTable(createName(location), address)));
    } catch (LakemarkException e) {
      return List.of(createUnusableEntry(createName(location), location, e));
    }
  }

  /** The name selects the table, so it cannot be changed. */
  private Entry describeListedTable(String name, Location location) {
    return names.add(name)
        ? describeTable(name, location)
        : new Entry(name, location, "Another table has this name.", Optional.empty());
  }

  private Entry describeTable(String name, Location location) {
    try {
      SourceTable table = CustomSuiteParser.resolveTable(file, name, location, options);
      String description =
          "%s, %s in %s"
              .formatted(
                  table.getFormat().getDisplayName(),
                  DataSizes.format(table.files().totalBytes()),
                  DisplayFormat.formatCount(table.files().dataFiles().size(), "data file"));
      return new Entry(name, location, description, Optional.of(buildQuery(table.schema())));
    } catch (LakemarkException e) {
      return createUnusableEntry(name, location, e);
    }
  }

  private static Entry createUnusableEntry(
      String name, Location location, LakemarkException cause) {
    return new Entry(name, location, ErrorMessages.format(cause), Optional.empty());
  }

  /** Counts rows by a column that every engine can group by, and that needs no quotes. */
  private static String buildQuery(TableSchema table) {
    Set<ColumnType> types =
        Set.of(ColumnType.TEXT, ColumnType.DATE, ColumnType.INTEGER, ColumnType.BIGINT);
    List<String> partitionColumns = table.layout().getIdentityPartitionColumns();
    return table.columns().stream()
        .filter(column -> types.contains(column.type()) && TableChecksum.isPlainName(column.name()))
        .map(Column::name)
        .min(Comparator.comparing(name -> !partitionColumns.contains(name)))
        .map(name ->
            """
            select %1$s, count(*) as row_count
            from %2$s
            where %1$s is not null
            group by %1$s
            order by row_count desc, %1$s
            limit 10
            """
                .formatted(name, table.name()))
        .orElse("select count(*) as row_count\nfrom " + table.name() + "\n");
  }

  /** Returns a unique SQL name after the last element of {@code location}. */
  private String createName(Location location) {
    String stem = StringUtils.substringBefore(FilenameUtils.getName(location.getAddress()), ".");
    String word = StringUtils.stripAccents(stem).toLowerCase(Locale.ROOT).replaceAll("\\W+", "_");
    String base = StringUtils.left(word, MAX_NAME_LENGTH);
    if (!base.matches("[a-z].*") || !TableChecksum.isPlainName(base)) {
      base = "table_" + base;
    }
    String name = base;
    for (int suffix = 2; !names.add(name); suffix++) {
      name = base + "_" + suffix;
    }
    return name;
  }

  private String formatEntry(Entry entry) {
    Path directory = file.resolveSibling("");
    String path =
        entry
            .location()
            .getLocalPath()
            .filter(local -> local.startsWith(directory))
            .map(local -> directory.relativize(local).toString())
            .orElse(entry.location().getAddress());
    return "  %s%s: %s    # %s"
        .formatted(
            entry.firstQuery().isPresent() ? "" : "# ",
            quoteScalar(entry.name()),
            quoteScalar(path),
            StringUtils.normalizeSpace(entry.description()));
  }

  private static String quoteScalar(String text) {
    if (text.matches("[\\w/][\\w./=-]*") && !text.equalsIgnoreCase("null")) {
      return text;
    }
    DumperOptions style = new DumperOptions();
    style.setDefaultScalarStyle(DumperOptions.ScalarStyle.DOUBLE_QUOTED);
    style.setSplitLines(false);
    return new Yaml(style).dump(text).strip();
  }
}
