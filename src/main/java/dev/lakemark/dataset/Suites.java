package dev.lakemark.dataset;

import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.custom.CustomSuiteParser;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.suite.WorkloadParameter;
import dev.lakemark.suite.WorkloadSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Resolves a suite name or the path of a suite file. */
public final class Suites {
  private static final Map<String, Suite> CUSTOM_SUITES = new ConcurrentHashMap<>();

  private static final Map<List<String>, Suite> CONFIGURED_SUITES = new ConcurrentHashMap<>();

  private Suites() {}

  public static Suite of(WorkloadSpec workload, RunOptions options) {
    return getSuite(workload.suite(), options);
  }

  public static Suite getSuite(String name, RunOptions options) {
    String resolved = name.equals(WorkloadSpec.CUSTOM) ? options.customSuite() : name;
    if (resolved == null) {
      throw new UsageException(
          "CustomAnalytical needs --suite FILE.yml (under stock JMH, LAKEMARK_SUITE).");
    }
    if (!isSuiteFile(resolved)) {
      return options.workloadFile() == null
          ? Suite.findByName(resolved)
          : CONFIGURED_SUITES.computeIfAbsent(
              List.of(resolved, options.workloadFile()),
              _ -> applyWorkload(Suite.findByName(resolved), options.loadWorkload().orElseThrow()));
    }
    Path file = Path.of(resolved).toAbsolutePath().normalize();
    return CUSTOM_SUITES.computeIfAbsent(
        resolved, _ -> new CustomSuiteParser(file).parseSuite(options));
  }

  /** One file may serve several suites, so the keys of all are accepted. */
  private static Suite applyWorkload(Suite suite, ConfigSection workload) {
    List<String> keys = new ArrayList<>();
    Stream.of(WorkloadParameter.values()).map(WorkloadParameter::getKey).forEach(keys::add);
    Suite.loadAll().forEach(each -> keys.addAll(each.getWorkloadKeys()));
    workload.rejectUnknownKeys(keys);
    for (WorkloadParameter parameter : WorkloadParameter.values()) {
      var _ = parameter.findValues(workload);
    }
    return suite.withWorkload(workload);
  }

  /** Returns the variant of {@code suite} whose tables a case with {@code jmhParameters} needs. */
  public static Suite applyParameters(Suite suite, Map<String, String> jmhParameters) {
    return jmhParameters.containsKey(WorkloadParameter.FILE_COUNT.getJmhName())
        ? suite.withFileCount(WorkloadParameter.FILE_COUNT.getValue(jmhParameters))
        : suite;
  }

  /** Identifies a suite and its variant. Each has its own namespace. */
  public static String getKey(Suite suite) {
    return suite.getName()
        + (suite.getSourceTables().isEmpty() ? "" : "_in_place")
        + suite.getRegisteredTable().map(table -> "_" + table.unitCount() + "files").orElse("");
  }

  public static boolean isSuiteFile(String name) {
    return name.matches("(?is).*\\.ya?ml");
  }
}
