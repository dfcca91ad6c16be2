package dev.lakemark.catalog.ducklake;

import dev.lakemark.io.Directories;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.source.SourceContext;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import java.nio.file.Path;

/**
 * A DuckLake with only one table, whose live files are links to the source's. Its metadata has no
 * path outside its own directory, because DuckLake's cleanup deletes every file that it lists.
 */
record DuckLakeClone(NamespaceHandle.DuckLake handle, String name, SourceContext context)
    implements TableClone {
  static DuckLakeClone create(SourceTable table, Location directory, SourceContext context) {
    TableSnapshot.DuckLake source = (TableSnapshot.DuckLake) table.snapshot();
    // A database file cannot be written on an object store.
    Path metadataFile =
        directory
            .getLocalPath()
            .map(Directories::create)
            .orElseGet(() -> MetadataCopies.createDirectory(context.workDirectory()))
            .resolve("metadata" + DuckLakeCatalog.EXTENSION);
    Location dataLocation = directory.resolve("data");
    try (MetadataSession metadata = MetadataSession.open(source.lake().metadata(), context)) {
      DuckLakeTable loaded = DuckLakeTable.load(metadata, source);
      String address =
          new CloneMetadataWriter(loaded, table.getName(), dataLocation)
              .writeClone(source.lake().metadata(), metadataFile);
      var handle =
          new NamespaceHandle.DuckLake(
              address,
              dataLocation,
              source.lake().schema(),
              source.lake().inliningRowLimit(),
              /* readOnly= */ false,
              /* overrideDataPath= */ true);
      return new DuckLakeClone(handle, table.getName(), context);
    }
  }

  @Override
  public NamespaceHandle getHandle() {
    return handle;
  }

  @Override
  public TableFiles listFiles() {
    try (MetadataSession metadata = MetadataSession.open(handle.metadata(), context)) {
      long latest =
          metadata.execute("select max(snapshot_id) from ducklake_snapshot").getLong(0, 0);
      return DuckLakeTable.load(metadata, new TableSnapshot.DuckLake(handle, name, latest))
          .listFiles();
    }
  }

  /** Deletes the metadata of a clone on an object store, which is not in its directory. */
  @Override
  public void close() {
    if (handle.dataLocation().getLocalPath().isEmpty()) {
      MetadataCopies.findFile(handle.metadata())
          .map(Path::getParent)
          .ifPresent(Directories::deleteRecursively);
    }
  }
}
