package dev.lakemark.engine.spark.dialect;

import static dev.lakemark.engine.spark.dialect.HadoopStorageSettings.toHadoopUri;
import static dev.lakemark.engine.spark.dialect.SparkSql.quoteIdentifier;

import dev.lakemark.spi.Sql;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.RestCatalogConfig;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableSnapshot;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * The temporary view of a user's table. A view of a table format is stored as text, so each query
 * reads the table's metadata, as it would without the view.
 *
 * @param index unique among the views of a connection
 */
public record SparkSourceView(SourceTable table, int index) {
  /** Returns the settings that {@link #create} needs. They may contain secrets. */
  public Map<String, String> getSettings() {
    Map<String, String> settings = HadoopStorageSettings.of(table);
    if (table.snapshot() instanceof TableSnapshot.Iceberg iceberg) {
      Map<String, String> properties = new HashMap<>();
      properties.put("catalog-impl", MetadataFileCatalog.class.getName());
      properties.put(MetadataFileCatalog.METADATA_FILE_KEY, toHadoopUri(iceberg.metadataFile()));
      properties.put("io-impl", "org.apache.iceberg.hadoop.HadoopFileIO");
      iceberg
          .location()
          .getS3Config()
          .map(RestCatalogConfig::getFileIoProperties)
          .ifPresent(properties::putAll);
      settings.putAll(IcebergDialect.getCatalogSettings(getCatalogName(), properties));
    }
    return settings;
  }

  public void create(SparkSession spark) {
    if (table.snapshot() instanceof TableSnapshot.Files files) {
      new PlainFileReader(spark, table.schema(), files)
          .readFiles()
          .createOrReplaceTempView(quoteIdentifier(table.getName()));
      return;
    }
    String relation =
        switch (table.snapshot()) {
          case TableSnapshot.Delta delta ->
              "spark_catalog.delta.%s version as of %s"
                  .formatted(
                      quoteIdentifier(toHadoopUri(delta.location().getAddress())), delta.version());
          case TableSnapshot.Iceberg iceberg ->
              getCatalogName()
                  + "."
                  + MetadataFileCatalog.TABLE
                  + (iceberg.isCurrent() ? "" : " version as of " + iceberg.getVersion());
          default -> throw new UsageException(table.describeUnreadableFormat("Spark"));
        };
    String columns = Sql.formatColumns(table.schema(), column -> quoteIdentifier(column.name()));
    spark.sql(
        "create or replace temporary view %s as select %s from %s"
            .formatted(quoteIdentifier(table.getName()), columns, relation));
  }

  private String getCatalogName() {
    return "lakemark_source_" + index;
  }
}
