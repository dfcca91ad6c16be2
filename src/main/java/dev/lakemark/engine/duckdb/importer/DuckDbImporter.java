package dev.lakemark.engine.duckdb.importer;

import static dev.lakemark.spi.Sql.quoteIdentifier;
import static dev.lakemark.spi.Sql.quoteLiteral;
import static java.util.stream.Collectors.joining;

import dev.lakemark.result.store.ResultStore.Source;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.engine.Importer;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.table.StoredType;
import dev.lakemark.spi.table.TableSchema;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.openjdk.jmh.results.Result;

/** Imports with one COPY statement per output file. */
public final class DuckDbImporter implements Importer {
  private static final int SAMPLE_ROW_COUNT = 10_000;

  private final Session session;
  private final SourceScanner scanner;

  public DuckDbImporter(Session session) {
    this.session = session;
    scanner = new SourceScanner(session);
    // Casts from zoned timestamps use the session's time zone.
    session.execute("set timezone = 'UTC'");
  }

  /** Returns the SELECT that the import of {@code files} as {@code table} copies, for a view. */
  public static String buildSelect(Session session, TableSchema table, TableSnapshot.Files files) {
    Source source =
        files
            .textLayout()
            .<Source>map(layout -> new Typed(files.format(), files.getSourceFiles(), layout))
            .orElseGet(() -> new Parquet(files.getSourceFiles()));
    List<Field> fields =
        table.columns().stream()
            .map(column ->
                new Field(
                    column,
                    column.name().toLowerCase(Locale.ROOT),
                    /* isOptional= */ true,
                    Optional.empty(),
                    /* mayBePadded= */ false))
            .toList();
    return new SourceScanner(session)
        .withScans(
            source,
            scans ->
                scans.stream()
                    .map(scan -> scan.withNativePartitions(table.columns()).buildSelect(fields))
                    .collect(joining(" union all ")));
  }

  @Override
  public Map<String, Set<String>> getColumnTypes(Source source) {
    Map<String, Set<String>> types = new LinkedHashMap<>();
    List<SourceScan> scans = scanner.withScans(source, Function.identity());
    for (SourceScan scan : scans) {
      scan.columns()
          .forEach((name, column) ->
              types
                  .computeIfAbsent(name, _ -> new LinkedHashSet<>())
                  .add(isBinary(scan, column) ? BINARY_TYPE : column.type()));
    }
    types.forEach((name, columnTypes) -> {
      if (!scans.stream().allMatch(scan -> scan.columns().containsKey(name))) {
        columnTypes.add(StoredType.NULL_TYPE);
      }
    });
    return types;
  }

  private boolean isBinary(SourceScan scan, SourceScan.StoredColumn column) {
    String sql =
        "select 1 from (select %1$s from %2$s where %1$s is not null limit %3$s) where try(decode(%1$s)) is null limit 1"
            .formatted(quoteIdentifier(column.name()), scan.relation(), SAMPLE_ROW_COUNT);
    return column.type().equals("BLOB") && session.execute(sql).getRowCount() > 0;
  }

  @Override
  public long countRows(Source source) {
    ToLongFunction<SourceScan> rowCount =
        scan -> session.execute("select count(*) from " + scan.relation()).getLong(0, 0);
    return scanner.withScans(source, groups -> groups.stream().mapToLong(rowCount).sum());
  }

  @Override
  public Result copyToParquet(Source source, Function<Set<String>, List<Field>> fields, Path file) {
    return scanner.withScans(
        source,
        groups -> {
          Set<String> names = new HashSet<>();
          for (SourceScan scan : groups) {
            names.addAll(scan.columns().keySet());
            names.addAll(scan.getPartitionKeys());
          }
          List<Field> expectedFields = fields.apply(names);
          if (source instanceof Parquet) {
            groups.forEach(scan ->
                new ParquetPrecisionCheck(session, scan).requireLosslessRead(expectedFields));
          }
          return writeParquet(groups, expectedFields, file);
        });
  }

  @Override
  public long exportTable(TableSchema table, Path file) {
    String columns =
        Sql.formatColumns(
            table,
            column ->
                "cast(%1$s as %2$s) as %1$s"
                    .formatted(quoteIdentifier(column.name()), Sql.formatType(column.type())));
    return session
        .execute(
            "copy (select %s from %s) to %s (format parquet, use_tmp_file false, return_files)"
                .formatted(columns, quoteIdentifier(table.name()), quoteLiteral(file.toString())))
        .getLong(0, 0);
  }

  @Override
  public void writeAsCsv(Path parquet, Path csv) {
    session.execute(
        "copy (from read_parquet(%s, hive_partitioning = false)) to %s (format csv, header, use_tmp_file false, return_files)"
            .formatted(
                quoteLiteral(Sql.escapeGlob(parquet.toString())), quoteLiteral(csv.toString())));
  }

  private Result writeParquet(List<SourceScan> groups, List<Field> fields, Path file) {
    String select =
        groups.stream().map(scan -> scan.buildSelect(fields)).collect(joining(" union all "));
    List<String> textColumns =
        fields.stream().filter(Field::mayBePadded).map(field -> field.column().name()).toList();
    // The sample rules out most columns, which saves a second pass over all rows.
    List<String> candidates = findPaddedColumns(textColumns, select + " limit " + SAMPLE_ROW_COUNT);
    List<String> paddedColumns = findPaddedColumns(candidates, select);
    String selectList =
        fields.stream()
            .map(field -> field.column().name())
            .map(name ->
                (paddedColumns.contains(name) ? "rtrim(%1$s, ' ') as %1$s" : "%1$s")
                    .formatted(quoteIdentifier(name)))
            .collect(joining(", "));
    QueryResult written =
        session.execute(
            "copy (select %s from (%s)) to %s (format parquet, use_tmp_file false, return_files)"
                .formatted(selectList, select, quoteLiteral(file.toString())));
    return new Result(written.getLong(0, 0), paddedColumns);
  }

  /** Returns the {@code columns} that are padded CHAR in the rows of {@code select}. */
  private List<String> findPaddedColumns(List<String> columns, String select) {
    if (columns.isEmpty()) {
      return columns;
    }
    QueryResult padded =
        session.execute(
            columns.stream()
                .map(DuckDbImporter::buildPaddingTest)
                .collect(joining(", ", "select ", " from (" + select + ")")));
    return columns.stream().filter(name -> padded.getLong(0, columns.indexOf(name)) == 1).toList();
  }

  /** One value with one trailing blank is not padding: a street may be called "6th ". */
  private static String buildPaddingTest(String column) {
    return """
    (min(length(%1$s)) = max(length(%1$s)) and bool_or(suffix(%1$s, ' '))
      and (min(%1$s) <> max(%1$s) or bool_or(suffix(%1$s, '  '))))::integer\
    """
        .formatted(quoteIdentifier(column));
  }
}
