package dev.lakemark.spi.catalog;

import com.google.common.base.Splitter;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.config.KnownNames;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableLayout.Partition;
import dev.lakemark.spi.table.TableLayout.Transform;
import dev.lakemark.spi.table.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A catalog file's {@code tables} block: partitioning and sort order by table name. */
public record TableLayoutParser(ConfigSection tables, TableFormat format) {
  static final String KEY = "tables";
  private static final String PARTITION_BY = "partition_by";
  private static final String SORT_BY = "sort_by";
  private static final Pattern PARTITION =
      Pattern.compile(
          "(?<plain>\\w+)|(?<unit>year|month|day)s?\\((?<date>\\w+)\\)|bucket\\((?<count>[1-9]\\d{0,4}),(?<key>\\w+)\\)");
  private static final Splitter TOP_LEVEL_COMMA =
      Splitter.onPattern(",(?![^(]*\\))").omitEmptyStrings();

  /** Rejects an entry that applies to no table of any suite. */
  void validate() {
    if (tables.getKeys().isEmpty()) {
      return;
    }
    List<TableSchema> all =
        Suite.loadAll().stream().flatMap(suite -> suite.getTables().stream()).toList();
    tables.rejectUnknownKeys(all.stream().map(TableSchema::name).distinct().toList());
    for (String name : tables.getKeys()) {
      List<TableSchema> candidates =
          all.stream().filter(table -> table.name().equalsIgnoreCase(name)).toList();
      TableLayout layout = parseLayout(tables.getSection(name));
      if (candidates.stream().noneMatch(table -> isApplicable(layout, table))) {
        List<String> known =
            candidates.stream()
                .flatMap(table -> table.getColumnNames().stream())
                .distinct()
                .toList();
        ConfigSection entry = tables.getSection(name);
        for (String column : getColumnNames(layout)) {
          if (!known.contains(column)) {
            var unknown = KnownNames.createUnknownNameException("column", column, known);
            throw entry.createUsageException(String.valueOf(unknown.getMessage()));
          }
        }
        throw entry.createUsageException(
            "the columns must belong to the table of one suite, and year, month and day require a date column");
      }
    }
  }

  boolean hasPartitions() {
    return tables.getKeys().stream()
        .anyMatch(name -> !parseLayout(tables.getSection(name)).partitions().isEmpty());
  }

  /** Suites share table names, so an entry applies only to a table that has its columns. */
  TableLayout getLayout(TableSchema table) {
    TableLayout layout = parseLayout(tables.getSection(table.name()));
    return isApplicable(layout, table) && !layout.equals(TableLayout.DEFAULT)
        ? layout
        : table.layout();
  }

  /** Parses the {@code partition_by} of {@code entry} for {@code table}, in any table format. */
  public static TableLayout parsePartitioning(ConfigSection entry, TableSchema table) {
    var parser = new TableLayoutParser(entry, TableFormat.ICEBERG);
    List<Partition> partitions = new ArrayList<>();
    for (String text : parseList(entry, PARTITION_BY)) {
      Partition parsed = parser.parsePartition(entry, text);
      String column = KnownNames.resolveName("column", parsed.column(), table.getColumnNames());
      partitions.add(new Partition(parsed.transform(), column, parsed.buckets()));
    }
    return new TableLayout(List.copyOf(partitions), List.of(), List.of());
  }

  private static boolean isApplicable(TableLayout layout, TableSchema table) {
    return table.getColumnNames().containsAll(getColumnNames(layout))
        && layout.partitions().stream()
            .filter(partition ->
                partition.transform() != Transform.IDENTITY
                    && partition.transform() != Transform.BUCKET)
            .allMatch(partition ->
                table.columns().contains(new Column(partition.column(), ColumnType.DATE)));
  }

  private static List<String> getColumnNames(TableLayout layout) {
    return Stream.concat(
            layout.partitions().stream().map(Partition::column), layout.sortedBy().stream())
        .toList();
  }

  private TableLayout parseLayout(ConfigSection entry) {
    entry.rejectUnknownKeys(List.of(PARTITION_BY, SORT_BY));
    return new TableLayout(
        parseList(entry, PARTITION_BY).stream().map(text -> parsePartition(entry, text)).toList(),
        parseList(entry, SORT_BY),
        List.of());
  }

  /** Joins the items first, because YAML splits {@code bucket(8, key)} at the comma. */
  private static List<String> parseList(ConfigSection entry, String key) {
    String all =
        String.join(",", entry.getList(key))
            .toLowerCase(Locale.ROOT)
            .replaceAll("\\s*([(),])\\s*", "$1");
    return TOP_LEVEL_COMMA.splitToStream(all).distinct().toList();
  }

  private Partition parsePartition(ConfigSection entry, String text) {
    Matcher matcher = PARTITION.matcher(text);
    if (!matcher.matches()) {
      throw entry.createInvalidValueException(
          PARTITION_BY, "a column, year(c), month(c), day(c) or bucket(n, c)", text);
    }
    if (format == TableFormat.PARQUET) {
      throw entry.createUsageException(
          "plain Parquet tables support sort_by, but not partition_by");
    }
    if (matcher.group("plain") != null) {
      return new Partition(Transform.IDENTITY, text, 0);
    }
    if (format == TableFormat.DELTA) {
      throw entry.createInvalidValueException(PARTITION_BY, "a plain column on Delta", text);
    }
    if (matcher.group("unit") == null) {
      int bucketCount = Integer.parseInt(matcher.group("count"));
      return new Partition(Transform.BUCKET, matcher.group("key"), bucketCount);
    }
    Transform unit = Transform.valueOf(matcher.group("unit").toUpperCase(Locale.ROOT));
    return new Partition(unit, matcher.group("date"), 0);
  }
}
