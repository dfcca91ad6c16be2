package dev.lakemark.dataset.custom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.dataset.DatasetSource;
import dev.lakemark.engine.duckdb.importer.DuckDbImporter;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.testing.PlainDuckDb;
import java.nio.file.Path;
import java.util.List;

/** A suite file in {@code directory} with the one table sales. */
record SuiteFiles(Path directory, String tablePath, String otherKeys) {
  RunOptions getOptions() {
    return RunOptions.inWorkDir(directory.resolve("work"), directory.resolve("results"));
  }

  CustomSuite parseSuite(RunOptions options) {
    Path suiteFile = directory.resolve("shop.yml");
    AtomicFiles.writeString(
        suiteFile, "tables: {sales: '" + tablePath + "'}\nqueries: sql\n" + otherKeys);
    AtomicFiles.writeString(directory.resolve("sql/all.sql"), "select * from sales");
    return (CustomSuite) new CustomSuiteParser(suiteFile).parseSuite(options);
  }

  /** Imports the table, and returns the selected values of each row. */
  List<String> queryCopy(PlainDuckDb duckDb, String selectList) {
    Dataset copy =
        DatasetSource.of(parseSuite(getOptions()), ScaleFactor.ONE, getOptions())
            .ensureDataset(directory, ProgressListener.SILENT);
    return query(duckDb, selectList, "'" + copy.getFileLocations("sales").getFirst() + "'");
  }

  SourceTable resolveTable() {
    return parseSuite(getOptions()).sourceTables().getFirst();
  }

  /** Returns the SELECT of DuckDB's view of the files, in parentheses. */
  String buildView(PlainDuckDb duckDb) {
    SourceTable table = resolveTable();
    assertThat(table.checkInPlace()).isEmpty();
    return "("
        + DuckDbImporter.buildSelect(
            duckDb::run, table.schema(), (TableSnapshot.Files) table.snapshot())
        + ")";
  }

  List<String> querySource(PlainDuckDb duckDb, String selectList) {
    return query(duckDb, selectList, buildView(duckDb));
  }

  private static List<String> query(PlainDuckDb duckDb, String selectList, String relation) {
    return duckDb.run("select " + selectList + " from " + relation).rows().stream()
        .map(List::toString)
        .toList();
  }
}
