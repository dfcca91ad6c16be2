package dev.lakemark.storage.simulator;

import static dev.lakemark.storage.simulator.SimulatedStoreProcess.BUCKET;
import static dev.lakemark.storage.simulator.TestStore.getString;
import static dev.lakemark.storage.simulator.TestStore.putString;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.io.Directories;
import dev.lakemark.io.TempDirectory;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.storage.StoreRequest;
import dev.lakemark.testing.CliRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Delays, faults and the server's lifetime. */
class SimulatedStoreProcessTest {
  @TempDir Path directory;

  @Test
  void delaysOverlapAndBandwidthIsPerConnection() {
    String yaml =
        "{latency: {profile: none, get: 1s, put: 50ms}, bandwidth: 1MB/s, catalog_latency: 20ms}";
    try (TestStore store = new TestStore(directory, yaml)) {
      String content = "x".repeat(100_000);
      putString(store.s3, "a", content);
      getString(store.s3, "a");

      List<StoreRequest> reads =
          store.recordStep(() -> {
            try (ExecutorService executor = Executors.newCachedThreadPool()) {
              for (int i = 0; i < 64; i++) {
                executor.execute(() -> getString(store.s3, "a"));
              }
            }
          });
      long startMicros = Clocks.toEpochMicros(System.nanoTime());
      List<StoreRequest> writes =
          store.recordStep(() -> {
            putString(store.s3, "b", content);
            store.process.simulateCatalogCall("commit");
          });
      long endMicros = Clocks.toEpochMicros(System.nanoTime());

      assertThat(reads)
          .hasSize(64)
          .allMatch(read -> read.byteCount() == content.length())
          .allMatch(read -> read.firstByteMicros() - read.startMicros() >= 1_000_000)
          .allMatch(read -> read.endMicros() - read.startMicros() >= 1_100_000);
      // With a shared bandwidth the reads would take 7.4 s, and with eight threads 8.8 s.
      assertThat(reads.getLast().endMicros() - reads.getFirst().startMicros())
          .isLessThan(6_000_000);
      StoreRequest put = writes.getFirst();
      StoreRequest commit = writes.getLast();
      assertThat(put.endMicros() - put.startMicros()).isGreaterThanOrEqualTo(150_000);
      assertThat(commit.endMicros() - commit.startMicros()).isGreaterThanOrEqualTo(20_000);
      assertThat(List.of(startMicros, put.startMicros(), commit.startMicros(), endMicros))
          .isSorted();
    }
  }

  @Test
  void requestIsPendingUntilItsClientHasTheResponse() {
    try (TestStore store = new TestStore(directory, "{latency: {profile: none, get: 300ms}}")) {
      putString(store.s3, "a", "content");
      assertThat(store.process.hasPendingRequests()).isFalse();

      store.process.beginStep();
      CompletableFuture<String> read =
          CompletableFuture.supplyAsync(() -> getString(store.s3, "a"));
      CliRunner.waitUntil(store.process::hasPendingRequests);

      assertThat(read.join()).isEqualTo("content");
      assertThat(store.process.hasPendingRequests()).isFalse();
    }
  }

  @Test
  void faultsFollowTheSeedAndChangeNothing() {
    List<String> outcomes = recordFaults(directory.resolve("a"));

    assertThat(outcomes).containsOnly("200", "503 SlowDown", "500 InternalError");
    assertThat(outcomes).filteredOn("200"::equals).hasSizeBetween(10, 30);
    assertThat(recordFaults(directory.resolve("b"))).isEqualTo(outcomes);
  }

