package dev.lakemark.catalog.iceberg.embedded;

import dev.lakemark.catalog.AbstractCatalogFactory;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.TableFormat;
import java.nio.file.Path;
import java.util.Optional;

/** Iceberg with a REST catalog that runs in Lakemark's process. */
public final class EmbeddedCatalogFactory extends AbstractCatalogFactory {
  public EmbeddedCatalogFactory() {
    super(
        "local",
        TableFormat.ICEBERG,
        "embedded",
        CatalogConfig.WAREHOUSE,
        CatalogConfig.SIMULATED_STORE);
  }

  @Override
  public String describeTestCoverage() {
    return "local disk (Iceberg, as in `catalog=iceberg`); a mock server for S3 and GCS";
  }

  @Override
  public Optional<Path> findSharedDatabase(Path directory) {
    return Optional.of(directory.resolve(EmbeddedCatalog.DATABASE));
  }

  @Override
  public Catalog create(CatalogConfig config, Path workDirectory) {
    return new EmbeddedCatalog(config, workDirectory);
  }
}
