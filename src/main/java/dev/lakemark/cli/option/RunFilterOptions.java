package dev.lakemark.cli.option;

import com.google.common.collect.ImmutableMap;
import dev.lakemark.result.RunColumn;
import dev.lakemark.result.store.RunFilter;
import dev.lakemark.spi.ScaleFactor;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that select stored runs. */
public final class RunFilterOptions {
  @Option(names = "--suite", paramLabel = "SUITE", description = "Such as tpch or tpcds.")
  List<String> suites = new ArrayList<>();

  @Option(names = "--benchmark", paramLabel = "KIND", description = "Such as analytical or load.")
  List<String> benchmarks = new ArrayList<>();

  @Option(names = "--sf", paramLabel = "N", description = "The scale factor.")
  List<String> scales = new ArrayList<>();

  @Option(names = "--instance", paramLabel = "MACHINE", description = "As in bench_instance_type.")
  List<String> instances = new ArrayList<>();

  @Option(
      names = "--engine",
      arity = "1..*",
      split = ",",
      paramLabel = "NAME",
      description = "Only these engines.")
  List<String> engines = new ArrayList<>();

  @Option(
      names = "--engine-version",
      arity = "1..*",
      split = ",",
      paramLabel = "V",
      description = "Only these versions.")
  List<String> engineVersions = new ArrayList<>();

  @Option(
      names = "--table-format",
      split = ",",
      paramLabel = "FORMAT",
      description = "Such as iceberg.")
  List<String> tableFormats = new ArrayList<>();

  @Option(
      names = "--catalog",
      arity = "1..*",
      split = ",",
      paramLabel = "NAME",
      description = "As in catalog_name.")
  List<String> catalogs = new ArrayList<>();

  @Option(
      names = "--writer",
      split = ",",
      paramLabel = "NAME",
      description = "Only the tables of these writers.")
  List<String> writers = new ArrayList<>();

  @Option(
      names = "--storage",
      split = ",",
      paramLabel = "WHERE",
      description = "local, remote, or a service such as s3.")
  List<String> storages = new ArrayList<>();

  @Option(
      names = "--run-ids",
      arity = "1..*",
      split = ",",
      paramLabel = "ID",
      description = "Only these runs. An id prefix is sufficient.")
  List<String> runIds = new ArrayList<>();

  public RunFilter createFilter() {
    List<String> scaleNames = scales.stream().map(sf -> ScaleFactor.parse(sf).toString()).toList();
    return new RunFilter(
        ImmutableMap.<RunColumn, List<String>>builder()
            .putAll(
                ImmutableMap.of(
                    RunColumn.SUITE, suites,
                    RunColumn.BENCHMARK, benchmarks,
                    RunColumn.SCALE_FACTOR, scaleNames,
                    RunColumn.BENCH_INSTANCE_TYPE, instances,
                    RunColumn.ENGINE, engines,
                    RunColumn.ENGINE_VERSION, engineVersions,
                    RunColumn.TABLE_FORMAT, tableFormats,
                    RunColumn.CATALOG_NAME, catalogs,
                    RunColumn.STORAGE_SERVICE, storages,
                    RunColumn.RUN_ID, runIds))
            .put(RunColumn.WRITER, writers)
            .buildOrThrow());
  }
}
