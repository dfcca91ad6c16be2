package dev.lakemark.catalog.iceberg.source;

import dev.lakemark.catalog.iceberg.TableAddresses;
import dev.lakemark.catalog.iceberg.embedded.SqliteCatalogFile;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.storage.LocalLocation;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * Finds a table's current metadata file from its directory. Without a catalog, a writer commits by
 * creating {@code v<N>.metadata.json}. With one, it writes {@code <N>-<uuid>.metadata.json} before
 * the commit, so such a file is current only if the catalog or a version hint names it.
 */
final class MetadataDirectory {
  private static final String SUFFIX = "(?:\\.gz)?\\.metadata\\.json(?:\\.gz)?";
  private static final Pattern VERSIONED_NAME =
      Pattern.compile("(?:v(?<path>\\d{1,18})|(?<catalog>\\d{1,18})-[^/]*?)" + SUFFIX);
  private static final String VERSION_HINT = "version-hint.text";

  /** The namespace, the warehouse, and the directory that contains the warehouse. */
  private static final int CATALOG_SEARCH_DEPTH = 3;

  private final Location table;
  private final Location directory;
  private final List<String> names;

  MetadataDirectory(Location table) {
    this.table = table;
    directory = table.resolve("metadata");
    names =
        listNames(directory).stream().filter(MetadataDirectory::isMetadataFile).sorted().toList();
  }

  static boolean isMetadataFile(String address) {
    return address.matches("(?s).*[^/\\\\]" + SUFFIX)
        && !FilenameUtils.getName(address).startsWith(".");
  }

  boolean isEmpty() {
    return names.isEmpty();
  }

  /** Returns empty if the file that was committed last is unknown. */
  Optional<Location> findCurrentFile() {
    List<String> newest = listNewestNames();
    if (newest.size() == 1 && names.stream().allMatch(name -> name.matches("v\\d+" + SUFFIX))) {
      // The version hint is updated after the commit, so it may be stale.
      return Optional.of(directory.resolve(newest.getFirst()));
    }
    Set<String> registered = listRegisteredNames();
    List<String> candidates;
    if (!registered.isEmpty()) {
      // An uncommitted file is one version ahead. A catalog that lags further is no longer in use.
      long minVersion = parseVersion(newest.getFirst()) - 1;
      candidates = registered.stream().filter(name -> parseVersion(name) >= minVersion).toList();
    } else {
      candidates = names.size() == 1 ? names : selectByVersionHint(newest);
    }
    return candidates.size() == 1
        ? Optional.of(directory.resolve(candidates.getFirst()))
        : Optional.empty();
  }

  /** Returns the files with the highest version. */
  List<Location> listNewestFiles() {
    return listNewestNames().stream().map(directory::resolve).toList();
  }

  private List<String> listNewestNames() {
    long maxVersion = names.stream().mapToLong(MetadataDirectory::parseVersion).max().orElse(0);
    return names.stream().filter(name -> parseVersion(name) == maxVersion).toList();
  }

  /** A hint is a version number or a file name, with or without its suffix. */
  private List<String> selectByVersionHint(List<String> candidates) {
    String hint = directory.resolve(VERSION_HINT).readString().orElse("").strip();
    return candidates.stream()
        .filter(name ->
            hint.matches("\\d{1,18}")
                ? parseVersion(name) == Long.parseLong(hint)
                : name.equals(hint) || name.matches(Pattern.quote(hint) + SUFFIX))
        .toList();
  }

  /** Returns the files here that a SQLite catalog in a parent directory names as current. */
  private Set<String> listRegisteredNames() {
    return Stream.iterate(
            table.getLocalPath().map(Path::getParent),
            Optional::isPresent,
            path -> path.map(Path::getParent))
        .limit(CATALOG_SEARCH_DEPTH)
        .flatMap(Optional::stream)
        .flatMap(parent -> listNames(new LocalLocation(parent)).stream().map(parent::resolve))
        .flatMap(file -> readCatalogEntries(file).stream())
        .flatMap(entry -> TableAddresses.parseLocal(entry.metadataFile()).stream())
        .filter(file ->
            file.getParent().filter(parent -> TableAddresses.isSame(parent, directory)).isPresent())
        .map(file -> FilenameUtils.getName(file.getAddress()))
        .collect(Collectors.toSet());
  }

  private static List<SqliteCatalogFile.Entry> readCatalogEntries(Path file) {
    try {
      return file.toString().matches("(?s).*\\.(db|sqlite3?)") && SqliteCatalogFile.isReadable(file)
          ? SqliteCatalogFile.readEntries(file)
          : List.of();
    } catch (UsageException _) {
      // The database may be unrelated. Without it, an ambiguous directory is rejected.
      return List.of();
    }
  }

  /** Returns -1 for a name without a version. */
  private static long parseVersion(String name) {
    Matcher matcher = VERSIONED_NAME.matcher(name);
    return matcher.matches()
        ? Long.parseLong(
            Objects.requireNonNullElse(matcher.group("path"), matcher.group("catalog")))
        : -1;
  }

  /** Reads no attributes of local files, because a concurrent commit may delete a file. */
  private static Collection<String> listNames(Location parent) {
    return parent
        .getLocalPath()
        .<Collection<String>>map(
            path -> List.of(Objects.requireNonNullElse(path.toFile().list(), new String[0])))
        .orElseGet(parent::listChildNames);
  }
}
