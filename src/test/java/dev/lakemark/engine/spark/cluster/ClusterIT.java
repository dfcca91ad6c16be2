package dev.lakemark.engine.spark.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.S3Server;
import dev.lakemark.testing.TestPrerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Needs the built jar: sending Maven's hundreds of jars to the executors takes minutes. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterIT {
  private static final String COMMON_ARGUMENTS =
      " -p engine=two.yml -p catalog=lake.yml -p sf=0.01 -wi 0 -i 1";

  @TempDir static Path sparkHome;
  private static StandaloneCluster cluster;

  @TempDir Path directory;

  @BeforeAll
  static void startCluster() throws IOException {
    cluster = new StandaloneCluster(sparkHome);
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @Test
  void rejectsDirectoryNotSharedWithExecutors() {
    // This path resolves to a different directory in each process.
    CliRunner cli = createCli("type: delta\nwarehouse_path: /proc/self/cwd/lake");
    assertThat(cli.run("TpchAnalytical.q01" + COMMON_ARGUMENTS).assertExitCode(2))
        .contains("executors cannot reach /proc/self/cwd/lake", "warehouse_path");
  }

  @Test
  @Tag("extended")
  void rejectsBucketThatOnlyTheDriverCanAccess() {
    CliRunner cli =
        createCli(createS3CatalogYaml() + "\ns3_endpoint: " + S3Server.getShared().getEndpoint())
            .withVariable("AWS_ACCESS_KEY_ID", S3Server.KEY_ID)
            .withVariable("AWS_SECRET_ACCESS_KEY", S3Server.SECRET);
    assertThat(cli.run("TpchAnalytical.q01" + COMMON_ARGUMENTS).assertExitCode(2))
        .contains("executors cannot reach s3://", "credentials");
  }

  @Test
  @Order(1) // The other tests need only the remaining worker.
  void lostWorkerFailsOneQueryAndTheRestRunAtFullSize() {
    CliRunner cli = createCli(createS3CatalogYaml() + S3Server.getShared().getCatalogYaml());
    CliRunner.RunningProcess run =
        cli.start("TpchAnalytical.q0[1-4] --threads 7" + COMMON_ARGUMENTS);
    try {
      // Waits in steps, so that each has its own timeout.
      for (String marker : List.of("Loading", "Loaded")) {
        CliRunner.waitUntil(() -> CliRunner.readFile(run.output()).contains(marker));
      }
      cli.awaitJournal("\"q01\"");
    } catch (AssertionError e) {
      run.process().destroy();
      throw e;
    }
    cluster.killWorker();

    assertThat(run.await().assertExitCode(1))
        .contains("lost 1 of its 2 executors")
        .doesNotContain(S3Server.SECRET);
    assertThat(cli.readTimeCsv("benchmark", "status", "result_correct", "threads"))
        .filteredOn(row -> row.startsWith("analytical"))
        .hasSize(4)
        .endsWith("analytical ok true 2")
        .filteredOn("analytical ok true 2"::equals)
        .hasSize(3);
    assertThat(CliRunner.readScoredBenchmarks(cli.findLastRun().resolve("jmh.json"))).hasSize(3);
    assertThat(CliRunner.readFile(cli.findLastRun().resolve("environment.json")))
        .contains(
            "\"cluster.executors\": \"2\"",
            "\"cluster.cores\": \"2\"",
            "\"cluster.memory_mib\": \"1400\"",
            "\"cluster.executor.1\": \"on 127.0.0.1 has 1 cores")
        .doesNotContain(S3Server.SECRET);
  }

  @Test
  @Order(2)
  @Tag("extended")
  void generatesIntoBucketAndLoadsDeltaFromIt() {
    String data = S3Server.getShared().getLocation("cluster-" + UUID.randomUUID()).getAddress();
    CliRunner cli =
        createCli(
                createS3CatalogYaml().replace("local", "delta")
                    + S3Server.getShared().getCatalogYaml())
            .withVariable("AWS_ENDPOINT_URL", S3Server.getShared().getEndpoint().toString())
            .withVariable("AWS_ACCESS_KEY_ID", S3Server.KEY_ID)
            .withVariable("AWS_SECRET_ACCESS_KEY", S3Server.SECRET);
    cli.writeFile(
        "two.yml",
        CliRunner.readFile(cli.resolvePath("two.yml"))
            + """
            settings:
              spark.executorEnv.AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID}
              spark.executorEnv.AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY}
            """);
    String generate = "generate --suite tpch --sf 0.01 --engine two.yml --data-dir " + data;
    assertThat(
            cli.startJava(List.of(("-jar " + CliRunner.JAR + " " + generate).split(" ")))
                .await()
                .assertExitCode(0))
        .contains("on two");
    cli.run("TpchAnalytical.q01 --data-dir " + data + COMMON_ARGUMENTS).assertExitCode(0);
    assertThat(cli.readTimeCsv("benchmark", "status", "result_correct"))
        .contains("analytical ok true");
  }

  @Test
  @Order(3)
  void executorsOnOlderJavaRunQueriesButCannotGenerate() {
    Optional<Path> javaHome = findOlderJavaHome();
    TestPrerequisites.assumeAvailable(javaHome.isPresent(), "no Java 17 or 21 in /usr/lib/jvm");
    CliRunner cli = createCli("type: local");
    cli.writeFile(
        "two.yml",
        CliRunner.readFile(cli.resolvePath("two.yml"))
            + "settings:\n  spark.executorEnv.JAVA_HOME: "
            + javaHome.orElseThrow());

    cli.run("TaxiSmall.regions --synthetic" + COMMON_ARGUMENTS).assertExitCode(0);
    assertThat(cli.readTimeCsv("benchmark", "status", "result_correct")).contains("small ok true");
    assertThat(CliRunner.readFile(cli.findLastRun().resolve("environment.json")))
        .containsPattern("MiB, Java (17|21)");

    Location data = S3Server.getShared().getLocation("cluster-" + UUID.randomUUID());
    cli.withVariable("AWS_ENDPOINT_URL", S3Server.getShared().getEndpoint().toString())
        .withVariable("AWS_ACCESS_KEY_ID", S3Server.KEY_ID)
        .withVariable("AWS_SECRET_ACCESS_KEY", S3Server.SECRET);
    String generate = "generate --suite tpch --sf 0.01 --engine two.yml --data-dir ";
    assertThat(
            cli.startJava(
                    List.of(
                        ("-jar " + CliRunner.JAR + " " + generate + data.getAddress()).split(" ")))
                .await()
                .assertExitCode(2))
        .contains("needs Java 25 on the executors");
  }

  private static Optional<Path> findOlderJavaHome() {
    return Directories.listChildren(Path.of("/usr/lib/jvm")).stream()
        .filter(sparkHome -> sparkHome.getFileName().toString().matches(".*-(17|21)-.*"))
        .filter(sparkHome -> Files.isExecutable(sparkHome.resolve("bin/java")))
        .findFirst();
  }

  private static String createS3CatalogYaml() {
    return "type: local\nwarehouse_path: "
        + S3Server.getShared().getLocation("cluster-" + UUID.randomUUID()).getAddress();
  }

  private CliRunner createCli(String catalog) {
    return new CliRunner(directory)
        .withData("tpch")
        .writeFile("lake.yml", catalog)
        .writeFile(
            "two.yml",
            """
            type: spark
            master: %s
            executors: 2
            executor_cores: 1
            executor_memory: 700m
            partitions_per_thread: 1
            """
                .formatted(cluster.getMasterUrl()));
  }
}
