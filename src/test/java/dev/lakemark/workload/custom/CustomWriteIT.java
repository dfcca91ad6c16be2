package dev.lakemark.workload.custom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.PlainDuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class CustomWriteIT {
  private static final String OTHER_KEYS = "  changes: changes.parquet\nwrites: dml\n";

  @TempDir Path directory;
  private CliRunner cli;

  @BeforeEach
  void setUp() throws SQLException {
    cli =
        new CliRunner(directory)
            .withData("tpch")
            .withOneCore()
            .withJvmOptions("--enable-native-access=ALL-UNNAMED")
            .writeFile("files.yml", "tables:\n  orders: orders.parquet\n" + OTHER_KEYS)
            .writeFile(
                "dml/upsert.sql",
                """
                -- A second execution would change the rows again.
                merge into orders as t using changes as s on t.id = s.id
                when matched then update set note = t.note || '+'
                when not matched then insert (id, note) values (s.id, s.note);
                """);
    try (PlainDuckDb duckDb = new PlainDuckDb()) {
      String copy = "copy (select i as id, 'abcdfgh' as note from range(%s) as t(i)) to '%s'";
      duckDb.run(copy.formatted("100", cli.resolvePath("orders.parquet")));
      duckDb.run(copy.formatted("90, 110", cli.resolvePath("changes.parquet")));
    }
  }

  @Test
  void writesAreVerifiedOnACopyAndOnClonesThatLeaveTheSourceUnchanged() throws IOException {
    cli.writeFile("lake.yml", "type: local\nwarehouse_path: lake");
    cli.run("--suite files.yml -p catalog=lake.yml --namespace shop --keep-tables -wi 0 -i 2")
        .assertExitCode(0);
    Map<Path, String> sourceFiles = readFiles(cli.resolvePath("lake"));

    cli.writeFile("shop.yml", "tables:\n  orders: lake/shop/orders\n" + OTHER_KEYS)
        .writeFile("dml/nothing.sql", "delete from orders where id < 0")
        .writeFile("dml/plain.sql", "delete from changes")
        .writeFile("dml/typo.sql", "update orders set note = 'aXcdfgh' where id = 1")
        .writeFile("dml/duckdb/typo.sql", "update orders set note = 'aYcdfgh' where id = 1");
    String output = cli.run("--suite shop.yml -wi 0 -i 2").assertExitCode(1);

    assertThat(output.replaceAll("\\s+", " "))
        .contains("Skipping plain for duckdb on source: changes is plain files")
        .contains("agree on the 100 live rows of orders")
        .contains("the statement changes no value")
        .contains("In orders: Row 1, column all_values_md5");
    assertThat(cli.readTimeCsv("benchmark", "query", "status", "result_correct", "write_mode"))
        .containsExactly(
            "write upsert ok true merge-on-read",
            "write upsert ok true merge-on-read",
            "write nothing ok",
            "write nothing ok",
            "write typo wrong false merge-on-read",
            "write upsert ok true merge-on-read",
            "write upsert ok true merge-on-read");
    assertThat(cli.readCsv("time.csv"))
        .filteredOn(row -> row.get("query").equals("upsert"))
        .allSatisfy(row -> {
          assertThat(row).containsEntry("files_before", "1").containsEntry("files_removed", "0");
          assertThat(Long.parseLong(row.get("files_added"))).isPositive();
          assertThat(Long.parseLong(row.get("data_written_bytes"))).isPositive();
        });
    assertThat(readFiles(cli.resolvePath("lake"))).isEqualTo(sourceFiles);
    assertThat(cli.resolvePath("work/clones")).isEmptyDirectory();
  }

  @Test
  void invalidSelectionsAndStatementsAreRejectedBeforeAnyWork() {
    assertThat(cli.run("CustomAnalytical --suite files.yml").assertExitCode(2))
        .contains("the suite files has no queries");

    cli.writeFile("dml/duckdb/upsert.sql", "delete from lake.main.orders");
    assertThat(cli.run("--suite files.yml").assertExitCode(2))
        .contains("duckdb/upsert.sql writes to lake.main.orders");
    assertThat(cli.resolvePath("work/lakes")).doesNotExist();
  }

  private static Map<Path, String> readFiles(Path root) throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    for (Path file : Directories.listFilesRecursively(root)) {
      contents.put(file, HexFormat.of().formatHex(Files.readAllBytes(file)));
    }
    return contents;
  }
}
