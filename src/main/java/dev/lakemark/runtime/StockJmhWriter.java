package dev.lakemark.runtime;

import dev.lakemark.config.WriterSpec;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.workload.BenchmarkTarget;
import java.util.Objects;

/** Selects the writer of a stock JMH invocation, which has no parent to run one in another JVM. */
final class StockJmhWriter {
  private static final String VARIABLE = "LAKEMARK_WRITER";

  private StockJmhWriter() {}

  /** The files of {@code generator} are registered in this JVM. Another engine's must exist. */
  static BenchmarkTarget applyTo(BenchmarkTarget target, Suite suite, ProgressListener progress) {
    String value = Objects.requireNonNullElse(System.getenv(VARIABLE), "");
    if (value.isEmpty() && target.needsDefaultWriter(suite)) {
      value = WriterSpec.GENERATOR;
      progress.printMessage(target.describeDefaultWriter(value, VARIABLE));
    }
    if (value.isEmpty() || target.usesSourceTables()) {
      return target;
    }
    String name = WriterSpec.resolveName(VARIABLE, value);
    return name.equals(target.engine().name())
        ? target
        : target.withWriter(new WriterSpec(name, !name.equals(WriterSpec.GENERATOR)));
  }
}
