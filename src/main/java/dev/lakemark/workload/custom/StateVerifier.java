package dev.lakemark.workload.custom;

import dev.lakemark.config.BenchmarkConfig;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.storage.StorageService;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.verify.ExpectedResultProvider.SourcedResult;
import dev.lakemark.verify.ExpectedWrite;
import dev.lakemark.verify.TableChecksum;
import dev.lakemark.verify.TableDigest;
import dev.lakemark.verify.VerificationResult;
import dev.lakemark.verify.compare.ExpectedResult;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.StepOutcome;
import java.util.List;
import java.util.Optional;

/**
 * Compares a written table with the state that the reference engine reached on a copy of its rows.
 *
 * @param engine the measured engine
 * @param stored the expected result of the write
 */
record StateVerifier(
    BenchmarkCase benchmarkCase,
    Engine engine,
    TableSchema table,
    TableFormat format,
    SourcedResult stored) {
  /** Closes the measured engine's connection, unless only that engine can read the table. */
  StepOutcome verifyState(WriteTarget target) {
    ExpectedWrite expected = ExpectedWrite.of(stored.result());
    EngineConfig reader = loadReaderConfig(target);
    boolean isMeasured =
        reader.factory().getName().equals(getTarget().engine().factory().getName());
    Optional<String> reason = isMeasured ? Optional.empty() : checkReader(reader);

    Optional<String> difference;
    Optional<String> caveat = Optional.empty();
    if (reason.isPresent()) {
      QueryResult actual = TableChecksum.compute(table, engine, target.connect().getSession());
      difference = findDifference(TableDigest.extractChecksum(expected.after()), actual);
      caveat =
          Optional.of(
              "only the writer's own checksum, which does not cover every character or fraction, because "
                  + reason.get());
    } else {
      target.disconnect();
      QueryResult actual = isMeasured ? readDigest(engine, target) : readDigest(reader, target);
      difference = findDifference(expected.after(), actual);
      if (isMeasured && difference.isEmpty() && !hasMemoryCap()) {
        // An engine may read its own invalid files as it meant them.
        difference =
            target
                .computeIndependentChecksum()
                .flatMap(checksum ->
                    findDifference(TableDigest.extractChecksum(expected.after()), checksum))
                .map(text -> "the second reader finds other rows than the writer. " + text);
      }
    }
    if (expected.changesNothing()) {
      caveat = Optional.of("the statement changes no value, so a lost write would not show");
    }

    String source = stored.source();
    if (difference.isPresent()) {
      return StepOutcome.of(source, "In " + table.name() + ": " + difference.get());
    }
    return caveat
        .map(text -> new StepOutcome(new VerificationResult.Skipped(source + " (" + text + ")")))
        .orElseGet(() -> StepOutcome.of(source, ""));
  }

  /** Only the default reference engine computes and reads back the state after a write. */
  static EngineConfig loadReferenceConfig(BenchmarkTarget target) {
    return EngineConfig.of(
        target.options().loadEngineFile(BenchmarkConfig.DEFAULT_REFERENCE_ENGINE));
  }

  private boolean hasMemoryCap() {
    return getTarget().engine().memoryCap() > 0;
  }

  private BenchmarkTarget getTarget() {
    return benchmarkCase.target();
  }

  private EngineConfig loadReaderConfig(WriteTarget target) {
    EngineConfig config = loadReferenceConfig(getTarget());
    String storageService =
        target
            .getHandle()
            .findLocation()
            .map(location -> location.getStorageService().toString())
            .orElseGet(() -> getTarget().catalog().getStorageInfo().storageService());
    return config.withFallback(config.findFallback(format, storageService));
  }

  /** Returns why {@code reader} cannot read the written table in this process. */
  private Optional<String> checkReader(EngineConfig reader) {
    BenchmarkTarget target = getTarget();
    if (hasMemoryCap()) {
      return Optional.of("the reference engine would count against the memory cap");
    }
    // The reference engine has read the files of a clone.
    return benchmarkCase.getSuite().getSourceTables().isEmpty()
        ? reader.checkSupport(
            Operation.QUERY,
            target.catalogConfig(),
            target.catalog(),
            StorageService.LOCAL.toString())
        : Optional.empty();
  }

  private QueryResult readDigest(EngineConfig config, WriteTarget target) {
    try (Engine reader = benchmarkCase.suiteData().startEngine(config)) {
      return readDigest(reader, target);
    }
  }

  private QueryResult readDigest(Engine reader, WriteTarget target) {
    try (CatalogConnection connection = reader.connectReadOnly(target.getHandle())) {
      connection.registerTables(List.of(table));
      return connection.getSession().execute(TableDigest.buildSql(table));
    }
  }

  private static Optional<String> findDifference(QueryResult expected, QueryResult actual) {
    return ExpectedResult.of(expected).findDifference(actual);
  }
}
