package dev.lakemark.engine.spark;

import static dev.lakemark.engine.spark.dialect.HadoopStorageSettings.HADOOP_PREFIX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.engine.spark.dialect.HadoopStorageSettings;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.RequestCounter;
import dev.lakemark.spi.storage.RequestHistory;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.storage.SimulatedStoreConfig;
import dev.lakemark.spi.storage.StorageService;
import dev.lakemark.storage.s3.S3Location;
import dev.lakemark.storage.simulator.SimulatedStoreProcess;
import dev.lakemark.testing.SharedEngines;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.function.FailableRunnable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the engines' own counts with those of a simulator, which they take for a real store. */
class RequestCounterTest {
  private static SimulatedStoreProcess store;

  private record Counts(Map<String, Long> ofEngine, Map<String, Long> ofStore) {}

  @BeforeAll
  static void startStore(@TempDir Path directory) {
    String yaml = "{latency: none, seed: 1, faults: {slow_down: 15%}}";
    var config = SimulatedStoreConfig.parse(ConfigSection.parse("test", yaml));
    store = new SimulatedStoreProcess(config, directory.resolve("lake"), directory);
  }

  @AfterAll
  static void stopStore() {
    store.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"duckdb", "duckdb-1.5"})
  void duckDbCountsEqualThoseOfTheStore(String name) {
    Engine engine = SharedEngines.getEngine(name);
    Location location = createLocation(name);
    try (CatalogConnection connection = engine.connect(new NamespaceHandle.Parquet(location))) {
      Counts write =
          countRequests(
              engine,
              connection,
              "copy (select range %% 4 as k, md5(range::varchar) from range(1000)) to '%s' (format parquet, partition_by k)"
                  .formatted(location.getAddress()));
      Counts read =
          countRequests(
              engine,
              connection,
              "select max(columns(*)) from '%s/*/*.parquet'".formatted(location.getAddress()));

      assertThat(write.ofEngine).isEqualTo(write.ofStore);
      assertThat(write.ofEngine.get("store_written_bytes")).isPositive();
      assertThat(read.ofEngine).isEqualTo(read.ofStore).containsEntry("files_read", 4L);
      assertThat(read.ofEngine.get("list_requests")).isPositive();
      assertThat(
              connection
                  .getSession()
                  .execute("from duckdb_logs(denormalized_table = false)")
                  .rows())
          .as("the log, which has request headers")
          .isEmpty();
    }
  }

  /** Spark is the client of one S3A file system, which takes far less time to start without it. */
  @Test
  void s3aCountsEqualThoseOfTheStore() throws IOException {
    Location location = createLocation("s3a");
    Configuration conf = new Configuration();
    HadoopStorageSettings.of(location)
        .forEach((key, value) -> conf.set(key.substring(HADOOP_PREFIX.length()), value));
    var file = new org.apache.hadoop.fs.Path(location.resolve("file").getAddress());
    try (FileSystem fileSystem = file.getFileSystem(conf)) {
      RequestCounter counter = S3aRequestCounter.start(location.getAddress(), conf).orElseThrow();

      Counts counts =
          countRequests(
              counter,
              () -> {
                for (int index = 0; index < 3; index++) {
                  try (OutputStream out = fileSystem.create(file)) {
                    out.write(new byte[1000]);
                  }
                  try (InputStream in = fileSystem.open(file)) {
                    assertThat(in.readAllBytes()).hasSize(1000);
                  }
                }
              });

      assertThat(counts.ofStore).containsAllEntriesOf(counts.ofEngine);
      assertThat(counts.ofEngine.get("store_requests")).isGreaterThanOrEqualTo(6);
    }
  }

  private static Counts countRequests(Engine engine, CatalogConnection connection, String sql) {
    return countRequests(
        engine.startRequestCounter().orElseThrow(), () -> connection.getSession().execute(sql));
  }

  private static Counts countRequests(RequestCounter counter, FailableRunnable<IOException> step) {
    Instant start = Instant.now();
    counter.markStepBoundary();
    store.beginStep();
    try {
      Failable.run(step);
    } finally {
      store.endStep();
      counter.markStepBoundary();
    }
    Instant end = Instant.now();
    counter.stop();
    return new Counts(
        counter.getCounts(start, end), new RequestHistory(store.drainRequests()).countByColumn());
  }

  private static Location createLocation(String prefix) {
    S3Config simulated = store.getEngineS3Config();
    S3Config real =
        new S3Config(
            simulated.region(),
            simulated.endpoint(),
            true,
            simulated.accessKeys(),
            StorageService.S3);
    return new S3Location(real, SimulatedStoreProcess.BUCKET, prefix);
  }
}
