package dev.lakemark.catalog.iceberg;

import dev.lakemark.spi.storage.AzureConfig;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.storage.azure.AzureLocation;
import dev.lakemark.storage.s3.S3Location;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts the absolute addresses in Iceberg metadata to locations. */
public final class TableAddresses {
  private static final Pattern AZURE_ADDRESS =
      Pattern.compile(
          "(?:(?:abfs|wasb)s?://(?<container>[^/@]+)@(?<account>[^./]+)[^/]*"
              + "|az://(?:(?<blobAccount>[^./]+)\\.[^/]*/)?(?<blobContainer>[^/]+))"
              + "/*(?<key>.*?)/*");

  private TableAddresses() {}

  /** Returns empty unless {@code address} is an absolute path or a {@code file:} URI. */
  public static Optional<Location> parseLocal(String address) {
    File file = new File(address.replaceFirst("^file:", ""));
    return file.isAbsolute() ? Optional.of(new LocalLocation(file.toPath())) : Optional.empty();
  }

  /** Returns empty if {@code address} is relative, or not on the storage of {@code sibling}. */
  public static Optional<Location> parse(String address, Location sibling) {
    if (sibling.getLocalPath().isPresent()) {
      return parseLocal(address);
    }
    if (sibling.getAzureConfig().isPresent()) {
      return parseAzure(address, sibling.getAzureConfig().get());
    }
    return sibling
        .getS3Config()
        .filter(config -> address.matches(config.isGcs() ? "gc?s://.+" : "s3[an]?://.+"))
        .map(config -> S3Location.of(address, config));
  }

  private static Optional<Location> parseAzure(String address, AzureConfig config) {
    Matcher uri = AZURE_ADDRESS.matcher(address);
    if (!uri.matches()) {
      return Optional.empty();
    }
    boolean isBlobUri = uri.group("container") == null;
    String account = uri.group(isBlobUri ? "blobAccount" : "account");
    String container = uri.group(isBlobUri ? "blobContainer" : "container");
    return account == null || account.equalsIgnoreCase(config.getAccount())
        ? Optional.of(new AzureLocation(config, container, uri.group("key")))
        : Optional.empty();
  }

  /** Whether both are the same file or directory. Local ones may differ by symbolic links. */
  public static boolean isSame(Location first, Location second) {
    if (first.getAddress().equals(second.getAddress())) {
      return true;
    }
    try {
      return first.getLocalPath().isPresent()
          && second.getLocalPath().isPresent()
          && first
              .getLocalPath()
              .get()
              .toRealPath()
              .equals(second.getLocalPath().get().toRealPath());
    } catch (IOException _) {
      return false;
    }
  }
}
