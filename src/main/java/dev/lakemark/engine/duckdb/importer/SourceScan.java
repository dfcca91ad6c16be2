package dev.lakemark.engine.duckdb.importer;

import static dev.lakemark.spi.Sql.quoteIdentifier;
import static dev.lakemark.spi.Sql.quoteLiteral;
import static java.util.stream.Collectors.joining;

import dev.lakemark.spi.Sql;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.Importer;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.table.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * A relation over source files that have the same schema and the same partition keys.
 *
 * @param relation a FROM item, which also has the column {@link #FILE_COLUMN}
 * @param columns the stored columns in their order, by lower-case name
 */
record SourceScan(
    String relation, List<Importer.SourceFile> files, Map<String, StoredColumn> columns) {
  /** The column with the URI of each row's file. */
  static final String FILE_COLUMN = "lakemark source file";

  /** The reader options that add {@link #FILE_COLUMN}, and no column from the files' paths. */
  static final String FILE_OPTIONS =
      "hive_partitioning = false, filename = " + quoteLiteral(FILE_COLUMN);

  /** A column's name in the files, and DuckDB's name for its type. */
  record StoredColumn(String name, String type) {}

  static SourceScan describe(Session session, String relation, List<Importer.SourceFile> files) {
    Map<String, StoredColumn> columns = new LinkedHashMap<>();
    Map<String, String> types = session.execute("describe from " + relation).toStringMap();
    types.forEach(
        (name, type) -> columns.put(name.toLowerCase(Locale.ROOT), new StoredColumn(name, type)));
    columns.remove(FILE_COLUMN);
    return new SourceScan(relation, files, columns);
  }

  /** Returns the SQL list of the files' URIs, escaped for functions that expand globs. */
  static String formatFileList(List<Importer.SourceFile> files) {
    return files.stream()
        .map(file -> quoteLiteral(Sql.escapeGlob(file.uri())))
        .collect(joining(", ", "[", "]"));
  }

  /**
   * Returns a scan in which DuckDB derives the partition columns itself, and so skips files by
   * them. Returns this scan if DuckDB would read a directory's name differently.
   */
  SourceScan withNativePartitions(List<Column> tableColumns) {
    Set<String> keys = getPartitionKeys();
    if (keys.isEmpty() || !files.stream().allMatch(SourceScan::hasPlainPartitions)) {
      return this;
    }
    Map<String, StoredColumn> allColumns = new LinkedHashMap<>(columns);
    List<String> types = new ArrayList<>();
    for (Column column : tableColumns) {
      if (keys.contains(column.name())) {
        String type = Sql.formatType(column.type());
        allColumns.put(column.name(), new StoredColumn(column.name(), type));
        types.add(quoteLiteral(column.name()) + ": " + quoteLiteral(type));
      }
    }
    if (types.isEmpty()) {
      return this;
    }
    String options =
        FILE_OPTIONS.replace("false", "true") + ", hive_types = {" + String.join(", ", types) + "}";
    return new SourceScan(
        StringUtils.substringBeforeLast(relation, FILE_OPTIONS)
            + options
            + StringUtils.substringAfterLast(relation, FILE_OPTIONS),
        files.stream().map(file -> new Importer.SourceFile(file.uri(), Map.of())).toList(),
        allColumns);
  }

  /** DuckDB reads the text NULL as NULL, and also parses the directories above the table's. */
  private static boolean hasPlainPartitions(Importer.SourceFile file) {
    List<String> directories =
        Stream.of(StringUtils.substringBeforeLast(file.uri(), "/").split("/"))
            .filter(name -> name.contains("="))
            .toList();
    return directories.size() == file.partitionValues().size()
        && directories.stream()
            .allMatch(name -> name.matches("[a-z0-9_]+=(?!(?i:null)$)[^=?\\\\\\n]+"));
  }

  Set<String> getPartitionKeys() {
    return files.getFirst().partitionValues().keySet();
  }

  /** Returns a SELECT that converts each field to its column's type, and fails on any loss. */
  String buildSelect(List<Importer.Field> fields) {
    return fields.stream()
        .map(field -> buildValue(field) + " as " + quoteIdentifier(field.column().name()))
        .collect(joining(", ", "select ", " from " + relation));
  }

  private String buildValue(Importer.Field field) {
    StoredColumn stored = columns.get(field.name());
    boolean isPartitionKey = getPartitionKeys().contains(field.name());
    LosslessCast cast;
    if (stored != null) {
      String value =
          isPartitionKey ? buildCheckedValue(field, stored) : quoteIdentifier(stored.name());
      cast = new LosslessCast(value, stored.type(), field.column());
    } else if (isPartitionKey) {
      cast = new LosslessCast(buildPartitionValue(field.name()), "VARCHAR", field.column());
    } else if (field.isOptional()) {
      return "null::" + Sql.formatType(field.column().type());
    } else {
      throw new EngineException(files.getFirst().uri() + " has no column " + field.name());
    }
    return field.epoch().map(cast::withEpochUnit).orElse(cast).toSql();
  }

  /** Returns the stored value, and fails if the file's path has another value for that column. */
  private String buildCheckedValue(Importer.Field field, StoredColumn stored) {
    return """
    case when (%2$s is null and %1$s is null) or %1$s = try_cast(%2$s as %3$s) then %1$s
    else error(concat(%4$s, coalesce(%1$s::varchar, 'NULL'), '" in ', %5$s,
      ', whose path has another partition value')) end\
    """
        .formatted(
            quoteIdentifier(stored.name()),
            buildPartitionValue(field.name()),
            stored.type(),
            quoteLiteral("its column " + field.column().name() + " holds \""),
            quoteIdentifier(FILE_COLUMN));
  }

  /** The file column is constant within a vector, so DuckDB does this lookup once per vector. */
  private String buildPartitionValue(String key) {
    return "([%1$s]::varchar[])[coalesce(list_position([%2$s], %3$s), error('unexpected file ' || %3$s))]"
        .formatted(
            files.stream()
                .map(file -> file.getPartitionValue(key).map(Sql::quoteLiteral).orElse("null"))
                .collect(joining(", ")),
            files.stream().map(file -> quoteLiteral(file.uri())).collect(joining(", ")),
            quoteIdentifier(FILE_COLUMN));
  }
}
