package dev.lakemark.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.LocalServer;
import dev.lakemark.testing.Postgres;
import dev.lakemark.testing.S3Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** End-to-end tests of tables outside the work directory. */
@Tag("slow")
class ExternalStorageIT {
  /** This suite has the fewest tables to load. */
  private static final String QUERY =
      "TaxiSmall.regions --synthetic -p sf=0.01 -wi 0 -i 1 -p catalog=c.yml";

  private CliRunner cli;

  @BeforeEach
  void setUp(@TempDir Path directory) {
    cli = new CliRunner(directory).withOneCore();
  }

  @Test
  void secondEngineReadsKeptTablesOnS3WithCredentialChain() {
    Location files = S3Server.getShared().getLocation("kept");
    cli.withDrivers()
        .withVariable("AWS_ACCESS_KEY_ID", S3Server.KEY_ID)
        .withVariable("AWS_SECRET_ACCESS_KEY", S3Server.SECRET)
        .writeFile(
            "c.yml",
            "type: local\nregion: eu-west-1\nwarehouse_path: %s\ns3_endpoint: %s"
                .formatted(files.getAddress(), S3Server.getShared().getEndpoint()));

    cli.run(QUERY + " --namespace both --keep-tables").assertExitCode(0);
    List<Location.Entry> written = files.listFiles();
    cli.run(QUERY + " --namespace both --skip-datagen -p engine=spark").assertExitCode(0);

    assertThat(files.listFiles()).isNotEmpty().isEqualTo(written);
    assertThat(cli.readTimeCsv("engine", "result_correct"))
        .containsExactly("duckdb true", "spark true");
    assertThat(cli.readCsv("logs.csv").get(1))
        .containsEntry("writer", "duckdb")
        .containsEntry("storage_service", "s3")
        .containsEntry("storage_region", "eu-west-1");

    assertThat(cli.run(QUERY + " --namespace both").assertExitCode(0))
        .contains("Reusing the tables")
        .doesNotContain("Dropped");
    cli.writeFile("other.yml", "type: duckdb");
    assertThat(cli.run(QUERY + " --namespace both -p engine=other.yml").assertExitCode(2))
        .contains("were kept");
    assertThat(files.listFiles()).containsAll(written);

    cli.run("clean --lakes --catalog c.yml --yes").assertExitCode(0);
    assertThat(cli.run(QUERY + " --namespace both").assertExitCode(0))
        .contains("Dropped the tables");
    assertThat(files.listFiles()).isEmpty();
    assertSecretNotWritten(S3Server.SECRET);
  }

  @ParameterizedTest
  @CsvSource({"ducklake,data_path", "local,warehouse_path", "delta,warehouse_path"})
  void directoryWithUserFilesIsNotModified(String type, String key) {
    cli.withDrivers()
        .writeFile("c.yml", "type: %s\n%s: store".formatted(type, key))
        .writeFile("store/mine/orders/notes.txt", "mine");

    assertThat(cli.run(QUERY + " --namespace mine").assertExitCode(2))
        .contains("was not created by Lakemark");
    assertThat(Directories.listFilesRecursively(cli.resolvePath("store/mine")))
        .containsExactly(cli.resolvePath("store/mine/orders/notes.txt"));
  }

  @ParameterizedTest
  @CsvSource({"ducklake,data_path", "local,warehouse_path", "parquet,warehouse_path"})
  void userFilesInNamespaceSurviveClean(String type, String key) {
    cli.withDrivers().writeFile("c.yml", "type: %s\n%s: store".formatted(type, key));
    cli.run(QUERY + " --namespace ours --keep-tables").assertExitCode(0);
    cli.writeFile("store/ours/added/rows.parquet", "theirs");
    cli.run("clean --lakes --catalog c.yml --yes").assertExitCode(0);

    assertThat(Directories.listFilesRecursively(cli.resolvePath("store")))
        .filteredOn(file -> file.toString().endsWith(".parquet"))
        .containsExactly(cli.resolvePath("store/ours/added/rows.parquet"));
    cli.run(QUERY + " --namespace ours").assertExitCode(0);
  }

  @ParameterizedTest
  @CsvSource({
    "403,InvalidAccessKeyId,Check the access key",
    "301,PermanentRedirect,region is set to",
    "404,NoSuchBucket,NoSuchBucket"
  })
  void storageErrorIsReportedBeforeDataGeneration(int status, String code, String advice)
      throws IOException {
    HttpServer store =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    byte[] body =
        "<Error><Code>%s</Code><Message>No.</Message></Error>".formatted(code).getBytes(UTF_8);
    store.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
          }
        });
    store.start();
    try {
      assertRejected(createS3CatalogFile(store.getAddress().getPort()), advice, S3Server.SECRET);
    } finally {
      store.stop(0);
    }
  }

  @Test
  void unreachableEndpointIsReportedBeforeDataGeneration() {
    assertRejected(
        createS3CatalogFile(LocalServer.findFreePort()), "Check s3_endpoint", S3Server.SECRET);
  }

  @Test
  void wrongPostgresPasswordIsReportedBeforeDataGeneration() {
    String connection = Postgres.createDatabase().replace(Postgres.PASSWORD, "mistyped-password");
    assertRejected(
        "type: ducklake\ndata_path: files\nmetadata_path: postgres:" + connection,
        "password authentication failed",
        "mistyped-password");
  }

  private static String createS3CatalogFile(int port) {
    return "type: ducklake\ndata_path: s3://bucket/x\ns3_endpoint: 127.0.0.1:%s\ns3_use_ssl: false\ns3_access_key_id: %s\ns3_secret_access_key: %s"
        .formatted(port, S3Server.KEY_ID, S3Server.SECRET);
  }

  private void assertRejected(String catalog, String cause, String secret) {
    assertThat(cli.writeFile("c.yml", catalog).run(QUERY).assertExitCode(2))
        .containsOnlyOnce(cause);
    assertThat(cli.resolvePath("work/data")).doesNotExist();
    assertSecretNotWritten(secret);
  }

  private void assertSecretNotWritten(String secret) {
    assertThat(Directories.listFilesRecursively(cli.resolvePath("")))
        .filteredOn(file -> file.toString().matches(".*\\.(txt|log|csv|json|jsonl)"))
        .isNotEmpty()
        .noneMatch(file -> CliRunner.readFile(file).contains(secret));
  }
}
