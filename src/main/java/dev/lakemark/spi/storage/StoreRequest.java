package dev.lakemark.spi.storage;

import java.util.List;

/**
 * A request that a timed step sent to a {@link SimulatedStore}, or a call to its catalog. Times are
 * microseconds since the epoch.
 *
 * @param key the object's key, the prefix of a listing, or the operation of a catalog call
 * @param firstByteMicros when the response started, after the simulated delay
 * @param byteCount the bytes of object content that were read or written
 * @param status the HTTP status
 * @param sentByCatalog whether the embedded catalog sent it, as opposed to the engine
 */
public record StoreRequest(
    Type type,
    String key,
    FileKind fileKind,
    long startMicros,
    long firstByteMicros,
    long endMicros,
    long byteCount,
    int status,
    boolean sentByCatalog) {
  /** The key of a catalog call whose round trip is simulated after the statement that made it. */
  public static final String DEFERRED_CALL_KEY = "metadata query";

  /** The request classes of S3's price list. {@code PUT} includes copies and multipart uploads. */
  public enum Type {
    GET,
    HEAD,
    PUT,
    LIST,
    DELETE,
    CATALOG
  }

  /** {@code DATA} includes delete files. Listings and catalog calls are {@code METADATA}. */
  public enum FileKind {
    DATA,
    METADATA;

    /** Deletion vectors are in .puffin files on Iceberg, and in .bin files on Delta Lake. */
    private static final List<String> DATA_EXTENSIONS =
        List.of(".parquet", ".orc", ".avro", ".puffin", ".bin");

    /** Directory markers, commit markers and other files without rows are metadata. */
    public static FileKind of(Type type, String key) {
      String path = "/" + key;
      int nameIndex = path.lastIndexOf('/') + 1;
      String name = path.substring(nameIndex);
      if (type == Type.LIST || path.contains("/_delta_log/")) {
        return METADATA;
      }
      // The directory alone does not decide, because a table may be named "metadata".
      if (path.startsWith("/metadata/", nameIndex - "/metadata/".length())
          && (name.endsWith(".avro") || name.startsWith("partition-stats-"))) {
        return METADATA;
      }
      return DATA_EXTENSIONS.stream().anyMatch(name::endsWith) ? DATA : METADATA;
    }
  }
}
