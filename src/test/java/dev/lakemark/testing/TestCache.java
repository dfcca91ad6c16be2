package dev.lakemark.testing;

import dev.lakemark.io.ArtifactCache;
import dev.lakemark.io.Directories;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files that {@code .ci/create-test-cache} writes. Without them, tests only take longer. */
public final class TestCache {
  private static final Path DIRECTORY = Path.of("target/test-cache").toAbsolutePath();
  private static final File ARCHIVE = DIRECTORY.resolve("classes.jsa").toFile();

  private TestCache() {}

  /** Returns the options with which {@code java arguments} uses the class data sharing archive. */
  static List<String> getArchiveOptions(List<String> arguments) {
    boolean matchesJar =
        ARCHIVE.lastModified() > new File(CliRunner.JAR).lastModified()
            && arguments.stream().anyMatch(argument -> argument.startsWith(CliRunner.JAR));
    // The mapped archive would count towards the cap.
    if (!matchesJar || arguments.contains("--memory-cap")) {
      return List.of();
    }
    return List.of(
        "\"-XX:SharedArchiveFile=" + ARCHIVE + "\"",
        // Relocation would copy the archive's pages in every JVM.
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:ArchiveRelocationMode=0",
        // A child JVM with an engine's own jars first on its class path ignores the archive.
        "-Xlog:cds*=off,aot*=off");
  }

  /** Hard-links the cached drivers and native libraries into {@code workDirectory}. */
  public static void linkDrivers(Path workDirectory) {
    Path driverDirectory = new ArtifactCache(workDirectory).getDirectory();
    for (Path file : new ArtifactCache(DIRECTORY.resolve("work")).listFiles()) {
      try {
        Files.createLink(Directories.create(driverDirectory).resolve(file.getFileName()), file);
      } catch (IOException _) {
        // The link exists, or would cross file systems. Lakemark fetches what is missing.
      }
    }
  }
}
