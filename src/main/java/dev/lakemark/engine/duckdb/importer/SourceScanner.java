package dev.lakemark.engine.duckdb.importer;

import static dev.lakemark.engine.duckdb.importer.SourceScan.FILE_COLUMN;
import static dev.lakemark.engine.duckdb.importer.SourceScan.FILE_OPTIONS;
import static dev.lakemark.engine.duckdb.importer.SourceScan.formatFileList;
import static dev.lakemark.spi.Sql.quoteIdentifier;
import static dev.lakemark.spi.Sql.quoteLiteral;
import static java.util.stream.Collectors.joining;

import dev.lakemark.spi.Sql;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.Importer;
import dev.lakemark.spi.engine.Importer.SourceFile;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.source.TextLayout;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Builds DuckDB relations over the files of an import. */
record SourceScanner(Session session) {
  private static final String TRAILING_COLUMN = "after the last field";

  /** Calls {@code action} with scans that together cover {@code source}, and rewords its errors. */
  <T> T withScans(Importer.Source source, Function<List<SourceScan>, T> action) {
    try {
      return action.apply(
          switch (source) {
            case Importer.Parquet parquet -> scanParquet(parquet.files());
            case Importer.Typed typed -> scanTyped(typed);
            case Importer.Text text -> List.of(scanText(text));
            case Importer.Csv csv -> List.of(scanCsv(csv));
          });
    } catch (EngineException.OutOfMemory e) {
      throw e;
    } catch (EngineException e) {
      throw new EngineException(simplifyErrorMessage(String.valueOf(e.getMessage())), e);
    }
  }

  /** Returns one scan per schema, because one scan casts its files to common types unchecked. */
  private List<SourceScan> scanParquet(List<SourceFile> files) {
    String sql =
        """
        select file_name, md5(list(concat_ws('|', name, type, repetition_type,
          num_children, converted_type, scale, precision, logical_type))::varchar)
        from parquet_schema(%s) group by file_name\
        """
            .formatted(formatFileList(files));
    Map<String, String> schemaDigests = session.execute(sql).toStringMap();
    return scanGroups(
        files,
        file -> schemaDigests.getOrDefault(file.uri(), file.uri()),
        list -> "read_parquet(%s, %s)".formatted(list, FILE_OPTIONS));
  }

  private List<SourceScan> scanTyped(Importer.Typed source) {
    boolean isCsv = source.format().equals(TableFormat.CSV);
    return scanGroups(
        source.files(),
        _ -> "",
        list ->
            isCsv
                ? buildCsvRelation(list, source.layout())
                : buildJsonRelation(list, source.layout()));
  }

  /**
   * Reads text and casts it. DuckDB 2.0 pushes a cast into read_csv, where it replaces the declared
   * type, so a query's cast of the decimal 1.50 to text would return the file's own spelling.
   */
  private static String buildCsvRelation(String fileList, TextLayout layout) {
    String casts =
        layout.columns().stream()
            .map(column ->
                "%1$s::%2$s as %1$s"
                    .formatted(quoteIdentifier(column.name()), Sql.formatType(column.type())))
            .collect(joining(", "));
    return "(select * replace (%s) from read_csv(%s, %s, header = true, quote = '\"', escape = '\"', delim = %s, %s))"
        .formatted(
            casts,
            fileList,
            formatColumnsOption(layout, _ -> ColumnType.TEXT),
            quoteLiteral(String.valueOf(layout.delimiter())),
            FILE_OPTIONS);
  }

  private static String buildJsonRelation(String fileList, TextLayout layout) {
    return "read_json(%s, %s, records = true, format = '%s', %s)"
        .formatted(
            fileList,
            formatColumnsOption(layout, Column::type),
            layout.isMultiline() ? "array" : "newline_delimited",
            FILE_OPTIONS);
  }

  private static String formatColumnsOption(
      TextLayout layout, Function<Column, ColumnType> getType) {
    return layout.columns().stream()
        .map(column ->
            quoteLiteral(column.name())
                + ": "
                + quoteLiteral(Sql.formatType(getType.apply(column))))
        .collect(joining(", ", "auto_detect = false, columns = {", "}"));
  }

  /** {@code buildRelation} is given the SQL list of a group's files. */
  private List<SourceScan> scanGroups(
      List<SourceFile> files,
      Function<SourceFile, String> getSchema,
      UnaryOperator<String> buildRelation) {
    Map<List<Object>, List<SourceFile>> groups = new LinkedHashMap<>();
    for (SourceFile file : files) {
      List<Object> key = List.of(getSchema.apply(file), file.partitionValues().keySet());
      groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(file);
    }
    return groups.values().stream()
        .map(group ->
            SourceScan.describe(session, buildRelation.apply(formatFileList(group)), group))
        .toList();
  }

  private SourceScan scanCsv(Importer.Csv csv) {
    List<SourceFile> files = List.of(new SourceFile(csv.file().toString(), Map.of()));
    String relation =
        "read_csv(%s, header = true, all_varchar = true, delim = ',', quote = '\"', escape = '\"', %s)"
            .formatted(formatFileList(files), FILE_OPTIONS);
    return SourceScan.describe(session, relation, files);
  }

  private SourceScan scanText(Importer.Text text) {
    String scan =
        "read_csv(%s, header = false, auto_detect = false, quote = '', escape = '', %s, "
            .formatted(formatFileList(text.files()), FILE_OPTIONS);
    List<String> names = new ArrayList<>(text.columns());
    QueryResult firstLine =
        session.execute(
            "select len(string_split(line, '|')) from "
                + scan
                + "delim = chr(1), columns = {line: 'varchar'}) where line is not null limit 1");
    String filter = "";
    if (firstLine.getRowCount() > 0 && firstLine.getLong(0, 0) > names.size()) {
      filter =
          " where case when coalesce(trim(%s), '') = '' then true else error('a line has more than %s fields in ' || %s) end"
              .formatted(
                  quoteIdentifier(TRAILING_COLUMN), names.size(), quoteIdentifier(FILE_COLUMN));
      names.add(TRAILING_COLUMN);
    }
    String columns =
        names.stream().map(name -> quoteLiteral(name) + ": 'varchar'").collect(joining(", "));
    String relation = "(from %sdelim = '|', columns = {%s})%s)".formatted(scan, columns, filter);
    return SourceScan.describe(session, relation, text.files());
  }

  /** Removes DuckDB's suggestions, which concern options that the user cannot set. */
  private static String simplifyErrorMessage(String message) {
    return message
        .replaceFirst("^Invalid Input Error: ", "")
        .replaceFirst(
            "(?s)The CSV Parser state machine reached an invalid state.*",
            "its line ends may be mixed; use only LF or only CRLF")
        .replaceFirst(
            "(?s).*?on Line: (\\d+).*Invalid unicode.*\n\\s*file = ([^\n]*).*",
            "line $1 of $2 is not UTF-8; if the file is Latin-1, convert it with"
                + " iconv -f ISO-8859-1 -t UTF-8")
        .replaceFirst("Original Line: .*", "")
        .replaceFirst("(?s)Possible (fixes|Solution).*?\n\\s*file = ([^\n]*).*", "in $2")
        .strip();
  }
}
