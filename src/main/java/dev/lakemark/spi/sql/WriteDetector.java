package dev.lakemark.spi.sql;

import static dev.lakemark.spi.sql.SqlToken.matchesAt;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the token that makes one SQL statement anything other than a read-only query. */
public final class WriteDetector {
  private static final String[] QUERY_KEYWORDS = {
    "select", "with", "from", "values", "table", "pivot", "unpivot"
  };
  private static final String[] WRITE_KEYWORDS = {
    "insert", "update", "delete", "merge", "truncate", "copy", "call", "create", "drop", "alter"
  };

  /** Procedures that an engine also runs as {@code select * from procedure()}. */
  private static final Pattern WRITING_FUNCTION =
      Pattern.compile(
          "(\\w+_)?(checkpoint|execute|expire_snapshots|cleanup_old_files|delete_orphaned_files"
              + "|merge_adjacent_files|rewrite_data_files|flush_inlined_data|add_data_files"
              + "|set_option|set_commit_message|set_transaction_version|to_ducklake)"
              + "|(set|remove)_iceberg_\\w+|dbgen|dsdgen|nextval");

  /** They execute a string, which may be any statement. */
  private static final List<String> DYNAMIC_SQL_FUNCTIONS =
      List.of("query", "json_execute_serialized_sql");

  private WriteDetector() {}

  /** Returns the first keyword or function name that can write, or nothing for a plain query. */
  public static Optional<SqlToken> findWrite(List<SqlToken> tokens) {
    Optional<SqlToken> write = findNonQueryStart(tokens, 0);
    for (int index = 0; write.isEmpty() && index < tokens.size(); index++) {
      write = findWriteAt(tokens, index);
    }
    return write;
  }

  /** Returns the first token after the target of a DML statement that can make a further write. */
  public static Optional<SqlToken> findNestedWrite(List<SqlToken> tokens) {
    Optional<SqlToken> write = Optional.empty();
    for (int index = 0; write.isEmpty() && index < tokens.size(); index++) {
      SqlToken token = tokens.get(index);
      if (token.is("with")) {
        write = findWriteInWithClause(tokens, index);
      } else if (token.isName()
          && matchesAt(tokens, index + 1, "(")
          && DYNAMIC_SQL_FUNCTIONS.contains(token.text())) {
        write = Optional.of(token);
      } else {
        write = findWriteAt(tokens, index);
      }
    }
    return write;
  }

  private static Optional<SqlToken> findWriteAt(List<SqlToken> tokens, int index) {
    SqlToken token = tokens.get(index);
    if (token.is("with") && (index == 0 || matchesAt(tokens, index - 1, "("))) {
      return findWriteInWithClause(tokens, index);
    }
    boolean writes =
        isIntoClause(tokens, index)
            || (token.is("insert") && matchesAt(tokens, index + 1, "into", "overwrite"))
            || (token.isName()
                && matchesAt(tokens, index + 1, "(")
                && WRITING_FUNCTION.matcher(token.text()).matches());
    return writes ? Optional.of(token) : Optional.empty();
  }

  private static boolean isIntoClause(List<SqlToken> tokens, int index) {
    return matchesAt(tokens, index, "into")
        && !matchesAt(tokens, index - 1, ".", "as")
        // UNPIVOT ... INTO NAME n VALUE v only names two result columns.
        && !(matchesAt(tokens, index + 1, "name")
            && matchesAt(tokens, index + 3, "value", "values"));
  }

  /** Checks the body of each common table expression, and the statement that follows them. */
  private static Optional<SqlToken> findWriteInWithClause(List<SqlToken> tokens, int withIndex) {
    int depth = tokens.get(withIndex).depth();
    for (int i = withIndex + 1; i < tokens.size() && tokens.get(i).depth() >= depth; i++) {
      SqlToken token = tokens.get(i);
      if (token.depth() > depth) {
        continue;
      }
      if (token.is("(") && matchesAt(tokens, i - 1, "as", "materialized")) {
        Optional<SqlToken> write = findNonQueryStart(tokens, i);
        if (write.isPresent()) {
          return write;
        }
      } else if (matchesAt(tokens, i - 1, ")") && token.is(WRITE_KEYWORDS)) {
        return Optional.of(token);
      } else if (token.is("select", "from")) {
        break;
      }
    }
    return Optional.empty();
  }

  private static Optional<SqlToken> findNonQueryStart(List<SqlToken> tokens, int start) {
    return tokens.stream()
        .skip(start)
        .filter(token -> !token.is("("))
        .findFirst()
        .filter(token -> !token.is(QUERY_KEYWORDS));
  }
}
