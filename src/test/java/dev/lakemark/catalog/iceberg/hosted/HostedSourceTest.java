package dev.lakemark.catalog.iceberg.hosted;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.catalog.iceberg.source.RecordWriter;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.config.Secrets;
import dev.lakemark.spi.engine.Capability;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.source.FileShard;
import dev.lakemark.spi.source.SourceContext;
import dev.lakemark.spi.source.SourceFormat;
import dev.lakemark.spi.source.SourceRequest;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.testing.S3Server;
import dev.lakemark.testing.SharedEngines;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Users' tables in a REST catalog, with their files on an S3 server that checks signatures. */
class HostedSourceTest {
  private static final SourceFormat FORMAT =
      SourceFormat.findByFormat(TableFormat.ICEBERG).orElseThrow();

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(names = {"OAUTH2", "GLUE", "S3_TABLES"})
  void tableIsReadThroughItsCatalogFile(MockRestCatalog.Kind kind) {
    try (MockRestCatalog service = startCatalog(kind)) {
      List<Location.Entry> files = service.files.listFiles();

      assertThat(readIds(resolveTable(service.formatCatalogFile(), "shop.items")))
          .containsExactly(1L, 2L);
      assertThatThrownBy(() -> resolveTable(service.formatCatalogFile(), "shop.itmes"))
          .isInstanceOf(UsageException.class)
          .hasMessageContainingAll("shop.itmes", "no such table");
      assertThat(service.files.listFiles()).isEqualTo(files);
    }
  }

  @Test
  void vendedCredentialsReachTheEngine() {
    S3Config.AccessKeyPair keys = S3Server.getSimulator().getAccessKeys();
    try (MockRestCatalog service = startCatalog(MockRestCatalog.Kind.OPEN)) {
      Map<String, String> credentials =
          Map.of(
              "s3.access-key-id",
              keys.id(),
              "s3.secret-access-key",
              keys.secret(),
              "s3.session-token",
              "dummy-session-token");
      service.metadataEditor = _ -> {};
      service.tableResponseFields.put(
          "config",
          Map.of(
              "s3.endpoint",
              S3Server.getSimulator().getEndpoint().toString(),
              "s3.path-style-access",
              "true"));
      service.tableResponseFields.put(
          "storage-credentials",
          List.of(Map.of("prefix", service.files.getAddress(), "config", credentials)));

      SourceTable table =
          resolveTable(
              "type: iceberg_rest\nwarehouse: bench\nuri: " + service.getUri(), "shop.items");

      assertThat(table.snapshot().location().getS3Config().flatMap(S3Config::accessKeys))
          .contains(new S3Config.AccessKeyPair(keys.id(), keys.secret(), "dummy-session-token"));
      assertThat(Secrets.redact("dummy-session-token")).doesNotContain("dummy");
      assertThat(readIds(table)).containsExactly(1L, 2L);
      try (CatalogConnection duckDb =
          SharedEngines.getEngine("duckdb")
              .connect(new NamespaceHandle.Parquet(new LocalLocation(directory)))) {
        duckDb.getCapability(Capability.SourceTables.class).registerSourceTables(List.of(table));
        assertThat(duckDb.getSession().execute("select sum(id) from t").getLong(0, 0)).isEqualTo(3);
      }
    }
  }

  @Test
  void tableOnS3IsReadByPathAndCloned() {
    try (MockRestCatalog service = startCatalog(MockRestCatalog.Kind.OPEN)) {
      Location location = service.files.resolve("shop/items");
      assertThat(FORMAT.isTable(location)).isTrue();
      location.resolve("metadata/version-hint.text").writeString("1");
      List<Location.Entry> files = location.listFiles();
      SourceTable table = resolveTable(new SourceRequest.AtPath(location));

      try (TableClone clone =
              FORMAT.createClone(table, service.files.resolve("clone"), createContext());
          CatalogConnection duckDb = SharedEngines.getEngine("duckdb").connect(clone.getHandle())) {
        duckDb.registerTables(List.of(table.schema()));
        duckDb.getSession().execute("delete from t where id = 1");
        assertThat(duckDb.getSession().execute("select sum(id) from t").getLong(0, 0)).isEqualTo(2);
        assertThat(clone.listFiles().deleteFiles())
            .singleElement()
            .asString()
            .startsWith(service.files.resolve("clone").getAddress());
      }
      assertThat(readIds(table)).containsExactly(1L, 2L);
      assertThat(location.listFiles()).isEqualTo(files);
    }
  }

  private MockRestCatalog startCatalog(MockRestCatalog.Kind kind) {
    MockRestCatalog service = new MockRestCatalog(kind, directory, S3Server.getSimulator());
    service.backingCatalog.createNamespace(Namespace.of("shop"));
    RecordWriter.appendIds(
        service.backingCatalog.createTable(
            TableIdentifier.of("shop", "items"), RecordWriter.SCHEMA),
        1,
        2);
    return service;
  }

  private SourceTable resolveTable(String catalogYaml, String table) {
    var file = new ConfigFile("prod", ConfigSection.parse("prod.yml", catalogYaml));
    return resolveTable(new SourceRequest.InCatalog(CatalogConfig.of(file), table));
  }

  private SourceTable resolveTable(SourceRequest.Address address) {
    return FORMAT.resolveTable(
        new SourceRequest("t", address, OptionalLong.empty(), Optional.empty(), Set.of()),
        createContext());
  }

  private List<Object> readIds(SourceTable table) {
    List<Object> ids = new ArrayList<>();
    FORMAT.readRows(table, FileShard.ALL, createContext(), row -> ids.add(row.getFirst()));
    return ids;
  }

  private SourceContext createContext() {
    return new SourceContext(directory, () -> SharedEngines.getEngine("duckdb"));
  }
}
