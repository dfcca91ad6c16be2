package dev.lakemark.engine.spark.dialect;

import static dev.lakemark.engine.spark.dialect.SparkSql.quoteIdentifier;
import static dev.lakemark.engine.spark.dialect.SparkSql.quoteLiteral;
import static java.util.stream.Collectors.joining;

import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.spark.SparkTableDialect;
import dev.lakemark.spi.table.TableSchema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Iceberg tables in a REST catalog. */
public record IcebergDialect(NamespaceHandle.Iceberg handle) implements SparkTableDialect {
  private static final String CATALOG = "lake";
  private static final String REWRITE_ALL = "'rewrite-all', 'true'";
  public static final String FILE_IO_SETTING = "spark.sql.catalog." + CATALOG + ".io-impl";

  @Override
  public Map<String, String> getSettings() {
    Map<String, String> properties = new LinkedHashMap<>(handle.catalog().getClientProperties());
    properties.put("type", "rest");
    Map<String, String> settings = getCatalogSettings(CATALOG, properties);
    // Reused tables may have been created with another write.parquet.compression-codec.
    settings.put("spark.sql.iceberg.compression-codec", handle.writeSettings().compression());
    return settings;
  }

  /** Returns the settings that define the Spark catalog {@code name}. */
  static Map<String, String> getCatalogSettings(String name, Map<String, String> properties) {
    String catalog = "spark.sql.catalog." + name;
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put(catalog, "org.apache.iceberg.spark.SparkCatalog");
    // Otherwise a session would not see another session's commits.
    settings.put(catalog + ".cache-enabled", "false");
    // Spark's UI and event log list a session's settings, and by default would show "credential".
    settings.put("spark.sql.redaction.options.regex", "(?i)url|credential|secret|token");
    properties.forEach((key, value) -> settings.put(catalog + "." + key, value));
    return settings;
  }

  @Override
  public String getNamespace() {
    return CATALOG + "." + quoteIdentifier(handle.namespace());
  }

  @Override
  public List<String> buildCompactionStatements(String table) {
    return buildRewriteStatements(table, REWRITE_ALL);
  }

  @Override
  public List<String> buildPartitionCompactionStatements(String table) {
    return buildRewriteStatements(table, "'min-input-files', '2', 'delete-file-threshold', '1'");
  }

  private List<String> buildRewriteStatements(String table, String dataFileOptions) {
    String call = "call %s.system.%s(table => %s, options => map(%s))";
    String name = quoteLiteral(getRelation(table));
    // By default both skip groups of fewer than five files. The second removes the applied deletes.
    return List.of(
        call.formatted(CATALOG, "rewrite_data_files", name, dataFileOptions),
        call.formatted(CATALOG, "rewrite_position_delete_files", name, REWRITE_ALL));
  }

  @Override
  public List<String> buildInsertStatements(TableSchema table, String select) {
    String insert = SparkTableDialect.super.buildInsertStatements(table, select).getFirst();
    // Otherwise the sorted rows would be shuffled by partition.
    String mode = "spark.sql.iceberg.distribution-mode";
    return table.layout().sortedBy().isEmpty() || table.layout().partitions().isEmpty()
        ? List.of(insert)
        : List.of("set `" + mode + "` = none", insert, "reset `" + mode + "`");
  }

  @Override
  public String buildAnalyzeStatement(TableSchema table) {
    String columns =
        table.layout().analyzed().stream().map(SparkSql::quoteLiteral).collect(joining(", "));
    return "call %s.system.compute_table_stats(table => %s, columns => array(%s))"
        .formatted(CATALOG, quoteLiteral(getRelation(table.name())), columns);
  }

  @Override
  public List<String> buildVacuumStatements(String table) {
    // By default, snapshots younger than five days are retained.
    return List.of(
        "call %s.system.expire_snapshots(table => %s, older_than => timestamp '2200-01-01', retain_last => 1)"
            .formatted(CATALOG, quoteLiteral(getRelation(table))));
  }
}
