package dev.lakemark.catalog.ducklake;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.lakemark.io.Directories;
import dev.lakemark.io.TempDirectory;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.storage.LocalLocation;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.Strings;

/**
 * This process's copies of users' metadata files. Engines open only those: DuckDB would lock the
 * original against its writer, and SQLite would create files beside it.
 */
final class MetadataCopies {
  private static final String SQLITE_PREFIX = "sqlite:";
  private static final int MAX_ATTEMPT_COUNT = 100;
  private static final Duration RETRY_DELAY = Duration.ofMillis(50);

  /** The database file, DuckDB's write-ahead logs, and SQLite's log and rollback journal. */
  private static final List<String> SUFFIXES =
      List.of("", ".wal", ".wal.checkpoint", ".checkpoint.wal", "-wal", "-journal");

  private static final Map<Path, TempDirectory> DIRECTORIES = new HashMap<>();
  private static final Map<List<?>, String> ADDRESSES_BY_VERSION = new HashMap<>();

  private MetadataCopies() {}

  /** Whether {@code file} has the header of a DuckDB or SQLite database. */
  static boolean isDatabase(Path file) {
    return readHeader(file).startsWith("DUCK", Long.BYTES) || isSqlite(file);
  }

  /** Returns the ATTACH address of a copy of the current content, which tables can share. */
  static synchronized String getOrCreateCopy(Location file, Path workDirectory) {
    List<?> version = List.of(workDirectory, file.getAddress(), listVersions(file));
    return ADDRESSES_BY_VERSION.computeIfAbsent(
        version, _ -> createCopy(file, createDirectory(workDirectory).resolve("metadata.db")));
  }

  /** Returns a new directory, which is deleted when this process ends or by the next one. */
  static synchronized Path createDirectory(Path workDirectory) {
    TempDirectory parent =
        DIRECTORIES.computeIfAbsent(
            workDirectory,
            _ -> {
              TempDirectory directory = TempDirectory.createIn(workDirectory);
              Runtime.getRuntime()
                  .addShutdownHook(
                      new Thread(() -> {
                        if (Files.exists(directory.getPath())) {
                          directory.close();
                        }
                      }));
              return directory;
            });
    return Directories.create(parent.getPath().resolve(UUID.randomUUID().toString()));
  }

  /** Returns the file of an ATTACH {@code address}, or empty for a database server. */
  static Optional<Path> findFile(String address) {
    return address.startsWith("postgres:")
        ? Optional.empty()
        : Optional.of(Path.of(Strings.CS.removeStart(address, SQLITE_PREFIX)));
  }

  /** Copies the database in a consistent state, and returns the ATTACH address of the copy. */
  static String createCopy(Location source, Path target) {
    Optional<Path> localFile = source.getLocalPath();
    if (localFile.isPresent()) {
      copyConsistently(Uncheck.get(() -> localFile.get().toRealPath()), target);
    } else {
      new LocalLocation(target).cloneFrom(source, findRemoteEntry(source).bytes());
    }
    if (!isSqlite(target)) {
      return target.toString();
    }
    if (Files.exists(Path.of(target + "-journal"))) {
      rollBackJournal(target);
    }
    return SQLITE_PREFIX + target;
  }

  /**
   * If no copied byte has changed by the end, the copy is a state that a crash of the writer could
   * have left, and from which the database recovers. A write-ahead log may grow meanwhile.
   */
  private static void copyConsistently(Path source, Path target) {
    for (int attempt = 1; attempt <= MAX_ATTEMPT_COUNT; attempt++) {
      try {
        if (copyAndCompare(source, target)) {
          return;
        }
      } catch (NoSuchFileException _) {
        // The writer has removed a log after its checkpoint.
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot copy " + source + " to " + target, e);
      }
      Uninterruptibles.sleepUninterruptibly(RETRY_DELAY);
    }
    throw new LakemarkException(
        "A writer changed %s during each of %s attempts to copy it."
            .formatted(source, MAX_ATTEMPT_COUNT));
  }

  private static boolean copyAndCompare(Path source, Path target) throws IOException {
    List<String> copiedSuffixes = new ArrayList<>();
    for (String suffix : SUFFIXES) {
      Path copy = Path.of(target + suffix);
      Files.deleteIfExists(copy);
      if (suffix.isEmpty() || Files.exists(Path.of(source + suffix))) {
        // Unlike Files.copy between paths, this does not keep a read-only mode.
        try (OutputStream out = Files.newOutputStream(copy)) {
          Files.copy(Path.of(source + suffix), out);
        }
        copiedSuffixes.add(suffix);
      }
    }
    for (String suffix : copiedSuffixes) {
      Path copy = Path.of(target + suffix);
      long mismatch = Files.mismatch(Path.of(source + suffix), copy);
      if (mismatch >= 0 && (suffix.isEmpty() || mismatch < Files.size(copy))) {
        return false;
      }
    }
    return true;
  }

  /** A read-only connection cannot undo the transaction that the writer had open. */
  private static void rollBackJournal(Path file) {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
        Statement statement = connection.createStatement()) {
      statement.execute("select count(*) from sqlite_schema");
    } catch (SQLException e) {
      throw new LakemarkException("Cannot open " + file + ": " + e.getMessage(), e);
    }
  }

  private static List<Location.Entry> listVersions(Location file) {
    return file.getLocalPath()
        .map(path ->
            SUFFIXES.stream()
                .map(suffix -> LocalLocation.createEntry(suffix, Path.of(path + suffix)))
                .toList())
        .orElseGet(() -> List.of(findRemoteEntry(file)));
  }

  private static Location.Entry findRemoteEntry(Location file) {
    return file.getParent().stream()
        .flatMap(parent -> parent.listFiles().stream())
        .filter(entry -> entry.path().equals(FilenameUtils.getName(file.getAddress())))
        .findFirst()
        .orElseThrow(() -> new UsageException(file.getAddress() + " does not exist."));
  }

  private static boolean isSqlite(Path file) {
    return readHeader(file).startsWith("SQLite format 3");
  }

  private static String readHeader(Path file) {
    int byteCount = 16;
    return Files.isRegularFile(file) && file.toFile().length() >= byteCount
        ? new String(new LocalLocation(file).readRange(0, byteCount), StandardCharsets.ISO_8859_1)
        : "";
  }
}
