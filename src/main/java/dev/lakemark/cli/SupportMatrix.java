package dev.lakemark.cli;

import static java.util.Comparator.comparing;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.CatalogFactory;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The operations that each engine type declares as supported on each catalog type. */
final class SupportMatrix {
  private static final List<Operation> OPERATIONS = List.of(Operation.values());

  private final List<EngineFactory> engines;
  private final List<CatalogFactory> catalogs;

  SupportMatrix(Collection<EngineFactory> engines, Collection<CatalogFactory> catalogs) {
    this.engines = engines.stream().sorted(comparing(EngineFactory::getName)).toList();
    this.catalogs = catalogs.stream().sorted(comparing(CatalogFactory::getName)).toList();
  }

  List<String> formatText() {
    List<String> lines = new ArrayList<>(List.of("Operations: " + joinNames(OPERATIONS)));
    for (EngineFactory engine : engines) {
      lines.add(engine.getName());
      groupNames(catalogs, CatalogFactory::getName, catalog -> describeSupport(engine, catalog))
          .forEach((operations, names) -> lines.add("  " + names + ": " + operations));
    }
    return lines;
  }

  List<String> formatMarkdown() {
    List<String> lines = new ArrayList<>();
    lines.add(formatRow("Engine type", catalogs.stream().map(CatalogFactory::getName)));
    lines.add("|---".repeat(catalogs.size() + 1) + "|");
    for (EngineFactory engine : engines) {
      Stream<String> cells = catalogs.stream().map(catalog -> describeSupport(engine, catalog));
      lines.add(formatRow(engine.getName(), cells));
    }
    lines.addAll(List.of("", formatRow("In place", SourceSupportMatrix.HEADERS.stream())));
    lines.add("|---".repeat(SourceSupportMatrix.HEADERS.size() + 1) + "|");
    for (EngineFactory engine : engines) {
      new SourceSupportMatrix()
          .describeSupport(createConfig(engine))
          .ifPresent(cells -> lines.add(formatRow(engine.getName(), cells.stream())));
    }
    addTestCoverageTable(
        lines,
        "Engine type",
        groupNames(engines, EngineFactory::getName, EngineFactory::describeTestCoverage));
    addTestCoverageTable(
        lines,
        "Catalog type",
        groupNames(catalogs, CatalogFactory::getName, CatalogFactory::describeTestCoverage));
    return lines;
  }

  /** Lists the supported operations, or the unsupported ones if there are at most two. */
  private static String describeSupport(EngineFactory engine, CatalogFactory catalog) {
    List<Operation> supported = listSupportedOperations(engine, catalog);
    List<Operation> unsupported = OPERATIONS.stream().filter(not(supported::contains)).toList();
    if (unsupported.size() <= 2) {
      return unsupported.isEmpty() ? "all" : "all except " + joinNames(unsupported);
    }
    return supported.isEmpty() ? "none" : joinNames(supported);
  }

  /** Uses an engine file that has only the {@code type} key, with the fallback of a real run. */
  private static List<Operation> listSupportedOperations(
      EngineFactory engine, CatalogFactory catalog) {
    EngineConfig config =
        createConfig(engine).withFallback(engine.findFallback(catalog.getTableFormat(), "local"));
    if (catalog.getServiceName().equals("embedded") && !engine.canReadLocalFiles(config)) {
      return List.of();
    }
    return OPERATIONS.stream()
        .filter(operation -> config.checkSupport(operation, catalog).isEmpty())
        .toList();
  }

  private static EngineConfig createConfig(EngineFactory engine) {
    String name = engine.getName();
    return EngineConfig.of(new ConfigFile(name, ConfigSection.parse(name, "type: " + name)));
  }

  private static String joinNames(List<Operation> operations) {
    return operations.stream()
        .map(operation -> operation.name().toLowerCase(Locale.ROOT).replace('_', ' '))
        .collect(joining(", "));
  }

  /** Maps each description to the comma-separated names of the factories that have it. */
  private static <T> Map<String, String> groupNames(
      List<T> factories, Function<T, String> getName, Function<T, String> getDescription) {
    return factories.stream()
        .collect(groupingBy(getDescription, LinkedHashMap::new, mapping(getName, joining(", "))));
  }

  private static void addTestCoverageTable(
      List<String> lines, String nameHeader, Map<String, String> groups) {
    lines.addAll(List.of("", formatRow(nameHeader, Stream.of("Tested against")), "|---|---|"));
    groups.forEach((description, names) -> lines.add(formatRow(names, Stream.of(description))));
  }

  private static String formatRow(String name, Stream<String> values) {
    return values.collect(joining(" | ", "| " + name + " | ", " |"));
  }
}
