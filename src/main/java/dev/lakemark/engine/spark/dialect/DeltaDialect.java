package dev.lakemark.engine.spark.dialect;

import static dev.lakemark.engine.spark.dialect.SparkSql.quoteIdentifier;
import static dev.lakemark.engine.spark.dialect.SparkSql.quoteLiteral;

import dev.lakemark.engine.DmlStatement;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.table.TableSchema;
import java.util.List;
import java.util.Map;

/** Delta tables. */
final class DeltaDialect extends DirectoryDialect {
  DeltaDialect(NamespaceHandle handle, boolean byPath) {
    super(handle, byPath);
  }

  @Override
  public String getRelation(String table) {
    return byPath ? "delta." + quoteIdentifier(getPath(table)) : super.getRelation(table);
  }

  @Override
  String buildCreateTable(TableSchema table) {
    return "create table if not exists %s using delta location %s"
        .formatted(getRelation(table.name()), quoteLiteral(getPath(table.name())));
  }

  @Override
  String buildCreateView(TableSchema table) {
    return "create or replace temporary view %s as select * from %s"
        .formatted(quoteIdentifier(table.name()), getRelation(table.name()));
  }

  @Override
  public List<String> buildCompactionStatements(String table) {
    // OPTIMIZE skips a large or single file of which less than 5 % is deleted.
    return List.of(
        "optimize " + getRelation(table), "reorg table " + getRelation(table) + " apply (purge)");
  }

  @Override
  public List<String> buildVacuumStatements(String table) {
    return List.of(
        "set spark.databricks.delta.retentionDurationCheck.enabled = false",
        "vacuum " + getRelation(table) + " retain 0 hours");
  }

  @Override
  public Session wrapSession(Session session, Map<String, List<String>> columnsByTable) {
    Session target = byPath ? sql -> session.execute(replaceTargetWithPath(sql)) : session;
    return new DeleteToMergeSession(target, columnsByTable);
  }

  /** An unqualified name resolves to the table's view, which Spark cannot insert into. */
  private String replaceTargetWithPath(String sql) {
    DmlStatement dml = DmlStatement.parse(sql).orElse(null);
    if (dml == null || dml.isQualified()) {
      return sql;
    }
    boolean needsAlias = !dml.keyword().equals("insert") && dml.findAlias().isEmpty();
    return dml.replaceTarget(
        getRelation(dml.getTable()) + (needsAlias ? " as " + dml.getText(dml.target()) : ""));
  }
}
