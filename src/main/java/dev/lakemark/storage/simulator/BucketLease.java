package dev.lakemark.storage.simulator;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.lakemark.io.Directories;
import dev.lakemark.io.Fingerprints;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.List;

/**
 * A server's shared lock on its bucket directory. The first server to start and the last to stop
 * delete the unfinished uploads, which then belong to no client.
 */
final class BucketLease implements AutoCloseable {
  static final String PART_DIRECTORY = ".s3proxy-mpus";

  /** S3Proxy's hidden directories for the objects and the parts that are being written. */
  private static final List<String> UPLOAD_DIRECTORIES = List.of(".s3proxy-tmp", PART_DIRECTORY);

  private final Path bucketDirectory;
  private final FileChannel channel;
  private final FileLock sharedLock;

  private BucketLease(Path bucketDirectory, FileChannel channel) throws IOException {
    this.bucketDirectory = bucketDirectory;
    this.channel = channel;
    deleteAbandonedUploads();
    sharedLock = channel.lock(0, Long.MAX_VALUE, true);
  }

  static BucketLease acquire(ServerSettings settings) throws IOException {
    Path bucketDirectory = Directories.create(settings.getBucketDirectory()).toRealPath();
    Path lockFile =
        Directories.create(settings.workDirectory().resolve("tmp"))
            .resolve(".bucket-" + Fingerprints.of(bucketDirectory) + ".lock");
    return new BucketLease(bucketDirectory, FileChannel.open(lockFile, CREATE, READ, WRITE));
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      sharedLock.release();
      deleteAbandonedUploads();
    }
  }

  private void deleteAbandonedUploads() throws IOException {
    try (FileLock exclusiveLock = channel.tryLock()) {
      if (exclusiveLock != null) {
        UPLOAD_DIRECTORIES.forEach(
            name -> Directories.deleteRecursively(bucketDirectory.resolve(name)));
      }
    }
  }
}
