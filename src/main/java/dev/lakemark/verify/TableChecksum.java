package dev.lakemark.verify;

import dev.lakemark.spi.Sql;
import dev.lakemark.spi.engine.ChecksumDialect;
import dev.lakemark.spi.engine.ChecksumDialect.CharacterPosition;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.verify.compare.ExpectedResult;
import dev.lakemark.verify.compare.Numbers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The query that summarizes a table's contents in one row of exact counts and checksums. */
public final class TableChecksum {
  /** A prime. With every term below it, a 64-bit sum holds 900 billion rows. */
  static final int MODULUS = 9_999_991;

  /** Its powers are the weights of a row's columns. */
  static final int WEIGHT_BASE = 48_271;

  /** An arbitrary number that is unlikely to be the code of a value. */
  static final int NULL_CODE = 7_654_321;

  /** Spark gives a sum ten more digits than its terms; two more allow for a trillion rows. */
  private static final int EXTRA_DIGITS = 2;

  private static final int MAX_PRECISION = 38;
  private static final int PAGE_ROW_COUNT = 100_000;

  static final String ALPHABET =
      " 0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.,-";

  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_]\\w*");

  /** The words that DuckDB, Trino or Spark do not accept as a bare table or column name. */
  private static final Set<String> RESERVED_WORDS =
      Set.of(
          StringUtils.split(
              """
              all alter analyse analyze and anti any array as asc asof asymmetric at authorization
              between binary both by case cast check collate collation column concurrently
              constraint create cross cube current_catalog current_date current_path current_role
              current_schema current_time current_timestamp current_user deallocate default
              deferrable delete desc describe distinct do drop else end escape except execute
              exists extract false fetch for foreign freeze from full glob grant group grouping
              having ilike in initially inner insert intersect into is isnull join json_array
              json_exists json_object json_query json_table json_value lambda lateral leading left
              like limit listagg localtime localtimestamp minus natural normalize not notnull null
              offset on only or order outer overlaps pivot pivot_longer pivot_wider placing
              positional prepare primary qualify recursive references returning right rollup select
              semi show similar skip some summarize symmetric table tablesample then to trailing
              trim true uescape union unique unnest unpack unpivot using values variadic verbose
              when where window with
              """));

  private TableChecksum() {}

  /**
   * Selects {@code row_count}; for each column {@code <name>_count}, its non-null count, and {@code
   * <name>_sum} or {@code <name>_checksum}; and {@code whole_rows}, which depends on which values
   * share a row.
   *
   * @param relation the text after FROM, in the engine's dialect
   */
  public static String buildSql(TableSchema table, String relation) {
    return buildSql(
        table,
        relation,
        ChecksumDialect.STANDARD,
        new NestedChecksum(ChecksumDialect.NestedSyntax.COMMON, Sql::quoteIdentifier));
  }

  /** Returns the common statement with {@code engine}'s identifier quotes and lambdas. */
  static String buildReferenceSql(TableSchema table, Engine engine) {
    return buildSql(table, engine, ChecksumDialect.STANDARD);
  }

  /** Computes the checksum in {@code session}, with the engine's fastest SQL. */
  public static QueryResult compute(TableSchema table, Engine engine, Session session) {
    return table.hasBinaryOrNestedColumns() && engine.findNestedSyntax().isEmpty()
        ? computeFromPages(table, engine::quoteIdentifier, session, PAGE_ROW_COUNT)
        : session.execute(buildSql(table, engine, engine.getChecksumDialect()));
  }

  /** Like {@link #compute(TableSchema, Engine, Session)}, for the rows of {@code relation}. */
  static QueryResult compute(TableSchema table, String relation, Engine engine, Session session) {
    return session.execute(
        buildSql(table, relation, engine.getChecksumDialect(), createNestedChecksum(engine)));
  }

  /**
   * Whether the engine's scan of {@code table}, which has only scalar columns, has the counts and
   * sums of {@code checksum}. It omits the expensive ones: text checksums and {@code whole_rows}.
   */
  static boolean matchesColumnAggregates(
      QueryResult checksum, TableSchema table, Engine engine, Session session) {
    Iterator<@Nullable Object> values = checksum.rows().getFirst().iterator();
    Map<String, @Nullable Object> expectedByAggregate = new LinkedHashMap<>();
    expectedByAggregate.put("count(*) as row_count", values.next());
    for (Column column : table.columns()) {
      String name = quoteIfNeeded(column.name(), engine::quoteIdentifier);
      String alias = " as aggregate_" + expectedByAggregate.size();
      expectedByAggregate.put("count(" + name + ")" + alias + "_count", values.next());
      Object sum = values.next();
      if (column.type().kind() != ColumnType.Kind.TEXT) {
        String code =
            buildCodeExpression(column.type(), ChecksumDialect.STANDARD).replace("@", name);
        String term = buildSumTerm(column, name, "cast(" + code + " as bigint)");
        expectedByAggregate.put("sum(" + term + ")" + alias + "_sum", sum);
      }
    }
    List<String> aggregates = List.copyOf(expectedByAggregate.keySet());
    var expected =
        new QueryResult(aggregates, List.of(new ArrayList<>(expectedByAggregate.values())));
    String relation = quoteIfNeeded(table.name(), engine::quoteIdentifier);
    QueryResult actual =
        session.execute("select " + String.join(", ", aggregates) + " from " + relation);
    return ExpectedResult.of(expected).findDifference(actual).isEmpty();
  }

  /** Fetches pages of rows. An engine whose scan order varies fails the check, and never passes. */
  static QueryResult computeFromPages(
      TableSchema table, UnaryOperator<String> quote, Session session, int pageRowCount) {
    String select = buildSelect(table, quoteIfNeeded(table.name(), quote), quote);
    ChecksumAccumulator checksum = new ChecksumAccumulator(table);
    for (long offset = 0; ; offset += pageRowCount) {
      QueryResult page = session.execute(select + " limit " + pageRowCount + " offset " + offset);
      page.rows().forEach(row -> checksum.update(row, 1));
      if (page.getRowCount() < pageRowCount) {
        return checksum.toResult();
      }
    }
  }

  /** Fetches all rows of {@code relation} with one statement, which needs little compilation. */
  static QueryResult computeFromRows(
      TableSchema table, String relation, Engine engine, Session session) {
    ChecksumAccumulator checksum = new ChecksumAccumulator(table);
    String select = buildSelect(table, relation, engine::quoteIdentifier);
    session.execute(select).rows().forEach(row -> checksum.update(row, 1));
    return checksum.toResult();
  }

  private static String buildSelect(
      TableSchema table, String relation, UnaryOperator<String> quote) {
    String columns = Sql.formatColumns(table, column -> quoteIfNeeded(column.name(), quote));
    return "select " + columns + " from " + relation;
  }

  private static String buildSql(TableSchema table, Engine engine, ChecksumDialect dialect) {
    String relation = quoteIfNeeded(table.name(), engine::quoteIdentifier);
    return buildSql(table, relation, dialect, createNestedChecksum(engine));
  }

  private static NestedChecksum createNestedChecksum(Engine engine) {
    var syntax = engine.findNestedSyntax().orElse(ChecksumDialect.NestedSyntax.COMMON);
    return new NestedChecksum(syntax, engine::quoteIdentifier);
  }

  private static String buildSql(
      TableSchema table, String relation, ChecksumDialect dialect, NestedChecksum nested) {
    List<String> aggregates = new ArrayList<>(List.of("count(*) as row_count"));
    List<String> projections = new ArrayList<>();
    List<String> weighted = new ArrayList<>();
    long weight = 1;
    for (Column column : table.columns()) {
      UnaryOperator<String> withSuffix =
          suffix -> quoteIfNeeded(column.name() + suffix, nested.quote());
      String name = withSuffix.apply("");
      String value = "value_" + weighted.size();
      String code = "code_" + weighted.size();
      projections.add(name + " as " + value);
      String expression =
          column.type().isBinaryOrNested()
              ? nested.buildCode(name, column.type())
              : buildCodeExpression(column.type(), dialect).replace("@", name);
      projections.add("cast(" + expression + " as bigint) as " + code);
      aggregates.add("count(" + value + ") as " + withSuffix.apply("_count"));
      String term = buildSumTerm(column, value, code);
      aggregates.add("sum(" + term + ") as " + withSuffix.apply(getSumSuffix(column)));
      weight = weight * WEIGHT_BASE % MODULUS;
      weighted.add(weight + " * coalesce(" + code + ", " + NULL_CODE + ")");
    }
    // Plain sums do not change when values move between rows. Sums of squares do, and they are
    // independent of the sign that an engine gives the remainder of a negative number.
    aggregates.add("sum((row_code * row_code) % " + MODULUS + ") as whole_rows");
    return """
    select
      %s
    from (
      select *, %s %% %s as row_code
      from (
        select
          %s
        from %s
      ) as coded_values
    ) as coded_rows\
    """
        .formatted(
            String.join(",\n  ", aggregates),
            buildBalancedSum(weighted),
            MODULUS,
            String.join(",\n      ", projections),
            relation);
  }

  /** Returns the result of the checksum's SQL on {@code table} without rows. */
  static QueryResult createEmptyChecksum(TableSchema table) {
    List<String> names = new ArrayList<>(List.of("row_count"));
    for (Column column : table.columns()) {
      names.add(column.name() + "_count");
      names.add(column.name() + getSumSuffix(column));
    }
    names.add("whole_rows");
    List<@Nullable Object> values = new ArrayList<>();
    names.forEach(name -> values.add(name.endsWith("_count") ? 0L : null));
    return new QueryResult(names, List.of(values));
  }

  private static String buildSumTerm(Column column, String value, String code) {
    return column.type().kind() == ColumnType.Kind.DECIMAL
        ? widenPrecision(value, column.type())
        : code;
  }

  private static String getSumSuffix(Column column) {
    return column.type().kind() == ColumnType.Kind.DECIMAL ? "_sum" : "_checksum";
  }

  /** Returns the checksum of {@code original} plus {@code added} minus {@code removed}. */
  static QueryResult applyDelta(QueryResult original, QueryResult added, QueryResult removed) {
    IntFunction<BigDecimal> total =
        i -> getValue(original, i).add(getValue(added, i)).subtract(getValue(removed, i));
    List<@Nullable Object> aggregates = new ArrayList<>();
    for (String name : original.columnNames()) {
      int i = aggregates.size();
      // A sum follows the count of its terms, and in SQL it is NULL if there are none.
      int count = name.equals("whole_rows") ? 0 : i - 1;
      boolean isNull = !name.endsWith("_count") && total.apply(count).signum() == 0;
      aggregates.add(isNull ? null : total.apply(i));
    }
    return new QueryResult(original.columnNames(), List.of(aggregates));
  }

  private static BigDecimal getValue(QueryResult checksum, int column) {
    return checksum.rows().getFirst().get(column) instanceof Number number
        ? Numbers.toBigDecimal(number)
        : BigDecimal.ZERO;
  }

  /** Builds a balanced tree, because engines limit the depth of an expression. */
  static String buildBalancedSum(List<String> terms) {
    int half = terms.size() / 2;
    if (half == 0) {
      return "(" + terms.getFirst() + ")";
    }
    String left = buildBalancedSum(terms.subList(0, half));
    return "(" + left + " + " + buildBalancedSum(terms.subList(half, terms.size())) + ")";
  }

  private static String widenPrecision(String value, ColumnType decimal) {
    int digits = Math.min(MAX_PRECISION, decimal.precision() + EXTRA_DIGITS);
    return "cast(" + value + " as decimal(" + digits + ", " + decimal.scale() + "))";
  }

  /** Returns SQL that maps a scalar to a small integer, with {@code @} for the column. */
  static String buildCodeExpression(ColumnType type, ChecksumDialect dialect) {
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT -> "@ % " + MODULUS;
      // Via a double, which cannot overflow and is exact to 14 digits in every engine.
      case DECIMAL -> {
        String digits = "floor(cast(@ as double) * 1e" + type.scale() + " + 0.5)";
        yield "case when abs(%1$s) < 1e14 then cast(%1$s as bigint) %% %2$s end"
            .formatted(digits, MODULUS);
      }
      case DATE -> "372 * extract(year from @) + 31 * extract(month from @) + extract(day from @)";
      case BOOLEAN -> "case when @ then 1 else 0 end";
      case FLOAT ->
          buildCodeExpression(ColumnType.DOUBLE, dialect).replace("@", "cast(@ as double)");
      // In ten-thousandths. A sum of doubles depends on their order, and a large one hides a cent.
      case DOUBLE ->
          "case when abs(@) < 9e14 then cast(floor(@ * 10000 + 0.5) as bigint) % "
              + MODULUS
              + " when @ < 0 then -1 when @ > 0 then 1 end";
      // In whole seconds: there is no portable way to extract the fraction.
      case TIMESTAMP ->
          "(86400 * cast("
              + buildCodeExpression(ColumnType.DATE, dialect)
              + " as bigint) + 3600 * extract(hour from @) + 60 * extract(minute from @)"
              + " + cast(floor(extract(second from @)) as bigint)) % "
              + MODULUS;
      case BINARY, LIST, MAP, STRUCT ->
          throw new IllegalArgumentException(type + " needs a NestedChecksum");
      case TEXT ->
          "length(@) + 101 * position('e' in @) + 257 * %s + 4099 * %s + 17389 * %s"
              .formatted(
                  dialect.buildCharacterLookup("@", CharacterPosition.FIRST, ALPHABET),
                  dialect.buildCharacterLookup("@", CharacterPosition.MIDDLE, ALPHABET),
                  dialect.buildCharacterLookup("@", CharacterPosition.LAST, ALPHABET));
    };
  }

  /**
   * Quotes {@code name} only if it is reserved or not a plain word. A query's text is part of its
   * answer file's key, so quoting an ordinary name would invalidate the shipped files.
   */
  static String quoteIfNeeded(String name, UnaryOperator<String> quote) {
    return isPlainName(name) ? name : quote.apply(name);
  }

  /** Whether every engine accepts {@code name} without quotes. */
  public static boolean isPlainName(String name) {
    return PLAIN_NAME.matcher(name).matches()
        && !RESERVED_WORDS.contains(name.toLowerCase(Locale.ROOT));
  }
}
