package dev.lakemark.workload;

import dev.lakemark.catalog.state.DatasetFileLoader;
import dev.lakemark.config.WriterSpec;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.catalog.WriteMode;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.suite.WorkloadSpec;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** Decides whether a case can run on the tables of a separate writer. */
public final class WriterSupport {
  private WriterSupport() {}

  /** Returns whether the benchmark only queries its tables. */
  public static boolean isQueryOnly(WorkloadSpec spec) {
    return List.of(spec.needs()).equals(List.of(Operation.QUERY));
  }

  /** Returns why {@code generator} cannot write the case's tables, if it is their writer. */
  public static Optional<String> checkGenerator(BenchmarkCase benchmarkCase) {
    BenchmarkTarget target = benchmarkCase.target();
    if (target.findWriter().filter(WriterSpec::isGenerator).isEmpty()
        || target.options().skipDatagen()) {
      return Optional.empty();
    }
    return benchmarkCase.roundCount() > 0
        ? Optional.of("generator cannot apply dmRounds; name an engine that can with --writer")
        : DatasetFileLoader.checkSupport(
            benchmarkCase.suiteData().getDatasetSource(), target.catalogConfig());
  }

  /** Returns why the case's engine cannot load a binary or nested column, if it cannot. */
  static Optional<String> checkNestedColumns(BenchmarkCase benchmarkCase) {
    EngineConfig engine = benchmarkCase.target().engine();
    TableFormat format = benchmarkCase.target().catalogConfig().factory().getTableFormat();
    for (TableSchema table : benchmarkCase.getSuite().getTables()) {
      for (Column column : table.columns()) {
        if (column.type().isBinaryOrNested()
            && !engine.factory().canLoadNestedColumn(format, column.type())) {
          return Optional.of(
              "%s cannot load the %s column %s.%s into a %s table; name another --writer, or list it under ignore_columns"
                  .formatted(
                      engine.name(),
                      column.type().kind().name().toLowerCase(Locale.ROOT),
                      table.name(),
                      column.name(),
                      format.getDisplayName()));
        }
      }
    }
    return Optional.empty();
  }

  /** Returns why the case's engine cannot use the tables of its writer, if it has one. */
  static Optional<String> checkReader(BenchmarkCase benchmarkCase) {
    BenchmarkTarget target = benchmarkCase.target();
    if (target.findWriter().isEmpty()) {
      return Optional.empty();
    }
    if (!isQueryOnly(benchmarkCase.workloadSpec())) {
      return Optional.of(
          "it writes, and the tables of the writer " + target.getWriterName() + " are read-only");
    }
    return findFeature(benchmarkCase).flatMap(feature -> checkFeature(benchmarkCase, feature));
  }

  /** Returns the feature that the case's tables have and an engine's freshly loaded ones lack. */
  private static Optional<TableFeature> findFeature(BenchmarkCase benchmarkCase) {
    BenchmarkTarget target = benchmarkCase.target();
    WriteSettings settings = target.catalogConfig().getWriteSettings();
    TableFormat format = target.catalogConfig().factory().getTableFormat();
    if (format != TableFormat.DELTA && format != TableFormat.ICEBERG) {
      return Optional.empty();
    }
    if (target.getWriterName().equals(WriterSpec.GENERATOR)) {
      return Optional.of(TableFeature.NAME_MAPPING).filter(_ -> format == TableFormat.ICEBERG);
    }
    boolean hasDeletes =
        benchmarkCase.roundCount() > 0
            && settings.getWriteModes(Operation.CHANGE).contains(WriteMode.MERGE_ON_READ);
    boolean usesVectors = format == TableFormat.DELTA || settings.formatVersion() >= 3;
    return Optional.of(usesVectors ? TableFeature.DELETION_VECTORS : TableFeature.POSITION_DELETES)
        .filter(_ -> hasDeletes);
  }

  /** Asks the engine about a Delta or Iceberg table like those that its writer leaves. */
  private static Optional<String> checkFeature(BenchmarkCase benchmarkCase, TableFeature feature) {
    BenchmarkTarget target = benchmarkCase.target();
    boolean isDelta = target.catalogConfig().factory().getTableFormat() == TableFormat.DELTA;
    Location location = new LocalLocation(target.options().workDir());
    TableSnapshot snapshot =
        isDelta
            ? new TableSnapshot.Delta(location, 0)
            : new TableSnapshot.Iceberg(
                location,
                location.resolve("metadata/v1.metadata.json").getAddress(),
                OptionalLong.of(1),
                true);
    TableSchema table =
        (benchmarkCase.roundCount() > 0
                ? benchmarkCase.getRefreshSequence().getModifiedTables()
                : benchmarkCase.getSuite().getTables())
            .getFirst();
    Function<Set<TableFeature>, Optional<String>> check =
        features ->
            target
                .engine()
                .checkSourceSupport(
                    List.of(new SourceTable(table, snapshot, features, TableFiles.EMPTY)));
    // An engine that reads no table in place declares no features, so only its answers can tell.
    return check.apply(Set.of(feature)).filter(_ -> check.apply(Set.of()).isEmpty());
  }
}
