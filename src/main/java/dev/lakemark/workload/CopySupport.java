package dev.lakemark.workload;

import dev.lakemark.dataset.custom.CustomSuite;
import dev.lakemark.dataset.importer.InputReader;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.WriteRequest;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Decides whether a target's catalog can hold a copy of a suite file's tables. */
final class CopySupport {
  private CopySupport() {}

  /** Returns why the live rows cannot be copied with their partitioning, if they cannot. */
  static Optional<String> checkCopy(BenchmarkTarget target, Suite suite) {
    if (target.usesSourceTables() || !(suite instanceof CustomSuite customSuite)) {
      return Optional.empty();
    }
    CatalogConfig catalogConfig = target.catalogConfig();
    TableFormat format = catalogConfig.factory().getTableFormat();
    for (TableSchema table : suite.getTables()) {
      for (TableLayout.Partition partition : catalogConfig.getTableLayout(table).partitions()) {
        if (!format.supportsPartition(partition.transform())) {
          return Optional.of(
              "%s has no %s partitions, which %s has on %s; set that table's partition_by in the suite file"
                  .formatted(
                      format.getDisplayName(),
                      partition.transform().name().toLowerCase(Locale.ROOT),
                      table.name(),
                      partition.column()));
        }
      }
    }
    boolean writesPartitions =
        target.getWriterName().equals(target.engine().name())
            && !target.isReadOnly()
            && suite.getTables().stream()
                .anyMatch(table -> !catalogConfig.getTableLayout(table).partitions().isEmpty());
    return checkPartitionedWrite(target.engine(), format)
        .filter(_ -> writesPartitions)
        .or(() -> InputReader.checkCopySupport(target.options(), customSuite.listSnapshotTables()));
  }

  /** Returns the reason only if partitions are what prevents an insert. */
  private static Optional<String> checkPartitionedWrite(EngineConfig engine, TableFormat format) {
    var insert = new WriteRequest.Form(WriteRequest.Kind.INSERT, 0, false, false);
    Function<Boolean, Optional<String>> check =
        partitioned ->
            engine
                .factory()
                .checkWriteSupport(engine, new WriteRequest(insert, format, partitioned, Set.of()));
    return check
        .apply(true)
        .filter(_ -> check.apply(false).isEmpty())
        .map(reason -> reason + "; name another --writer");
  }
}
