package dev.lakemark.engine;

import dev.lakemark.spi.sql.SqlToken;
import dev.lakemark.spi.table.TableSchema;
import java.util.List;
import java.util.Optional;

/**
 * An INSERT, DELETE, MERGE or UPDATE statement, split at its target table.
 *
 * @param target the tokens of the table's name, which may be qualified
 * @param tail the tokens after the target, without semicolons, by Spark's rules for literals;
 *     complete only for a DELETE
 */
public record DmlStatement(String sql, String keyword, List<SqlToken> target, List<SqlToken> tail) {

  /** Covers the keywords, a qualified target and its alias. Parsing runs inside the timer. */
  private static final int HEADER_TOKEN_COUNT = 16;

  /**
   * An {@code INSERT INTO t SELECT} or a {@code DELETE FROM t WHERE} statement.
   *
   * @param body the query or the predicate, followed by a line break that ends any comment
   */
  public record Change(TableSchema table, boolean isInsert, String body) {}

  /** Returns empty for any other statement, after reading only its first token. */
  public static Optional<DmlStatement> parse(String sql) {
    List<SqlToken> first = SqlToken.tokenize(sql, /* backslashEscapes= */ true, 1);
    if (!SqlToken.matchesAt(first, 0, "insert", "delete", "merge", "update")) {
      return Optional.empty();
    }
    int maxCount = first.getFirst().is("delete") ? Integer.MAX_VALUE : HEADER_TOKEN_COUNT;
    List<SqlToken> tokens = SqlToken.tokenize(sql, /* backslashEscapes= */ true, maxCount);
    tokens.removeIf(token -> token.is(";"));
    int start = tokens.getFirst().is("update") ? 1 : 2;
    if (tokens.size() <= start
        || !tokens.get(start).isName()
        || !tokens.get(start - 1).is("update", "into", "from")) {
      return Optional.empty();
    }
    int end = start + 1;
    while (end + 1 < tokens.size() && tokens.get(end).is(".")) {
      end += 2;
    }
    List<SqlToken> target = tokens.subList(start, end);
    List<SqlToken> tail = tokens.subList(end, tokens.size());
    return Optional.of(new DmlStatement(sql, tokens.getFirst().text(), target, tail));
  }

  /** Returns empty unless {@code sql} has the form of a {@link Change} of one of {@code tables}. */
  public static Optional<Change> parseChange(String sql, List<TableSchema> tables) {
    DmlStatement dml = parse(sql).orElse(null);
    if (dml == null || dml.isQualified() || dml.tail.isEmpty()) {
      return Optional.empty();
    }
    SqlToken next = dml.tail.getFirst();
    boolean isInsert = dml.keyword.equals("insert") && next.is("select", "with");
    boolean isDelete = dml.keyword.equals("delete") && next.is("where");
    String body = sql.substring(isInsert ? next.start() : next.end()) + "\n";
    return tables.stream()
        .filter(table -> (isInsert || isDelete) && table.name().equalsIgnoreCase(dml.getTable()))
        .findFirst()
        .map(table -> new Change(table, isInsert, body));
  }

  /** Returns the target's unqualified name, in lower case. */
  public String getTable() {
    return target.getLast().text();
  }

  public boolean isQualified() {
    return target.size() > 1;
  }

  /** Returns the alias of the target of a DELETE, MERGE or UPDATE. */
  public Optional<SqlToken> findAlias() {
    return tail.stream()
        .dropWhile(token -> token.is("as"))
        .findFirst()
        .filter(token -> token.isName() && !token.is("where", "using", "set"));
  }

  /** Returns the statement with {@code relation} instead of its target. */
  public String replaceTarget(String relation) {
    return sql.substring(0, target.getFirst().start())
        + relation
        + sql.substring(target.getLast().end());
  }

  /** Returns the original text from the first to the last of {@code tokens}. */
  public String getText(List<SqlToken> tokens) {
    return sql.substring(tokens.getFirst().start(), tokens.getLast().end());
  }
}
