package dev.lakemark.storage;

import dev.lakemark.spi.engine.ClientOverhead;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.storage.SimulatedStore;
import dev.lakemark.spi.storage.StorageService;
import dev.lakemark.storage.s3.S3Location;
import dev.lakemark.storage.simulator.SimulatedStoreProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A location in a simulated store. Engines get its {@code s3://} address. Lakemark accesses the
 * backing files, which needs no server, except in {@link #putObject}.
 *
 * @param bucketDirectory holds the backing files
 * @param key relative to the bucket; empty for the bucket itself
 */
public record SimulatedLocation(SimulatedStore store, Path bucketDirectory, String key)
    implements Location {
  private static final String BUCKET_ADDRESS = "s3://" + SimulatedStoreProcess.BUCKET;
  private static final Set<S3Config> INITIALIZED_CLIENTS = ConcurrentHashMap.newKeySet();

  /** Returns the directory of the backing files of a store in {@code rootDirectory}. */
  public static Path getBucketDirectory(Path rootDirectory) {
    return rootDirectory.toAbsolutePath().normalize().resolve(SimulatedStoreProcess.BUCKET);
  }

  @Override
  public String getAddress() {
    return key.isEmpty() ? BUCKET_ADDRESS : BUCKET_ADDRESS + "/" + key;
  }

  /** Returns the location in the same bucket that has {@code address}, if there is one. */
  public Optional<SimulatedLocation> parseAddress(String address) {
    String prefix = BUCKET_ADDRESS + "/";
    return address.startsWith(prefix)
        ? Optional.of(withKey(address.substring(prefix.length())))
            .filter(file -> file.getBackingLocation().path().startsWith(bucketDirectory))
        : Optional.empty();
  }

  public LocalLocation getBackingLocation() {
    return new LocalLocation(bucketDirectory.resolve(key));
  }

  @Override
  public Optional<Path> findBackingPath() {
    return Optional.of(getBackingLocation().path());
  }

  @Override
  public Optional<SimulatedStore> findSimulatedStore() {
    return Optional.of(store);
  }

  @Override
  public StorageService getStorageService() {
    return StorageService.S3_SIMULATED;
  }

  /** Starts the server if necessary. */
  @Override
  public Optional<S3Config> getS3Config() {
    return Optional.of(store.getEngineS3Config());
  }

  @Override
  public SimulatedLocation resolve(String path) {
    return withKey(key.isEmpty() ? path : key + "/" + path);
  }

  @Override
  public Optional<Location> getParent() {
    return key.isEmpty()
        ? Optional.empty()
        : Optional.of(withKey(key.substring(0, Math.max(0, key.lastIndexOf('/')))));
  }

  @Override
  public List<Entry> listFiles() {
    return getBackingLocation().listFiles();
  }

  @Override
  public long getChangeTimeMillis() {
    return getBackingLocation().getChangeTimeMillis();
  }

  @Override
  public Optional<String> readString() {
    return getBackingLocation().readString();
  }

  @Override
  public byte[] readRange(long offset, int byteCount) {
    return getBackingLocation().readRange(offset, byteCount);
  }

  @Override
  public void writeString(String text) {
    getBackingLocation().writeString(text);
  }

  @Override
  public void upload(Path file) {
    getBackingLocation().upload(file);
  }

  @Override
  public void cloneFrom(Location source, long byteCount) {
    getBackingLocation().cloneFrom(source, byteCount);
  }

  @Override
  public void delete() {
    getBackingLocation().delete();
  }

  /** Writes the file with a request to the server, which a timed step is charged for. */
  public void putObject(S3Config client, byte[] content) {
    initializeClient(client);
    S3Location.of(getAddress(), client).writeBytes(content);
  }

  /** Sends the first request of {@code client} untimed, because it loads the AWS SDK's classes. */
  public void initializeClient(S3Config client) {
    if (INITIALIZED_CLIENTS.add(client)) {
      SimulatedLocation tempFile = withKey(".warm-up-" + UUID.randomUUID());
      ClientOverhead.runUntimed(() -> {
        tempFile.putObject(client, new byte[1]);
        tempFile.delete();
      });
    }
  }

  private SimulatedLocation withKey(String newKey) {
    return new SimulatedLocation(store, bucketDirectory, newKey);
  }
}
