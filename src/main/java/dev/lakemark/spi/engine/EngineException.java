package dev.lakemark.spi.engine;

import dev.lakemark.spi.LakemarkException;

/** An error that an engine reported, with the engine's message. */
public class EngineException extends LakemarkException {
  private static final long serialVersionUID = 1;

  public EngineException(String message) {
    super(message);
  }

  public EngineException(String message, Throwable cause) {
    super(message, cause);
  }

  /** The engine's parser has rejected a text in {@link Engine#checkReadOnly}. */
  public static final class NotAQuery extends EngineException {
    private static final long serialVersionUID = 1;

    public NotAQuery(String reason) {
      super("Not a valid read-only query: " + reason);
    }
  }

  /**
   * A concurrent commit made the statement fail. It is known to have changed no row, so it may be
   * retried in the same session. A failure whose commit state is unknown is never a conflict.
   */
  public static final class CommitConflict extends EngineException {
    private static final long serialVersionUID = 1;

    public CommitConflict(String message, Throwable cause) {
      super(message, cause);
    }
  }

  /** The engine does not implement the statement for this table, and has changed nothing. */
  public static final class NotImplemented extends EngineException {
    private static final long serialVersionUID = 1;

    public NotImplemented(String message, Throwable cause) {
      super(message, cause);
    }
  }

  /** The engine ran out of memory. */
  public static final class OutOfMemory extends EngineException {
    private static final long serialVersionUID = 1;

    public OutOfMemory(String message, Throwable cause) {
      super(message, cause);
    }
  }

  /** The engine's process exited unexpectedly. */
  public static final class Crashed extends EngineException {
    private static final long serialVersionUID = 1;

    public Crashed(String message) {
      super(message);
    }

    public Crashed(String message, Throwable cause) {
      super(message, cause);
    }
  }
}
