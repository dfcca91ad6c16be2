package dev.lakemark.catalog.iceberg.source;

import dev.lakemark.spi.storage.Location;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.util.LocationUtil;

/**
 * Maps each address in a table's metadata to a distinct one in its clone's directory. Thread-safe.
 */
final class ClonePaths {
  private final String sourcePrefix;
  private final Location directory;
  private final String externalPrefix =
      "data/external-" + UUID.randomUUID().toString().substring(0, 8) + "/";
  private final Map<String, Integer> indexesByExternalDirectory = new HashMap<>();

  ClonePaths(String sourceLocation, Location directory) {
    sourcePrefix = LocationUtil.stripTrailingSlash(sourceLocation) + "/";
    this.directory = directory;
  }

  String mapAddress(String address) {
    return mapToLocation(address).getAddress();
  }

  /** A file keeps its relative path. Each other directory gets a number. */
  synchronized Location mapToLocation(String address) {
    if (address.startsWith(sourcePrefix)) {
      String path = address.substring(sourcePrefix.length());
      // A path that is not normalized could leave the directory, or collide with another.
      if (Stream.of(path.split("/", -1)).noneMatch(name -> name.matches("\\.{0,2}"))) {
        return directory.resolve(path);
      }
    }
    int index =
        indexesByExternalDirectory.computeIfAbsent(
            StringUtils.substringBeforeLast(address, "/"), _ -> indexesByExternalDirectory.size());
    return directory.resolve(externalPrefix + index + "/" + FilenameUtils.getName(address));
  }
}
