package dev.lakemark.catalog.delta;

import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.storage.Location;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.util.Utils;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * One version of a user's Delta table, loaded by Delta Kernel.
 *
 * @param logFiles the listing of the log from which it was loaded
 */
record DeltaSnapshot(
    Location table,
    List<Location.Entry> logFiles,
    KernelLogReader reader,
    DefaultEngine engine,
    Snapshot snapshot,
    List<LiveFile> liveFiles) {
  /** A writer replaces this file, so it may name a checkpoint that a listing does not have. */
  static final String CHECKPOINT_POINTER = "_last_checkpoint";

  private static final Pattern VERSION_FILE = Pattern.compile("\\d{20}\\.(json|checkpoint\\..*)");
  private static final int MAX_ATTEMPT_COUNT = 4;

  /** Variant and geospatial columns are readable if they are ignored. */
  private static final Set<String> READER_FEATURES =
      Set.of(
          "columnMapping",
          "deletionVectors",
          "geospatial",
          "timestampNtz",
          "typeWidening",
          "v2Checkpoint",
          "vacuumProtocolCheck",
          "variantShredding",
          "variantType");

  /** An active {@code add} action, with the row in which Kernel's scan returned it. */
  record LiveFile(Row scanFile, AddFile action) {
    /** Returns the decoded path of the data file, as {@link KernelLogReader} resolves it. */
    String getDataPath() {
      URI uri = URI.create(action.getPath());
      if (uri.isAbsolute()) {
        return uri.getScheme() + ":" + uri.getSchemeSpecificPart();
      }
      String path = uri.getPath();
      return path.startsWith("/") ? "file:" + path : KernelLogReader.TABLE_PATH + "/" + path;
    }

    /** Returns empty unless it has a deletion vector that is stored in a file. */
    Optional<String> findVectorPath() {
      return action
          .getDeletionVector()
          .filter(DeletionVectorDescriptor::isOnDisk)
          .map(vector -> vector.getAbsolutePath(KernelLogReader.TABLE_PATH));
    }
  }

  /** Whether a {@code _delta_log} has a commit or checkpoint among these files. */
  static boolean hasVersion(List<Location.Entry> logFiles) {
    return !listVersionFiles(logFiles).isEmpty();
  }

  /**
   * Loads {@code version}, by default the latest.
   *
   * @throws UsageException if the version is missing, or needs an unsupported reader feature
   */
  static DeltaSnapshot load(Location table, OptionalLong version) {
    for (int attempt = 1; ; attempt++) {
      try {
        return loadOnce(table, version);
      } catch (UnsupportedTableFeatureException e) {
        throw createFeatureException(table, e.getUnsupportedFeatures());
      } catch (UnsupportedProtocolVersionException e) {
        throw new UsageException(
            "The Delta table %s needs a newer reader protocol than version 3."
                .formatted(table.getAddress()),
            e);
      } catch (UsageException e) {
        throw e;
      } catch (RuntimeException e) {
        // A listing is not atomic, and a writer may expire a listed file before it is read.
        if (attempt == MAX_ATTEMPT_COUNT) {
          throw createReadException(table, e);
        }
      }
    }
  }

  /** Kernel reports damaged files with any kind of exception. */
  static LakemarkException createReadException(Location table, RuntimeException failure) {
    String reason = ExceptionUtils.getRootCause(failure).getMessage();
    return new LakemarkException(
        "Cannot read the Delta table %s: %s"
            .formatted(
                table.getAddress(),
                String.valueOf(failure instanceof LakemarkException ? failure.getMessage() : reason)
                    .replaceAll(
                        "(?<![^\\s`'(:])" + KernelLogReader.TABLE_PATH + "\\b",
                        Matcher.quoteReplacement(table.getAddress()))),
        failure);
  }

  private static DeltaSnapshot loadOnce(Location table, OptionalLong requested) {
    List<Location.Entry> logFiles =
        table.resolve(DeltaLog.DIRECTORY_NAME).listFiles().stream()
            .filter(file -> !file.path().equals(CHECKPOINT_POINTER))
            .toList();
    long version = selectVersion(table, listVersionFiles(logFiles), requested);
    KernelLogReader reader = new KernelLogReader(table, logFiles);
    DefaultEngine engine = DefaultEngine.create(reader);
    Snapshot snapshot =
        Table.forPath(engine, KernelLogReader.TABLE_PATH).getSnapshotAsOfVersion(engine, version);
    List<String> unknownFeatures =
        snapshot.getProtocol().getReaderFeatures().stream()
            .filter(name -> !READER_FEATURES.contains(Strings.CS.removeEnd(name, "-preview")))
            .toList();
    if (!unknownFeatures.isEmpty()) {
      throw createFeatureException(table, unknownFeatures);
    }
    List<LiveFile> liveFiles =
        Utils.intoRows(snapshot.getScanBuilder().build().getScanFiles(engine))
            .map(row ->
                new LiveFile(
                    row, new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL))))
            .toInMemoryList();
    return new DeltaSnapshot(table, logFiles, reader, engine, snapshot, liveFiles);
  }

  private static long selectVersion(Location table, List<String> names, OptionalLong requested) {
    if (names.isEmpty()) {
      throw new UsageException(
          "%s is not a Delta table: it has no commit in _delta_log.".formatted(table.getAddress()));
    }
    long latest = DeltaLog.parseVersion(names.getLast());
    long earliest =
        names.stream()
            .filter(name -> name.contains("checkpoint") || DeltaLog.parseVersion(name) == 0)
            .mapToLong(DeltaLog::parseVersion)
            .min()
            .orElseThrow(() ->
                new UsageException(
                    "The log of the Delta table %s has neither its first commit nor a checkpoint."
                        .formatted(table.getAddress())));
    long version = requested.orElse(latest);
    if (version < earliest || version > latest) {
      throw new UsageException(
          "The Delta table %s has no snapshot %s. Its versions are %s to %s."
              .formatted(table.getAddress(), version, earliest, latest));
    }
    return version;
  }

  private static List<String> listVersionFiles(List<Location.Entry> logFiles) {
    return logFiles.stream()
        .map(Location.Entry::path)
        .filter(VERSION_FILE.asMatchPredicate())
        .sorted()
        .toList();
  }

  private static UsageException createFeatureException(Location table, Collection<String> names) {
    return new UsageException(
        "The Delta table %s needs the reader feature %s, which Lakemark does not support."
            .formatted(table.getAddress(), String.join(", ", new TreeSet<>(names))));
  }

  /** Lists the paths of the live data files and of their deletion vectors' files. */
  List<String> listFilePaths() {
    return liveFiles.stream()
        .flatMap(
            file -> Stream.concat(Stream.of(file.getDataPath()), file.findVectorPath().stream()))
        .distinct()
        .toList();
  }

  /** As in {@link DeltaLog}, each deletion vector counts as one delete file. */
  TableFiles listFiles() {
    List<String> dataFiles = new ArrayList<>();
    List<String> deleteFiles = new ArrayList<>();
    long byteCount = 0;
    for (LiveFile file : liveFiles) {
      dataFiles.add(reader.resolveFile(file.getDataPath()).getAddress());
      byteCount += file.action().getSize();
      if (file.findVectorPath().isPresent()) {
        deleteFiles.add(reader.resolveFile(file.findVectorPath().get()).getAddress());
        byteCount += file.action().getDeletionVector().orElseThrow().getSizeInBytes();
      }
    }
    Collections.sort(dataFiles);
    Collections.sort(deleteFiles);
    return new TableFiles(dataFiles, deleteFiles, byteCount);
  }

  /**
   * Returns the size of each live file below the table's directory, by its relative path.
   *
   * @throws UsageException if one of them no longer exists
   */
  Map<String, Long> getStoredSizes() {
    String prefix = KernelLogReader.TABLE_PATH + "/";
    Map<String, Long> listedSizes = new HashMap<>();
    // A local listing fails if a concurrent writer removes one of its temporary files.
    if (table.getLocalPath().isEmpty()) {
      table.listFiles().forEach(file -> listedSizes.put(prefix + file.path(), file.bytes()));
    }
    Map<String, Long> sizes = new TreeMap<>();
    for (String path : listFilePaths()) {
      Location file = reader.resolveFile(path);
      if (path.startsWith(prefix)) {
        long byteCount =
            file.getLocalPath()
                .map(local -> local.toFile().length())
                .orElseGet(() -> listedSizes.getOrDefault(path, 0L));
        if (byteCount == 0) {
          throw new UsageException(
              "Snapshot %s of the Delta table %s needs %s, which is missing. VACUUM may have removed it."
                  .formatted(snapshot.getVersion(), table.getAddress(), file.getAddress()));
        }
        sizes.put(path.substring(prefix.length()), byteCount);
      }
    }
    return sizes;
  }
}
