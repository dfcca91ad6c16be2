package dev.lakemark.spi.source;

import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.storage.Location;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * One entry of a suite file's {@code tables}.
 *
 * @param name the table's name in the suite's SQL
 * @param snapshot the version or snapshot id that the suite file names; by default the latest
 * @param pin a value of {@link TableSnapshot#getPin}, if another process has resolved the table
 * @param ignoredColumns the lower-case names of the columns to omit
 */
public record SourceRequest(
    String name,
    Address address,
    OptionalLong snapshot,
    Optional<String> pin,
    Set<String> ignoredColumns) {
  /** Where the table is. */
  public sealed interface Address {}

  /** A table's directory, or its metadata file. */
  public record AtPath(Location location) implements Address {}

  /** {@code table} is qualified by its namespace, as in {@code shop.items}. */
  public record InCatalog(CatalogConfig catalog, String table) implements Address {}
}
