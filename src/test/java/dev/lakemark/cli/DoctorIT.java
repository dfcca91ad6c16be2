package dev.lakemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.testing.CliRunner;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class DoctorIT {
  @TempDir Path directory;

  @Test
  void startsOneEngineOfEachType() {
    assertThat(new CliRunner(directory).withOneCore().run("doctor").assertExitCode(0))
        .containsPattern("ok +JDK: \\d")
        .containsPattern("ok +disk: .* free")
        .containsPattern("ok +duckdb: version 2\\.")
        .containsPattern("ok +spark: version 4\\.")
        .containsPattern("ok +duckdb extensions: .*ducklake")
        .contains("time travel");
  }

  @Test
  void checksOnlySpecifiedCatalogsAndCleansUp() {
    CliRunner cli =
        new CliRunner(directory)
            .withOneCore()
            .writeFile("good.yml", "type: parquet\nwarehouse_path: house")
            .writeFile("bad.yml", "type: parquet\nwarehouse_path: good.yml/inside")
            .writeFile(
                "config/catalogs/ducklake.yml", "type: ducklake\nmetadata_path: other/x.ducklake");
    assertThat(cli.run("doctor --engine duckdb --catalog bad.yml good.yml").assertExitCode(1))
        .containsPattern("failed +duckdb on bad: Cannot")
        .containsPattern("ok +duckdb on good: created");
    assertThat(Directories.listChildren(cli.resolvePath("house"))).isEmpty();
    cli.run("doctor --engine duckdb").assertExitCode(0);
    assertThat(cli.resolvePath("other")).doesNotExist();
  }

  @Test
  void engineStartupErrorFailsCheck() {
    CliRunner cli =
        new CliRunner(directory)
            .withOneCore()
            .writeFile("lost.yml", "type: duckdb\ndriver: lost.jar");
    assertThat(cli.run("doctor --engine lost.yml").assertExitCode(1))
        .containsPattern("failed +lost: There is no jar");
  }

  @Test
  void markdownOptionPrintsOnlyTheMatrix() {
    assertThat(new CliRunner(directory).withOneCore().run("doctor --markdown").assertExitCode(0))
        .containsPattern("(?m)^\\| Engine type \\|.* ducklake \\|")
        .containsPattern("(?m)^\\| spark \\| all except analyze \\| none \\|")
        .doesNotContain("JDK:");
  }
}
