package dev.lakemark.engine.spark;

import dev.lakemark.engine.spark.cluster.ClusterSpec;
import dev.lakemark.engine.spark.dialect.SparkDialects;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.spi.engine.EngineFactory;
import dev.lakemark.spi.engine.SupportRequest;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.table.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Spark SQL with its driver in this JVM. No Spark class loads before {@link #createEngine}. */
public final class SparkEngineFactory implements EngineFactory {
  @Override
  public String getName() {
    return "spark";
  }

  @Override
  public List<String> getConfigKeys() {
    return Stream.concat(Stream.of(SparkSettings.PARTITIONS_PER_THREAD), ClusterSpec.KEYS.stream())
        .toList();
  }

  @Override
  public boolean isLocal(EngineConfig config) {
    return ClusterSpec.of(config).isEmpty();
  }

  @Override
  public boolean canLoadNestedColumn(TableFormat format, ColumnType type) {
    return true;
  }

  @Override
  public String getDefaultCatalog() {
    return "iceberg";
  }

  @Override
  public Optional<String> checkSupport(EngineConfig config, SupportRequest request) {
    return request.checkOperation("Spark", SparkDialects.getOperations(request.format()));
  }

  /** Spark's connectors are the reference implementations of every feature of both formats. */
  @Override
  public Optional<String> checkSourceSupport(EngineConfig config, SourceTable table) {
    return switch (table.snapshot()) {
      case TableSnapshot.Delta _, TableSnapshot.Iceberg _, TableSnapshot.Files _ ->
          Optional.empty();
      default -> Optional.of(table.describeUnreadableFormat("Spark"));
    };
  }

  @Override
  public List<String> getClassPathJars(EngineConfig config) {
    return SparkJvm.getJars(config);
  }

  @Override
  public long estimateIdleBytes(EngineConfig config, long dataBytes) {
    return SparkJvm.estimateIdleBytes(config, dataBytes);
  }

  @Override
  public List<String> getJvmArguments(EngineConfig config) {
    return SparkJvm.getArguments(config);
  }

  @Override
  public String describeTestCoverage() {
    return "the real engine, locally and as a master with two workers on one machine (on a mock of S3); for YARN and Kubernetes only a mock that rejects the first request";
  }

  @Override
  public Engine createEngine(EngineConfig config, EngineContext context) {
    SparkJvm.checkOpenedPackages();
    return SparkEngine.start(config, context);
  }
}
