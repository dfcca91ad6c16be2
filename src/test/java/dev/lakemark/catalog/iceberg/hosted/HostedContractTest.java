package dev.lakemark.catalog.iceberg.hosted;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.lakemark.spi.storage.Location;
import dev.lakemark.testing.ContractSuite;
import dev.lakemark.testing.RegisteredTableFixture;
import dev.lakemark.testing.S3Server;
import java.nio.file.Path;
import org.apache.iceberg.catalog.Namespace;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * {@link VendorBehaviorTest} covers Nessie and Lakekeeper, which keep no history or keep the
 * namespace.
 */
@Tag("slow")
class HostedContractTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(
      mode = EXCLUDE,
      names = {"NESSIE", "LAKEKEEPER"})
  void duckDbPassesContract(MockRestCatalog.Kind kind) {
    assertContract("duckdb", kind);
  }

  @ParameterizedTest
  @EnumSource(
      mode = EXCLUDE,
      names = {"NESSIE", "LAKEKEEPER", "OPEN", "BEARER"})
  void sparkPassesContract(MockRestCatalog.Kind kind) {
    assertContract("spark", kind);
  }

  /** Every Spark test on the embedded catalog also sends a bearer token. */
  @Tag("extended")
  @ParameterizedTest
  @EnumSource(names = {"OPEN", "BEARER"})
  void sparkPassesContractWithSimpleAuthentication(MockRestCatalog.Kind kind) {
    assertContract("spark", kind);
  }

  @ParameterizedTest
  @EnumSource(names = {"GLUE", "S3_TABLES"})
  void generatedFilesAreRegistered(MockRestCatalog.Kind kind) {
    try (MockRestCatalog service = new MockRestCatalog(kind, directory, S3Server.getSimulator());
        var fixture =
            new RegisteredTableFixture("duckdb", service.formatCatalogFile(), directory)) {
      fixture.checkLifeCycle(service.files);
    }
  }

  private void assertContract(String engine, MockRestCatalog.Kind kind) {
    try (MockRestCatalog service = new MockRestCatalog(kind, directory, S3Server.getSimulator())) {
      service.backingCatalog.createNamespace(Namespace.of("contract2"));
      service.files.resolve("contract2/notes.txt").writeString("someone else's");

      new ContractSuite(engine, service.formatCatalogFile(), directory).run(service.files);

      assertThat(service.backingCatalog.listNamespaces())
          .containsExactly(Namespace.of("contract2"));
      assertThat(service.files.listFiles())
          .extracting(Location.Entry::path)
          .containsExactly("contract2/notes.txt");
    }
  }
}
