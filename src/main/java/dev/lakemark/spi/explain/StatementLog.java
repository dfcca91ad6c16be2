package dev.lakemark.spi.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects the statements of the step that a thread runs. A session adds each that it sends. */
public final class StatementLog {
  private static final ThreadLocal<@Nullable List<ExecutedStatement>> CURRENT = new ThreadLocal<>();

  private StatementLog() {}

  /** Runs {@code action}, and appends this thread's statements to {@code statements}. */
  public static <T> T record(List<ExecutedStatement> statements, Supplier<T> action) {
    CURRENT.set(statements);
    try {
      return action.get();
    } finally {
      CURRENT.remove();
    }
  }

  /** Runs Lakemark's own {@code action}, whose statements are not those of the step. */
  public static <T> T runUnrecorded(Supplier<T> action) {
    List<ExecutedStatement> statements = CURRENT.get();
    CURRENT.remove();
    try {
      return action.get();
    } finally {
      CURRENT.set(statements);
    }
  }

  /** Returns the mutable list that this thread appends to, or an empty list if there is none. */
  public static List<ExecutedStatement> getStatements() {
    List<ExecutedStatement> statements = CURRENT.get();
    return statements == null ? new ArrayList<>() : statements;
  }

  public static boolean isRecording() {
    return CURRENT.get() != null;
  }

  public static void add(ExecutedStatement statement) {
    List<ExecutedStatement> statements = CURRENT.get();
    if (statements != null) {
      statements.add(statement);
    }
  }
}
