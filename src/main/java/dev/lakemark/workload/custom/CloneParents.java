package dev.lakemark.workload.custom;

import dev.lakemark.catalog.state.CloneDirectory;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Selects the directory in which a table's clones are created. */
final class CloneParents {
  private CloneParents() {}

  /**
   * Returns {@code clonePath}, or else a directory in the work directory.
   *
   * @throws UsageException if it is inside one of {@code tables}, or if {@code target} is on an
   *     object store and there is no {@code clonePath}
   */
  static Location select(
      SourceTable target,
      List<SourceTable> tables,
      Optional<String> clonePath,
      Path workDirectory) {
    Location source = target.snapshot().location();
    if (clonePath.isEmpty() && source.getLocalPath().isEmpty()) {
      throw new UsageException(
          "%s is on an object store, so a write to it needs clone_path in the suite file: a directory for its clones, in the same store. A clone on local disk would measure other storage."
              .formatted(target.getName()));
    }

    Location parent =
        clonePath
            .map(address -> findInSameBucket(source, address).orElseGet(() -> Location.of(address)))
            .orElseGet(() -> CloneDirectory.getDefaultParent(workDirectory));
    for (SourceTable table : tables) {
      if (contains(table.snapshot(), parent)) {
        throw new UsageException(
            "%s is inside the table %s, which must not change. Choose another %s."
                .formatted(
                    parent.getAddress(),
                    table.getName(),
                    clonePath.isPresent() ? "clone_path" : "--work-dir, or a clone_path"));
      }
    }
    return parent;
  }

  /** Keeps the endpoint and credentials of {@code source}, which may come from a catalog file. */
  private static Optional<Location> findInSameBucket(Location source, String address) {
    Location bucket =
        Stream.iterate(Optional.of(source), Optional::isPresent, each -> each.get().getParent())
            .toList()
            .getLast()
            .orElseThrow();
    String prefix = bucket.getAddress() + "/";
    String directory = address.replaceFirst("^s3a:", "s3:").replaceFirst("/*$", "/");
    if (source.getLocalPath().isPresent() || !directory.startsWith(prefix)) {
      return Optional.empty();
    }
    String path = directory.substring(prefix.length()).replaceFirst("/$", "");
    return Optional.of(path.isEmpty() ? bucket : bucket.resolve(path));
  }

  private static boolean contains(TableSnapshot snapshot, Location directory) {
    String address = getCanonicalAddress(directory);
    return listDirectories(snapshot)
        .anyMatch(each -> address.startsWith(getCanonicalAddress(each)));
  }

  /** The location of plain files is the suite's data directory, which also holds other files. */
  private static Stream<Location> listDirectories(TableSnapshot snapshot) {
    if (!(snapshot instanceof TableSnapshot.Files plain)) {
      return Stream.of(snapshot.location());
    }
    return plain.files().stream()
        .map(file -> file.path().replaceFirst("(/[^/]*=[^/]*)*/[^/]*$", ""))
        .distinct()
        .map(plain.location()::resolve);
  }

  /** Ends with a slash, and has no symbolic link in the part of a local path that exists. */
  private static String getCanonicalAddress(Location location) {
    Path path = location.getLocalPath().map(Path::toAbsolutePath).orElse(null);
    if (path == null) {
      return location.getAddress() + "/";
    }
    Path existing = path;
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    try {
      Path real = existing.toRealPath().resolve(existing.relativize(path)).normalize();
      return real.toUri().toString().replaceFirst("/*$", "/");
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot resolve " + path, e);
    }
  }
}
