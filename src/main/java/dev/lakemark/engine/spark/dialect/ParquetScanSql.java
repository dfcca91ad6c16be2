package dev.lakemark.engine.spark.dialect;

import static dev.lakemark.engine.spark.dialect.SparkSql.quoteIdentifier;
import static dev.lakemark.engine.spark.dialect.SparkSql.quoteLiteral;

import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.table.TableSchema;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.commons.lang3.StringUtils;

/** Reads an exact list of Parquet files, although Spark SQL accepts only one path, as a glob. */
public final class ParquetScanSql {
  private ParquetScanSql() {}

  /** Creates a view for each directory, named after {@code name}, and returns a query over them. */
  public static String createScan(
      Session session, String name, TableSchema table, List<String> files) {
    String columns = SparkSql.buildCastList(table);
    List<String> selects = new ArrayList<>();
    for (String glob : buildGlobs(files)) {
      String view = quoteIdentifier("lakemark_" + name + "_" + selects.size());
      session.execute(
          "create or replace temporary view %s using parquet options (path %s)"
              .formatted(view, quoteLiteral(HadoopStorageSettings.toHadoopUri(glob))));
      selects.add("select " + columns + " from " + view);
    }
    return String.join(" union all ", selects);
  }

  private static List<String> buildGlobs(List<String> files) {
    Map<String, StringJoiner> globsByDirectory = new LinkedHashMap<>();
    for (String file : files) {
      String absolute = file.contains("://") ? file : new File(file).getAbsolutePath();
      String path = escapeGlob(absolute.replace(File.separatorChar, '/'));
      String directory = StringUtils.substringBeforeLast(path, "/");
      globsByDirectory
          .computeIfAbsent(directory, _ -> new StringJoiner(",", directory + "/{", "}"))
          .add(StringUtils.substringAfterLast(path, "/"));
    }
    return globsByDirectory.values().stream().map(StringJoiner::toString).toList();
  }

  static String escapeGlob(String path) {
    return path.replaceAll("[\\\\*?\\[\\]{},]", "\\\\$0");
  }
}
