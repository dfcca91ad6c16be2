package dev.lakemark.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Directories;
import dev.lakemark.launch.aot.AotDirectory;
import dev.lakemark.testing.CliRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class AotCacheIT {
  @TempDir Path directory;
  private Path cacheHome;
  private CliRunner cli;

  @BeforeEach
  void createRunner() {
    cacheHome = directory.resolve("cache home");
    cli = new CliRunner(directory).withVariable("XDG_CACHE_HOME", cacheHome.toString());
    AotDirectory.JVM_VARIABLES.forEach(name -> cli.withVariable(name, ""));
  }

  @Test
  @Tag("slow")
  void secondRunBuildsCachesAndCorruptCacheIsIgnored() throws IOException {
    cli.withData("tpch");
    for (int index = 1; index <= 3; index++) {
      Path oldDirectory = Directories.create(cacheHome.resolve("lakemark/aot-" + index));
      assertThat(oldDirectory.toFile().setLastModified(index * 1000L)).isTrue();
    }
    runBenchmark();
    assertThat(listFiles(".classes")).hasSize(2);
    assertThat(listFiles(".aot")).isEmpty();
    assertThat(cacheHome.resolve("lakemark/aot-1")).doesNotExist();
    assertThat(cacheHome.resolve("lakemark/aot-2")).exists();

    Path abandoned = listFiles(".classes").getFirst().resolveSibling("recording-1");
    AtomicFiles.writeString(abandoned, "");
    assertThat(runBenchmark()).contains("Building the start-up cache");
    assertThat(abandoned).doesNotExist();
    assertThat(listFiles(".aot")).hasSize(2);

    Process parent = startJar("TpchAnalytical.q06 -p sf=0.01 -wi 0 -i 100000").process();
    try {
      CliRunner.waitUntil(() -> parent.children().anyMatch(AotCacheIT::mapsCache));
      assertThat(mapsCache(parent.toHandle())).isTrue();
    } finally {
      parent.destroy();
      parent.onExit().join();
    }

    for (Path cache : listFiles(".aot")) {
      byte[] bytes = Files.readAllBytes(cache);
      Arrays.fill(bytes, bytes.length / 4, bytes.length / 2, (byte) 7);
      AtomicFiles.write(cache, tempFile -> Files.write(tempFile, bytes));
    }
    assertThat(runBenchmark()).doesNotContain("start-up cache", "[aot", "[cds");
    assertThat(listFiles("parent.aot").getFirst()).isEmptyFile();
    // The parent now runs without its cache, and the child ignores its own.
    assertThat(runBenchmark()).doesNotContain("start-up cache", "[aot", "[cds");
    assertThat(cli.findLastRun().resolve("environment.json")).content().contains("AOTCache");
    assertThat(cli.readTimeCsv("status")).containsOnly("ok");
  }

  @Test
  void relaunchKeepsArgumentsAndExitCodeAndUsageErrorLeavesNoFile() {
    List<String> arguments = List.of("-jar", CliRunner.JAR, "@no such * benchmark", "");
    assertThat(cli.startJava(arguments).await().assertExitCode(2)).contains("@no such * benchmark");
    assertThat(Directories.listChildren(cacheHome.resolve("lakemark"))).hasSize(1);
    assertThat(listFiles("")).isEmpty();
  }

  @Test
  void unwritableCacheHomeIsIgnored() {
    AtomicFiles.writeString(cacheHome, "");
    assertThat(startJar("-l TpchAnalytical.q06").await().assertExitCode(0))
        .endsWith("\ndev.lakemark.bench.TpchAnalytical.q06\n");
  }

  private String runBenchmark() {
    return startJar("TpchAnalytical.q06 -p sf=0.01 -wi 0 -i 1").await().assertExitCode(0);
  }

  private CliRunner.RunningProcess startJar(String arguments) {
    List<String> all = new ArrayList<>(List.of("-jar", CliRunner.JAR));
    all.addAll(List.of(arguments.split(" ")));
    return cli.startJava(all);
  }

  /** DuckDB's library is loaded long after the JVM has unmapped a cache that it rejects. */
  private static boolean mapsCache(ProcessHandle process) {
    String maps = CliRunner.readFile(Path.of("/proc/" + process.pid() + "/maps"));
    return maps.contains(".aot") && (maps.contains("parent.aot") || maps.contains("libduckdb"));
  }

  private List<Path> listFiles(String suffix) {
    return Directories.listFilesRecursively(cacheHome).stream()
        .filter(file -> file.toString().endsWith(suffix))
        .toList();
  }
}
