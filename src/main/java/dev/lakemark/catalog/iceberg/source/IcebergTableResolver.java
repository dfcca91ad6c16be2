package dev.lakemark.catalog.iceberg.source;

import dev.lakemark.catalog.iceberg.HostedFiles;
import dev.lakemark.catalog.iceberg.IcebergTables;
import dev.lakemark.catalog.iceberg.TableAddresses;
import dev.lakemark.catalog.iceberg.TableLocator;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.source.SourceRequest;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.TableSchema;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.util.LocationUtil;
import software.amazon.awssdk.core.exception.SdkException;

/** Resolves an entry of a suite file to one snapshot. */
final class IcebergTableResolver {
  private static final int MAX_FORMAT_VERSION = 3;

  private IcebergTableResolver() {}

  static SourceTable resolveTable(SourceRequest request, Path workDirectory) {
    try {
      Location file = locateMetadataFile(request, workDirectory);
      try (OpenSnapshot source = OpenSnapshot.open(file, request.snapshot())) {
        return describeTable(request, source);
      }
    } catch (UsageException
        | NotFoundException
        | RESTException
        | UncheckedIOException
        | SdkException e) {
      throw new UsageException(
          "Cannot use the Iceberg table %s (%s): %s"
              .formatted(request.name(), describeAddress(request.address()), e.getMessage()),
          e);
    }
  }

  private static String describeAddress(SourceRequest.Address address) {
    return switch (address) {
      case SourceRequest.AtPath path -> path.location().getAddress();
      case SourceRequest.InCatalog entry ->
          entry.table() + " in the catalog " + entry.catalog().name();
    };
  }

  private static Location locateMetadataFile(SourceRequest request, Path workDirectory) {
    Location file =
        switch (request.address()) {
          case SourceRequest.AtPath path ->
              request.pin().isPresent() ? path.location() : locateByPath(path.location());
          // With a pin, the catalog still provides the storage settings.
          case SourceRequest.InCatalog entry -> locateInCatalog(entry, workDirectory);
        };
    return request.pin().map(pin -> TableAddresses.parse(pin, file).orElseThrow()).orElse(file);
  }

  private static Location locateByPath(Location location) {
    if (MetadataDirectory.isMetadataFile(location.getAddress())) {
      return location;
    }
    MetadataDirectory directory = new MetadataDirectory(location);
    if (directory.isEmpty()) {
      throw new UsageException("It has no file metadata/*.metadata.json.");
    }
    return directory
        .findCurrentFile()
        .orElseThrow(() -> createAmbiguityException(directory.listNewestFiles()));
  }

  private static UsageException createAmbiguityException(List<Location> newestFiles) {
    return new UsageException(
        "Only its catalog records which metadata file was committed last. Name the table as"
            + " {catalog: FILE, table: NAMESPACE.TABLE}, or name a metadata file. The newest is "
            + newestFiles.stream().map(Location::getAddress).collect(Collectors.joining(" or "))
            + ".");
  }

  private static Location locateInCatalog(SourceRequest.InCatalog entry, Path workDirectory) {
    if (!entry.table().matches("[^.]+(\\.[^.]+)+")) {
      throw new UsageException("Its name must have the form namespace.table.");
    }
    CatalogConfig config = entry.catalog();
    try (Catalog catalog = config.factory().create(config, workDirectory)) {
      if (!(catalog instanceof TableLocator locator)) {
        throw new UsageException(
            "The catalog type %s cannot look up a table. Name the table's metadata file."
                .formatted(config.factory().getName()));
      }
      return locator
          .findMetadataFile(TableIdentifier.parse(entry.table()))
          .orElseThrow(() -> new UsageException("The catalog has no such table."));
    }
  }

