package dev.lakemark.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.catalog.state.NamespaceSpec;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.io.Directories;
import dev.lakemark.launch.AdminEngine;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.MarkerScope;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.engine.ClientOverhead;
import dev.lakemark.spi.storage.SimulatedStore;
import dev.lakemark.spi.storage.StoreRequest;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.testing.SharedEngines;
import dev.lakemark.testing.SharedTestData;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatedCatalogTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"ducklake-s3sim", "iceberg-s3sim", "delta-s3sim", "parquet-s3sim"})
  void builtInCatalogIsDescribedWithoutServer(String name) {
    CatalogConfig config = CatalogConfig.load(name);
    try (Catalog catalog = config.factory().create(config, directory)) {
      assertThat(config.getLabel()).isEqualTo(name);
      assertThat(catalog.getStorageInfo().storageService()).isEqualTo("s3-simulated");
      assertThat(catalog.getMarkerScope()).isEqualTo(MarkerScope.LOCAL);
      assertThat(catalog.listExclusiveResources("first"))
          .allMatch(resource -> resource.startsWith(directory.resolve("lakes/" + name).toString()));
      assertThat(catalog.findSimulatedStore().orElseThrow().findProcess()).isEmpty();
    }
    assertThat(Directories.listChildren(directory)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "ducklake, data_path: lake, with data_path",
    "delta, warehouse_path: lake, with warehouse_path",
    "local, s3_endpoint: localhost, with s3_endpoint",
    "parquet, region: eu-west-1, with region",
    "glue, namespace: first, with type glue"
  })
  void keyOfRealStoreIsRejected(String type, String line, String expected) {
    assertThatThrownBy(() -> parse("type: " + type + "\nsimulated_store: {}\n" + line))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("simulated_store cannot be used " + expected);
  }

  @Test
  void labelIdentifiesTheStoreAndItsProfile() {
    List<String> labels =
        Stream.of(
                "",
                "simulated_store:",
                "simulated_store: {latency: s3-express}",
                "simulated_store: {bandwidth: 1MB/s}",
                "simulated_store: {bandwidth: 2MB/s}")
            .map(line -> parse("type: delta\ncatalog_name: lake\n" + line).getLabel())
            .toList();

    assertThat(labels)
        .startsWith("lake", "lake-s3sim", "lake-s3sim-s3-express")
        .doesNotHaveDuplicates();
    assertThat(labels.getLast()).matches("lake-s3sim-\\p{XDigit}{8}");
  }

  @ParameterizedTest
  @CsvSource({
    "ducklake, metadata query, ducklake-",
    "local, POST tables, metadata/00000-",
    "delta, , _delta_log/00000000000000000000.json"
  })
  void stepPaysForCreatingTableAndDropNeedsNoServer(String type, String call, String writtenKey) {
    CatalogConfig config = parse("type: " + type + "\nsimulated_store: {latency: none}");
    try (Catalog catalog = config.factory().create(config, directory);
        AdminEngine admin = new AdminEngine(ProgressListener.SILENT)) {
      SimulatedStore store = catalog.findSimulatedStore().orElseThrow();
      List<StoreRequest> requests = loadTableInStep(config, catalog);

      assertThat(listKeys(requests, StoreRequest.Type.PUT))
          .anyMatch(key -> key.startsWith("first/region/" + writtenKey));
      assertThat(requests).noneMatch(request -> request.key().matches(".*(warm-up|_mark).*"));
      assertThat(listKeys(requests, StoreRequest.Type.CATALOG).stream().findFirst().orElse(null))
          .isEqualTo(call);

      store.close();
      try (ManagedNamespace namespace = admin.openNamespace(catalog, "first")) {
        namespace.drop();
      }
      assertThat(store.findProcess()).isEmpty();
      assertThat(Directories.listFilesRecursively(directory))
          .noneMatch(file -> file.toString().endsWith(".parquet"));
    }
  }

  private static List<StoreRequest> loadTableInStep(CatalogConfig config, Catalog catalog) {
    Dataset data = SharedTestData.getDataset("tpch");
    NamespaceSpec spec = NamespaceSpec.forTemporaryTables(Suite.findByName("tpch"), data, "duckdb");
    TableSchema region = spec.tables().get(spec.getTableNames().indexOf("region"));
    SimulatedStore store = catalog.findSimulatedStore().orElseThrow();
    try (ManagedNamespace namespace =
        ManagedNamespace.open(catalog, "first", () -> SharedEngines.getEngine("duckdb", config))) {
      namespace.beginLoad(spec.createMarker(data));
      namespace.getConnection();
      ClientOverhead.beginStoreStep(store);
      try {
        namespace.loadTable(region, data.getFileLocations("region"));
      } finally {
        ClientOverhead.endStoreStep();
      }
      namespace.finishLoad();
      return store.drainRequests();
    }
  }

  private static List<String> listKeys(List<StoreRequest> requests, StoreRequest.Type type) {
    return requests.stream()
        .filter(request -> request.type() == type)
        .map(StoreRequest::key)
        .toList();
  }

  private static CatalogConfig parse(String yaml) {
    return CatalogConfig.of(new ConfigFile("tested", ConfigSection.parse("tested.yml", yaml)));
  }
}
