package dev.lakemark.catalog.iceberg.source;

import dev.lakemark.catalog.iceberg.ConnectionCheck;
import dev.lakemark.catalog.iceberg.IcebergTables;
import dev.lakemark.catalog.iceberg.TableAddresses;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * One snapshot in an immutable metadata file, with the FileIO that reads its files.
 *
 * @param metadataFile has the settings of the table's storage
 * @param snapshot empty if nothing was ever committed
 */
record OpenSnapshot(Location metadataFile, Table table, Optional<Snapshot> snapshot)
    implements AutoCloseable {

  static OpenSnapshot open(SourceTable source) {
    var pinned = (TableSnapshot.Iceberg) source.snapshot();
    Location file = TableAddresses.parse(pinned.metadataFile(), pinned.location()).orElseThrow();
    return open(file, pinned.snapshotId());
  }

  /** Opens the current snapshot if {@code snapshotId} is empty. */
  static OpenSnapshot open(Location file, OptionalLong snapshotId) {
    FileIO io = LocationFileIO.openFor(file);
    try {
      TableMetadata metadata = readMetadata(io, file);
      Table table = new BaseTable(new StaticTableOperations(metadata, io), metadata.location());
      return new OpenSnapshot(file, table, selectSnapshot(table, snapshotId));
    } catch (RuntimeException e) {
      io.close();
      throw e;
    }
  }

  private static TableMetadata readMetadata(FileIO io, Location file) {
    InputFile input = io.newInputFile(file.getAddress());
    if (file.getS3Config().isPresent()) {
      ConnectionCheck.run(
          "the storage of " + file.getAddress(),
          "the storage credentials, endpoint and region",
          input::exists);
    }
    if (!input.exists()) {
      throw new UsageException("The metadata file " + file.getAddress() + " does not exist.");
    }
    try {
      return TableMetadataParser.read(input);
    } catch (RuntimeException e) {
      throw new UsageException(
          "%s is not valid Iceberg metadata: %s"
              .formatted(file.getAddress(), ErrorMessages.format(e)),
          e);
    }
  }

  private static Optional<Snapshot> selectSnapshot(Table table, OptionalLong snapshotId) {
    Optional<Snapshot> current = Optional.ofNullable(table.currentSnapshot());
    if (snapshotId.isEmpty()) {
      return current;
    }
    Snapshot named = table.snapshot(snapshotId.getAsLong());
    if (named == null) {
      throw new UsageException(
          "The snapshot %s does not exist or has expired. %s"
              .formatted(
                  snapshotId.getAsLong(),
                  current
                      .map(each -> "The current snapshot is " + each.snapshotId() + ".")
                      .orElse("The table has no current snapshot.")));
    }
    return Optional.of(named);
  }

  TableMetadata getMetadata() {
    return IcebergTables.getMetadata(table);
  }

  boolean isCurrent() {
    return snapshot.equals(Optional.ofNullable(table.currentSnapshot()));
  }

  Schema getSchema() {
    return isCurrent()
        ? table.schema()
        : SnapshotUtil.schemaFor(table, snapshot.orElseThrow().snapshotId());
  }

  /**
   * Returns the default partition spec. Metadata has no history of it, so for an earlier snapshot
   * this is the spec of its newest data manifest.
   */
  PartitionSpec getSpec() {
    if (isCurrent()) {
      return table.spec();
    }
    Stream<PartitionSpec> manifestSpecs =
        snapshot.orElseThrow().dataManifests(table.io()).stream()
            .sorted(Comparator.comparingLong(ManifestFile::sequenceNumber).reversed())
            .map(manifest -> table.specs().get(manifest.partitionSpecId()));
    Schema schema = getSchema();
    return Stream.concat(manifestSpecs, getMetadata().specs().stream())
        .filter(spec ->
            spec.fields().stream()
                .allMatch(field ->
                    field.transform().isVoid() || schema.findField(field.sourceId()) != null))
        .findFirst()
        .orElse(table.spec());
  }

  List<ManifestFile> listManifests() {
    return snapshot.map(each -> each.allManifests(table.io())).orElse(List.of());
  }

  /** Lists the live data and delete files, without column statistics. */
  List<ContentFile<?>> listLiveFiles() {
    List<ContentFile<?>> files = new ArrayList<>();
    for (ManifestFile manifest : listManifests()) {
      IcebergTables.forEachFile(
          table, manifest, file -> files.add((ContentFile<?>) file.copyWithoutStats()));
    }
    return files;
  }

  /** Returns the location of an {@code address} in the table's metadata. */
  Location toLocation(String address) {
    return TableAddresses.parse(address, metadataFile)
        .orElseThrow(() ->
            new UsageException(
                "Its metadata names %s, which is not an absolute address on the storage of %s."
                    .formatted(address, metadataFile.getAddress())));
  }

  @Override
  public void close() {
    table.io().close();
  }
}
