package dev.lakemark.spi.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakemark.spi.UsageException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import org.apache.commons.io.FileUtils;

/** Loads files under config/ and queries/ from the working directory, or else from the jar. */
public final class ResourceLoader {
  private static final int MAX_BYTES = 16 << 20;

  private ResourceLoader() {}

  public static Optional<String> read(String relativePath) {
    Path localFile = Path.of(relativePath);
    return Files.isRegularFile(localFile)
        ? Optional.of(readFile(localFile))
        : readBundled(relativePath);
  }

  /** Reads the jar's copy, ignoring the working directory. */
  public static Optional<String> readBundled(String relativePath) {
    return readBundledBytes(relativePath).map(bytes -> new String(bytes, UTF_8));
  }

  /** Like {@link #readBundled}, for a binary file. */
  public static Optional<byte[]> readBundledBytes(String relativePath) {
    try (InputStream in = ResourceLoader.class.getResourceAsStream("/lakemark/" + relativePath)) {
      return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + relativePath + " from the jar", e);
    }
  }

  /** Lists a directory such as {@code config/engines/}, in the working directory and in the jar. */
  static List<String> listFileNames(String directory) {
    Set<String> names = new TreeSet<>(listDirectory(new File(directory)));
    names.addAll(listBundled(directory));
    return List.copyOf(names);
  }

  /** Lists the jar's copy of a directory. The result may include entries of subdirectories. */
  public static List<String> listBundled(String directory) {
    Set<String> names = new TreeSet<>();
    String prefix = "lakemark/" + directory;
    try {
      for (URL url : Collections.list(ResourceLoader.class.getClassLoader().getResources(prefix))) {
        if (url.openConnection() instanceof JarURLConnection jar) {
          jar.getJarFile().stream()
              .map(ZipEntry::getName)
              .filter(name -> name.startsWith(prefix))
              .forEach(name -> names.add(name.substring(prefix.length())));
        } else {
          names.addAll(listDirectory(FileUtils.toFile(url)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot list " + directory + " in the jar", e);
    }
    return List.copyOf(names);
  }

  private static List<String> listDirectory(File directory) {
    String[] names = directory.list();
    return names == null ? List.of() : List.of(names);
  }

  /** Returns the UTF-8 text of {@code file}, without a byte order mark and with \n line ends. */
  public static String readFile(Path file) {
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new UsageException(file + " is larger than the limit of 16 MiB.");
      }
      return Files.readString(file).replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
    } catch (CharacterCodingException e) {
      throw new UsageException(file + " is not valid UTF-8. Save it as UTF-8.", e);
    } catch (IOException e) {
      throw new UsageException(
          "Cannot read " + file + " (" + e.getClass().getSimpleName() + ").", e);
    }
  }
}
