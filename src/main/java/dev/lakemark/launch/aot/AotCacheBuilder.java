package dev.lakemark.launch.aot;

import dev.lakemark.io.Directories;
import dev.lakemark.io.PathLock;
import dev.lakemark.io.TempDirectory;
import dev.lakemark.spi.ProgressListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Builds the {@link AotCache}s whose class lists are recorded, and evicts those of old builds. */
public final class AotCacheBuilder {
  private static final int MAX_DIRECTORY_COUNT = 3;

  /** The exit codes after SIGHUP, SIGINT, SIGKILL and SIGTERM. A later run builds the cache. */
  private static final Set<Integer> INTERRUPT_EXIT_CODES = Set.of(129, 130, 137, 143);

  private final AotDirectory directory;
  private final Path root;

  private AotCacheBuilder(AotDirectory directory) {
    this.directory = directory;
    root = directory.path().resolveSibling("");
  }

  /**
   * Must be called after the last timed step of a successful run. Building takes seconds, so a
   * build's first run only publishes its class list, and its second run builds the caches.
   */
  public static void updateCaches(ProgressListener progress) {
    AotDirectory directory = AotDirectory.find().orElse(null);
    if (directory == null) {
      return;
    }
    try {
      AotCacheBuilder builder = new AotCacheBuilder(directory);
      Optional<Path> recordingFile = ParentRelauncher.findRecordingFile();
      AotCache parentCache = directory.getCache(ParentRelauncher.CACHE_NAME);
      if (!AotDirectory.isSharingClasses()) {
        // A JVM that rejects its cache also starts without the JDK's own archive.
        if (ParentRelauncher.readFirstOption().equals(parentCache.getUseOption())) {
          parentCache.markUnusable();
        }
      } else if (recordingFile.isPresent()) {
        ParentRelauncher.publishClassList(recordingFile.get(), directory);
        builder.evictOldDirectories();
      } else if (!builder.listMissingCaches().isEmpty()) {
        builder.buildMissingCaches(progress);
      }
    } catch (IOException | UncheckedIOException _) {
      // The caches are optional, and their directory may be read-only, full or just evicted.
    }
  }

  private List<AotCache> listMissingCaches() {
    return Directories.listChildren(directory.path()).stream()
        .map(file -> file.getFileName().toString())
        .filter(name -> name.endsWith(AotCache.CLASS_LIST_SUFFIX))
        .map(name -> directory.getCache(name.substring(0, name.lastIndexOf('.'))))
        .filter(cache -> !cache.getCacheFile().exists())
        .toList();
  }

  /** Does nothing while another process holds the lock. */
  private void buildMissingCaches(ProgressListener progress) {
    Optional<PathLock> lock = PathLock.tryAcquire(directory.path().resolve(".lock"));
    if (lock.isEmpty()) {
      return;
    }
    try (PathLock _ = lock.get();
        TempDirectory tempDirectory = TempDirectory.createIn(root)) {
      progress.printMessage("Building the start-up cache in " + directory.path() + ".");
      evictOldDirectories();
      ParentRelauncher.deleteAllRecordingFiles(directory);
      listMissingCaches().stream()
          .map(cache ->
              CompletableFuture.runAsync(
                  () -> buildCache(cache, tempDirectory.getPath()),
                  task -> new Thread(task).start()))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  private void buildCache(AotCache cache, Path tempDirectory) {
    Path tempFile = tempDirectory.resolve(cache.name());
    try {
      Process process =
          new ProcessBuilder(buildDumpCommand(cache, tempFile))
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      int exitCode = process.onExit().join().exitValue();
      if (exitCode == 0) {
        Files.move(tempFile, cache.getCacheFile().toPath(), StandardCopyOption.ATOMIC_MOVE);
      } else if (!INTERRUPT_EXIT_CODES.contains(exitCode)) {
        cache.markUnusable();
      }
    } catch (IOException | UncheckedIOException _) {
      // The next run tries again.
    }
  }

  private List<String> buildDumpCommand(AotCache cache, Path outputFile) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        cache.name().equals(ParentRelauncher.CACHE_NAME)
            ? ParentRelauncher.readModuleOptions(directory)
            : List.of(ParentRelauncher.NATIVE_ACCESS_OPTION));
    command.addAll(
        List.of(
            "-Xshare:dump",
            "-XX:+AOTClassLinking",
            "-XX:SharedClassListFile=" + cache.getClassListFile(),
            "-XX:SharedArchiveFile=" + outputFile,
            "-cp",
            directory.getClassPath()));
    return command;
  }

  /** A running JVM keeps the cache that it has mapped. */
  private void evictOldDirectories() {
    Directories.listChildren(root).stream()
        .filter(
            path -> path.getFileName().toString().matches(AotDirectory.NAME_PREFIX + "[0-9a-f]+"))
        .filter(path -> !path.equals(directory.path()))
        .sorted(Comparator.comparingLong(path -> -path.toFile().lastModified()))
        .skip(MAX_DIRECTORY_COUNT - 1)
        .forEach(Directories::deleteRecursively);
  }
}
