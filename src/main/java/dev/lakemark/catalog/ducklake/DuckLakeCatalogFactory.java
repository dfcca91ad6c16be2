package dev.lakemark.catalog.ducklake;

import dev.lakemark.catalog.AbstractCatalogFactory;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.TableFormat;
import java.nio.file.Path;
import java.util.List;

/** DuckLake: Parquet files, with their metadata in a SQL database. */
public final class DuckLakeCatalogFactory extends AbstractCatalogFactory {
  public DuckLakeCatalogFactory() {
    super(
        "ducklake",
        TableFormat.DUCKLAKE,
        "ducklake",
        "metadata_path",
        "data_path",
        "data_inlining_row_limit",
        CatalogConfig.SIMULATED_STORE);
  }

  @Override
  public String describeTestCoverage() {
    return "local disk, with metadata in DuckDB, SQLite and PostgreSQL; mock servers for S3, GCS and Azure";
  }

  @Override
  public List<Path> listMetadataFiles(Path directory, String namespace) {
    return DuckLakeCatalog.getNamespaceMetadata(directory, namespace).listFiles();
  }

  @Override
  public Catalog create(CatalogConfig config, Path workDirectory) {
    return new DuckLakeCatalog(config, workDirectory);
  }
}