  private static List<String> recordFaults(Path directory) {
    String yaml = "{latency: none, seed: 3, faults: {slow_down: 30%, internal_error: 20%}}";
    try (TestStore store = new TestStore(directory, yaml)) {
      List<String> outcomes = new ArrayList<>();
      for (int i = 0; i < 40; i++) {
        String key = "object-" + i;
        try {
          store.runStep(() -> putString(store.s3, key, "x".repeat(100_000)));
          outcomes.add("200");
          assertThat(getString(store.s3, key)).hasSize(100_000);
        } catch (S3Exception e) {
          outcomes.add(e.statusCode() + " " + e.awsErrorDetails().errorCode());
          assertThat(store.bucketDirectory.resolve(key)).doesNotExist();
        }
      }
      assertThat(store.process.drainRequests())
          .map(request -> String.valueOf(request.status()))
          .isEqualTo(outcomes.stream().map(outcome -> outcome.substring(0, 3)).toList());
      return outcomes;
    }
  }

  @Test
  void drainRecordsAResponseThatTheClientDoesNotRead() throws IOException {
    try (TestStore store = new TestStore(directory, "latency: none")) {
      int size = 64 << 20;
      Files.write(store.bucketDirectory.resolve("large"), new byte[size]);
      var stream = store.runStep(() -> store.s3.getObject(get -> get.bucket(BUCKET).key("large")));

      assertThat(store.process.drainRequests())
          .singleElement()
          .matches(request -> request.status() == 200 && request.byteCount() < size);
      stream.abort();
      assertThat(store.process.drainRequests()).isEmpty();
    }
  }

  @Test
  void serverExitsAndCleansUpWhenItsOwnerIsKilled() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder =
        new ProcessBuilder(
            java, "-XX:TieredStopAtLevel=1", Owner.class.getName(), directory.toString());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    Process owner = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    ProcessHandle server;
    try {
      server = ProcessHandle.of(Long.parseLong(owner.inputReader(UTF_8).readLine())).orElseThrow();
      assertThat(Directories.listFilesRecursively(directory.resolve("lake"))).isNotEmpty();
    } finally {
      owner.destroyForcibly();
    }

    server.onExit().get(30, SECONDS);
    assertThat(Directories.listFilesRecursively(directory.resolve("lake"))).isEmpty();
    assertThat(TempDirectory.listAll(directory)).isEmpty();
  }

  @Test
  void unfinishedUploadIsDeletedOnlyWhenNoServerRuns() throws Exception {
    try (TestStore first = new TestStore(directory, "{}")) {
      first.s3.createMultipartUpload(create -> create.bucket(BUCKET).key("a"));
      new TestStore(directory, "{}").close();
      assertThat(first.s3.listMultipartUploads(list -> list.bucket(BUCKET)).uploads()).hasSize(1);

      ProcessHandle server = first.process.findProcess().orElseThrow();
      server.destroyForcibly();
      server.onExit().get(30, SECONDS);
      assertThatThrownBy(first.process::drainRequests)
          .isInstanceOf(LakemarkException.class)
          .hasMessageStartingWith("The simulated store has stopped: its process exited with code");

      first.process.close();
      first.process.getAdminS3Config();
      assertThat(Directories.listFilesRecursively(first.bucketDirectory)).isEmpty();
      assertThat(TempDirectory.listAll(directory)).hasSize(1);
    }
  }

  @Test
  void failedStartNamesTheCause() throws IOException {
    Files.writeString(directory.resolve("lake"), "a file");
    try (SimulatedStoreProcess store = TestStore.createProcess(directory, "{}")) {
      assertThat(store.drainRequests()).isEmpty();
      assertThat(store.findProcess()).isEmpty();

      assertThatThrownBy(store::getEngineS3Config)
          .isInstanceOf(LakemarkException.class)
          .hasMessageStartingWith("Cannot start the simulated store: Cannot create the directory")
          .hasMessageContaining(directory.resolve("lake").toString())
          .hasMessageNotContaining("\n");
    }
  }

  /** Begins an upload, prints the server's process ID, and waits. */
  static final class Owner {
    public static void main(String[] args) throws IOException {
      TestStore store = new TestStore(Path.of(args[0]), "{}");
      store.s3.createMultipartUpload(create -> create.bucket(BUCKET).key("a"));
      System.out.println(store.process.findProcess().orElseThrow().pid());
      System.in.readAllBytes();
    }
  }
}
