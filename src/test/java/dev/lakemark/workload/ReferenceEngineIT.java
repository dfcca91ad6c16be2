package dev.lakemark.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.PlainDuckDb;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReferenceEngineIT {
  @TempDir Path directory;

  @Test
  void failureOfTheReferenceEngineAffectsOnlyItsQuery() {
    PlainDuckDb.queryLines(
        "copy (select i as id from range(1000) r(i)) to '%s'"
            .formatted(directory.resolve("orders.parquet")));
    CliRunner cli =
        new CliRunner(directory)
            .withOneCore()
            .writeFile("shop.yml", "tables: {orders: orders.parquet}\nqueries: sql")
            .writeFile("sql/endless.sql", "select sum(hash(i) % 7) from range(1e15::bigint) r(i)")
            .writeFile("sql/invalid.sql", "select no_such_column from orders")
            .writeFile("sql/overridden.sql", "select count(*), sum(id) from orders")
            .writeFile("sql/duckdb/overridden.sql", "select 0, 0")
            .writeFile("sql/valid.sql", "select count(*) from orders");

    cli.run("--suite shop.yml -wi 0 -i 1 -p catalog=parquet --timeout 2s").assertExitCode(1);

    assertThat(cli.readTimeCsv("query", "status"))
        .containsExactlyInAnyOrder(
            "endless timeout", "invalid error", "overridden wrong", "valid ok");
    assertThat(cli.readTimeCsv("error"))
        .contains("The reference engine cannot run endless: not done within --timeout (2.0 s).");
  }

  @Test
  void whitespaceEditOfALiteralInvalidatesTheShippedAnswer() {
    String bundled = CliRunner.readFile(Path.of("queries/tpch/q19.sql"));
    String edited = bundled.replace("DELIVER IN PERSON", "DELIVER  IN PERSON");
    assertThat(edited).isNotEqualTo(bundled);
    CliRunner cli =
        new CliRunner(directory)
            .withOneCore()
            .withData("tpch")
            .writeFile("queries/tpch/q19.sql", edited);

    cli.run("TpchAnalytical.q19 -p sf=0.01 -wi 0 -i 1 -p catalog=parquet").assertExitCode(0);

    assertThat(cli.readTimeCsv("checked_against"))
        .containsExactly("answers computed from the source Parquet");
  }
}
