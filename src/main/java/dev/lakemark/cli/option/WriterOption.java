package dev.lakemark.cli.option;

import dev.lakemark.config.RunOptions;
import dev.lakemark.config.WriterSpec;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.ConfigFile;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The validated value of {@code --writer}.
 *
 * @param engineFiles the file of each reader and writer, by engine name
 */
record WriterOption(List<String> names, Map<String, String> engineFiles) {
  /** {@code readerFiles} has the file of each value of {@code engine}, by name. */
  static WriterOption resolve(
      List<String> values, Map<String, String> readerFiles, @Nullable String namespace) {
    List<String> files = new ArrayList<>(readerFiles.values());
    Set<String> names = new LinkedHashSet<>();
    for (String value : values) {
      String name = WriterSpec.resolveName("--writer", value);
      names.add(name);
      if (!value.equalsIgnoreCase(WriterSpec.GENERATOR)) {
        files.add(value);
      }
    }
    Map<String, String> engineFiles =
        RunCommandOptions.indexByName(ConfigFile.Kind.ENGINE, files, RunOptions.DEFAULT_ENGINE);
    if (engineFiles.containsKey(WriterSpec.GENERATOR)) {
      throw new UsageException(
          "The engine file %s has the name of the writer generator. Rename it."
              .formatted(engineFiles.get(WriterSpec.GENERATOR)));
    }
    if (namespace != null && names.size() > 1) {
      throw new UsageException(
          "--namespace %s holds the tables of one writer, but --writer is %s. Set a prefix with the catalog's namespace key."
              .formatted(namespace, String.join(",", names)));
    }
    return new WriterOption(List.copyOf(names), engineFiles);
  }
}
