package dev.lakemark.engine.duckdb.dialect;

import static dev.lakemark.spi.Sql.quoteIdentifier;
import static dev.lakemark.spi.Sql.quoteLiteral;

import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import java.util.List;
import java.util.Optional;

/** Delta tables. Each is attached as a separate database, and exposed through a view. */
public record DeltaDialect(NamespaceHandle.Delta handle, boolean readOnly)
    implements DuckDbTableDialect {
  public static final String AZURE_UNSUPPORTED =
      "DuckDB's Delta extension is given no access to Azure";

  /** The extension fails on the statistics of a map, and of a list in a struct, outside a list. */
  public static boolean canInsert(ColumnType type) {
    return type.kind() == ColumnType.Kind.LIST
        || (type.kind() != ColumnType.Kind.MAP
            && type.children().stream()
                .map(Column::type)
                .allMatch(field -> field.kind() != ColumnType.Kind.LIST && canInsert(field)));
  }

  @Override
  public List<String> getRequiredExtensions() {
    return DuckDbTableDialect.getFormatExtensions(TableFormat.DELTA);
  }

  @Override
  public void attachCatalog(Session session) {
    if (handle.root().getAzureConfig().isPresent()) {
      // The Delta kernel has its own storage client, which reads only part of a secret.
      throw new UsageException(AZURE_UNSUPPORTED + ".");
    }
    S3Config s3 = handle.findS3Config().orElse(null);
    if (s3 != null && s3.isGcs()) {
      Optional<String> scope = Optional.of(toKernelUri(handle.root().getAddress()));
      session.execute(DuckDbSecrets.buildS3Secret("lakemark_s3_alias", s3, scope));
    }
    DuckDbTableDialect.super.attachCatalog(session);
  }

  @Override
  public boolean writesOneFilePerInsert() {
    return true;
  }

  @Override
  public void writeTable(Session session, TableSchema table, String select) {
    if (!table.layout().partitions().isEmpty()) {
      // The insert would raise an internal error that invalidates the whole instance.
      throw new UsageException(
          "DuckDB cannot write the partitioned Delta table %s. Load it with Spark, or remove partition_by."
              .formatted(table.name()));
    }
    attachTable(session, table);
    DuckDbTableDialect.super.writeTable(session, table, select);
  }

  @Override
  public void registerTable(Session session, TableSchema table) {
    attachTable(session, table);
    String view = getSchema() + "." + quoteIdentifier(table.name());
    session.execute(
        "create or replace view " + view + " as select * from " + getRelation(table.name()));
  }

  @Override
  public String getRelation(String table) {
    return quoteIdentifier(CATALOG + "_" + table);
  }

  /** For gs://, the Delta kernel would use Google's default credentials, not the HMAC key. */
  static String toKernelUri(String address) {
    return address.replaceFirst("^gs://", "s3://");
  }

  private void attachTable(Session session, TableSchema table) {
    String uri = quoteLiteral(toKernelUri(handle.root().resolve(table.name()).getAddress()));
    session.execute(
        "attach if not exists %s as %s (type delta, %s)"
            .formatted(uri, getRelation(table.name()), readOnly ? "read_only" : "read_write"));
  }
}
