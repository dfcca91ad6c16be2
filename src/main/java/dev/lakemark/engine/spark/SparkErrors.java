package dev.lakemark.engine.spark;

import dev.lakemark.engine.CommitConflicts;
import dev.lakemark.spi.engine.EngineException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Translates Spark's exceptions, without the plans, SQL and stack traces in their messages. */
public final class SparkErrors {
  private static final Pattern DETAILS_SUFFIX =
      Pattern.compile("(?s)(;\n|\\s*\n== \\w+.{0,40}==|\n\\s+at |\nDriver stacktrace).*");
  private static final Pattern WRAPPER =
      Pattern.compile("Job aborted|Exception thrown in awaitResult|Multiple failures in stage");

  private SparkErrors() {}

  public static EngineException translateException(Throwable failure) {
    List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
    String rootMessage = getShortMessage(chain.getLast());
    String outerMessage =
        chain.stream()
            .map(SparkErrors::getShortMessage)
            .filter(text -> !WRAPPER.matcher(text).lookingAt())
            .findFirst()
            .orElse(rootMessage);
    String message =
        outerMessage.contains(rootMessage) ? outerMessage : outerMessage + " (" + rootMessage + ")";
    if (message.contains("non-pinned table snapshot of the TahoeFileIndex")) {
      return new EngineException.NotImplemented(
          "Spark cannot read a Delta table with deletion vectors in a write to an Iceberg table",
          failure);
    }
    return chain.stream().anyMatch(OutOfMemoryError.class::isInstance)
            || message.startsWith("Not enough memory to build and broadcast")
        ? new EngineException.OutOfMemory(message, failure)
        : CommitConflicts.JAVA_LIBRARIES.createException(message, failure);
  }

  private static String getShortMessage(Throwable failure) {
    String message = failure.getMessage();
    if (failure instanceof ReflectiveOperationException || failure instanceof LinkageError) {
      // The message is only the name of a class or method.
      return failure.getClass().getSimpleName() + (message == null ? "" : ": " + message);
    }
    return message == null
        ? failure.getClass().getSimpleName()
        : DETAILS_SUFFIX.matcher(message.strip()).replaceFirst("");
  }
}
