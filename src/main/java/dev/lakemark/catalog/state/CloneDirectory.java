package dev.lakemark.catalog.state;

import dev.lakemark.config.ErrorMessages;
import dev.lakemark.io.Directories;
import dev.lakemark.io.Json;
import dev.lakemark.io.PathLock;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.storage.LocalLocation;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The directory of one table clone, with a random name. Its record in {@code <work>/clones} is
 * written before it and deleted after it, and is locked while the clone is in use. Only a recorded
 * directory is ever deleted.
 */
public final class CloneDirectory implements AutoCloseable {
  private static final String NAME_PREFIX = "lakemark-clone-";
  private static final String RECORD_SUFFIX = ".json";

  private final Path recordFile;
  private final Location location;
  private final PathLock lock;

  /**
   * Where a clone's directory is. It holds no credentials.
   *
   * @param endpoint that of an S3-compatible store, or an empty string
   */
  private record Parent(String address, String endpoint) {
    static Parent of(Location parent) {
      Optional<URI> endpoint = parent.getS3Config().flatMap(S3Config::endpoint);
      return new Parent(
          parent.getAddress(), endpoint.map(uri -> uri.getHost() + ":" + uri.getPort()).orElse(""));
    }
  }

  /** The record of a directory whose process has exited without deleting it. */
  public record Abandoned(Path recordFile) {
    public String getAddress() {
      return readParent().address() + "/" + getName(recordFile);
    }

    /** Deletes it with the object store settings of the environment. */
    public void delete() {
      delete(Optional.empty());
    }

    private void delete(Optional<Location> knownParent) {
      Optional<PathLock> lock = PathLock.tryAcquire(getLockFile(recordFile));
      if (lock.isPresent()) {
        try (PathLock _ = lock.get()) {
          if (Files.exists(recordFile)) {
            resolveParent(knownParent).resolve(getName(recordFile)).delete();
          }
          deleteRecord(recordFile);
        }
      }
    }

    private Location resolveParent(Optional<Location> knownParent) {
      Parent recorded = readParent();
      Location parent =
          knownParent
              .filter(known -> Parent.of(known).equals(recorded))
              .orElseGet(() -> Location.of(recorded.address()));
      if (!Parent.of(parent).equals(recorded)) {
        throw new LakemarkException(
            "It is on %s, which the environment does not select. Set AWS_ENDPOINT_URL accordingly, or run the suite's writes again."
                .formatted(recorded.endpoint().isEmpty() ? "AWS" : recorded.endpoint()));
      }
      return parent;
    }

    private Parent readParent() {
      return Json.read(recordFile, Parent.class);
    }
  }

  private CloneDirectory(Path recordFile, Location location, PathLock lock) {
    this.recordFile = recordFile;
    this.location = location;
    this.lock = lock;
  }

  /** Returns the directory of the records, which also holds the clones without a clone_path. */
  public static Location getDefaultParent(Path workDirectory) {
    return new LocalLocation(getRecordDirectory(workDirectory));
  }

  /** Records a new directory in {@code parent}, which the first file creates. */
  static CloneDirectory create(Path workDirectory, Location parent) {
    String name = NAME_PREFIX + UUID.randomUUID().toString().replace("-", "");
    Path recordFile = getRecordDirectory(workDirectory).resolve(name + RECORD_SUFFIX);
    PathLock lock = PathLock.acquire(getLockFile(recordFile), () -> {});
    try {
      Json.write(recordFile, Parent.of(parent));
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
    return new CloneDirectory(recordFile, parent.resolve(name), lock);
  }

  public static List<Abandoned> listAbandoned(Path workDirectory) {
    return Directories.listChildren(getRecordDirectory(workDirectory)).stream()
        .filter(file -> file.getFileName().toString().matches(NAME_PREFIX + "[0-9a-f]{32}\\.json"))
        .filter(file -> PathLock.isFree(getLockFile(file)))
        .map(Abandoned::new)
        .toList();
  }

  /**
   * Deletes the abandoned directories on local disk and those in {@code parent}, so that it
   * contacts no other object store. A failure is printed, and the record stays.
   */
  public static void deleteAbandoned(
      Path workDirectory, Optional<Location> parent, ProgressListener progress) {
    for (Abandoned clone : listAbandoned(workDirectory)) {
      try {
        Parent recorded = clone.readParent();
        if (!recorded.address().contains("://")
            || parent.map(Parent::of).equals(Optional.of(recorded))) {
          clone.delete(parent);
        }
      } catch (RuntimeException e) {
        // Without its record, another process has just deleted it.
        if (Files.exists(clone.recordFile())) {
          progress.printMessage(
              "Cannot delete the clone that %s records. %s"
                  .formatted(clone.recordFile(), ErrorMessages.format(e)));
        }
      }
    }
  }

  public Location getLocation() {
    return location;
  }

  @Override
  public void close() {
    try (lock) {
      location.delete();
      deleteRecord(recordFile);
    }
  }

  private static void deleteRecord(Path recordFile) {
    Directories.deleteRecursively(recordFile);
    Directories.deleteRecursively(getLockFile(recordFile));
  }

  private static Path getRecordDirectory(Path workDirectory) {
    return workDirectory.toAbsolutePath().normalize().resolve("clones");
  }

  private static String getName(Path recordFile) {
    String fileName = recordFile.getFileName().toString();
    return fileName.substring(0, fileName.length() - RECORD_SUFFIX.length());
  }

  private static Path getLockFile(Path recordFile) {
    return recordFile.resolveSibling(getName(recordFile) + ".lock");
  }
}
