package dev.lakemark.launch.aot;

import dev.lakemark.io.AtomicFiles;
import java.io.File;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The ahead-of-time cache of one kind of JVM, which holds its classes loaded and linked (JEP 483).
 * One JVM records the class list, {@link AotCacheBuilder} builds the cache from it, and later JVMs
 * map the cache. It has no method profiles, which would change when measured code is compiled.
 */
record AotCache(Path directory, String name) {
  static final String CLASS_LIST_SUFFIX = ".classes";
  static final String RECORD_OPTION = "-XX:DumpLoadedClassList=";

  /** An empty file means that the cache is unusable, and is not built again. */
  File getCacheFile() {
    return directory.resolve(name + ".aot").toFile();
  }

  String getUseOption() {
    return "-XX:AOTCache=" + getCacheFile();
  }

  Path getClassListFile() {
    return directory.resolve(name + CLASS_LIST_SUFFIX);
  }

  boolean isUsable() {
    return getCacheFile().length() > 0;
  }

  boolean hasClassList() {
    return getClassListFile().toFile().exists();
  }

  /** The JVM silently ignores a cache that fails its checksum or does not match the jar. */
  List<String> getUseOptions() {
    return List.of(getUseOption(), "-XX:+VerifySharedSpaces", "-Xlog:cds*=off,aot*=off");
  }

  static List<String> getRecordOptions(Path recordingFile) {
    return AotDirectory.isValidInOption(recordingFile)
        ? List.of(RECORD_OPTION + recordingFile)
        : List.of();
  }

  void markUnusable() {
    AtomicFiles.writeString(getCacheFile().toPath(), "");
  }

  /** Publishes the class list of a JVM that has exited, if it has recorded one. */
  void publishClassList(Path recordingFile) {
    try {
      if (Files.exists(recordingFile)) {
        AtomicFiles.copy(recordingFile, getClassListFile());
      }
    } catch (UncheckedIOException _) {
      // The cache is optional, and the next JVM records again.
    }
  }
}
