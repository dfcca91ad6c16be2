package dev.lakemark.engine.duckdbdelta;

import dev.lakemark.spi.source.TableFeature;
import java.util.Set;

/** DuckDB's Delta extension, which both the JDBC driver and the Python package load. */
public final class DuckDbDeltaExtension {
  /** DuckDB 1.5 reads a mapped partition column as NULL, and cannot resolve an absolute path. */
  public static final Set<TableFeature> SOURCE_FEATURES =
      Set.of(
          TableFeature.DELETION_VECTORS,
          TableFeature.COLUMN_MAPPING,
          TableFeature.SCHEMA_EVOLUTION,
          TableFeature.TYPE_WIDENING,
          TableFeature.V2_CHECKPOINTS,
          TableFeature.VACUUM_PROTOCOL_CHECK,
          TableFeature.NESTED_COLUMNS);

  private DuckDbDeltaExtension() {}
}
