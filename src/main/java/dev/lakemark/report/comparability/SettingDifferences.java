package dev.lakemark.report.comparability;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import dev.lakemark.result.EnvironmentRecord.TargetSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compares the recorded settings of two targets. The user wrote them, so all are requested. */
final class SettingDifferences {
  private static final String UNSET = "unset";
  private static final String EXTENSION_PREFIX = "extension.";

  /** Matches a path in the temporary directory of one process. */
  private static final Pattern TEMP_PATH = Pattern.compile("[/\\\\]lakemark-[0-9a-f]{8,}\\b");

  /** Matches the JVM options that Lakemark varies between processes. */
  private static final Pattern GENERATED_JVM_OPTION =
      Pattern.compile(
          "-XX:\\+?(ErrorFile|SharedArchiveFile|ArchiveClassesAtExit|VerifySharedSpaces|AOTCache"
              + "|DumpLoadedClassList)|-Xlog:cds|-Djava\\.io\\.tmpdir|-XX:CompileCommandFile"
              + "|-Djdk\\.reflect\\.useNativeAccessorOnly");

  private SettingDifferences() {}

  static List<Difference> find(TargetSettings base, TargetSettings candidate) {
    List<Difference> differences = new ArrayList<>();
    if (haveSimilarKeys(base.engineSettings(), candidate.engineSettings())) {
      addEntries(
          differences,
          "engine_settings",
          removeUnsharedExtensions(base, candidate),
          removeUnsharedExtensions(candidate, base));
      addValue(
          differences,
          "jvm_arguments",
          joinOwnJvmOptions(base, candidate),
          joinOwnJvmOptions(candidate, base));
    }
    addEntries(differences, "jars", base.jars(), candidate.jars());
    addEntries(
        differences, "table_properties", base.tableProperties(), candidate.tableProperties());
    if (base.analyze() != null && candidate.analyze() != null) {
      addValue(differences, "analyze", base.analyze(), candidate.analyze());
    }
    return differences;
  }

  /** Returns the engine's settings. Which extensions it loads follows from the catalog. */
  private static Map<String, String> removeUnsharedExtensions(
      TargetSettings settings, TargetSettings other) {
    Map<String, String> otherEntries = requireNonNullElse(other.engineSettings(), Map.of());
    Map<String, String> entries =
        new HashMap<>(requireNonNullElse(settings.engineSettings(), Map.of()));
    entries
        .keySet()
        .removeIf(key -> key.startsWith(EXTENSION_PREFIX) && !otherEntries.containsKey(key));
    return entries;
  }

  /** Engines of different types share almost no keys, and a list of them all says nothing. */
  private static boolean haveSimilarKeys(
      @Nullable Map<String, String> base, @Nullable Map<String, String> candidate) {
    return base != null
        && candidate != null
        && 2 * Sets.intersection(base.keySet(), candidate.keySet()).size()
            >= Math.min(base.size(), candidate.size());
  }

  private static void addEntries(
      List<Difference> differences,
      String section,
      @Nullable Map<String, String> base,
      @Nullable Map<String, String> candidate) {
    Map<String, String> baseEntries = requireNonNullElse(base, Map.of());
    Map<String, String> candidateEntries = requireNonNullElse(candidate, Map.of());
    for (String key : new TreeSet<>(Sets.union(baseEntries.keySet(), candidateEntries.keySet()))) {
      addValue(
          differences,
          section + "." + key,
          requireNonNullElse(baseEntries.get(key), UNSET),
          requireNonNullElse(candidateEntries.get(key), UNSET));
    }
  }

  private static void addValue(
      List<Difference> differences, String name, String base, String candidate) {
    boolean temporary = TEMP_PATH.matcher(base).find() && TEMP_PATH.matcher(candidate).find();
    if (!temporary && !base.equals(candidate)) {
      differences.add(new Difference(name, base, candidate, true, List.of()));
    }
  }

  /** Returns the JVM options of {@code settings} that {@code other} lacks. */
  private static String joinOwnJvmOptions(TargetSettings settings, TargetSettings other) {
    if (settings.jvmArguments() == null || other.jvmArguments() == null) {
      return UNSET;
    }
    Set<String> shared = Set.copyOf(other.jvmArguments());
    List<String> options =
        settings.jvmArguments().stream()
            .filter(Predicate.not(shared::contains))
            .filter(option -> !GENERATED_JVM_OPTION.matcher(option).lookingAt())
            .toList();
    return options.isEmpty() ? UNSET : String.join(" ", options);
  }
}
