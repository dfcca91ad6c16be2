package dev.lakemark.launch.aot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.AtomicFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChildCachesTest {
  @TempDir Path path;

  @ParameterizedTest
  @CsvSource({
    "built, built, -XX:AOTCache",
    "built, missing, -XX:DumpLoadedClassList",
    "recorded, missing, -XX:DumpLoadedClassList",
    "missing, missing, -XX:DumpLoadedClassList",
    "built, recorded, none",
    "built, unusable, none"
  })
  void allTargetsStartInTheSameWay(String firstState, String secondState, String expectedOption) {
    AotDirectory directory = new AotDirectory(path, List.of());
    createFiles(directory.getCache("first"), firstState);
    createFiles(directory.getCache("second"), secondState);

    ChildCaches caches = ChildCaches.of(directory, Set.of("first", "second"));
    // Another process finishes a cache between the starts of two children.
    createFiles(directory.getCache("second"), "built");

    for (String name : List.of("first", "second")) {
      List<String> options = caches.getJvmOptions(name, path.resolve("classes.txt"));
      assertThat(options.isEmpty() ? "none" : options.getFirst()).startsWith(expectedOption);
    }
  }

  private static void createFiles(AotCache cache, String state) {
    if (!state.equals("missing")) {
      AtomicFiles.writeString(cache.getClassListFile(), "java/lang/Object");
    }
    if (state.equals("built")) {
      AtomicFiles.writeString(cache.getCacheFile().toPath(), "classes");
    } else if (state.equals("unusable")) {
      cache.markUnusable();
    }
  }
}
