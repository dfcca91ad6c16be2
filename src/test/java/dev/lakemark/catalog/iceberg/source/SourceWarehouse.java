package dev.lakemark.catalog.iceberg.source;

import dev.lakemark.catalog.iceberg.embedded.EmbeddedCatalog;
import dev.lakemark.catalog.iceberg.embedded.EmbeddedTableClone;
import dev.lakemark.catalog.iceberg.embedded.LocalFileIO;
import dev.lakemark.catalog.iceberg.embedded.RestCatalogHandler;
import dev.lakemark.catalog.iceberg.embedded.RestServer;
import dev.lakemark.io.Directories;
import dev.lakemark.io.Json;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.RestCatalogConfig;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.source.FileShard;
import dev.lakemark.spi.source.SourceContext;
import dev.lakemark.spi.source.SourceFormat;
import dev.lakemark.spi.source.SourceRequest;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.testing.SharedEngines;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** A user's local warehouse with the namespace {@code shop}, which any writer can reach by REST. */
final class SourceWarehouse implements AutoCloseable {
  static final SourceFormat FORMAT = SourceFormat.findByFormat(TableFormat.ICEBERG).orElseThrow();

  final Path directory;
  final JdbcCatalog catalog;
  final RestServer server;
  private final Path workDirectory;

  SourceWarehouse(Path root) {
    directory = Directories.create(root.resolve("user's warehouse"));
    workDirectory = root.resolve("work");
    catalog =
        EmbeddedCatalog.openJdbcCatalog(
            directory.resolve("lakemark-catalog.sqlite"), new LocalLocation(directory));
    catalog.createNamespace(Namespace.of("shop"));
    server = new RestServer(new RestCatalogHandler(catalog, new LocalFileIO().properties()));
  }

  Path getTableDirectory(String table) {
    return directory.resolve("shop").resolve(table);
  }

  Table loadTable(String table) {
    return catalog.loadTable(TableIdentifier.of("shop", table));
  }

  CatalogConnection connect(String engine) {
    var config =
        new RestCatalogConfig(
            server.getUri(), "", new RestCatalogConfig.NoAuth(), Optional.empty());
    return connect(engine, new NamespaceHandle.Iceberg(config, "shop"));
  }

  static CatalogConnection connect(String engine, NamespaceHandle handle) {
    CatalogConnection connection = SharedEngines.getEngine(engine).connect(handle);
    connection.registerTables(List.of());
    return connection;
  }

  static void execute(CatalogConnection connection, String... statements) {
    for (String statement : statements) {
      connection.getSession().execute(statement);
    }
  }

  static SourceRequest.Address createPathAddress(Path path) {
    return new SourceRequest.AtPath(new LocalLocation(path));
  }

  static SourceRequest.Address createCatalogAddress(Path warehouse, String table) {
    String yaml = "type: local\nwarehouse_path: " + Json.toLine(warehouse);
    return new SourceRequest.InCatalog(
        CatalogConfig.of(new ConfigFile("prod", ConfigSection.parse("prod.yml", yaml))), table);
  }

  SourceContext getContext() {
    return new SourceContext(workDirectory, () -> SharedEngines.getEngine("duckdb"));
  }

  SourceTable resolveTable(String table) {
    return resolveTable(createPathAddress(getTableDirectory(table)));
  }

  SourceTable resolveTable(SourceRequest.Address address) {
    return resolveTable(address, OptionalLong.empty(), Optional.empty());
  }

  /** The table is named {@code t}. */
  SourceTable resolveTable(
      SourceRequest.Address address,
      OptionalLong snapshot,
      Optional<String> pin,
      String... ignoredColumns) {
    return FORMAT.resolveTable(
        new SourceRequest("t", address, snapshot, pin, Set.of(ignoredColumns)), getContext());
  }

  List<List<Object>> readRows(SourceTable table) {
    List<List<Object>> rows = new ArrayList<>();
    for (int index = 0; index < 2; index++) {
      FORMAT.readRows(table, new FileShard(index, 2), getContext(), rows::add);
    }
    return rows;
  }

  List<Long> readIds(SourceTable table) {
    return readRows(table).stream()
        .map(row -> ((Number) row.getFirst()).longValue())
        .sorted()
        .toList();
  }

  static List<Long> queryIds(CatalogConnection connection, String table) {
    return connection
        .getSession()
        .execute("select id from " + table + " order by id")
        .rows()
        .stream()
        .map(row -> ((Number) row.getFirst()).longValue())
        .toList();
  }

  Path getCloneDirectory() {
    return workDirectory.resolve("clone");
  }

  TableClone createClone(SourceTable table) {
    Directories.deleteRecursively(getCloneDirectory());
    return FORMAT.createClone(
        table, new LocalLocation(Directories.create(getCloneDirectory())), getContext());
  }

  /** Resolves a clone that has no commit of its own. */
  SourceTable resolveClone() {
    return resolveTable(
        createPathAddress(getCloneDirectory().resolve(EmbeddedTableClone.NAMESPACE).resolve("t")));
  }

  /** Returns the content of each file in the warehouse. */
  Map<Path, ByteBuffer> readFiles() throws IOException {
    Map<Path, ByteBuffer> contents = new TreeMap<>();
    for (Path file : Directories.listFilesRecursively(directory)) {
      contents.put(file, ByteBuffer.wrap(Files.readAllBytes(file)));
    }
    return contents;
  }

  @Override
  public void close() {
    server.close();
    catalog.close();
  }
}
