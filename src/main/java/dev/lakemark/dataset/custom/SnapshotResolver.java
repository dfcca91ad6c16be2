package dev.lakemark.dataset.custom;

import static java.util.stream.Collectors.toSet;

import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.Suites;
import dev.lakemark.dataset.importer.InputLocation;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.TableLayoutParser;
import dev.lakemark.spi.source.SourceContext;
import dev.lakemark.spi.source.SourceFormat;
import dev.lakemark.spi.source.SourceRequest;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/**
 * Resolves a suite file's Delta, Iceberg and DuckLake tables to snapshots.
 *
 * @param root the location that relative paths start from
 */
record SnapshotResolver(Path suiteFile, Location root, RunOptions options, SourceContext context) {
  /**
   * Returns empty if the entry's path has no table format.
   *
   * @param ignored table.column names in lower case; this table's are removed from the set
   */
  Optional<SourceTable> resolveTable(TableEntry entry, Set<String> ignored) {
    SourceRequest.Address address =
        entry.catalog().isPresent()
            ? new SourceRequest.InCatalog(
                loadCatalog(entry.catalog().get()), entry.getCatalogTable())
            : new SourceRequest.AtPath(resolvePath(entry.path().orElseThrow()));
    Optional<SourceFormat> format = findFormat(entry, address);
    if (format.isEmpty()) {
      return Optional.empty();
    }
    String prefix = entry.name() + ".";
    Set<String> columns =
        ignored.stream()
            .filter(name -> name.startsWith(prefix))
            .map(name -> name.substring(prefix.length()))
            .collect(toSet());
    ignored.removeIf(name -> name.startsWith(prefix));
    Optional<String> pin = Optional.ofNullable(options.sourcePins().get(entry.name()));
    SourceTable table =
        format
            .get()
            .resolveTable(
                new SourceRequest(entry.name(), address, entry.snapshot(), pin, columns), context);
    requireOutputOutside(table);
    return Optional.of(entry.partitioning().isEmpty() ? table : applyPartitioning(entry, table));
  }

  private static Optional<SourceFormat> findFormat(
      TableEntry entry, SourceRequest.Address address) {
    return switch (address) {
      case SourceRequest.AtPath(Location location) ->
          SourceFormat.loadAll().stream().filter(each -> each.isTable(location)).findFirst();
      case SourceRequest.InCatalog(CatalogConfig catalog, String _) ->
          Optional.of(
              SourceFormat.findByFormat(catalog.factory().getTableFormat())
                  .orElseThrow(() ->
                      entry
                          .keys()
                          .createUsageException(
                              "the catalog %s has no table format; name the files by path"
                                  .formatted(catalog.name()))));
    };
  }

  private Location resolvePath(String path) {
    String trimmed = path.replaceFirst("(.)/+$", "$1");
    if (trimmed.contains("://")) {
      return Location.of(trimmed);
    }
    return root.getLocalPath()
        .map(directory -> Location.of(directory.resolve(trimmed).toString()))
        .orElseGet(() -> root.resolve(trimmed));
  }

  /** A catalog file's path starts from the suite file. Any other value is a catalog's name. */
  private CatalogConfig loadCatalog(String nameOrPath) {
    return CatalogConfig.load(
        Suites.isSuiteFile(nameOrPath)
            ? suiteFile.resolveSibling(nameOrPath).toString()
            : nameOrPath);
  }

  private void requireOutputOutside(SourceTable table) {
    table
        .snapshot()
        .location()
        .getLocalPath()
        .ifPresent(directory -> InputLocation.requireOutputOutside(options, directory));
  }

  private static SourceTable applyPartitioning(TableEntry entry, SourceTable table) {
    TableSchema schema = table.schema();
    TableLayout layout = TableLayoutParser.parsePartitioning(entry.keys(), schema);
    return new SourceTable(
        schema.withLayout(layout), table.snapshot(), table.features(), table.files());
  }
}
