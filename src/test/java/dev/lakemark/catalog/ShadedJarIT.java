package dev.lakemark.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.ContractSuite;
import dev.lakemark.testing.SharedEngines;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shading can lose a service file that nothing needs until a table is compacted. */
@Tag("slow")
class ShadedJarIT {
  @TempDir Path directory;

  @Test
  void sparkCompactsDeltaFromTheJar() {
    assertContractPasses("delta");
    assertThat(new File(CliRunner.JAR).length()).isLessThan(500_000_000);
  }

  /** SparkTableLifecycleIT also compacts Iceberg tables from the jar. */
  @Test
  @Tag("extended")
  void sparkCompactsIcebergFromTheJar() {
    assertContractPasses("local");
  }

  private void assertContractPasses(String catalogType) {
    String assertj = Assertions.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    List<String> command =
        new ArrayList<>(
            SharedEngines.loadConfig("spark")
                .factory()
                .getJvmArguments(SharedEngines.loadConfig("spark")));
    command.addAll(List.of("-cp", CliRunner.WITH_TEST_PLUGINS + File.pathSeparator + assertj));
    command.addAll(List.of(ContractSuite.class.getName(), "spark", "lakes", catalogType));

    assertThat(new CliRunner(directory).startJava(command).await().assertExitCode(0))
        .contains(catalogType + " passed");
  }
}
