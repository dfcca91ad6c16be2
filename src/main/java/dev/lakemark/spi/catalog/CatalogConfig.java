package dev.lakemark.spi.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.config.Plugins;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.LocationFactory;
import dev.lakemark.spi.storage.SimulatedStoreConfig;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A catalog file, with accessors for the keys that all catalog types share. */
public record CatalogConfig(String name, CatalogFactory factory, ConfigSection keys) {
  public static final String WAREHOUSE = "warehouse_path";
  public static final String SIMULATED_STORE = "simulated_store";

  private static final String SIMULATED_LABEL = "s3sim";

  private static final List<String> COMMON_KEYS =
      List.of("type", "namespace", "table_format", "catalog_name", "table_properties");

  public static CatalogConfig of(ConfigFile file) {
    CatalogFactory factory =
        Plugins.resolveType(file, CatalogFactory.class, CatalogFactory::getName);
    List<String> allowedKeys = new ArrayList<>(COMMON_KEYS);
    allowedKeys.add(TableLayoutParser.KEY);
    allowedKeys.addAll(WriteSettingsParser.KEYS);
    allowedKeys.addAll(factory.getConfigKeys());
    checkSimulatedStore(file.keys(), factory);
    file.keys().rejectUnknownKeys(allowedKeys);
    String format = factory.getTableFormat().toString();
    String configuredFormat = file.keys().findString("table_format").orElse(format);
    if (!configuredFormat.equalsIgnoreCase(format)) {
      String expected = format + " for type " + factory.getName();
      throw file.keys().createInvalidValueException("table_format", expected, configuredFormat);
    }
    CatalogConfig config = new CatalogConfig(file.name(), factory, file.keys());
    config.getLayoutParser().validate();
    WriteSettings _ = config.getWriteSettings();
    var _ = config.findSimulatedStoreConfig();
    return config;
  }

  /** Rejects a simulated store beside the keys or the type of a real one. */
  private static void checkSimulatedStore(ConfigSection keys, CatalogFactory factory) {
    if (!keys.getKeys().contains(SIMULATED_STORE)) {
      return;
    }
    if (!factory.getConfigKeys().contains(SIMULATED_STORE)) {
      throw keys.createUsageException(
          "%s cannot be used with type %s, whose storage Lakemark does not provide"
              .formatted(SIMULATED_STORE, factory.getName()));
    }
    for (String key : withStorageKeys(List.of(WAREHOUSE, "data_path"))) {
      if (keys.findString(key).isPresent()) {
        throw keys.createUsageException(
            "%s cannot be used with %s, because a simulated store is in the work directory"
                .formatted(SIMULATED_STORE, key));
      }
    }
  }

  public static CatalogConfig load(String nameOrPath) {
    return of(ConfigFile.Kind.CATALOG.load(nameOrPath));
  }

  /** Returns the series label for results and charts, which identifies a simulated store. */
  public String getLabel() {
    String label = keys.findString("catalog_name").orElse(factory.getServiceName());
    SimulatedStoreConfig store = findSimulatedStoreConfig().orElse(null);
    if (store == null) {
      return label;
    }
    return (label.contains(SIMULATED_LABEL) ? label : label + "-" + SIMULATED_LABEL)
        + getProfileSuffix(store.describe());
  }

  /** Returns "" for the default profile, the name of another preset, or else a digest. */
  private static String getProfileSuffix(String profile) {
    if (profile.equals(
        SimulatedStoreConfig.parse(ConfigSection.parse(SIMULATED_STORE, "{}")).describe())) {
      return "";
    }
    return profile.matches("[\\w-]+")
        ? "-" + profile
        : "-" + Hashing.sha256().hashString(profile, UTF_8).toString().substring(0, 8);
  }

  /** The key selects a simulated store even if its section is empty. */
  public Optional<SimulatedStoreConfig> findSimulatedStoreConfig() {
    return keys.getKeys().contains(SIMULATED_STORE)
        ? Optional.of(SimulatedStoreConfig.parse(keys.getSection(SIMULATED_STORE)))
        : Optional.empty();
  }

  /**
   * Returns the bucket of a new simulated store, if the file has one. The caller closes the store.
   */
  public Optional<Location> createSimulatedBucket(Path workDirectory) {
    return findSimulatedStoreConfig()
        .map(store ->
            LocationFactory.getInstance()
                .createSimulated(store, getLocalDirectory(workDirectory), workDirectory));
  }

  public String getNamespacePrefix() {
    return keys.findString("namespace").orElse("lakemark");
  }

  public Map<String, String> getTableProperties() {
    return keys.getMap("table_properties");
  }

  public WriteSettings getWriteSettings() {
    return new WriteSettingsParser(keys, factory.getTableFormat()).parse();
  }

  public boolean hasPartitionedTables() {
    return getLayoutParser().hasPartitions();
  }

  /** Returns the settings that affect data files. Tables with another key are not reused. */
  public String getLayoutKey() {
    return new TreeMap<>(getTableProperties())
        + keys.findString("data_inlining_row_limit").orElse("")
        + WriteSettingsParser.KEYS.stream()
            .flatMap(key -> keys.findString(key).map(value -> key + "=" + value).stream())
            .collect(Collectors.joining());
  }

  /** Returns the default directory for this catalog's data, metadata and lock files. */
  public Path getLocalDirectory(Path workDirectory) {
    return workDirectory.resolve("lakes").resolve(name);
  }

  /** Returns {@code keys} and the object store keys. */
  public static List<String> withStorageKeys(List<String> keys) {
    return Stream.concat(keys.stream(), LocationFactory.getInstance().getConfigKeys().stream())
        .toList();
  }

  /** Returns the tables' location. The caller closes its simulated store, if it has one. */
  public Location getWarehouse(Path workDirectory) {
    return findLocation(WAREHOUSE)
        .or(() -> createSimulatedBucket(workDirectory))
        .orElse(LocationFactory.getInstance().createLocal(getLocalDirectory(workDirectory)));
  }

  /** Returns the directory or URI that {@code key} specifies. */
  public Optional<Location> findLocation(String key) {
    return keys.findString(key).map(address -> parseLocation(key, address));
  }

  private Location parseLocation(String key, String address) {
    LocationFactory locations = LocationFactory.getInstance();
    String path = Location.removeFileScheme(address);
    if (path.contains("://")) {
      String expected = "a directory or " + LocationFactory.ADDRESS_DESCRIPTION;
      return locations
          .parseUri(address, keys)
          .orElseThrow(() -> keys.createInvalidValueException(key, expected, address));
    }
    String home = Matcher.quoteReplacement(System.getProperty("user.home"));
    return locations.createLocal(Path.of(path.replaceFirst("^~(?=/)", home)));
  }

  public TableLayout getTableLayout(TableSchema table) {
    return getLayoutParser().getLayout(table);
  }

  private TableLayoutParser getLayoutParser() {
    return new TableLayoutParser(keys.getSection(TableLayoutParser.KEY), factory.getTableFormat());
  }
}
