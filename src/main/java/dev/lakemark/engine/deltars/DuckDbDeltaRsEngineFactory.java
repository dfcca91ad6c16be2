package dev.lakemark.engine.deltars;

import dev.lakemark.engine.duckdbdelta.DuckDbDeltaExtension;
import dev.lakemark.engine.python.PythonEngineFactory;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.source.TableFeature;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** DuckDB in Python, which reads Delta tables and delegates all writes to delta-rs. */
public final class DuckDbDeltaRsEngineFactory extends PythonEngineFactory {
  private static final Map<TableFormat, Set<TableFeature>> SOURCE_FEATURES =
      Map.of(
          TableFormat.DELTA,
          DuckDbDeltaExtension.SOURCE_FEATURES,
          TableFormat.PARQUET,
          Set.of(TableFeature.NESTED_COLUMNS));

  public DuckDbDeltaRsEngineFactory() {
    super("duckdb-deltars", SOURCE_FEATURES);
  }

  @Override
  public String getDefaultCatalog() {
    return "delta-cow";
  }

  @Override
  protected List<Operation> getOperations(TableFormat format) {
    return format == TableFormat.ICEBERG ? List.of() : super.getOperations(format);
  }
}
