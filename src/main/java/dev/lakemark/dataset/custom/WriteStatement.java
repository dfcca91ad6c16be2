package dev.lakemark.dataset.custom;

import static dev.lakemark.spi.sql.SqlToken.matchesAt;

import dev.lakemark.engine.DmlStatement;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.engine.WriteRequest.Form;
import dev.lakemark.spi.engine.WriteRequest.Kind;
import dev.lakemark.spi.sql.SqlScript;
import dev.lakemark.spi.sql.SqlToken;
import dev.lakemark.spi.sql.WriteDetector;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.table.TableSchema;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * A user's deterministic INSERT, UPDATE, DELETE or MERGE, which writes only to {@code table}.
 *
 * @param sql starts with the statement's keyword, without the comments before it
 */
public record WriteStatement(String sql, TableSchema table, Form form) {
  /** Those of DuckDB and Spark whose value depends on the clock or on a random source. */
  private static final String[] VOLATILE_FUNCTIONS =
      StringUtils.split(
          """
          ago curdate current_localtime current_localtimestamp gen_random_uuid get_current_time
          get_current_timestamp monotonically_increasing_id now rand randn random randstr shuffle
          today transaction_timestamp uniform uuid uuidv4 uuidv7
          """);

  private static final String[] VOLATILE_KEYWORDS = {
    "current_date",
    "current_time",
    "current_timestamp",
    "localtime",
    "localtimestamp",
    "tablesample"
  };

  /**
   * Parses the first of the {@code overrides} of {@code write}, or else its common text.
   *
   * @throws UsageException that names the file, if that text is not such a statement on one of
   *     {@code tables}, or has another target than the common text
   */
  public static WriteStatement load(Query write, List<String> overrides, List<TableSchema> tables) {
    String commonFile = write.findFileName(List.of());
    WriteStatement common = parse(commonFile, write.loadSql(List.of()), tables);
    String file = write.findFileName(overrides);
    if (file.equals(commonFile)) {
      return common;
    }
    WriteStatement override = parse(file, write.loadSql(overrides), tables);
    if (!override.table.equals(common.table)) {
      throw new UsageException(
          "%s writes to %s, but the common text %s writes to %s."
              .formatted(file, override.table.name(), commonFile, common.table.name()));
    }
    return override;
  }

  static WriteStatement parse(String file, String text, List<TableSchema> tables) {
    DmlStatement dml =
        DmlStatement.parse(text)
            .filter(_ -> !file.endsWith(".py"))
            .orElseThrow(() -> createWrongKindException(file, text));
    TableSchema table = findTarget(file, dml, tables);

    int targetEnd = dml.target().getLast().end();
    List<List<SqlToken>> tails =
        SqlScript.parseAll(text).stream()
            .map(script ->
                script.statements().getFirst().stream()
                    .filter(token -> token.start() >= targetEnd)
                    .toList())
            .toList();
    for (List<SqlToken> tail : tails) {
      rejectToken(
          file,
          text,
          WriteDetector.findNestedWrite(tail),
          "which could write outside " + table.name() + ".");
      rejectToken(
          file,
          text,
          findVolatileToken(tail),
          "so its result differs between executions and cannot be checked. Use a literal or a ${parameter}.");
    }

    Kind kind = Kind.valueOf(dml.keyword().toUpperCase(Locale.ROOT));
    int start = SqlToken.tokenize(text, /* backslashEscapes= */ false, 1).getFirst().start();
    // Some catalogs look a table up by its exact name.
    String sql = dml.replaceTarget(dml.getText(dml.target()).toLowerCase(Locale.ROOT));
    return new WriteStatement(
        sql.substring(start), table, parseForm(kind, tails.getFirst(), table));
  }

  private static UsageException createWrongKindException(String file, String text) {
    boolean startsWithCte = matchesAt(SqlToken.of(text), 0, "with");
    return new UsageException(
        file
            + " must be one INSERT INTO, UPDATE, DELETE FROM or MERGE INTO statement."
            + (startsWithCte ? " Move its WITH clause into the query that uses it." : ""));
  }

  private static TableSchema findTarget(String file, DmlStatement dml, List<TableSchema> tables) {
    List<String> names = tables.stream().map(TableSchema::name).toList();
    if (dml.isQualified() || !names.contains(dml.getTable())) {
      throw new UsageException(
          "%s writes to %s, but its target must be the unqualified name of one of the suite's tables: %s."
              .formatted(file, dml.getText(dml.target()), String.join(", ", names)));
    }
    return tables.get(names.indexOf(dml.getTable()));
  }

  private static void rejectToken(
      String file, String text, Optional<SqlToken> rejected, String consequence) {
    if (rejected.isPresent()) {
      long line = text.substring(0, rejected.get().end()).lines().count();
      throw new UsageException(
          "%s has %s in line %s, %s".formatted(file, rejected.get().text(), line, consequence));
    }
  }

  private static Optional<SqlToken> findVolatileToken(List<SqlToken> tokens) {
    return IntStream.range(0, tokens.size())
        .filter(index -> isVolatile(tokens, index))
        .mapToObj(tokens::get)
        .findFirst();
  }

  private static boolean isVolatile(List<SqlToken> tokens, int index) {
    SqlToken token = tokens.get(index);
    if (matchesAt(tokens, index + 1, "(") && token.is(VOLATILE_FUNCTIONS)) {
      return true;
    }
    if (token.is("sample") && matchesAt(tokens, index - 1, "using") && index + 1 < tokens.size()) {
      // Otherwise it is a table called sample.
      SqlToken next = tokens.get(index + 1);
      return next.isInteger() || next.is("reservoir", "bernoulli", "system");
    }
    return token.is(VOLATILE_KEYWORDS) && !matchesAt(tokens, index - 1, ".");
  }

  private static Form parseForm(Kind kind, List<SqlToken> tail, TableSchema table) {
    int rowActionCount = 0;
    boolean hasJoinOrSubquery = false;
    boolean isInSource = kind == Kind.INSERT || kind == Kind.MERGE;
    for (int index = 0; index < tail.size(); index++) {
      SqlToken token = tail.get(index);
      boolean isTopLevel = token.depth() == 0;
      if (kind == Kind.MERGE && isTopLevel) {
        isInSource &= !token.is("on", "when");
        if (token.is("update", "delete") && matchesAt(tail, index - 1, "then")) {
          rowActionCount++;
        }
      }
      boolean isJoin =
          isTopLevel && token.is("from", "using") && !matchesAt(tail, index - 1, "distinct");
      hasJoinOrSubquery |= !isInSource && (isJoin || token.is("select"));
    }
    return new Form(
        kind, rowActionCount, hasJoinOrSubquery, kind == Kind.INSERT && mapsColumns(tail, table));
  }

  private static boolean mapsColumns(List<SqlToken> tail, TableSchema table) {
    if (!matchesAt(tail, 0, "(") || matchesAt(tail, 1, "(", "select", "with", "values")) {
      return false;
    }
    List<String> listed =
        tail.stream()
            .skip(1)
            .takeWhile(token -> token.depth() > 0)
            .filter(SqlToken::isName)
            .map(SqlToken::text)
            .toList();
    return !listed.equals(
        table.getColumnNames().stream().map(name -> name.toLowerCase(Locale.ROOT)).toList());
  }
}
