package dev.lakemark.storage.simulator;

import dev.lakemark.spi.storage.S3Config.AccessKeyPair;
import dev.lakemark.spi.storage.SimulatedStoreConfig;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** The first line of the server's standard input, which keeps the keys off its command line. */
record ServerSettings(
    SimulatedStoreConfig config,
    Path rootDirectory,
    Path workDirectory,
    Map<Client, AccessKeyPair> accessKeys) {
  /** The owner of an access key, which decides whether its requests are simulated. */
  enum Client {
    ENGINE,
    CATALOG,
    ADMIN
  }

  /** The first line of the server's standard output. */
  record Ready(int port, Path stepCounterFile) {}

  AccessKeyPair getAccessKeys(Client client) {
    return Objects.requireNonNull(accessKeys.get(client));
  }

  Path getBucketDirectory() {
    return rootDirectory.resolve(SimulatedStoreProcess.BUCKET);
  }
}
