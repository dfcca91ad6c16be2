package dev.lakemark.engine.spark.dialect;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.Configurable;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * A read-only Iceberg catalog whose one table is a metadata file. Spark's own support for such a
 * path always uses Hadoop's file systems, and not the S3 client that a catalog's tables get.
 */
public final class MetadataFileCatalog implements Catalog, Configurable<Object> {
  static final String METADATA_FILE_KEY = "metadata-file";
  static final TableIdentifier TABLE = TableIdentifier.of("source", "pinned");

  private String metadataFile = "";
  private @Nullable Object hadoopConf;
  private @Nullable FileIO fileIo;

  @Override
  public void setConf(Object conf) {
    hadoopConf = conf;
  }

  @Override
  public void initialize(String name, Map<String, String> properties) {
    metadataFile = Objects.requireNonNull(properties.get(METADATA_FILE_KEY));
    fileIo =
        CatalogUtil.loadFileIO(
            properties.get(CatalogProperties.FILE_IO_IMPL), properties, hadoopConf);
  }

  @Override
  public Table loadTable(TableIdentifier identifier) {
    return new BaseTable(new StaticTableOperations(metadataFile, fileIo), identifier.toString());
  }

  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    return List.of(TABLE);
  }

  @Override
  public boolean dropTable(TableIdentifier identifier, boolean purge) {
    throw new UnsupportedOperationException("The catalog is read-only.");
  }

  @Override
  public void renameTable(TableIdentifier from, TableIdentifier to) {
    throw new UnsupportedOperationException("The catalog is read-only.");
  }
}
