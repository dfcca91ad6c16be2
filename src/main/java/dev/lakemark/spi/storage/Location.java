package dev.lakemark.spi.storage;

import static java.util.stream.Collectors.toCollection;

import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.UsageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A directory or file in the local file system or an object store. It need not exist. */
public interface Location {

  /**
   * A file below a location.
   *
   * @param path relative to that location, with {@code /} as the separator
   * @param version the ETag or the modification time
   */
  record Entry(String path, long bytes, String version) {}

  /**
   * Parses a local path or an object store URI. Object stores are configured from the environment.
   *
   * @throws UsageException if the URI scheme is unknown
   */
  static Location of(String address) {
    LocationFactory factory = LocationFactory.getInstance();
    if (!address.isBlank() && !address.contains("://")) {
      return factory.createLocal(Path.of(address));
    }
    ConfigSection config =
        address.matches("(?is)s3a?:.*")
            ? S3Config.readEnvironment()
            : ConfigSection.parse("The environment", "{}");
    return factory
        .parseUri(address, config)
        .orElseThrow(() ->
            new UsageException(
                "Expected a directory or " + LocationFactory.ADDRESS_DESCRIPTION + "."));
  }

  /** Removes a leading {@code file:} or {@code file://}, and decodes nothing. */
  static String removeFileScheme(String address) {
    return address.replaceFirst("^file:(//)?", "");
  }

  /** Returns the absolute path or URI, without a trailing slash. */
  String getAddress();

  /** Returns empty for a location in an object store. */
  default Optional<Path> getLocalPath() {
    return Optional.empty();
  }

  /** Returns the path of the data on this machine, which engines may be unable to address. */
  default Optional<Path> findBackingPath() {
    return getLocalPath();
  }

  /** Returns the store of this location, if it is simulated. Does not start it. */
  default Optional<SimulatedStore> findSimulatedStore() {
    return Optional.empty();
  }

  StorageService getStorageService();

  /** Returns the settings of an S3-compatible service, which includes GCS. */
  default Optional<S3Config> getS3Config() {
    return Optional.empty();
  }

  default Optional<AzureConfig> getAzureConfig() {
    return Optional.empty();
  }

  Location resolve(String path);

  /** Returns empty for the root of a file system, bucket or container. */
  Optional<Location> getParent();

  /** Lists the files at any depth. */
  List<Entry> listFiles();

  /**
   * Returns when anything below this directory last changed, in epoch milliseconds. Returns 0 if it
   * holds no files, and {@link Long#MAX_VALUE} if the time is unknown.
   */
  default long getChangeTimeMillis() {
    return listFiles().isEmpty() ? 0 : Long.MAX_VALUE;
  }

  /** Lists the direct children that are files or contain files. */
  default Set<String> listChildNames() {
    return listFiles().stream()
        .map(file -> file.path().split("/", 2)[0])
        .collect(toCollection(TreeSet::new));
  }

  /** Returns the content as UTF-8 text, or empty if the file does not exist. */
  Optional<String> readString();

  /** Reads exactly {@code byteCount} bytes of the file, starting at {@code offset}. */
  byte[] readRange(long offset, int byteCount);

  /** Writes the file atomically. */
  void writeString(String text);

  /** Copies a local file of up to a few GiB to this location, atomically and in constant memory. */
  void upload(Path file);

  /**
   * Creates this file with the content of {@code source}, which is never modified in place. The
   * local file system links it, and one S3 service copies it on the server. Otherwise it passes
   * through a temporary file. Deleting this file does not affect {@code source}.
   */
  default void cloneFrom(Location source, long byteCount) {
    int chunkByteCount = 16 << 20;
    try {
      Path tempFile = Files.createTempFile("lakemark-clone", null);
      try {
        for (long offset = 0; offset < byteCount; offset += chunkByteCount) {
          byte[] chunk =
              source.readRange(offset, (int) Math.min(chunkByteCount, byteCount - offset));
          Files.write(tempFile, chunk, StandardOpenOption.APPEND);
        }
        upload(tempFile);
      } finally {
        Files.delete(tempFile);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot copy " + source.getAddress(), e);
    }
  }

  /** Deletes the file or the directory tree. */
  void delete();
}
