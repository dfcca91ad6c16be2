package dev.lakemark.spi.engine;

import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.CatalogFactory;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.config.CostModel;
import dev.lakemark.spi.config.EngineFallback;
import dev.lakemark.spi.config.Plugins;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A validated engine file.
 *
 * @param memoryCap the limit on the resident memory of the engine's processes, in bytes; 0 for none
 */
public record EngineConfig(
    String name,
    EngineFactory factory,
    Map<String, String> settings,
    CostModel price,
    long memoryCap,
    ConfigSection section) {

  public static final String JARS_KEY = "jars";
  private static final String FORMATS_KEY = "formats";

  public static EngineConfig of(ConfigFile file) {
    EngineFactory factory = Plugins.resolveType(file, EngineFactory.class, EngineFactory::getName);
    List<String> allowedKeys = new ArrayList<>(List.of("type", "settings", JARS_KEY, FORMATS_KEY));
    allowedKeys.addAll(factory.getConfigKeys());
    allowedKeys.addAll(CostModel.KEYS);
    file.keys().rejectUnknownKeys(allowedKeys);
    ConfigSection keys = file.keys();
    return new EngineConfig(
        file.name(), factory, keys.getMap("settings"), CostModel.of(keys), 0, keys);
  }

  public static EngineConfig load(String nameOrPath) {
    return of(ConfigFile.Kind.ENGINE.load(nameOrPath));
  }

  /** Returns this engine's override of {@code query}, else its dialect's, else the standard. */
  public String getQuerySql(Query query) {
    return query.loadSql(getOverrideNames());
  }

  /** Returns the directories of overrides, in order of precedence. */
  public List<String> getOverrideNames() {
    return Stream.concat(Stream.of(name), factory.getDialectNames().stream()).toList();
  }

  /** Returns the fallback that this file needs for {@code format} on {@code storageService}. */
  public Optional<EngineFallback> findFallback(TableFormat format, String storageService) {
    return factory
        .findFallback(format, storageService)
        .filter(fallback -> fallback.appliesTo(new ConfigFile(name, section)));
  }

  /** Returns the uncapped configuration with the keys of {@code fallback}, if it is present. */
  public EngineConfig withFallback(Optional<EngineFallback> fallback) {
    ConfigFile file = new ConfigFile(name, section);
    return of(fallback.map(present -> present.applyTo(file)).orElse(file));
  }

  /** Returns the uncapped configuration that can read the Parquet files at {@code location}. */
  public EngineConfig resolveForFiles(Location location) {
    return withFallback(findFallback(TableFormat.PARQUET, location.getStorageService().toString()));
  }

  /** Returns the fallback that this file needs to read any of {@code tables} in place. */
  public Optional<EngineFallback> findFallback(List<SourceTable> tables) {
    return tables.stream()
        .flatMap(table -> findFallback(table.getFormat(), table.getStorageService()).stream())
        .findFirst();
  }

  /** Returns the uncapped configuration that can read {@code tables} in place, if any can. */
  public EngineConfig resolveForTables(List<SourceTable> tables) {
    return withFallback(findFallback(tables));
  }

  /** Returns why this engine cannot read one of {@code tables} in place, or empty if it can. */
  public Optional<String> checkSourceSupport(List<SourceTable> tables) {
    return tables.stream()
        .flatMap(table ->
            table
                .checkInPlace()
                .or(() -> factory.checkSourceSupport(this, table))
                .or(() -> checkFormat(table.getFormat()))
                .stream())
        .findFirst();
  }

  /** Returns the catalog that {@code catalog=auto} resolves to. */
  public String getDefaultCatalog() {
    return getFormatNames().stream().findFirst().orElseGet(factory::getDefaultCatalog);
  }

  public EngineConfig withMemoryCap(long bytes) {
    return new EngineConfig(name, factory, settings, price, bytes, section);
  }

  /** Returns why {@code operation} cannot run in a catalog type, however it is configured. */
  public Optional<String> checkSupport(Operation operation, CatalogFactory catalogType) {
    SupportRequest request = SupportRequest.of(operation, catalogType);
    return withFallback(findFallback(request.format(), request.storageService()))
        .checkSupport(request)
        .or(() -> catalogType.checkSupport(operation));
  }

  /** Returns why {@code operation} cannot run in a catalog, with a dataset on the given storage. */
  public Optional<String> checkSupport(
      Operation operation, CatalogConfig config, Catalog catalog, String datasetStorageService) {
    return checkSupport(SupportRequest.of(operation, config, catalog, datasetStorageService))
        .or(() -> config.factory().checkSupport(operation))
        .or(() -> catalog.checkSupport(operation));
  }

  /** Returns why this engine cannot execute {@code request}, or empty if it can. */
  public Optional<String> checkSupport(SupportRequest request) {
    return factory.checkSupport(this, request).or(() -> checkFormat(request.format()));
  }

  /** No catalog stores CSV or JSON, so an engine file cannot list them. */
  private Optional<String> checkFormat(TableFormat format) {
    return allowsFormat(format) || format == TableFormat.CSV || format == TableFormat.JSON
        ? Optional.empty()
        : Optional.of("its engine file has formats: " + getFormatNames() + ", without " + format);
  }

  /** Whether the engine file lists {@code format} as supported by its jars, or has no such list. */
  public boolean allowsFormat(TableFormat format) {
    return getFormatNames().isEmpty() || getFormatNames().contains(format.toString());
  }

  private List<String> getFormatNames() {
    if (section.getList(FORMATS_KEY).isEmpty()) {
      return List.of();
    }
    return section.getChoices(
        FORMATS_KEY,
        Plugins.loadAll(CatalogFactory.class).stream()
            .map(catalog -> catalog.getTableFormat().toString())
            .distinct()
            .toList());
  }

  /** Creates the exception for a {@code problem} in this engine file. */
  public UsageException createUsageException(String problem) {
    return section.createUsageException(problem);
  }
}
