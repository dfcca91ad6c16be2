package dev.lakemark.storage.simulator;

import static dev.lakemark.storage.simulator.SimulatedStoreProcess.BUCKET;

import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.storage.SimulatedStoreConfig;
import dev.lakemark.spi.storage.StoreRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** A running simulated store below one directory, with an engine's client that does not retry. */
final class TestStore implements AutoCloseable {
  final SimulatedStoreProcess process;
  final S3Client s3;
  final Path bucketDirectory;

  TestStore(Path directory, String yaml) {
    process = createProcess(directory, yaml);
    s3 = createClientBuilder(process.getEngineS3Config()).build();
    bucketDirectory = directory.resolve("lake").resolve(BUCKET);
  }

  static SimulatedStoreProcess createProcess(Path directory, String yaml) {
    SimulatedStoreConfig config = SimulatedStoreConfig.parse(ConfigSection.parse("test", yaml));
    return new SimulatedStoreProcess(config, directory.resolve("lake"), directory);
  }

  static S3ClientBuilder createClientBuilder(S3Config config) {
    return S3Client.builder()
        .endpointOverride(config.endpoint().orElseThrow())
        .forcePathStyle(true)
        .region(Region.of(config.region()))
        .credentialsProvider(config::resolveCredentials)
        .httpClientBuilder(ApacheHttpClient.builder().maxConnections(64))
        .overrideConfiguration(client -> client.retryStrategy(AwsRetryStrategy.doNotRetry()));
  }

  static String putString(S3Client client, String key, String text) {
    return client
        .putObject(put -> put.bucket(BUCKET).key(key), RequestBody.fromString(text))
        .eTag();
  }

  static String getString(S3Client client, String key) {
    return client.getObjectAsBytes(get -> get.bucket(BUCKET).key(key)).asUtf8String();
  }

  <T> T runStep(Supplier<T> step) {
    process.beginStep();
    try {
      return step.get();
    } finally {
      process.endStep();
    }
  }

  List<StoreRequest> recordStep(Runnable step) {
    runStep(() -> {
      step.run();
      return null;
    });
    return process.drainRequests();
  }

  @Override
  public void close() {
    s3.close();
    process.close();
  }
}
