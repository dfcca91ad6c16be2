package dev.lakemark.catalog.directory;

import dev.lakemark.catalog.AbstractCatalogFactory;
import dev.lakemark.catalog.TableDirectory;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.FileRegistrar;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.Savepoint;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.TableSchema;
import java.nio.file.Path;

/** Plain Parquet files with no table format: the baseline for a format's overhead. */
public final class ParquetCatalogFactory extends AbstractCatalogFactory {
  public ParquetCatalogFactory() {
    super(
        "parquet",
        TableFormat.PARQUET,
        "path",
        CatalogConfig.WAREHOUSE,
        CatalogConfig.SIMULATED_STORE);
  }

  @Override
  public String describeTestCoverage() {
    return "local disk; mock servers for S3, GCS and Azure";
  }

  @Override
  public Catalog create(CatalogConfig config, Path workDirectory) {
    if (!config.getTableProperties().isEmpty()) {
      throw config.keys().createUsageException("plain Parquet files have no table_properties");
    }
    WriteSettings settings = config.getWriteSettings();
    return DirectoryCatalog.of(
        config, workDirectory, root -> new ParquetOperations(root, settings));
  }

  /** Creates a catalog in which every namespace is {@code directory}. */
  public static Catalog createForDirectory(Location directory, Path lockDirectory) {
    return new DirectoryCatalog(
        directory, lockDirectory, _ -> new ParquetOperations(directory, WriteSettings.DEFAULT));
  }

  private static final class ParquetOperations extends DirectoryNamespaceOperations {
    ParquetOperations(Location root, WriteSettings writeSettings) {
      super(root, writeSettings);
    }

    @Override
    public NamespaceHandle getHandle() {
      return new NamespaceHandle.Parquet(root, writeSettings);
    }

    @Override
    public FileRegistrar openRegistrar(TableSchema table) {
      return new ParquetFileRegistrar(new TableDirectory(root.resolve(table.name())));
    }

    @Override
    public String getCurrentVersion(String table) {
      return "";
    }

    @Override
    public boolean restore(Savepoint savepoint) {
      return false;
    }

    @Override
    public TableFiles listFiles(String table) {
      return listStoredFiles(table);
    }
  }
}
