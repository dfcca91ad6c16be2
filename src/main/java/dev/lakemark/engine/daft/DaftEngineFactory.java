package dev.lakemark.engine.daft;

import dev.lakemark.engine.python.PythonEngineFactory;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.spi.engine.SupportRequest;
import dev.lakemark.spi.engine.WriteRequest;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.source.TableSnapshot;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Daft on its native runner. */
public final class DaftEngineFactory extends PythonEngineFactory {
  /** CSV and JSON are absent, because Daft reads a timestamp that ends in Z as NULL. */
  private static final Map<TableFormat, Set<TableFeature>> SOURCE_FEATURES =
      Map.of(
          TableFormat.DELTA,
          Set.of(
              TableFeature.SCHEMA_EVOLUTION,
              TableFeature.TYPE_WIDENING,
              TableFeature.V2_CHECKPOINTS,
              TableFeature.VACUUM_PROTOCOL_CHECK,
              TableFeature.NESTED_COLUMNS),
          TableFormat.ICEBERG,
          Set.of(
              TableFeature.POSITION_DELETES,
              TableFeature.SCHEMA_EVOLUTION,
              TableFeature.TYPE_WIDENING,
              TableFeature.ABSOLUTE_PATHS,
              TableFeature.NESTED_COLUMNS),
          TableFormat.PARQUET,
          Set.of(TableFeature.NESTED_COLUMNS));

  public DaftEngineFactory() {
    super("daft", SOURCE_FEATURES);
  }

  @Override
  protected Optional<String> findSourceLimit(TableSnapshot snapshot) {
    return switch (snapshot) {
      // It does not decode the percent-encoded URI that it gets from delta-rs.
      case TableSnapshot.Delta delta
          when Pattern.compile("[^!-~]|[#%?{}]").matcher(delta.location().getAddress()).find() ->
          Optional.of("a path that a URL must escape");
      // It applies the current partition spec to the snapshot's schema.
      case TableSnapshot.Iceberg iceberg when !iceberg.isCurrent() ->
          Optional.of("a pin to an earlier snapshot");
      default -> Optional.empty();
    };
  }

  /** Daft reports its import and its runner to Scarf, unless one of the first three is set. */
  @Override
  protected Map<String, String> getEnvironmentVariables(
      EngineConfig config, EngineContext context) {
    return Map.of(
        "DO_NOT_TRACK", "1",
        "SCARF_NO_ANALYTICS", "1",
        "DAFT_ANALYTICS_ENABLED", "0",
        "DAFT_PROGRESS_BAR", "0");
  }

  /** Daft's writers reject rows whose types are not exactly the table's, so it has no INSERT. */
  @Override
  public Optional<String> checkWriteSupport(EngineConfig config, WriteRequest request) {
    return request
        .checkKind(getName(), EnumSet.complementOf(EnumSet.of(WriteRequest.Kind.INSERT)))
        .or(() -> super.checkWriteSupport(config, request));
  }

  @Override
  protected Optional<String> checkWriteSettings(SupportRequest request) {
    if (request.format() == TableFormat.DELTA) {
      Optional<String> reason = request.checkCompression("Daft", WriteSettings.UNCOMPRESSED);
      return reason.or(() -> super.checkWriteSettings(request));
    }
    return request.format() == TableFormat.ICEBERG
        ? request.checkCompression("Daft", "zstd")
        : Optional.empty();
  }
}
