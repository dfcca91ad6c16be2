package dev.lakemark.config;

import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.ConfigFile;

/**
 * The writer of a target's tables, if it is chosen apart from the target's engine.
 *
 * @param name an engine, or {@link #GENERATOR}
 * @param readOnly whether another process writes the tables, which the target then only reads
 */
public record WriterSpec(String name, boolean readOnly) {
  /** Registers Parquet files that Lakemark has written, without an engine. */
  public static final String GENERATOR = "generator";

  /** Returns the name of the writer that {@code value}, a name or an engine file, selects. */
  public static String resolveName(String option, String value) {
    try {
      return value.equalsIgnoreCase(GENERATOR)
          ? GENERATOR
          : ConfigFile.Kind.ENGINE.load(value).name();
    } catch (UsageException e) {
      throw new UsageException(
          "%s must be generator or an engine, but is \"%s\". %s"
              .formatted(option, value, e.getMessage()),
          e);
    }
  }

  public boolean isGenerator() {
    return name.equals(GENERATOR);
  }
}
