package dev.lakemark.catalog.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.config.WriterSpec;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.WriteSettings;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.testing.SharedEngines;
import dev.lakemark.testing.SharedTestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatasetFileLoaderTest {
  private static final Suite SUITE = Suite.findByName("tpch");
  private static final List<String> TABLES = List.of("lineitem");

  @TempDir Path directory;
  private final Dataset dataset = SharedTestData.getDataset("tpch");
  private final NamespaceSpec spec =
      NamespaceSpec.forTemporaryTables(SUITE, dataset, WriterSpec.GENERATOR);

  @ParameterizedTest
  @ValueSource(strings = {"ducklake", "iceberg", "delta", "parquet"})
  void tablesOwnLinksOfTheDatasetsFiles(String catalogName) throws IOException {
    CatalogConfig config = CatalogConfig.load(catalogName);
    Supplier<Engine> engine =
        () ->
            catalogName.equals("ducklake")
                ? SharedEngines.getEngine("duckdb")
                : fail("No engine may start.");
    Path source = Path.of(dataset.getFileLocations("lineitem").getFirst());
    try (Catalog catalog = config.factory().create(config, directory);
        ManagedNamespace namespace = ManagedNamespace.open(catalog, "linked", engine)) {
      loadTables(namespace, config.getWriteSettings());

      assertThat(spec.findReloadReason(namespace)).isEmpty();
      Path file = Path.of(namespace.listFiles(TABLES).dataFiles().getFirst());
      assertThat(file).startsWith(directory).isRegularFile().hasSameBinaryContentAs(source);
      assertThat(Files.isSymbolicLink(file)).isFalse();
      assertThat(Files.isSameFile(file, source))
          .isEqualTo(Files.getFileStore(file).equals(Files.getFileStore(source)));

      if (!catalogName.equals("parquet")) {
        // A plain Parquet table without its files is no longer Lakemark's.
        Files.delete(file);
        assertThat(spec.findReloadReason(namespace)).get().asString().contains("cannot be read");
      }
      namespace.drop();
      assertThat(Directories.listFilesRecursively(directory))
          .noneMatch(path -> path.toString().endsWith(".parquet"));
      assertThat(source).isNotEmptyFile();
    }
  }

  @Test
  void deltaLogHasTheStatisticsOfTheFooters() {
    CatalogConfig config = CatalogConfig.load("delta");
    try (Catalog catalog = config.factory().create(config, directory);
        ManagedNamespace namespace = ManagedNamespace.open(catalog, "linked", () -> null)) {
      loadTables(namespace, config.getWriteSettings());

      Location log =
          namespace.getOperations().getDirectory().orElseThrow().resolve("lineitem/_delta_log");
      assertThat(
              log.resolve("00000000000000000001.json")
                  .readString()
                  .orElseThrow()
                  .replace("\\\"", ""))
          .contains(
              "numRecords:60175",
              "minValues:{l_orderkey:1,",
              "maxValues:{l_orderkey:60000,",
              "l_discount:0.10",
              "l_shipdate:1992-01-04",
              "nullCount:{l_orderkey:0,");
    }
  }

  @Test
  void otherCodecIsUnsupported() {
    CatalogConfig config =
        CatalogConfig.of(
            new ConfigFile(
                "zstd", ConfigSection.parse("zstd.yml", "type: parquet\ncompression: zstd")));
    try (Catalog catalog = config.factory().create(config, directory);
        ManagedNamespace namespace = ManagedNamespace.open(catalog, "linked", () -> null)) {
      assertThatThrownBy(() -> loadTables(namespace, config.getWriteSettings()))
          .isInstanceOf(UnsupportedWriteException.class)
          .hasMessageContaining("compression snappy, but the catalog's compression is zstd");
      assertThat(namespace.listTables()).isEmpty();
    }
  }

  private void loadTables(ManagedNamespace namespace, WriteSettings settings) {
    spec.getLoader().loadTables(spec, namespace, () -> dataset, settings, ProgressListener.SILENT);
  }
}
