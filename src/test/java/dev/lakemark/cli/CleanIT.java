package dev.lakemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.io.PathLock;
import dev.lakemark.io.TempDirectory;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.FaultInjectingEngineFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class CleanIT {
  private static final String RUN = "TpchAnalytical.q06 -wi 0 -i 1 -p sf=0.01 ";
  private static final String NAMESPACE = "lakemark_tpch_sf0_01_duckdb";

  @TempDir Path directory;

  @Test
  void deletesOnlyOwnedFilesAfterConfirmation() {
    CliRunner cli = new CliRunner(directory).withOneCore().writeFile("mine.yml", "type: ducklake");
    cli.run(
            RUN.replace("0.01", "0.002")
                + "-p catalog=ducklake,parquet,iceberg,delta,mine.yml --work-dir .")
        .assertExitCode(0);
    List<String> userFiles =
        List.of(
            "data/tpch/sf0.002/orders/notes.txt",
            "data/own/sf1/manifest.json",
            "answers/tpch/sf0.002/q01.answer",
            "drivers/mine.jar",
            "tmp/lakemark-abc/notes.txt",
            "lakes/parquet/sales/orders/1.parquet",
            "lakes/parquet/lakemark_tpch_sf0_002_duckdb/extra/1.parquet",
            "lakes/ducklake/sales.ducklake");
    userFiles.forEach(file -> cli.writeFile(file, "mine"));
    List<Path> expectedFiles =
        new ArrayList<>(Directories.listFilesRecursively(cli.resolvePath("results")));
    userFiles.forEach(file -> expectedFiles.add(cli.resolvePath(file)));
    cli.writeFile("tmp/lakemark-dead/.lock", "");

    List<Path> before = listFiles();
    assertThat(cli.run("clean --work-dir .").assertExitCode(0))
        .containsPattern("KiB  lake \\w+ in ducklake")
        .contains(
            "in parquet",
            "in mine",
            "data in data/tpch/sf0.002",
            "cached answers",
            "drivers",
            "scratch",
            "Add --yes");
    assertThat(listFiles()).isEqualTo(before);

    cli.run("clean --work-dir . --yes").assertExitCode(0);
    assertThat(listFiles())
        .filteredOn(file -> !file.endsWith("_lakemark_mark.json") && !file.endsWith("tmp/.lock"))
        .containsExactlyInAnyOrderElementsOf(expectedFiles);
  }

  @Test
  void skipsLockedAndDeletesCorruptNamespaces() {
    CliRunner cli = new CliRunner(directory).withOneCore().withData("tpch");
    cli.run(RUN + "-p catalog=ducklake,parquet").assertExitCode(0);
    cli.writeFile("work/lakes/ducklake/" + NAMESPACE + ".ducklake", "garbage");
    cli.writeFile("work/lakes/parquet/" + NAMESPACE + "/_lakemark_mark.json", "{");
    Path lock = cli.resolvePath("work/lakes/parquet/." + NAMESPACE + ".lock");
    try (PathLock ignored = PathLock.acquire(lock, () -> {});
        TempDirectory running = TempDirectory.createIn(cli.resolvePath("work"))) {
      assertThat(cli.run("clean --yes").assertExitCode(0))
          .contains("is in use", "a run is using", "damaged lake " + NAMESPACE + " in ducklake");
      assertThat(running.getPath()).exists();
    }
    assertThat(cli.resolvePath("work/lakes/ducklake")).doesNotExist();
    assertThat(cli.resolvePath("work/lakes/parquet/" + NAMESPACE + "/orders")).exists();

    cli.run("clean --lakes --yes").assertExitCode(0);
    assertThat(cli.resolvePath("work/lakes")).doesNotExist();
    assertThat(cli.resolvePath("work/data/tpch/sf0.01/manifest.json")).exists();
  }

  @Test
  void deletesIcebergNamespaceWithCorruptMarkerOrCatalog() {
    CliRunner cli = new CliRunner(directory).withOneCore().withData("tpch");
    for (String part : List.of(NAMESPACE + "/lakemark_mark/", "lakemark-catalog.sqlite")) {
      cli.run(RUN + "-p catalog=iceberg").assertExitCode(0);
      Directories.listFilesRecursively(cli.resolvePath("work/lakes/iceberg")).stream()
          .filter(file -> file.toString().contains(part))
          .forEach(file -> corruptFile(cli, file));
      assertThat(cli.run("clean --lakes --yes").assertExitCode(0)).contains("damaged lake");
      assertThat(cli.resolvePath("work/lakes")).doesNotExist();
    }
  }

  @Test
  void externalCatalogIsCleanedOnlyWhenSpecified() {
    CliRunner cli =
        new CliRunner(directory)
            .withOneCore()
            .withData("tpch")
            .writeFile("config/catalogs/far.yml", "type: parquet\nwarehouse_path: house")
            .writeFile("house/sales/orders/1.parquet", "mine");
    cli.run(RUN + "-p catalog=far --keep-tables").assertExitCode(0);
    cli.run("clean --yes").assertExitCode(0);
    assertThat(cli.resolvePath("house/" + NAMESPACE + "/orders")).exists();
    cli.run("clean --yes --catalog far").assertExitCode(0);
    assertThat(Directories.listFilesRecursively(cli.resolvePath("house")))
        .containsExactly(cli.resolvePath("house/sales/orders/1.parquet"));
  }

  @Test
  void failureOnReusedTablesSuggestsClean() {
    CliRunner cli = new CliRunner(directory).withOneCore().withData("tpch");
    cli.writeFile(
        "bad.yml", FaultInjectingEngineFactory.createEngineYaml("l_discount", 1, "error"));
    String run = RUN + "-p engine=bad.yml";
    assertThat(cli.run(run).assertExitCode(1)).doesNotContain("lakemark clean");
    assertThat(cli.run(run).assertExitCode(1)).contains("`lakemark clean --lakes`");
  }

  /** Deletes metadata files, because Iceberg retries a corrupt one for 90 seconds. */
  private static void corruptFile(CliRunner cli, Path file) {
    if (file.toString().endsWith(".sqlite")) {
      cli.writeFile(file.toString(), "garbage");
    } else {
      Directories.deleteRecursively(file);
    }
  }

  private List<Path> listFiles() {
    return Directories.listFilesRecursively(directory).stream()
        .filter(file -> !directory.equals(file.getParent()))
        .toList();
  }
}
