package dev.lakemark.report.export;

import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.lakemark.io.Json;
import dev.lakemark.io.OutputFiles;
import dev.lakemark.result.jmh.JmhResultFile;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.Secrets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes JMH JSON for tools such as Bencher, which ignore parameters and reject NaN. */
public final class BencherExport {
  private static final String NAME = "benchmark";
  private static final String PRIMARY = "primaryMetric";
  private static final String SECONDARY = "secondaryMetrics";

  private BencherExport() {}

  /** Returns the number of benchmarks written. */
  public static int write(Path source, Path target) {
    JsonArray exported = new JsonArray();
    Set<String> names = new HashSet<>();
    for (JsonObject entry : readEntries(source)) {
      if (hasScore(entry.get(PRIMARY))) {
        flattenEntry(entry);
        if (!names.add(entry.get(NAME).getAsString())) {
          throw new UsageException(
              source + " holds " + entry.get(NAME) + " twice, and one would hide the other.");
        }
        exported.add(entry);
      }
    }
    if (exported.isEmpty()) {
      throw new UsageException(source + " holds no score.");
    }
    // Unlike this output, JMH's has a space before each colon and a "jvm" member.
    OutputFiles.requireReplaceable(
        target, "(?s)\\A\\[\\n  \\{\\n(?!.*\"jvm\").*\"benchmark\": ", "an earlier export");
    Json.write(target, exported);
    return exported.size();
  }

  private static List<JsonObject> readEntries(Path source) {
    JsonObject[] entries = JmhResultFile.readEntries(source, JsonObject[].class);
    for (JsonObject entry : entries) {
      if (entry == null || !(entry.get(NAME) instanceof JsonPrimitive) || !entry.has(PRIMARY)) {
        throw JmhResultFile.createUsageException(
            source, "an entry lacks \"benchmark\" or \"primaryMetric\"");
      }
    }
    return List.of(entries);
  }

  private static void flattenEntry(JsonObject entry) {
    JsonObject params =
        entry.remove("params") instanceof JsonObject existing ? existing : new JsonObject();
    JsonObject secondary =
        entry.get(SECONDARY) instanceof JsonObject existing ? existing : new JsonObject();
    // In the name, these keep simulated stores and other writers' tables in their own series.
    for (String key : List.of(JmhResultFile.SIMULATED_STORE, JmhResultFile.WRITER)) {
      if (secondary.remove(key) instanceof JsonObject flag) {
        params.add(key, flag.get("scoreUnit"));
      }
    }
    if (!params.isEmpty()) {
      Map<String, String> values =
          new TreeMap<>(
              Maps.transformValues(
                  params.asMap(), v -> v.isJsonPrimitive() ? v.getAsString() : v.toString()));
      String suffix = Joiner.on(',').withKeyValueSeparator('=').join(Secrets.redact(values));
      entry.addProperty(NAME, entry.get(NAME).getAsString() + "[" + suffix + "]");
    }
    // These members hold local paths and the values of -D options.
    entry.remove("jvm");
    entry.remove("jvmArgs");
    addMissingInterval(entry.getAsJsonObject(PRIMARY));
    secondary.asMap().values().removeIf(metric -> !hasScore(metric));
    secondary.asMap().values().forEach(metric -> addMissingInterval(metric.getAsJsonObject()));
    entry.add(SECONDARY, secondary);
  }

  /** With fewer than three samples JMH has no interval, and writes "NaN". */
  private static void addMissingInterval(JsonObject metric) {
    if (!isNumber(metric.get("scoreError"))) {
      metric.addProperty("scoreError", 0);
    }
    if (!(metric.get("scoreConfidence") instanceof JsonArray existing
        && existing.size() == 2
        && existing.asList().stream().allMatch(BencherExport::isNumber))) {
      JsonArray bounds = new JsonArray();
      bounds.add(metric.get("score"));
      bounds.add(metric.get("score"));
      metric.add("scoreConfidence", bounds);
    }
  }

  private static boolean hasScore(@Nullable JsonElement metric) {
    return metric instanceof JsonObject object && isNumber(object.get("score"));
  }

  private static boolean isNumber(@Nullable JsonElement value) {
    return value instanceof JsonPrimitive primitive && primitive.isNumber();
  }
}
