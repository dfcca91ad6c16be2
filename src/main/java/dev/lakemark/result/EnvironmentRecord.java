package dev.lakemark.result;

import com.google.common.collect.Iterables;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.lakemark.catalog.source.SourceCatalogFactory;
import dev.lakemark.io.Json;
import dev.lakemark.spi.catalog.CatalogFactory;
import dev.lakemark.spi.config.EngineFallback;
import dev.lakemark.spi.config.Plugins;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The contents of an invocation's environment.json, with secrets redacted.
 *
 * @param targets the settings of each target, by its key in the file
 * @param targetOrder the keys in the order of the plan, which the order of executions may not show
 */
public record EnvironmentRecord(
    Optional<MachineInfo.Description> machine,
    Map<String, TargetSettings> targets,
    List<String> targetOrder) {
  public static final String TARGET_ORDER_KEY = "target_order";

  public static final EnvironmentRecord EMPTY =
      new EnvironmentRecord(Optional.empty(), Map.of(), List.of());

  /** The settings that were in force for one engine, catalog and scale factor. */
  public record TargetSettings(
      @Nullable String engineVersion,
      @Nullable EngineFallback engineFallback,
      @Nullable Map<String, String> engineSettings,
      @Nullable Map<String, String> jars,
      @Nullable String catalogType,
      @Nullable Map<String, String> tableProperties,
      @Nullable Long memoryCapBytes,
      @Nullable String analyze,
      @Nullable List<String> jvmArguments) {}

  /**
   * Returns {@link #EMPTY} if the file is missing.
   *
   * @throws JsonParseException if the file is corrupt
   */
  public static EnvironmentRecord read(InvocationDirectory directory) {
    Path file = directory.getEnvironmentFile();
    JsonObject root = Files.isRegularFile(file) ? Json.read(file, JsonObject.class) : null;
    if (root == null) {
      return EMPTY;
    }
    Optional<MachineInfo.Description> machine =
        Optional.ofNullable(root.remove("machine"))
            .map(entry -> Json.parse(entry, MachineInfo.Description.class));
    Map<String, TargetSettings> targets = new LinkedHashMap<>();
    for (String key : root.keySet()) {
      if (root.get(key) instanceof JsonObject entry) {
        // The file may hold secrets that the build that wrote it did not recognize.
        targets.put(key, Json.parse(Json.redact(entry), TargetSettings.class));
      }
    }
    List<String> targetOrder = new ArrayList<>();
    if (root.get(TARGET_ORDER_KEY) instanceof JsonArray keys) {
      targetOrder.addAll(Arrays.asList(Json.parse(keys, String[].class)));
    }
    return new EnvironmentRecord(machine, targets, targetOrder);
  }

  /** Like {@link #read}, but returns {@link #EMPTY} if the file is corrupt or unreadable. */
  public static EnvironmentRecord readIfValid(InvocationDirectory directory) {
    try {
      return read(directory);
    } catch (UncheckedIOException | JsonParseException _) {
      return EMPTY;
    }
  }

  /** Matches by run id, since a key has the catalog's file name, and {@code run} only its label. */
  public Optional<TargetSettings> findSettings(Run run) {
    return targets.keySet().stream()
        .filter(key -> isTargetOf(run, key))
        .findFirst()
        .or(() -> findKeyByCatalogType(run))
        .map(targets::get);
  }

  /** Returns the index of the run's target in {@link #targetOrder}, or -1 if it is unknown. */
  public int getTargetIndex(Run run) {
    return Iterables.indexOf(targetOrder, key -> key != null && isTargetOf(run, key));
  }

  private static boolean isTargetOf(Run run, String key) {
    return Run.computeId(run.invocation(), run.getBaseSuite(), run.benchmark(), key)
        .equals(run.id());
  }

  /** The fallback for a run whose id cannot be recomputed, as after an edit of logs.csv. */
  private Optional<String> findKeyByCatalogType(Run run) {
    String prefix = run.engine() + " on ";
    String suffix = " at SF " + run.scale();
    List<String> keys =
        targets.entrySet().stream()
            .filter(entry -> hasCatalogType(run, entry.getValue()))
            .map(Map.Entry::getKey)
            .filter(key -> key.startsWith(prefix) && key.endsWith(suffix))
            .toList();
    return keys.stream()
        .filter(key -> keys.size() == 1 || key.equals(prefix + run.catalogName() + suffix))
        .findFirst();
  }

  private static boolean hasCatalogType(Run run, TargetSettings settings) {
    if (run.catalogService().equals(SourceCatalogFactory.NAME)) {
      return SourceCatalogFactory.NAME.equals(settings.catalogType());
    }
    return Plugins.loadAll(CatalogFactory.class).stream()
        .anyMatch(factory ->
            factory.getName().equals(settings.catalogType())
                && factory.getServiceName().equals(run.catalogService())
                && factory.getTableFormat().toString().equals(run.tableFormat()));
  }
}
