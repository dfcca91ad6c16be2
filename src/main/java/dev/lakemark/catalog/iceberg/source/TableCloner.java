package dev.lakemark.catalog.iceberg.source;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lakemark.catalog.iceberg.embedded.EmbeddedCatalog;
import dev.lakemark.catalog.iceberg.embedded.EmbeddedTableClone;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.spi.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.Tasks;

/**
 * Clones one snapshot. The clone has its own link to each data file, and its own copy of each file
 * that contains paths, so that no writer or maintenance job can reach the source's files.
 */
final class TableCloner {
  /** On an object store, each file takes at least one round trip. */
  private static final int THREAD_COUNT = 16;

  private final OpenSnapshot source;
  private final Location directory;
  private final FileIO targetIo;
  private final ClonePaths paths;

  private TableCloner(OpenSnapshot source, Location directory, FileIO targetIo) {
    this.source = source;
    this.directory = directory;
    this.targetIo = targetIo;
    paths = new ClonePaths(source.table().location(), directory);
  }

  static TableClone createClone(OpenSnapshot source, String name, Location warehouse) {
    if (warehouse.getAzureConfig().isPresent()) {
      throw new UsageException(
          "Cannot clone the Iceberg table %s to %s, because the embedded catalog cannot write to Azure."
              .formatted(name, warehouse.getAddress()));
    }
    if (source.snapshot().filter(snapshot -> snapshot.manifestListLocation() == null).isPresent()) {
      throw new UsageException(
          "Cannot clone the Iceberg table "
              + name
              + ", because its snapshot has no manifest list.");
    }
    WriteSettings settings = CloneMetadata.getWriteSettings(source.getMetadata());
    Location directory = warehouse.resolve(EmbeddedTableClone.NAMESPACE).resolve(name);
    try (FileIO targetIo = EmbeddedCatalog.createFileIo(warehouse)) {
      Location metadataFile = new TableCloner(source, directory, targetIo).writeClone(settings);
      return new EmbeddedTableClone(warehouse, name, metadataFile.getAddress(), settings);
    }
  }

  /** Returns the clone's metadata file. */
  private Location writeClone(WriteSettings settings) {
    Map<String, Long> sharedFileSizes = new HashMap<>();
    Map<String, List<DeleteFile>> positionDeletes = new HashMap<>();
    for (ContentFile<?> file : source.listLiveFiles()) {
      if (file.content() == FileContent.POSITION_DELETES) {
        positionDeletes
            .computeIfAbsent(file.location(), _ -> new ArrayList<>())
            .add((DeleteFile) file);
      } else {
        sharedFileSizes.put(file.location(), file.fileSizeInBytes());
      }
    }
    runInParallel(sharedFileSizes.entrySet(), file -> cloneFile(file.getKey(), file.getValue()));

    var deleteRewriter =
        new DeleteFileRewriter(source.table(), paths, targetIo, settings.compression());
    Map<String, DeleteFileRewriter.Result> deleteFiles = new ConcurrentHashMap<>();
    runInParallel(
        positionDeletes.entrySet(),
        file -> deleteFiles.put(file.getKey(), deleteRewriter.rewriteFile(file.getValue())));

    var manifestRewriter = new ManifestRewriter(source.table().io(), targetIo, paths, deleteFiles);
    Map<String, Long> manifestLengths = new ConcurrentHashMap<>();
    runInParallel(
        source.listManifests(),
        manifest ->
            manifestLengths.put(manifest.path(), manifestRewriter.rewriteManifest(manifest)));
    source
        .snapshot()
        .ifPresent(snapshot ->
            manifestRewriter.rewriteManifestList(snapshot.manifestListLocation(), manifestLengths));

    Location metadataFile =
        directory.resolve("metadata/00000-" + UUID.randomUUID() + ".metadata.json");
    metadataFile.writeString(CloneMetadata.createJson(source, directory, paths, this::cloneFile));
    return metadataFile;
  }

  /** Returns the address of the clone. */
  @CanIgnoreReturnValue
  private String cloneFile(String address, long byteCount) {
    Location target = paths.mapToLocation(address);
    target.cloneFrom(source.toLocation(address), byteCount);
    return target.getAddress();
  }

  /** Returns after all threads have ended, so that the caller can delete a failed clone. */
  private static <T> void runInParallel(Iterable<T> items, Consumer<T> action) {
    try (ExecutorService executor = Executors.newFixedThreadPool(THREAD_COUNT)) {
      Tasks.foreach(items).executeWith(executor).stopOnFailure().run(action::accept);
    }
  }
}
