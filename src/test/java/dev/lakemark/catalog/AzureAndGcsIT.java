package dev.lakemark.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.LocationFactory;
import dev.lakemark.testing.Azurite;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.S3Server;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Datasets, namespaces and exports on Azurite, and on the S3 mock as a substitute for GCS. */
@Tag("slow")
class AzureAndGcsIT {
  /** This suite has the fewest tables, and Spark takes seconds to load each. */
  private static final String QUERY = "TaxiSmall.regions --synthetic -p sf=0.01 -wi 0 -i 1";

  @ParameterizedTest
  @CsvSource({
    "az://" + Azurite.CONTAINER + "/run,azure,delta",
    "gs://" + S3Server.BUCKET + "/run,gcs,local"
  })
  void bothEnginesLoadFromTheStoreAndIntoIt(
      String root, String service, String sparkCatalog, @TempDir Path directory) {
    CliRunner cli =
        new CliRunner(directory)
            .withDrivers()
            .withVariable("GCS_ENDPOINT", S3Server.getShared().getEndpoint().toString())
            .withVariable("GCS_ACCESS_KEY_ID", S3Server.KEY_ID)
            .withVariable("GCS_SECRET_ACCESS_KEY", S3Server.SECRET)
            .writeFile("duck.yml", "type: ducklake\ndata_path: " + root + "/lakes/duck")
            .writeFile(
                "spark.yml",
                "type: %s\nwarehouse_path: %s/lakes/spark".formatted(sparkCatalog, root));
    Azurite.getShared().getEnvironment().forEach(cli::withVariable);

    String run = QUERY + " --data-dir " + root + "/data";
    cli.run(run + " -p catalog=duck.yml").assertExitCode(0);
    cli.run(run + " -p catalog=spark.yml -p engine=spark").assertExitCode(0);
    cli.run("export --parquet " + root + "/export").assertExitCode(0);

    assertThat(cli.readTimeCsv("engine", "result_correct"))
        .containsExactly("duckdb true", "spark true");
    assertThat(cli.readCsv("logs.csv"))
        .extracting(row -> row.get("storage_service"))
        .containsOnly(service);
    Location store = locate(root, Azurite.getShared().getCatalogYaml());
    assertThat(store.listChildNames()).containsExactly("data", "export");
    assertThat(store.resolve("export").listChildNames()).contains("runs.parquet");
  }

  @Test
  void azuriteAcceptsAnyBlobNameAndRejectsAnotherKey() {
    String root = "az://" + Azurite.CONTAINER + "/names";
    String keys = Azurite.getShared().getCatalogYaml();
    Location directory = locate(root, keys);
    String name = "a b+c/é=100%&#.txt";

    directory.resolve(name).writeString("text");
    assertThat(directory.resolve(name).readString()).contains("text");
    directory.resolve(name).upload(Path.of("pom.xml"));
    assertThat(directory.resolve(name).readRange(2, 3)).asString(UTF_8).isEqualTo("xml");
    assertThat(directory.listFiles()).extracting(Location.Entry::path).containsExactly(name);
    assertThatThrownBy(() -> locate(root, keys.replace(Azurite.KEY, "d3Jvbmc=")).listFiles())
        .hasMessageContaining("Check the account's key");
    directory.resolve("a b+c").delete();
    assertThat(directory.resolve(name).readString()).isEmpty();
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void readsFromAParallelStreamDoNotDeadlock() {
    String address = "az://" + Azurite.CONTAINER + "/parallel.txt";
    Location file = locate(address, Azurite.getShared().getCatalogYaml());
    file.writeString("text");

    assertThat(IntStream.range(0, 64).parallel().mapToObj(_ -> file.readRange(1, 2)).toList())
        .hasSize(64)
        .containsOnly("ex".getBytes(UTF_8));
  }

  private static Location locate(String address, String azureKeys) {
    String gcsKeys = S3Server.getShared().getCatalogYaml().replace("s3_", "gcs_");
    return LocationFactory.getInstance()
        .parseUri(address, ConfigSection.parse("test", azureKeys + gcsKeys))
        .orElseThrow();
  }
}
