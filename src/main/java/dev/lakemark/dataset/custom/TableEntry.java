package dev.lakemark.dataset.custom;

import com.google.common.primitives.Longs;
import dev.lakemark.spi.ConfigSection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One entry of a suite file's {@code tables}: a path, or a mapping.
 *
 * @param keys the mapping, or {@code tables} itself for a path; it labels errors
 * @param partitioning the partitioning of a copy, if it is not to be that of the table
 */
record TableEntry(
    String name,
    ConfigSection keys,
    Optional<String> path,
    Optional<String> catalog,
    OptionalLong snapshot,
    Optional<List<String>> partitioning) {
  private static final String PATH = "path";
  private static final String CATALOG = "catalog";
  private static final String TABLE = "table";
  private static final String SNAPSHOT = "snapshot";
  static final String PARTITION_BY = "partition_by";

  static TableEntry parse(ConfigSection tables, String name) {
    if (!tables.hasSection(name)) {
      Optional<String> path = Optional.of(tables.getString(name));
      return new TableEntry(
          name, tables, path, Optional.empty(), OptionalLong.empty(), Optional.empty());
    }
    ConfigSection keys = tables.getSection(name);
    keys.rejectUnknownKeys(List.of(PATH, CATALOG, TABLE, SNAPSHOT, PARTITION_BY));
    Optional<String> path = keys.findString(PATH);
    Optional<String> catalog = keys.findString(CATALOG);
    if (path.isPresent() == catalog.isPresent()) {
      throw keys.createUsageException("either path or catalog is required, but not both");
    }
    if (path.isPresent() && keys.findString(TABLE).isPresent()) {
      throw keys.createUsageException("table requires catalog, and cannot be used with path");
    }
    Optional<List<String>> partitioning =
        Optional.of(keys.getList(PARTITION_BY)).filter(_ -> keys.getKeys().contains(PARTITION_BY));
    return new TableEntry(name, keys, path, catalog, parseSnapshot(keys), partitioning);
  }

  private static OptionalLong parseSnapshot(ConfigSection keys) {
    String text = keys.findString(SNAPSHOT).orElse(null);
    if (text == null) {
      return OptionalLong.empty();
    }
    Long snapshot = Longs.tryParse(text);
    if (snapshot == null) {
      throw keys.createInvalidValueException(SNAPSHOT, "a version number or a snapshot id", text);
    }
    return OptionalLong.of(snapshot);
  }

  /** Returns the qualified name of a table in a catalog. */
  String getCatalogTable() {
    return keys.getString(TABLE);
  }

  /** Returns the path of a table that turned out to have no table format. */
  String getPlainPath() {
    if (snapshot.isPresent() || partitioning.isPresent()) {
      throw keys.createUsageException(
          "%s requires a Delta, Iceberg or DuckLake table, but there is none at %s"
              .formatted(snapshot.isPresent() ? SNAPSHOT : PARTITION_BY, path.orElseThrow()));
    }
    return path.orElseThrow();
  }
}
