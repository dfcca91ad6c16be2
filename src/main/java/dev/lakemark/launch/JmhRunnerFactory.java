package dev.lakemark.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import dev.lakemark.suite.BenchmarkName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.Options;

/** Creates JMH runners with a short benchmark list, since each would parse the whole list. */
final class JmhRunnerFactory {
  private final Supplier<List<String>> listLines = Suppliers.memoize(JmhRunnerFactory::readLines);

  /** {@code options} must select {@code benchmark}, because others may remain in the list. */
  Runner createRunner(BenchmarkName benchmark, Options options) {
    String methodField = " " + benchmark.getMethodName() + " ";
    String lines =
        listLines.get().stream().filter(line -> line.contains(methodField)).collect(joining("\n"));
    Runner runner = new Runner(options);
    try {
      // JMH has no constructor that takes the list.
      FieldUtils.writeDeclaredField(
          runner, "list", BenchmarkList.fromString(lines), /* forceAccess= */ true);
    } catch (IllegalAccessException _) {
      // The runner parses the whole list.
    }
    return runner;
  }

  /** Each class path entry with benchmarks has a list, with one line per benchmark and mode. */
  private static List<String> readLines() {
    String name = BenchmarkList.BENCHMARK_LIST.substring(1);
    List<String> lines = new ArrayList<>();
    try {
      for (URL url : Collections.list(BenchmarkList.class.getClassLoader().getResources(name))) {
        new String(Resources.toByteArray(url), UTF_8).lines().forEach(lines::add);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + name, e);
    }
    return lines;
  }
}