  private static SourceTable describeTable(SourceRequest request, OpenSnapshot source) {
    TableMetadata metadata = source.getMetadata();
    if (metadata.formatVersion() > MAX_FORMAT_VERSION) {
      throw new UsageException(
          "It has format version %s, and Lakemark reads versions 1 to %s."
              .formatted(metadata.formatVersion(), MAX_FORMAT_VERSION));
    }
    if (!metadata.encryptionKeys().isEmpty()) {
      throw new UsageException("It is encrypted.");
    }
    checkNotMoved(source);
    TableSchema schema =
        SchemaConverter.toTableSchema(request, source.getSchema(), source.getSpec());
    List<ContentFile<?>> files = source.listLiveFiles();
    files.forEach(IcebergTableResolver::checkFileFormat);
    Set<TableFeature> features = FeatureDetector.detectFeatures(source, files);
    if (schema.columns().stream().anyMatch(column -> column.type().isNested())) {
      features.add(TableFeature.NESTED_COLUMNS);
    }
    var snapshot =
        new TableSnapshot.Iceberg(
            source.toLocation(metadata.location()),
            source.metadataFile().getAddress(),
            source.snapshot().stream().mapToLong(Snapshot::snapshotId).findFirst(),
            source.isCurrent());
    return new SourceTable(schema, snapshot, Set.copyOf(features), toTableFiles(source, files));
  }

  /** Iceberg stores absolute paths, so every reader of a copy would read the original's files. */
  private static void checkNotMoved(OpenSnapshot source) {
    TableMetadata metadata = source.getMetadata();
    Location directory = source.metadataFile().getParent().orElseThrow();
    Predicate<String> isThisDirectory =
        address ->
            TableAddresses.parse(address, directory)
                .filter(other -> TableAddresses.isSame(other, directory))
                .isPresent();
    String configured =
        metadata.property(
            TableProperties.WRITE_METADATA_LOCATION,
            LocationUtil.stripTrailingSlash(metadata.location()) + "/metadata");
    // Some catalogs keep the metadata file in a directory of their own below the table's location.
    boolean isBelowTable =
        TableAddresses.parse(metadata.location(), directory)
            .filter(root -> directory.getAddress().startsWith(root.getAddress() + "/metadata/"))
            .isPresent();
    if (!isThisDirectory.test(configured) && !isBelowTable) {
      throw createMovedException(metadata.location());
    }
    // After ALTER TABLE SET LOCATION, old manifests are elsewhere. A copy also has them here.
    Optional<String> manifestList = source.snapshot().map(Snapshot::manifestListLocation);
    Consumer<Stream<String>> checkFirstExternalFile =
        addresses ->
            addresses
                .filter(
                    address -> !isThisDirectory.test(StringUtils.substringBeforeLast(address, "/")))
                .findFirst()
                .filter(address ->
                    HostedFiles.fileExists(
                        source.table().io(),
                        directory.resolve(FilenameUtils.getName(address)).getAddress()))
                .ifPresent(address -> {
                  throw createMovedException(address);
                });
    checkFirstExternalFile.accept(manifestList.stream());
    checkFirstExternalFile.accept(source.listManifests().stream().map(ManifestFile::path));
  }

  private static UsageException createMovedException(String recordedAddress) {
    return new UsageException(
        ("It was moved or copied, or written with a relative path: its metadata names %s, which"
                + " engines would read instead. Name the original table, or rewrite the paths with"
                + " Iceberg's rewrite_table_path procedure.")
            .formatted(recordedAddress));
  }

  private static void checkFileFormat(ContentFile<?> file) {
    if (file.format() != FileFormat.PARQUET && file.format() != FileFormat.PUFFIN) {
      throw new UsageException(
          "Its file %s has the format %s, and Lakemark reads only Parquet."
              .formatted(file.location(), file.format()));
    }
  }

  private static TableFiles toTableFiles(OpenSnapshot source, List<ContentFile<?>> files) {
    // Several deletion vectors may share a file.
    Map<String, Long> dataFiles = new LinkedHashMap<>();
    Map<String, Long> deleteFiles = new LinkedHashMap<>();
    for (ContentFile<?> file : files) {
      (file.content() == FileContent.DATA ? dataFiles : deleteFiles)
          .put(source.toLocation(file.location()).getAddress(), file.fileSizeInBytes());
    }
    return IcebergTables.toTableFiles(dataFiles, deleteFiles);
  }
}
