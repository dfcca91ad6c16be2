package dev.lakemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.PlainDuckDb;
import dev.lakemark.testing.S3Server;
import dev.lakemark.testing.SharedTestData;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class InputIT {
  private static final String RUN = "TpchAnalytical.q01 -wi 0 -i 1 ";

  @TempDir Path directory;

  @Test
  void unmarkedTablesAreVerifiedAgainstInput() throws SQLException {
    CliRunner cli = new CliRunner(directory).withOneCore().withData("tpch");
    String input = "--input work/data/tpch/sf0.01";
    assertThat(cli.run(input + " --dry-run").assertExitCode(0))
        .contains("TPC-H SF 0.01", "import")
        .doesNotContain("TPC-DS");
    assertThat(cli.run(input + " --sf 1").assertExitCode(2)).contains("SF 0.01, not 1");

    try (PlainDuckDb duckDb = new PlainDuckDb()) {
      for (TableSchema table : Suite.findByName("tpch").getTables()) {
        duckDb.run(
            "copy (from '%s') to '%s/0.parquet'"
                .formatted(
                    SharedTestData.getDataset("tpch").getFileLocations(table.name()).get(0),
                    Directories.create(
                        cli.resolvePath("work/lakes/parquet/theirs/" + table.name()))));
      }
      String command = RUN + input + " -p catalog=parquet --namespace theirs --skip-datagen";
      cli.run(command).assertExitCode(0);
      duckDb.run(
          "copy (select * replace (l_tax * 2 as l_tax) from '%1$s') to '%1$s'"
              .formatted(cli.resolvePath("work/lakes/parquet/theirs/lineitem/0.parquet")));
      cli.run(command).assertExitCode(1);
    }
    assertThat(cli.readTimeCsv("checked_against"))
        .hasSize(2)
        .allMatch(value -> value.startsWith("answers computed from the input"));
  }

  @Test
  void readsInputFromS3() throws IOException, InterruptedException {
    S3Server s3 = S3Server.getShared();
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    for (TableSchema table : Suite.findByName("tpch").getTables()) {
      Path file = Path.of(SharedTestData.getDataset("tpch").getFileLocations(table.name()).get(0));
      client.send(
          HttpRequest.newBuilder(
                  s3.getEndpoint()
                      .resolve("/" + S3Server.BUCKET + "/own/" + table.name() + ".parquet"))
              .header("Content-Type", "application/octet-stream")
              .PUT(HttpRequest.BodyPublishers.ofFile(file))
              .build(),
          HttpResponse.BodyHandlers.discarding());
    }
    CliRunner cli =
        new CliRunner(directory)
            .withOneCore()
            .withVariable("AWS_ENDPOINT_URL", s3.getEndpoint().toString())
            .withVariable("AWS_ENDPOINT_URL_S3", s3.getEndpoint().toString())
            .withVariable("AWS_ACCESS_KEY_ID", S3Server.KEY_ID)
            .withVariable("AWS_SECRET_ACCESS_KEY", S3Server.SECRET);
    String address = "s3://" + S3Server.BUCKET + "/own";
    assertThat(cli.run(RUN + "--input " + address).assertExitCode(0))
        .contains("Importing TPC-H SF 0.01", "tpch_input_");
    assertThat(cli.readTimeCsv("checked_against"))
        .containsExactly("answers computed from the input " + address);
  }
}
