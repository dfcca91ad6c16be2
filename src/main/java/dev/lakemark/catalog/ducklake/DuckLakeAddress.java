package dev.lakemark.catalog.ducklake;

import dev.lakemark.catalog.SourceAddresses;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.source.SourceRequest;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.LocationFactory;
import dev.lakemark.storage.LocalLocation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Where a user's DuckLake table is, as a suite file names it.
 *
 * @param file the metadata file, unless there is a {@code server}
 * @param server the ATTACH address of a database server, which may contain a password
 */
record DuckLakeAddress(
    Optional<Location> file,
    Optional<String> server,
    Optional<CatalogConfig> catalog,
    Optional<String> schema,
    String table) {
  static DuckLakeAddress of(SourceRequest request, Path workDirectory) {
    return switch (request.address()) {
      case SourceRequest.AtPath(Location location) -> ofFile(location, request.name());
      case SourceRequest.InCatalog(CatalogConfig catalog, String name) -> {
        SourceAddresses.checkNotSimulated(catalog);
        Optional<String> schema =
            Optional.of(StringUtils.substringBefore(name, '.')).filter(_ -> name.contains("."));
        MetadataDatabase database =
            DuckLakeCatalog.findSharedMetadata(catalog)
                .orElse(
                    DuckLakeCatalog.getNamespaceMetadata(
                        catalog.getLocalDirectory(workDirectory), schema.orElse("main")));
        yield new DuckLakeAddress(
            database.file().map(LocalLocation::new),
            Optional.of(database.address()).filter(_ -> database.file().isEmpty()),
            Optional.of(catalog),
            schema,
            name.substring(name.indexOf('.') + 1));
      }
    };
  }

  static DuckLakeAddress ofFile(Location file, String table) {
    return new DuckLakeAddress(
        Optional.of(file), Optional.empty(), Optional.empty(), Optional.empty(), table);
  }

  /** Names the DuckLake in a message. */
  String describe() {
    return file.map(Location::getAddress).orElseGet(() -> catalog.orElseThrow().name());
  }

  /** Returns the catalog file's {@code data_path}, or else where {@code storedPath} points. */
  Location resolveDataLocation(String storedPath) {
    String path = StringUtils.stripEnd(storedPath, "/");
    return catalog
        .flatMap(config -> config.findLocation("data_path"))
        .or(() ->
            catalog.flatMap(each -> LocationFactory.getInstance().parseUri(path, each.keys())))
        .or(() -> file.flatMap(metadataFile -> findBeside(metadataFile, path)))
        .orElseGet(() -> Location.of(path));
  }

  /**
   * The default data directory belongs to the metadata file even if both were moved. Another
   * relative path depends on the writer's working directory, which may be any parent.
   */
  private static Optional<Location> findBeside(Location metadataFile, String path) {
    Location parent = metadataFile.getParent().orElseThrow();
    String defaultName = FilenameUtils.getName(metadataFile.getAddress()) + ".files";
    List<Location> candidates = new ArrayList<>();
    if (FilenameUtils.getName(path).equals(defaultName) && !path.contains("://")) {
      candidates.add(parent.resolve(defaultName));
    }
    if (path.contains("://") || Path.of(path).isAbsolute()) {
      candidates.add(SourceAddresses.resolveAbsolute(parent, path));
    } else {
      Stream.iterate(
              Optional.of(parent), Optional::isPresent, each -> each.flatMap(Location::getParent))
          .forEach(directory -> candidates.add(directory.orElseThrow().resolve(path)));
    }
    return candidates.stream()
        .filter(each -> each.getLocalPath().map(Files::isDirectory).orElse(true))
        .findFirst();
  }
}
