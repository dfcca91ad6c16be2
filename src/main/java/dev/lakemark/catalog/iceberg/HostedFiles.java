package dev.lakemark.catalog.iceberg;

import com.google.common.collect.Streams;
import dev.lakemark.catalog.TableDirectory;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.RestCatalogConfig;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.storage.S3Config;
import java.net.HttpURLConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.LocationUtil;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The files of tables whose location the catalog chooses, accessed through a table's FileIO. */
public final class HostedFiles {
  /** The size of each file that a snapshot of the table was seen to refer to, by table UUID. */
  private final Map<UUID, Map<String, Long>> knownFileSizes = new HashMap<>();

  /** Rejects Azure and GCS, for whose FileIO implementations the jar has no SDK. */
  public static void checkLocation(String location, RestCatalogConfig catalog) {
    boolean hasS3Endpoint = catalog.s3().flatMap(S3Config::endpoint).isPresent();
    if (location.matches("(abfss?|wasbs?)://.*")
        || (location.startsWith("gs://") && !hasS3Endpoint)) {
      throw new UsageException(
          "The catalog %s stores its tables at %s. Lakemark supports hosted catalogs only on S3, S3-compatible stores and local disk."
              .formatted(catalog, location));
    }
  }

  /**
   * Returns the files that any snapshot refers to, and those from earlier calls that still exist.
   * Snapshot expiry succeeds even if the store rejects its deletes.
   */
  TableFiles listStoredFiles(Table table) {
    Map<String, Long> referenced = IcebergTables.getFileSizesOfAllSnapshots(table);
    Map<String, Long> stored = knownFileSizes.computeIfAbsent(table.uuid(), _ -> new HashMap<>());
    FileIO io = table.io();
    stored.keySet().removeIf(file -> !referenced.containsKey(file) && !fileExists(io, file));
    stored.putAll(referenced);
    long totalBytes = stored.values().stream().mapToLong(Long::longValue).sum();
    return new TableFiles(List.copyOf(stored.keySet()), List.of(), totalBytes);
  }

  /** Deletes the files that {@code metadata} refers to, whatever its {@code gc.enabled}. */
  static void deleteReferencedFiles(FileIO io, TableMetadata metadata) {
    if (!metadata.propertyAsBoolean(TableProperties.GC_ENABLED, true)) {
      var builder = TableMetadata.buildFrom(metadata);
      metadata = builder.removeProperties(Set.of(TableProperties.GC_ENABLED)).build();
    }
    CatalogUtil.dropTableData(io, metadata);
  }

  /** Unity Catalog, and Lakekeeper with soft deletion, accept a purge but keep the files. */
  static void completePurge(FileIO io, TableMetadata metadata) {
    try {
      if (fileExists(io, metadata.metadataFileLocation())) {
        deleteReferencedFiles(io, metadata);
      }
    } catch (RuntimeException _) {
      // The catalog has accepted the purge. It may be deleting the same files, or may have revoked
      // access to them with the drop.
    }
  }

  /** Throws unless the credentials allow the listing that {@link #deleteDirectory} needs. */
  static void checkListing(Table table) {
    var _ = getPrefixOperations(table).listPrefix(getPrefix(table)).iterator().hasNext();
  }

  /** Deletes the files that engines generated. Only for a location that no other table shares. */
  static void deleteDirectory(Table table) {
    SupportsPrefixOperations io = getPrefixOperations(table);
    List<String> files =
        Streams.stream(io.listPrefix(getPrefix(table))).map(FileInfo::location).toList();
    // A listing may use another scheme, so paths are made relative at the directory's unique name.
    String directoryName =
        "/" + FilenameUtils.getName(Strings.CS.removeEnd(getPrefix(table), "/")) + "/";
    Predicate<String> isGenerated =
        file -> TableDirectory.isGenerated(StringUtils.substringAfterLast(file, directoryName));
    if (files.stream().allMatch(isGenerated)) {
      io.deletePrefix(getPrefix(table));
    } else {
      files.stream().filter(isGenerated).forEach(io::deleteFile);
    }
  }

  private static SupportsPrefixOperations getPrefixOperations(Table table) {
    if (table.io() instanceof SupportsPrefixOperations operations) {
      return operations;
    }
    throw new UsageException(
        table.io().getClass().getName() + " cannot list " + table.location() + ".");
  }

  private static String getPrefix(Table table) {
    return LocationUtil.stripTrailingSlash(table.location()) + "/";
  }

  public static boolean fileExists(FileIO io, String file) {
    try {
      return io.newInputFile(file).exists();
    } catch (S3Exception e) {
      // Without s3:ListBucket, S3 returns 403 for a missing key in a readable prefix.
      if (e.statusCode() == HttpURLConnection.HTTP_FORBIDDEN) {
        return false;
      }
      throw e;
    }
  }
}
