package dev.lakemark.spi.catalog;

import dev.lakemark.spi.table.TableLayout;
import java.util.Locale;

/**
 * A table format. A plugin that adds one declares a constant for it: formats are compared by
 * identity.
 */
public final class TableFormat {
  public static final TableFormat DUCKLAKE = new TableFormat("DuckLake");
  public static final TableFormat ICEBERG = new TableFormat("Iceberg");
  public static final TableFormat DELTA = new TableFormat("Delta");
  public static final TableFormat PARQUET = new TableFormat("Parquet");

  /** Only a suite file's tables can be CSV or JSON files. No catalog stores them. */
  public static final TableFormat CSV = new TableFormat("CSV");

  public static final TableFormat JSON = new TableFormat("JSON");

  private final String displayName;

  public TableFormat(String displayName) {
    this.displayName = displayName;
  }

  public String getDisplayName() {
    return displayName;
  }

  public boolean supportsPartition(TableLayout.Transform transform) {
    return !equals(PARQUET)
        && (!equals(DELTA) || transform == TableLayout.Transform.IDENTITY)
        && (!equals(DUCKLAKE) || transform != TableLayout.Transform.TRUNCATE);
  }

  /** Returns the name used in configuration files and results. */
  @Override
  public String toString() {
    return displayName.toLowerCase(Locale.ROOT);
  }
}
