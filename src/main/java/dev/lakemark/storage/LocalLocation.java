package dev.lakemark.storage;

import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.StorageService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;

/** A location in the local file system. */
public record LocalLocation(Path path) implements Location {
  public LocalLocation {
    path = path.toAbsolutePath().normalize();
  }

  @Override
  public String getAddress() {
    return path.toString();
  }

  @Override
  public StorageService getStorageService() {
    return StorageService.LOCAL;
  }

  @Override
  public Optional<Path> getLocalPath() {
    return Optional.of(path);
  }

  @Override
  public Location resolve(String name) {
    return new LocalLocation(path.resolve(name));
  }

  @Override
  public Optional<Location> getParent() {
    return Optional.ofNullable(path.getParent()).map(LocalLocation::new);
  }

  @Override
  public List<Entry> listFiles() {
    return Directories.listFilesRecursively(path).stream()
        .map(file ->
            createEntry(FilenameUtils.separatorsToUnix(path.relativize(file).toString()), file))
        .toList();
  }

  @Override
  public Optional<String> readString() {
    try {
      return Files.exists(path) ? Optional.of(Files.readString(path)) : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + path, e);
    }
  }

  @Override
  public byte[] readRange(long offset, int byteCount) {
    try (SeekableByteChannel channel = Files.newByteChannel(path)) {
      return IOUtils.toByteArray(Channels.newInputStream(channel.position(offset)), byteCount);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + path, e);
    }
  }

  @Override
  public void writeString(String text) {
    AtomicFiles.writeString(path, text);
  }

  @Override
  public void upload(Path file) {
    AtomicFiles.copy(file, path);
  }

  /**
   * A hard link fails across file systems, and on Linux for a file that this user cannot write. A
   * symbolic link replaces it there.
   */
  @Override
  public void cloneFrom(Location source, long byteCount) {
    Optional<Path> sourcePath = source.findBackingPath();
    if (sourcePath.isEmpty()) {
      Location.super.cloneFrom(source, byteCount);
      return;
    }
    Directories.createParent(path);
    try {
      Path target = sourcePath.get().toRealPath();
      try {
        Files.createLink(path, target);
      } catch (FileSystemException _) {
        Files.createSymbolicLink(path, target);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot link %s to %s".formatted(path, sourcePath.get()), e);
    }
  }

  @Override
  public void delete() {
    Directories.deleteRecursively(path);
  }

  public static Entry createEntry(String name, Path file) {
    return new Entry(name, file.toFile().length(), Long.toString(file.toFile().lastModified()));
  }

  /** Uses the inode change time, which also reveals {@code cp -p} and {@code mv}. */
  @Override
  public long getChangeTimeMillis() {
    if (listFiles().isEmpty()) {
      return 0;
    }
    try (Stream<Path> entries = Files.walk(getLocalPath().orElseThrow())) {
      long latestMillis = 0;
      for (Path entry : entries.toList()) {
        String attribute =
            entry.getFileSystem().supportedFileAttributeViews().contains("unix")
                ? "unix:ctime"
                : "lastModifiedTime";
        FileTime time = (FileTime) Files.getAttribute(entry, attribute, LinkOption.NOFOLLOW_LINKS);
        latestMillis = Math.max(latestMillis, time.toMillis());
      }
      return latestMillis;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the file times in " + getAddress(), e);
    }
  }
}
