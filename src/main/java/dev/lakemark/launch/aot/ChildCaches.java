package dev.lakemark.launch.aot;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides once per invocation how its children start, so that all compared targets load their
 * classes in the same way: all from their {@link AotCache}s, all while recording, or neither.
 */
public final class ChildCaches {
  public static final ChildCaches DISABLED = new ChildCaches(Optional.empty(), false);

  private final Optional<AotDirectory> directory;
  private final boolean recording;

  private ChildCaches(Optional<AotDirectory> directory, boolean recording) {
    this.directory = directory;
    this.recording = recording;
  }

  /** {@code cacheNames} has the cache name of every target. */
  public static ChildCaches of(AotDirectory directory, Set<String> cacheNames) {
    List<AotCache> caches = cacheNames.stream().map(directory::getCache).toList();
    if (caches.stream().allMatch(AotCache::isUsable)) {
      return new ChildCaches(Optional.of(directory), /* recording= */ false);
    }
    return caches.stream().allMatch(AotCache::hasClassList)
        ? DISABLED
        : new ChildCaches(Optional.of(directory), /* recording= */ true);
  }

  public List<String> getJvmOptions(String cacheName, Path recordingFile) {
    if (directory.isEmpty()) {
      return List.of();
    }
    return recording
        ? AotCache.getRecordOptions(recordingFile)
        : directory.get().getCache(cacheName).getUseOptions();
  }

  /** Publishes the class list of a child that has exited, if it has recorded one. */
  public void publishClassList(String cacheName, Path recordingFile) {
    directory.ifPresent(found -> found.getCache(cacheName).publishClassList(recordingFile));
  }
}
