package dev.lakemark.admin;

import dev.lakemark.catalog.state.CloneDirectory;
import dev.lakemark.dataset.Datasets;
import dev.lakemark.dataset.importer.DownloadedSource;
import dev.lakemark.dataset.text.TextProfile;
import dev.lakemark.io.ArtifactCache;
import dev.lakemark.io.Directories;
import dev.lakemark.io.TempDirectory;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.UsageException;
import dev.lakemark.verify.ExpectedResultStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds the datasets, answers, drivers and temporary files in a work directory. */
public final class CacheScanner {
  private final Path workDirectory;
  private final ProgressListener progress;
  private final List<CleanupItem> items = new ArrayList<>();

  public CacheScanner(Path workDirectory, ProgressListener progress) {
    this.workDirectory = workDirectory;
    this.progress = progress;
  }

  public List<CleanupItem> scan() {
    List<Path> tempDirectories = TempDirectory.listAll(workDirectory);
    List<Path> abandoned = tempDirectories.stream().filter(TempDirectory::isAbandoned).toList();
    abandoned.forEach(directory -> addDirectory("scratch", directory));
    CloneDirectory.listAbandoned(workDirectory).forEach(this::addClone);
    if (abandoned.size() < tempDirectories.size()) {
      progress.printMessage(
          "Skipping data, answers and drivers: a run is using " + workDirectory + ".");
      return items;
    }
    for (Path suite : Directories.listChildren(workDirectory.resolve("data"))) {
      Directories.listChildren(suite).forEach(this::addDataset);
    }
    addItem("downloads", DownloadedSource.listCachedFiles(workDirectory));
    addItem("cached column types", TextProfile.listCachedFiles(workDirectory));
    addItem("cached answers", ExpectedResultStore.listCachedFiles(workDirectory));
    for (Path directory : Directories.listChildren(workDirectory.resolve("python"))) {
      if (directory.getFileName().toString().matches("lakemark-.+-[0-9a-f]{8}")) {
        addDirectory("Python packages", directory);
      }
    }
    addItem("drivers", new ArtifactCache(workDirectory).listFiles());
    return items;
  }

  /** Its size is not shown, because most of its files are links to those of the source. */
  private void addClone(CloneDirectory.Abandoned clone) {
    items.add(new CleanupItem("table clone in " + clone.getAddress(), 0, clone::delete));
  }

  private void addDataset(Path directory) {
    try {
      addItem(formatTitle("data", directory), Datasets.listOwnedFiles(directory));
    } catch (UsageException _) {
      progress.printMessage(
          "Skipping " + directory + ": it has no manifest that Lakemark can read.");
    }
  }

  private void addDirectory(String kind, Path directory) {
    Runnable removal = () -> Directories.deleteRecursively(directory);
    items.add(
        new CleanupItem(
            formatTitle(kind, directory), CleanupItem.getDirectorySize(directory), removal));
  }

  private void addItem(String title, List<Path> files) {
    if (!files.isEmpty()) {
      Runnable removal =
          () -> files.forEach(file -> CleanupItem.deleteWithEmptyParents(file, workDirectory));
      items.add(new CleanupItem(title, CleanupItem.getTotalSize(files), removal));
    }
  }

  private String formatTitle(String kind, Path directory) {
    return kind + " in " + workDirectory.relativize(directory);
  }
}
