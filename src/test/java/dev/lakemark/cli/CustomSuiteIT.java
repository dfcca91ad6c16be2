package dev.lakemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.PlainDuckDb;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class CustomSuiteIT {
  private static final String SUITE = "--suite shop/Shop.yml -wi 0 -i 1";
  @TempDir Path directory;
  private CliRunner cli;

  @BeforeEach
  void setUp() throws SQLException {
    cli =
        new CliRunner(directory)
            .withOneCore()
            .writeFile(
                "shop/Shop.yml",
                "\uFEFFtables:\r\n  Orders: exports/all orders/\r\n  customers: c.parquet\r\nqueries: sql\r\nignore_columns: customers.tags\r\n")
            .writeFile(
                "shop/sql/top.SQL",
                "\uFEFF-- The best\r\nselect name || '|', sum(amount) from orders join customers using (id) where year = 2025 group by 1 order by 2 desc limit 3;\r\n")
            .writeFile(
                "shop/sql/padded.sql", "select max(length(name)), count(seen) from customers");
    Directories.create(cli.resolvePath("shop/exports"));
    try (PlainDuckDb duckDb = new PlainDuckDb()) {
      duckDb.run(
          "copy (select i %% 10 as ID, (i / 4)::float as amount, 2024 + i %% 3 as year from range(999) t(i)) to '%s' (format parquet, partition_by year)"
              .formatted(cli.resolvePath("shop/exports/all orders")));
      duckDb.run(
          "copy (select i::utinyint as id, 'c' || i || '  ' as name, [time '12:00'] as tags, timestamp_ns '2025-01-01' as seen from range(10) t(i)) to '%s'"
              .formatted(cli.resolvePath("shop/c.parquet")));
    }
  }

  @Test
  void eachCustomQueryIsMeasuredAndVerified() {
    cli.writeFile("shop/sql/duckdb/padded.sql", "select 4, 10");
    assertThat(cli.run(SUITE + " -p catalog=ducklake,iceberg").assertExitCode(0))
        .contains("2 of 2 correct");
    assertThat(cli.readTimeCsv("query", "rows_returned"))
        .containsExactly("padded 1", "top 3", "padded 1", "top 3");
    assertThat(CliRunner.readJmhResults(cli.findLastRun().resolve("jmh.json")))
        .extracting(score -> score.getAsJsonObject("params").get("query").getAsString())
        .contains("top", "padded");

    cli.writeFile("shop/sql/duckdb/padded.sql", "select 2, 10");
    assertThat(cli.run(SUITE + " -p query=Padded").assertExitCode(1)).contains("expected 4, got 2");
  }

  @Test
  void invalidSuiteFilesAreRejected() {
    assertThat(cli.run("CustomAnalytical").assertExitCode(2)).contains("needs --suite FILE.yml");
    assertThat(cli.run("Analytical -l").assertExitCode(0))
        .contains("Tpcds")
        .doesNotContain("Custom", "ClickBench");
    cli.writeFile("shop/Shop.yml", "tables: {customers: c.parquet}\nqueries: sql");
    assertThat(cli.run(SUITE).assertExitCode(2)).contains("customers.tags has the type TIME[]");
    cli.writeFile("shop/sql/bad.sql", "delete from customers");
    assertThat(cli.run(SUITE).assertExitCode(2)).contains("bad.sql must be one SELECT");
  }
}
