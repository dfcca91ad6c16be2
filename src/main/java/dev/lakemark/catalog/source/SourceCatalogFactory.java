package dev.lakemark.catalog.source;

import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.CatalogFactory;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.source.SourceTable;
import java.nio.file.Path;
import java.util.List;

/**
 * The catalog {@code source}: a suite file's tables, where they are. It has no catalog file, and is
 * not a registered type, because it exists only for given tables.
 */
public record SourceCatalogFactory(List<SourceTable> tables) implements CatalogFactory {
  public static final String NAME = "source";

  private static final TableFormat MIXED_FORMATS = new TableFormat("Mixed");

  public CatalogConfig createConfig() {
    return new CatalogConfig(NAME, this, ConfigSection.parse("The catalog " + NAME, "{}"));
  }

  @Override
  public String getName() {
    return NAME;
  }

  /** Returns the format of the tables that have one; plain files count only if all are plain. */
  @Override
  public TableFormat getTableFormat() {
    boolean hasSnapshots = tables.stream().anyMatch(table -> !table.isPlainFiles());
    List<TableFormat> formats =
        tables.stream()
            .filter(table -> !hasSnapshots || !table.isPlainFiles())
            .map(SourceTable::getFormat)
            .distinct()
            .toList();
    return formats.size() == 1 ? formats.getFirst() : MIXED_FORMATS;
  }

  @Override
  public boolean supportsFileRegistration() {
    return false;
  }

  @Override
  public String getServiceName() {
    return NAME;
  }

  @Override
  public List<String> getConfigKeys() {
    return List.of();
  }

  @Override
  public Catalog create(CatalogConfig config, Path workDirectory) {
    return new SourceCatalog(tables, config.getLocalDirectory(workDirectory));
  }
}
