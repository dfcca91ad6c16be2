package dev.lakemark.catalog;

import dev.lakemark.spi.storage.Location;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.testing.ContractSuite;
import dev.lakemark.testing.Postgres;
import dev.lakemark.testing.S3Server;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogContractTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"ducklake", "local", "delta", "parquet"})
  void duckDbPassesInDirectoryWithSpecialCharacters(String type) {
    runInDirectoryWithSpecialCharacters("duckdb", type);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"local", "delta", "parquet"})
  @Tag("extended")
  void sparkPassesInDirectoryWithSpecialCharacters(String type) {
    runInDirectoryWithSpecialCharacters("spark", type);
  }

  private void runInDirectoryWithSpecialCharacters(String engine, String type) {
    // DuckDB 1.5 cannot write Iceberg delete files for paths outside ASCII.
    boolean asciiOnly = engine.equals("duckdb") && type.equals("local");
    Path workDirectory = directory.resolve(asciiOnly ? "it's here" : "it's été");
    new ContractSuite(engine, "type: " + type, workDirectory).run(new LocalLocation(workDirectory));
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"duckdb,ducklake", "duckdb,local", "duckdb,delta", "duckdb,parquet", "spark,parquet"})
  void passesOnS3(String engine, String type) {
    Location files = S3Server.getShared().getLocation(engine + "-" + type);
    String key = type.equals("ducklake") ? "data_path" : "warehouse_path";
    String catalog =
        "type: "
            + type
            + "\n"
            + key
            + ": "
            + files.getAddress()
            + S3Server.getShared().getCatalogYaml();
    new ContractSuite(engine, catalog, directory).run(files);
  }

  /** {@link ShadedJarIT} runs these on local disk. */
  @Tag("slow")
  @Tag("extended")
  @ParameterizedTest
  @ValueSource(strings = {"local", "delta"})
  void sparkTableFormatsPassOnS3(String type) {
    passesOnS3("spark", type);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ducklake", "local", "delta", "parquet"})
  void duckDbPassesOnSimulatedStore(String type) {
    runOnSimulatedStore("duckdb", type);
  }

  @Tag("slow")
  @Tag("extended")
  @ParameterizedTest
  @ValueSource(strings = {"local", "delta", "parquet"})
  void sparkPassesOnSimulatedStore(String type) {
    runOnSimulatedStore("spark", type);
  }

  private void runOnSimulatedStore(String engine, String type) {
    Path workDirectory = directory.resolve("it's été");
    String catalog = "type: " + type + "\nsimulated_store: {latency: none}";
    new ContractSuite(engine, catalog, workDirectory).run(new LocalLocation(workDirectory));
  }

  @ParameterizedTest
  @ValueSource(strings = {"duckdb", "sqlite", "postgres"})
  void duckLakePassesWithEachMetadataDatabase(String database) {
    String address =
        database.equals("postgres")
            ? Postgres.createDatabase()
            : directory.resolve("meta").toString();
    String catalog =
        "type: ducklake\nmetadata_path: %s:%s\ndata_path: %s"
            .formatted(database, address, directory.resolve("files"));
    new ContractSuite("duckdb", catalog, directory).run(new LocalLocation(directory));
  }
}
