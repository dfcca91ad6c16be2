package dev.lakemark.catalog.iceberg.hosted;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.catalog.iceberg.hosted.MockRestCatalog.Kind;
import dev.lakemark.engine.python.TestInterpreters;
import dev.lakemark.io.Directories;
import dev.lakemark.io.Json;
import dev.lakemark.spi.config.ResourceLoader;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.LocalServer;
import dev.lakemark.testing.S3Server;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class HostedCatalogIT {
  private static final String RUN = "TpchAnalytical.q0[16] -p sf=0.01 -p catalog=hosted.yml ";
  private static final String WRONG_SECRET = "dummy-wrong-value";

  @TempDir Path directory;

  @Test
  void backgroundCompactionOnS3TablesInvalidatesTheTime() throws IOException {
    try (MockRestCatalog service =
        new MockRestCatalog(Kind.S3_TABLES, directory.resolve("service"))) {
      String endpoints =
          "uri: %s\ns3_endpoint: %s"
              .formatted(service.getUri(), S3Server.getShared().getEndpoint());
      CliRunner cli =
          createCli(
                  ResourceLoader.readBundled("config/catalogs/s3tables.yml").orElseThrow()
                      + endpoints)
              .withVariable("AWS_REGION", MockServiceProfile.REGION)
              .withVariable("AWS_ACCOUNT_ID", MockServiceProfile.ACCOUNT)
              .withVariable("LAKEMARK_TABLE_BUCKET", "bench")
              .withVariable("AWS_ACCESS_KEY_ID", S3Server.KEY_ID)
              .withVariable("AWS_SECRET_ACCESS_KEY", S3Server.SECRET);
      service.beforeEachRequest =
          () -> {
            if (journalContains(cli, "files_after")) {
              service.beforeEachRequest = () -> {};
              rewriteDataFile(
                  service.backingCatalog.loadTable(TableIdentifier.of("bench", "region")));
            }
          };

      String output = cli.run(RUN + "--namespace bench -wi 0 -i 2").assertExitCode(1);

      assertThat(output).contains("1 of 2 correct", "q06 ERROR: The catalog rewrote");
      assertThat(cli.readTimeCsv("query", "files_before", "files_after", "files_changed"))
          .containsExactly("q01", "q01 8 8 false", "q06", "q06 8 8 true");
      assertThat(cli.readCsv("logs.csv").get(0))
          .containsEntry("catalog_service", "aws-s3tables")
          .containsEntry("catalog_region", MockServiceProfile.REGION)
          .containsEntry("storage_service", "s3")
          .containsEntry("storage_region", MockServiceProfile.REGION);
      assertThat(service.backingCatalog.listNamespaces()).isEmpty();
      assertThat(service.files.listFiles()).isEmpty();
      assertNoSecretWasWritten();
    }
  }

  @Test
  void clickHouseQueriesWithOAuth2AndStoresNoSecret() throws IOException {
    try (MockRestCatalog service = new MockRestCatalog(Kind.OAUTH2, directory.resolve("service"))) {
      CliRunner cli =
          createCli(service.formatCatalogFile().replaceAll("(?m)^s3_.*access_key.*", ""))
              .withVariable("AWS_ACCESS_KEY_ID", S3Server.KEY_ID)
              .withVariable("AWS_SECRET_ACCESS_KEY", S3Server.SECRET)
              .withVariable("LAKEMARK_PYTHON", TestInterpreters.getInterpreter("clickhouse"));

      String output = cli.run(RUN + "-p engine=clickhouse -wi 0 -i 1").assertExitCode(0);

      assertThat(output).contains("2 of 2 correct");
      assertNoSecretWasWritten();
    }
  }

  @Test
  void ingestOnGlueIsVerifiedAndHasMetricsForEachCommit() {
    try (MockRestCatalog service = new MockRestCatalog(Kind.GLUE, directory.resolve("service"))) {
      CliRunner cli =
          createCli(service.formatCatalogFile()).writeFile("w.yml", "partitioning: none");

      cli.run(
              "CdcIngest -p sf=0.002 -p catalog=hosted.yml -p commitCount=2 -p batchRows=100"
                  + " -p compactEvery=2 --workload w.yml")
          .assertExitCode(0);

      assertThat(cli.readTimeCsv("query", "status", "delete_format", "metadata_bytes"))
          .filteredOn(row -> row.startsWith("commit "))
          .hasSize(2)
          .allMatch(row -> row.matches("commit ok position-deletes [1-9]\\d+"));
      assertThat(service.files.listFiles()).isEmpty();
    }
  }

  /** DuckDB 1.5 writes one file for each partition, whatever the target file size. */
  @Test
  @Tag("extended")
  void s3TablesRefreshIsVerifiedAndAWriterAboveTheTargetFileSizeIsSkipped() {
    try (MockRestCatalog service =
        new MockRestCatalog(Kind.S3_TABLES, directory.resolve("service"))) {
      CliRunner cli =
          createCli(
              service.formatCatalogFile()
                  + "\ntarget_file_size: 256KiB\ntables: {lineitem: {partition_by: l_linestatus}}");

      String output =
          cli.run(
                  "TpchRefresh.rf2 -p sf=0.01 -p catalog=hosted.yml -p engine=duckdb-1.5,duckdb-2.0 -wi 0 -i 1")
              .assertExitCode(0);

      assertThat(output).contains("Skipped for duckdb-1.5", "cannot limit the size");
      assertThat(cli.readTimeCsv("query", "status", "write_mode"))
          .containsExactly("RF2_set1 ok merge-on-read");
      assertThat(service.backingCatalog.listNamespaces()).isEmpty();
    }
  }

  /** DuckDB 1.5 signs catalog requests with the keys that its secret was created with. */
  @Test
  void duckDbRenewsRoleCredentialsBetweenSteps() {
    String renewedKeyId = "dummy-renewed-key-id";
    try (MockRestCatalog service = new MockRestCatalog(Kind.GLUE, directory.resolve("service"))) {
      CliRunner cli =
          createCli(service.formatCatalogFile().replaceAll("(?m)^s3_.*access_key.*", ""));
      writeCredentials(cli, S3Server.KEY_ID);
      cli.writeFile(
              "aws-config", "[default]\ncredential_process = cat " + cli.resolvePath("keys.json"))
          .withVariable("AWS_CONFIG_FILE", cli.resolvePath("aws-config").toString())
          .withVariable("AWS_SHARED_CREDENTIALS_FILE", cli.resolvePath("missing").toString());
      MockAuthenticator original = service.authenticator;
      MockAuthenticator renewed =
          new SigV4Verifier(renewedKeyId, S3Server.SECRET, MockServiceProfile.REGION, "glue");
      service.beforeEachRequest =
          () -> {
            if (journalContains(cli, "q01")) {
              service.beforeEachRequest = () -> {};
              writeCredentials(cli, renewedKeyId);
              // Only DuckDB's first key expires, since the AWS SDK renews on a schedule of its own.
              service.authenticator =
                  request ->
                      renewed
                          .intercept(request)
                          .flatMap(rejection ->
                              request.getHeader("User-Agent").contains("duckdb")
                                  ? Optional.of(rejection)
                                  : original.intercept(request));
            }
          };

      String output = cli.run(RUN + "-p engine=duckdb-1.5 -wi 0 -i 1").assertExitCode(0);

      assertThat(output).contains("2 of 2 correct");
      assertThat(service.authenticator).as("the first key has expired").isNotSameAs(original);
    }
  }

  private static void writeCredentials(CliRunner cli, String keyId) {
    cli.writeFile(
        "keys.json",
        Json.toLine(
            Map.of("Version", 1, "AccessKeyId", keyId, "SecretAccessKey", S3Server.SECRET)));
  }

  private static boolean journalContains(CliRunner cli, String text) {
    return cli.listRunDirectories().stream()
        .map(run -> run.resolve("journal.jsonl"))
        .anyMatch(file -> Files.exists(file) && CliRunner.readFile(file).contains(text));
  }

  @ParameterizedTest
  @CsvSource({
    "GLUE, s3_access_key_id, " + WRONG_SECRET + ", token included in the request is invalid",
    "S3_TABLES, s3_secret_access_key, " + WRONG_SECRET + ", signature we calculated does not match",
    "GLUE, region, us-west-2, scoped to a valid region",
    "BEARER, token, " + WRONG_SECRET + ", Unknown token: Bearer ***",
    "OAUTH2, client_secret, " + WRONG_SECRET + ", invalid_client",
    "S3_TABLES, uri, CLOSED, Connection refused",
    "OPEN, s3_endpoint, CLOSED, s3_endpoint"
  })
  void wrongSettingIsRejected(Kind kind, String key, String value, String cause)
      throws IOException {
    assertRejected(
        kind,
        key,
        value.replace("CLOSED", "http://127.0.0.1:" + LocalServer.findFreePort()),
        cause);
  }

  @Test
  void unresponsiveEndpointIsRejected() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      assertRejected(
          Kind.GLUE, "uri", "http://127.0.0.1:" + silent.getLocalPort(), "no response within");
    }
  }

  private void assertRejected(Kind kind, String key, String value, String cause)
      throws IOException {
    try (MockRestCatalog service = new MockRestCatalog(kind, directory.resolve("service"))) {
      CliRunner cli =
          createCli(
              service.formatCatalogFile().replaceFirst("(?m)^" + key + ":.*", key + ": " + value));
      long start = System.nanoTime();
      assertThat(cli.run(RUN).assertExitCode(2))
          .contains(cause)
          .doesNotContain("Loading", "Loaded");
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(30));
      assertThat(service.backingCatalog.listNamespaces()).isEmpty();
      assertNoSecretWasWritten();
    }
  }

  private CliRunner createCli(String catalogFile) {
    return new CliRunner(directory)
        .withOneCore()
        .withData("tpch")
        .writeFile("hosted.yml", catalogFile);
  }

  /** Checks the output, the results and the work directory. */
  private void assertNoSecretWasWritten() throws IOException {
    for (Path file : Directories.listFilesRecursively(directory)) {
      if (!file.endsWith("hosted.yml") && !file.toString().endsWith(".duckdb_extension")) {
        assertThat(Files.readString(file, ISO_8859_1))
            .as(file.toString())
            .doesNotContain(
                WRONG_SECRET,
                S3Server.KEY_ID,
                S3Server.SECRET,
                MockRestCatalog.TOKEN,
                MockRestCatalog.CLIENT_SECRET);
      }
    }
  }

  /** Replaces the table's one data file with a copy. */
  private static void rewriteDataFile(Table table) {
    DataFile original = table.newScan().planFiles().iterator().next().file();
    String copy = original.location().replace(".parquet", "-compacted.parquet");
    try (InputStream in = table.io().newInputFile(original.location()).newStream();
        OutputStream out = table.io().newOutputFile(copy).create()) {
      in.transferTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    table
        .newRewrite()
        .deleteFile(original)
        .addFile(DataFiles.builder(table.spec()).copy(original).withPath(copy).build())
        .commit();
  }
}
