package dev.lakemark.verify;

import static dev.lakemark.spi.Sql.quoteIdentifier;
import static java.util.stream.Collectors.joining;

import dev.lakemark.spi.Sql;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import java.util.List;

/**
 * A {@link TableChecksum} with a further column, the sum of each row's MD5 hash. Unlike the
 * checksum, it depends on every character, byte, nested value and fraction of a second. Only the
 * default reference engine runs its SQL, which gives the same result in each of its versions.
 */
public final class TableDigest {
  private TableDigest() {}

  public static String buildSql(TableSchema table) {
    // A table format may store a wider integer, or a timestamp with a zone.
    String casts =
        Sql.formatColumns(
            table,
            column ->
                "cast(%1$s as %2$s) as %1$s"
                    .formatted(quoteIdentifier(column.name()), Sql.formatType(column.type())));
    String relation =
        "(select %s from %s) as typed_rows".formatted(casts, quoteIdentifier(table.name()));
    String rowText =
        table.columns().stream()
            .map(TableDigest::buildTextExpression)
            .map(text -> "coalesce(strlen(%1$s) || ':' || %1$s, 'null')".formatted(text))
            .collect(joining(", ", "concat_ws(',', ", ")"));
    return """
    select * from (%s) as checksum cross join (
      select sum(cast('0x' || substr(md5(%s), 1, 15) as bigint)) as all_values_md5 from %s
    ) as digest\
    """
        .formatted(TableChecksum.buildSql(table, relation), rowText, relation);
  }

  /** Returns the columns of {@code digest} that are the table's checksum. */
  public static QueryResult extractChecksum(QueryResult digest) {
    int columnCount = digest.columnNames().size() - 1;
    return new QueryResult(
        digest.columnNames().subList(0, columnCount),
        List.of(digest.rows().getFirst().subList(0, columnCount)));
  }

  private static String buildTextExpression(Column column) {
    String value = quoteIdentifier(column.name());
    if (column.type().isNested()) {
      value = "to_json(" + value + ")";
    } else if (column.type().equals(ColumnType.DOUBLE) || column.type().equals(ColumnType.FLOAT)) {
      // The last digits of a computed double depend on the order of its terms. Adding 0 turns -0
      // into 0.
      value = "try_cast(" + value + " as real) + 0";
    }
    return "cast(" + value + " as varchar)";
  }
}
