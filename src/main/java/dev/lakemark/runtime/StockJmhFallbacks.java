package dev.lakemark.runtime;

import com.google.common.base.Splitter;
import dev.lakemark.config.RunOptions;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.EngineFallback;
import dev.lakemark.workload.BenchmarkTarget;
import java.util.ArrayList;
import java.util.List;

/** Finds the engine fallbacks of a stock JMH invocation, which has no plan, from its arguments. */
final class StockJmhFallbacks {
  private StockJmhFallbacks() {}

  static List<EngineFallback> findFallbacks(RunOptions options, List<String> arguments) {
    List<EngineFallback> fallbacks = new ArrayList<>();
    for (String engine : getParameterValues(arguments, "engine", RunOptions.DEFAULT_ENGINE)) {
      for (String catalog : getParameterValues(arguments, "catalog", BenchmarkTarget.AUTO)) {
        try {
          var requirements =
              new BenchmarkTarget.Requirements(0, false, options.customSuite() != null);
          var target =
              BenchmarkTarget.of(options, engine, catalog, ScaleFactor.parse("1"), requirements);
          target.fallback().ifPresent(fallbacks::add);
        } catch (UsageException _) {
          // The trial with these parameter values reports the error; the other trials still run.
        }
      }
    }
    return fallbacks;
  }

  private static List<String> getParameterValues(
      List<String> arguments, String parameter, String defaultValue) {
    List<String> values =
        arguments.stream()
            .filter(argument -> argument.matches("(?s)(-p=?)?" + parameter + "=.*"))
            .map(argument -> argument.replaceFirst(".*?" + parameter + "=", ""))
            .flatMap(Splitter.on(',')::splitToStream)
            .toList();
    return values.isEmpty() ? List.of(defaultValue) : values;
  }
}
