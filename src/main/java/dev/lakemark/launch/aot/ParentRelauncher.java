package dev.lakemark.launch.aot;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lakemark.io.Directories;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.jar.JarFile;

/**
 * Replaces a plain {@code java -jar} process with a JVM that uses or records the parent's {@link
 * AotCache}, since a manifest cannot set JVM options. The C function execv keeps the process id,
 * the standard streams and the environment, so signals and exit codes need no forwarding.
 */
public final class ParentRelauncher {
  static final String CACHE_NAME = "parent";
  static final String NATIVE_ACCESS_OPTION = "--enable-native-access=ALL-UNNAMED";

  private static final String RECORDING_PREFIX = "recording-";

  /**
   * With the default thresholds, C2 spends seconds on start-up code and competes with the child for
   * CPU. The generators' loops still reach these thresholds.
   */
  private static final List<String> COMPILER_OPTIONS =
      List.of(
          "-XX:Tier4InvocationThreshold=200000",
          "-XX:Tier4MinInvocationThreshold=20000",
          "-XX:Tier4CompileThreshold=600000",
          "-XX:Tier4BackEdgeThreshold=400000");

  private ParentRelauncher() {}

  /**
   * Returns only if the process is not replaced: without /proc, with JVM options, or on failure.
   */
  public static void relaunch(Class<?> mainClass) {
    try {
      List<String> original = readCommandLine();
      if (original.size() < 3
          || !original.get(1).equals("-jar")
          || !AotDirectory.isSharingClasses()) {
        return;
      }
      Optional<AotDirectory> directory = AotDirectory.find();
      List<String> options = directory.isEmpty() ? List.of() : buildOptions(directory.get());
      if (options.isEmpty()) {
        return;
      }
      List<String> command = new ArrayList<>();
      command.add(
          encodeArgument(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
      for (String option : options) {
        command.add(encodeArgument(option));
      }
      command.add(mainClass.getName());
      command.addAll(original.subList(3, original.size()));
      replaceProcess(command);
    } catch (Throwable _) {
      // This JVM runs the command without the cache.
    }
  }

  /** Returns no options if there is neither a cache to use nor a class list to record. */
  private static List<String> buildOptions(AotDirectory directory) throws IOException {
    AotCache cache = directory.getCache(CACHE_NAME);
    String suffix = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path recordingFile = directory.path().resolve(RECORDING_PREFIX + suffix);
    List<String> options = new ArrayList<>();
    if (cache.isUsable()) {
      options.addAll(cache.getUseOptions());
    } else if (!cache.hasClassList()
        && Files.isWritable(Files.createDirectories(directory.path()))) {
      options.addAll(AotCache.getRecordOptions(recordingFile));
    } else {
      return List.of();
    }
    options.addAll(COMPILER_OPTIONS);
    options.addAll(readModuleOptions(directory));
    // With -jar, the JVM would read the jar's index once more.
    options.addAll(List.of("-cp", directory.getClassPath()));
    return List.copyOf(options);
  }

  /**
   * Returns the manifest's module settings as options. A cache is valid only with the same ones.
   */
  static List<String> readModuleOptions(AotDirectory directory) throws IOException {
    List<String> options = new ArrayList<>(List.of(NATIVE_ACCESS_OPTION));
    try (JarFile jar = new JarFile(directory.jars().getFirst(), /* verify= */ false)) {
      for (String name :
          jar.getManifest().getMainAttributes().getValue("Add-Opens").split(" ", -1)) {
        options.add("--add-opens=" + name + "=ALL-UNNAMED");
      }
    }
    return options;
  }

  /** Returns the file to which this JVM records its class list, if it was relaunched to do so. */
  static Optional<Path> findRecordingFile() {
    String option = readFirstOption();
    if (!option.startsWith(AotCache.RECORD_OPTION)) {
      return Optional.empty();
    }
    return Optional.of(Path.of(option.substring(AotCache.RECORD_OPTION.length())))
        .filter(file -> file.toFile().getName().startsWith(RECORDING_PREFIX));
  }

  /** Returns the first argument of this process, which names the cache after a relaunch. */
  static String readFirstOption() {
    try {
      List<String> command = readCommandLine();
      return command.size() > 1 ? decodeArgument(command.get(1)) : "";
    } catch (IOException _) {
      // Without /proc, no JVM is relaunched.
      return "";
    }
  }

  /** Deletes this JVM's class list, unless it has been published. */
  public static void deleteRecordingFile() {
    Optional<Path> file = findRecordingFile();
    if (file.isPresent()) {
      var _ = file.get().toFile().delete();
    }
  }

  /** Deletes the class lists of killed JVMs. A running one then publishes none. */
  static void deleteAllRecordingFiles(AotDirectory directory) {
    Directories.listChildren(directory.path()).stream()
        .filter(file -> file.toFile().getName().startsWith(RECORDING_PREFIX))
        .forEach(Directories::deleteRecursively);
  }

  /** Renames the open file, because the JVM appends the constants to link only when it exits. */
  static void publishClassList(Path recordingFile, AotDirectory directory) throws IOException {
    Path classListFile = directory.getCache(CACHE_NAME).getClassListFile();
    Files.move(recordingFile, classListFile, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Returns one char per byte, so that arguments outside the locale's encoding stay unchanged. */
  private static List<String> readCommandLine() throws IOException {
    try (InputStream input = new FileInputStream("/proc/self/cmdline")) {
      List<String> arguments =
          List.of(new String(input.readAllBytes(), ISO_8859_1).split("\0", -1));
      return arguments.subList(0, arguments.size() - 1);
    }
  }

  /** Returns the bytes of {@code argument} in the form of {@link #readCommandLine}. */
  private static String encodeArgument(String argument) {
    return new String(argument.getBytes(getArgumentCharset()), ISO_8859_1);
  }

  private static String decodeArgument(String bytes) {
    return new String(bytes.getBytes(ISO_8859_1), getArgumentCharset());
  }

  private static Charset getArgumentCharset() {
    return Charset.forName(System.getProperty("sun.jnu.encoding"));
  }

  private static void replaceProcess(List<String> command) throws Throwable {
    Linker linker = Linker.nativeLinker();
    MethodHandle execv =
        linker.downcallHandle(
            linker.defaultLookup().findOrThrow("execv"),
            FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS));
    Arena arena = Arena.global();
    // The memory is zeroed, so the last element is the terminating null pointer.
    MemorySegment pointers = arena.allocate(ADDRESS, command.size() + 1L);
    for (int index = 0; index < command.size(); index++) {
      pointers.setAtIndex(ADDRESS, index, arena.allocateFrom(command.get(index), ISO_8859_1));
    }
    var _ = (int) execv.invokeExact(pointers.getAtIndex(ADDRESS, 0), pointers);
  }
}
