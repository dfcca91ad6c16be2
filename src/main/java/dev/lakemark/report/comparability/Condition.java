package dev.lakemark.report.comparability;

import dev.lakemark.spi.config.KnownNames;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The names of the differences other than settings. */
public enum Condition {
  ENGINE,
  WRITER,
  MACHINE,
  SCALE_FACTOR,
  DATASET,
  STORAGE_SERVICE,
  STORE_PROFILE,
  DM_ROUNDS,
  WORKLOAD,
  SQL,
  COMPRESSION,
  WRITE_MODE,
  FILES,
  COMPACTION,
  STEPS,
  THREADS,
  MEMORY_CAP,
  PAGE_CACHE,
  PROFILER,
  ABANDONED,
  LOAD,
  JDK;

  /** Throws a usage exception that names {@code option} if there is no such condition. */
  public static Condition parse(String option, String name) {
    List<String> names = Stream.of(values()).map(Condition::toString).toList();
    return values()[names.indexOf(KnownNames.resolveName(option, name, names))];
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
