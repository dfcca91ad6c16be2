package dev.lakemark.storage.simulator;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.checksum.FlexChecksum;
import org.gaul.shaded.org.eclipse.jetty.http.DateGenerator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/**
 * Caches what S3Proxy reports about each object. Every use checks the file's identity, because
 * other servers and Lakemark's savepoints change the directory.
 */
final class ObjectCache {
  private static final int MAX_ENTRY_COUNT = 100_000;

  private final Path bucketDirectory;
  private final BlobStore blobStore;
  private final Cache<String, Entry> entries =
      CacheBuilder.newBuilder().maximumSize(MAX_ENTRY_COUNT).build();

  record Entry(
      Path file,
      BasicFileAttributes attributes,
      String etag,
      String lastModified,
      String contentType) {}

  record OpenObject(Entry entry, FileChannel channel) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      channel.close();
    }
  }

  ObjectCache(Path bucketDirectory, BlobStore blobStore) {
    this.bucketDirectory = bucketDirectory;
    this.blobStore = blobStore;
  }

  /** Returns null if {@code key} is invalid or missing, or its object has further headers. */
  @Nullable OpenObject openObject(String key) {
    try {
      Entry cachedEntry = entries.getIfPresent(key);
      OpenObject object = cachedEntry == null ? null : openIfCurrent(cachedEntry);
      if (object != null) {
        return object;
      }
      Entry entry = loadEntry(key);
      if (entry == null) {
        return null;
      }
      entries.put(key, entry);
      return openIfCurrent(entry);
    } catch (IOException | InvalidPathException | AwsServiceException _) {
      return null;
    }
  }

  private @Nullable Entry loadEntry(String key) throws IOException {
    Path file = bucketDirectory.resolve(key);
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    // This call rejects a key that is outside the bucket.
    HeadObjectResponse head =
        blobStore.blobMetadata(
            HeadObjectRequest.builder().bucket(SimulatedStoreProcess.BUCKET).key(key).build());
    if (!attributes.isRegularFile() || hasFurtherHeaders(head)) {
      return null;
    }
    String etag = head.eTag().startsWith("\"") ? head.eTag() : '"' + head.eTag() + '"';
    String lastModified = DateGenerator.formatDate(head.lastModified());
    return new Entry(file, attributes, etag, lastModified, head.contentType());
  }

  private static boolean hasFurtherHeaders(HeadObjectResponse head) {
    return head.cacheControl() != null
        || head.contentDisposition() != null
        || head.contentEncoding() != null
        || head.contentLanguage() != null
        || !head.metadata().keySet().stream()
            .allMatch(name -> name.startsWith(FlexChecksum.METADATA_PREFIX));
  }

  /** Checks after opening, so that a file which replaces the entry's cannot be served as it. */
  private static @Nullable OpenObject openIfCurrent(Entry entry) throws IOException {
    FileChannel channel = FileChannel.open(entry.file);
    boolean isCurrent = false;
    try {
      BasicFileAttributes actual = Files.readAttributes(entry.file, BasicFileAttributes.class);
      isCurrent =
          Objects.equals(actual.fileKey(), entry.attributes.fileKey())
              && actual.size() == entry.attributes.size()
              && actual.lastModifiedTime().equals(entry.attributes.lastModifiedTime());
      return isCurrent ? new OpenObject(entry, channel) : null;
    } finally {
      if (!isCurrent) {
        channel.close();
      }
    }
  }
}
