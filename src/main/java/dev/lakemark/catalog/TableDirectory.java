package dev.lakemark.catalog;

import dev.lakemark.io.Directories;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.catalog.Savepoint;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.storage.LocalLocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The directory of one table, which may also hold a user's files. An interrupted write leaves files
 * that no metadata lists, so the files that engines generate are identified by their names.
 */
public record TableDirectory(Location location) {
  private static final Pattern GENERATED_PATH =
      Pattern.compile(
          """
          # Engines' subdirectories: fixed names, partitions, hash prefixes and hidden staging.
          # Below Iceberg's data directory, each writer has a layout of its own.
          (?:data/(?:.*/)?|(?:(?:metadata|[^/=]*=[^/]*|\\p{Alnum}{2}|[._][^/]*)/)*+)
          \\.?(?:
              # Table formats require unique names, which engines derive from a UUID.
              [^/]*(?:\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\p{XDigit}{24})[^/]*
                \\.(?:parquet|avro|orc|puffin|bin|stats|json|tmp)
              # Plain Parquet files, which writers number.
            | (?:tmp_)?data_\\d+\\.parquet | 000\\p{XDigit}{5}\\.parquet
            | \\p{Alnum}{16}_\\d+(?:\\.\\w+)?\\.parquet
            | snap-\\d+\\.avro | v\\d+\\.metadata\\.json | version-hint\\.text | _SUCCESS
          # A Hadoop checksum, or an unfinished write.
          )(?:\\.crc|\\#\\d+)?
          | _delta_log/[\\d_.].* | _temporary/.*
          # A directory marker in an object store.
          | .*/
          """,
          Pattern.COMMENTS);

  /** Whether an engine generates such a {@code path}, which is relative to a table's directory. */
  public static boolean isGenerated(String path) {
    return GENERATED_PATH.matcher(path).matches();
  }

  /** Whether {@code path}, relative to a namespace, is a generated file of a saved table. */
  public static boolean isGeneratedFor(Savepoint savepoint, String path) {
    return savepoint.versions().containsKey(path.split("/", 2)[0])
        && isGenerated(path.substring(path.indexOf('/') + 1));
  }

  /**
   * Writes a file that readers do not know of yet. On this machine the write is not atomic, since a
   * killed process would leave a temporary file that {@link #isGenerated} does not match.
   */
  public void writeFile(String path, byte[] content) {
    Location target = location.resolve(path);
    try {
      Optional<Path> backingFile = target.findBackingPath();
      if (backingFile.isPresent()) {
        if (!Files.isDirectory(backingFile.get().resolveSibling(""))) {
          Directories.createParent(backingFile.get());
        }
        Files.write(backingFile.get(), content);
        return;
      }
      Path tempFile = Files.createTempFile("lakemark-upload", null);
      try {
        target.upload(Files.write(tempFile, content));
      } finally {
        Files.delete(tempFile);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + target.getAddress(), e);
    }
  }

  /** Like {@link #writeFile}, from an immutable file. The clone outlives {@code source}. */
  public void cloneFile(String path, Location source, long byteCount) {
    Location target = location.resolve(path);
    target.cloneFrom(source, byteCount);
    // A symbolic link, which replaces a hard link across file systems, would depend on the source.
    Optional<Path> link = target.findBackingPath().filter(Files::isSymbolicLink);
    try {
      if (link.isPresent()) {
        Files.copy(link.get().toRealPath(), link.get(), StandardCopyOption.REPLACE_EXISTING);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + target.getAddress(), e);
    }
  }

  public List<Location.Entry> listGeneratedFiles() {
    return location.listFiles().stream().filter(file -> isGenerated(file.path())).toList();
  }

  /** Returns the addresses of the files that no engine generated. */
  List<String> listForeignFiles() {
    return location.listFiles().stream()
        .filter(file -> !isGenerated(file.path()))
        .map(file -> location.resolve(file.path()).getAddress())
        .toList();
  }

  /** Deletes the generated files, and the directories that are then empty. */
  public void deleteGeneratedFiles() {
    if (location.findBackingPath().isEmpty() && listForeignFiles().isEmpty()) {
      location.delete();
      return;
    }
    listGeneratedFiles().stream()
        .filter(file -> !file.path().endsWith("/"))
        .forEach(file -> location.resolve(file.path()).delete());
    location.findBackingPath().ifPresent(TableDirectory::deleteEmptyDirectories);
  }

  /** Deletes {@code directory} unless it holds a file or a symbolic link at any depth. */
  public static void deleteIfEmpty(Location directory) {
    if (directory.findBackingPath().isPresent()) {
      deleteEmptyDirectories(directory.findBackingPath().get());
    } else if (directory.listFiles().stream().allMatch(file -> file.path().endsWith("/"))) {
      directory.delete();
    }
  }

  private static void deleteEmptyDirectories(Path directory) {
    if (Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
      Directories.listChildren(directory).forEach(TableDirectory::deleteEmptyDirectories);
      if (Directories.listChildren(directory).isEmpty()) {
        Directories.deleteRecursively(directory);
      }
    }
  }

  /** In an object store, one listing of the directory gives the lengths of all files. */
  public List<RangeInputFile> openDataFiles(List<String> addresses) {
    if (addresses.isEmpty() || location.getLocalPath().isPresent()) {
      return addresses.stream()
          .map(Path::of)
          .map(path -> RangeInputFile.of(new LocalLocation(path), path.toFile().length()))
          .toList();
    }
    Map<String, RangeInputFile> filesByAddress = new HashMap<>();
    for (Location.Entry entry : location.listFiles()) {
      RangeInputFile file = RangeInputFile.of(location.resolve(entry.path()), entry.bytes());
      filesByAddress.put(file.address(), file);
    }
    for (String address : addresses) {
      if (!filesByAddress.containsKey(address)) {
        throw new LakemarkException(
            "The data file %s is not in %s.".formatted(address, location.getAddress()));
      }
    }
    return addresses.stream().map(filesByAddress::get).toList();
  }
}
