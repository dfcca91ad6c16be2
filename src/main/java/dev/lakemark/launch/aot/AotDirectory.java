package dev.lakemark.launch.aot;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * The directory that holds the {@link AotCache}s of one class path and JDK, in the user's cache
 * directory. It is resolved before any cache is in use, so it loads few classes and no lambdas.
 *
 * @param jars the canonical paths of the class path's entries
 */
public record AotDirectory(Path path, List<String> jars) {
  public static final List<String> JVM_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  static final String NAME_PREFIX = "aot-";

  /** Returns empty if this JVM's options, class path or home directory do not allow a cache. */
  public static Optional<AotDirectory> find() {
    if (hasJvmVariables()) {
      return Optional.empty();
    }
    try {
      Optional<Path> cacheHome = findCacheHome();
      return cacheHome.isEmpty() ? Optional.empty() : find(cacheHome.get().resolve("lakemark"));
    } catch (IOException | InvalidPathException _) {
      return Optional.empty();
    }
  }

  private static Optional<AotDirectory> find(Path root) throws IOException {
    StringBuilder identity = new StringBuilder(System.getProperty("java.home"));
    identity.append('\0').append(System.getProperty("java.runtime.version"));
    List<String> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      File jar = new File(entry).getCanonicalFile();
      if (!jar.isFile()) {
        return Optional.empty();
      }
      jars.add(jar.getPath());
      identity.append('\0').append(jar).append('\0').append(jar.lastModified());
    }
    // A collision is harmless, because the JVM validates a cache against its jars and its build.
    CRC32 checksum = new CRC32();
    checksum.update(identity.toString().getBytes(StandardCharsets.UTF_8));
    Path path = root.resolve(NAME_PREFIX + Long.toHexString(checksum.getValue()));
    return isValidInOption(path)
        ? Optional.of(new AotDirectory(path, List.copyOf(jars)))
        : Optional.empty();
  }

  /** Whether this JVM maps an archive: the JDK's own, or a cache that it has accepted. */
  public static boolean isSharingClasses() {
    return System.getProperty("java.vm.info", "").contains("sharing");
  }

  private static boolean hasJvmVariables() {
    for (String name : JVM_VARIABLES) {
      if (!System.getenv().getOrDefault(name, "").isBlank()) {
        return true;
      }
    }
    return false;
  }

  private static Optional<Path> findCacheHome() {
    Path configured = Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", ""));
    if (configured.isAbsolute()) {
      return Optional.of(configured);
    }
    Path home = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
    return home.isAbsolute() && home.toFile().isDirectory()
        ? Optional.of(home.resolve(".cache"))
        : Optional.empty();
  }

  /** In a file option, the JVM splits at a path separator and expands %p and %t. */
  static boolean isValidInOption(Path file) {
    return !file.toString().contains(File.pathSeparator) && !file.toString().contains("%");
  }

  AotCache getCache(String name) {
    return new AotCache(path, name);
  }

  String getClassPath() {
    return String.join(File.pathSeparator, jars);
  }
}
