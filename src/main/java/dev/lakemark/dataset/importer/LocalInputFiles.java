package dev.lakemark.dataset.importer;

import dev.lakemark.dataset.text.TextFile;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.storage.LocalLocation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;

/** Lists the files of a table on this machine, following symbolic links. */
public final class LocalInputFiles {
  private final List<Location.Entry> files = new ArrayList<>();
  private final Map<Path, Path> pathsByRealPath = new HashMap<>();

  private LocalInputFiles() {}

  /**
   * Returns the files at or below {@code entry}, with paths that start with its name. Rejects a
   * broken link, a cycle, a file that is reached twice, and a file inside a table format's table.
   */
  public static List<Location.Entry> listFiles(Path entry) {
    LocalInputFiles listing = new LocalInputFiles();
    listing.visitPath(entry, entry.getFileName().toString());
    return listing.files;
  }

  private void visitPath(Path path, String relativePath) {
    boolean isLink = Files.isSymbolicLink(path);
    if (InputTable.isHidden(relativePath)) {
      // Hidden files are not imported, but a Delta log among them identifies the table's format.
      if (path.endsWith(TableFormatCheck.DELTA_LOG)) {
        TableFormatCheck.requirePlainFile(
            relativePath + "/", new LocalLocation(path.resolve("..")));
      }
      return;
    }
    if (isLink && !Files.exists(path)) {
      throw new UsageException(
          "The symbolic link " + path + " has no target, or is part of a cycle.");
    }
    Path realPath = Uncheck.get(path::toRealPath, () -> "Cannot read " + path);
    boolean isDirectory = Files.isDirectory(path);
    if (isDirectory
        || InputTable.isDataFile(relativePath)
        || TextFile.findFormat(relativePath).isPresent()) {
      Path earlier = pathsByRealPath.putIfAbsent(realPath, path);
      if (earlier != null) {
        throw new UsageException(
            "%s and %s both resolve to %s, so its rows would be repeated. Remove the symbolic link."
                .formatted(earlier, path, realPath));
      }
    }
    if (isLink || !relativePath.contains("/")) {
      TableFormatCheck.requireOutsideTable(path, realPath);
    }
    if (isDirectory) {
      for (Path child : Directories.listChildren(path)) {
        visitPath(child, relativePath + "/" + child.getFileName());
      }
    } else {
      files.add(LocalLocation.createEntry(relativePath, path));
    }
  }
}
