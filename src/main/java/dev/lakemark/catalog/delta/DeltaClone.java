package dev.lakemark.catalog.delta;

import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Delta table with a copy of the source's log since its last checkpoint, and links to its live
 * files. It keeps the version, protocol, properties and statistics. A file with an absolute path is
 * only referenced, as in Delta's shallow clones, whose VACUUM stays within their own directory.
 */
record DeltaClone(Location root, String name) implements TableClone {
  /** With these writer features, a commit to the clone would go to the source or its catalog. */
  private static final Pattern EXTERNAL_COMMIT_FEATURE =
      Pattern.compile("(catalog|coordinatedCommits|managedCommit|redirect).*");

  /** A commit, checksum or checkpoint, or a compaction of the commits from first to last. */
  private static final Pattern LOG_FILE =
      Pattern.compile("(?<first>\\d{20})\\.(?:(?<last>\\d{20})\\.)?[^/]*(json|crc|parquet)");

  static DeltaClone create(DeltaSnapshot source, Location root, String name) {
    for (String feature : source.snapshot().getProtocol().getWriterFeatures()) {
      if (EXTERNAL_COMMIT_FEATURE.matcher(feature).matches()) {
        throw createCloneException(source, "its writer feature " + feature + " commits elsewhere");
      }
    }
    Location table = root.resolve(name);
    source
        .getStoredSizes()
        .forEach((path, byteCount) -> {
          if (("/" + path).contains("/../")) {
            throw createCloneException(
                source, "its relative path " + path + " leaves its directory");
          }
          table.resolve(path).cloneFrom(source.table().resolve(path), byteCount);
        });
    copyLog(source, table.resolve(DeltaLog.DIRECTORY_NAME));
    return new DeltaClone(root, name);
  }

  private static void copyLog(DeltaSnapshot source, Location log) {
    Location sourceLog = source.table().resolve(DeltaLog.DIRECTORY_NAME);
    long firstVersion = source.snapshot().getLogSegment().getCheckpointVersionOpt().orElse(0L);
    for (Location.Entry entry : source.logFiles()) {
      // The files of a V2 checkpoint's sidecars have no version in their names.
      if (isInRange(entry.path(), firstVersion, source.snapshot().getVersion())
          || source.reader().wasOpened(entry.path())) {
        Location original = sourceLog.resolve(entry.path());
        Location copy = log.resolve(entry.path());
        // A writer may overwrite a checkpoint or a checksum, so a link would not be safe.
        original
            .getLocalPath()
            .ifPresentOrElse(copy::upload, () -> copy.cloneFrom(original, entry.bytes()));
      }
    }
    sourceLog
        .resolve(DeltaSnapshot.CHECKPOINT_POINTER)
        .readString()
        .filter(text -> text.matches("(?s)\\{\\s*\"version\":\\s*" + firstVersion + "\\b.*}\\s*"))
        .ifPresent(log.resolve(DeltaSnapshot.CHECKPOINT_POINTER)::writeString);
  }

  private static boolean isInRange(String path, long firstVersion, long lastVersion) {
    Matcher match = LOG_FILE.matcher(path);
    return match.matches()
        && Long.parseLong(match.group("first")) >= firstVersion
        && Long.parseLong(Objects.toString(match.group("last"), match.group("first")))
            <= lastVersion;
  }

  private static UsageException createCloneException(DeltaSnapshot source, String reason) {
    return new UsageException(
        "Cannot clone the Delta table %s, because %s."
            .formatted(source.table().getAddress(), reason));
  }

  @Override
  public NamespaceHandle getHandle() {
    return new NamespaceHandle.Delta(root);
  }

  @Override
  public Optional<TableSnapshot> findSnapshot() {
    Location table = root.resolve(name);
    long version = DeltaSnapshot.load(table, OptionalLong.empty()).snapshot().getVersion();
    return Optional.of(new TableSnapshot.Delta(table, version));
  }

  @Override
  public TableFiles listFiles() {
    return DeltaSnapshot.load(root.resolve(name), OptionalLong.empty()).listFiles();
  }
}
