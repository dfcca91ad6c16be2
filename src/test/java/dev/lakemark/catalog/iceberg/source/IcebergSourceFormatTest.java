package dev.lakemark.catalog.iceberg.source;

import static dev.lakemark.catalog.iceberg.source.RecordWriter.appendIds;
import static dev.lakemark.catalog.iceberg.source.SourceWarehouse.FORMAT;
import static dev.lakemark.catalog.iceberg.source.SourceWarehouse.createCatalogAddress;
import static dev.lakemark.catalog.iceberg.source.SourceWarehouse.createPathAddress;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.catalog.iceberg.IcebergTables;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.source.FileShard;
import dev.lakemark.spi.source.SourceRequest;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.testing.PlainDuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables written with Iceberg's Java API. */
class IcebergSourceFormatTest {
  @TempDir Path root;
  private SourceWarehouse warehouse;
  private Table table;
  private Path directory;

  @BeforeEach
  void createTable() {
    warehouse = new SourceWarehouse(root);
    table =
        warehouse.catalog.createTable(
            TableIdentifier.of("shop", "items"),
            RecordWriter.SCHEMA,
            null,
            Map.of("format-version", "3"));
    directory = warehouse.getTableDirectory("items");
  }

  @AfterEach
  void closeWarehouse() {
    warehouse.close();
  }

  @Test
  void directoryFileAndCatalogGiveTheSameSnapshotAndChangeNoFile() throws IOException {
    appendIds(table, 1, 2);
    var files = warehouse.readFiles();

    SourceTable source = warehouse.resolveTable("items");

    assertThat(source.snapshot().getVersion()).isEqualTo("" + table.currentSnapshot().snapshotId());
    assertThat(source.features()).isEmpty();
    assertThat(source.files().dataFiles()).hasSize(1);
    assertThat(warehouse.readRows(source))
        .containsExactlyInAnyOrder(List.of(1L, "c1"), List.of(2L, "c2"));
    assertThat(warehouse.resolveTable(createPathAddress(getMetadataFile()))).isEqualTo(source);
    assertThat(warehouse.resolveTable(createCatalogAddress(warehouse.directory, "shop.items")))
        .isEqualTo(source);
    assertThat(warehouse.readFiles()).isEqualTo(files);
    assertThat(FORMAT.isTable(new LocalLocation(directory))).isTrue();
    assertThat(FORMAT.isTable(new LocalLocation(directory.resolve("data")))).isFalse();
  }

  @Test
  void tableWithoutSnapshotIsEmptyAndCanBeCloned() {
    SourceTable source = warehouse.resolveTable("items");

    assertThat(source.snapshot().getVersion()).isEmpty();
    assertThat(warehouse.readRows(source)).isEmpty();
    try (TableClone clone = warehouse.createClone(source)) {
      assertThat(clone.listFiles()).isEqualTo(TableFiles.EMPTY);
    }
  }

  @Test
  void pinAndNamedSnapshotKeepTheirRowsAndSchema() {
    appendIds(table, 1);
    SourceTable first = warehouse.resolveTable("items");
    OptionalLong firstId = OptionalLong.of(table.currentSnapshot().snapshotId());
    appendIds(table, 2);
    table.updateSchema().addColumn("region", Types.StringType.get()).commit();
    table.updateSpec().addField("region").commit();
    table.replaceSortOrder().asc("region").commit();

    for (var address :
        List.of(
            createPathAddress(directory),
            createCatalogAddress(warehouse.directory, "shop.items"))) {
      assertThat(
              warehouse.resolveTable(
                  address, OptionalLong.empty(), Optional.of(first.snapshot().getPin())))
          .isEqualTo(first);
    }
    SourceTable named =
        warehouse.resolveTable(createPathAddress(directory), firstId, Optional.empty());
    assertThat(named.schema()).isEqualTo(first.schema());
    assertThat(warehouse.readIds(named)).containsExactly(1L);
    warehouse.createClone(named).close();
    assertThat(warehouse.resolveClone().schema()).isEqualTo(first.schema());
    assertThat(warehouse.readIds(warehouse.resolveClone())).containsExactly(1L);
  }

  @Test
  void concurrentCommitsGiveOnlyCommittedSnapshots() {
    var writer =
        CompletableFuture.runAsync(
            () -> LongStream.range(0, 10).forEach(id -> appendIds(table, id)));
    int previousCount = 0;
    do {
      List<Long> ids = warehouse.readIds(warehouse.resolveTable("items"));
      assertThat(ids)
          .hasSizeGreaterThanOrEqualTo(previousCount)
          .isEqualTo(LongStream.range(0, ids.size()).boxed().toList());
      previousCount = ids.size();
    } while (!writer.isDone());
    writer.join();
  }

  @Test
  void uncommittedMetadataFileIsNeverRead() throws IOException {
    appendIds(table, 1);
    Path committed = getMetadataFile();
    Path uncommitted =
        Files.writeString(
            committed.resolveSibling("00002-" + UUID.randomUUID() + ".metadata.json"), "{");
    assertThat(warehouse.resolveTable("items").snapshot().getPin()).isEqualTo(committed.toString());

    Files.delete(warehouse.directory.resolve("lakemark-catalog.sqlite"));
    assertThatThrownBy(() -> warehouse.resolveTable("items"))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll(
            directory.toString(), "{catalog: FILE", "The newest is " + uncommitted);
    assertThat(FORMAT.suggestAddress(new LocalLocation(directory)))
        .isEqualTo(new LocalLocation(uncommitted));
  }

  @ParameterizedTest
  @CsvSource({
    "v1 v2 v10, 2, v10",
    "v1.gz v2.gz, '', v2.gz",
    "00000-a, '', 00000-a",
    "00000-a 00001-b, '', ''",
    "00000-a 00001-b, 1, 00001-b",
    "00000-a 00001-b, 0, ''",
    "00001-a 00001-b, 1, ''",
    "00001-a 00001-b, 00001-a, 00001-a",
    "00001-a 00001-b, 00001-b.metadata.json, 00001-b",
    "v1 00000-a, '', ''"
  })
  void currentFileFollowsFromNamesAndVersionHint(String names, String hint, String expected) {
    Location location = new LocalLocation(root.resolve("other"));
    Stream.of(names.split(" "))
        .forEach(name -> location.resolve("metadata/" + name + ".metadata.json").writeString(""));
    location.resolve("metadata/version-hint.text").writeString(hint + "\n");

    assertThat(new MetadataDirectory(location).findCurrentFile())
        .isEqualTo(
            Optional.of(location.resolve("metadata/" + expected + ".metadata.json"))
                .filter(_ -> !expected.isEmpty()));
  }

  @Test
  void copiedTableIsRejectedAndSymbolicLinkIsNot() throws IOException {
    appendIds(table, 1);
    Path copy = root.resolve("copy");
    FileUtils.copyDirectory(warehouse.directory.toFile(), copy.toFile());
    Path copiedFile = copy.resolve(warehouse.directory.relativize(getMetadataFile()));

    assertRejected(createPathAddress(copiedFile), "moved or copied", directory.toString());
    assertRejected(createCatalogAddress(copy, "shop.items"), "moved or copied");
    // Editing the metadata file leaves the old paths in the manifest list.
    Files.writeString(
        copiedFile,
        Files.readString(copiedFile).replace(warehouse.directory.toString(), copy.toString()));
    assertRejected(createPathAddress(copiedFile), "moved or copied");

    Path link = Files.createSymbolicLink(root.resolve("link"), warehouse.directory);
    assertThat(
            warehouse.readIds(
                warehouse.resolveTable(createPathAddress(link.resolve("shop/items")))))
        .containsExactly(1L);
  }

  @Test
  void errorsNameWhatTheUserTyped() throws IOException {
    appendIds(table, 1);
    assertRejected(createPathAddress(root.resolve("none")), "none", "has no file");
    assertRejected(
        createPathAddress(root.resolve("v1.metadata.json")), "v1.metadata.json does not exist");
    assertRejected(
        createPathAddress(Files.writeString(root.resolve("v2.metadata.json"), "{}")),
        "not valid Iceberg metadata");
    assertRejected(
        createCatalogAddress(warehouse.directory, "shop.itmes"),
        "shop.itmes in the catalog prod",
        "no such table");
    assertRejected(createCatalogAddress(warehouse.directory, "items"), "namespace.table");
    assertRejected(createCatalogAddress(root.resolve("none"), "shop.items"), "does not exist");
    assertThat(root.resolve("none")).doesNotExist();
    assertThatThrownBy(() ->
            warehouse.resolveTable(
                createPathAddress(directory), OptionalLong.of(4711), Optional.empty()))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll(
            "snapshot 4711 does not exist", "" + table.currentSnapshot().snapshotId());
    table.io().deleteFile(table.currentSnapshot().manifestListLocation());
    assertRejected(createPathAddress(directory), table.currentSnapshot().manifestListLocation());
  }

  @Test
  void unsupportedTypeMustBeIgnored() {
    table
        .updateSchema()
        .addColumn("Keys", Types.ListType.ofOptional(9, Types.UUIDType.get()))
        .commit();
    assertRejected(
        createPathAddress(directory), "t.Keys has the type list<uuid>", "ignore_columns");

    SourceTable source =
        warehouse.resolveTable(
            createPathAddress(directory), OptionalLong.empty(), Optional.empty(), "keys");
    assertThat(source.schema().getColumnNames()).containsExactly("id", "code");
    assertThat(source.features()).isEmpty();
    assertThatThrownBy(() ->
            warehouse.resolveTable(
                createPathAddress(directory),
                OptionalLong.empty(),
                Optional.empty(),
                "keys",
                "cod"))
        .hasMessageContaining("ignore_columns names t.cod");
  }

  @Test
  void equalityDeletesApplyToEarlierRowsEvenAfterTheirColumnIsDropped() throws IOException {
    appendIds(table, 1, 2, 3);
    RecordWriter.deleteByCode(table, "c1");
    RecordWriter.deleteByCode(table, "c2");
    appendIds(table, 2);
    assertThat(warehouse.resolveTable("items").features())
        .containsExactly(TableFeature.EQUALITY_DELETES);
    table.updateSchema().deleteColumn("code").commit();
    table.updateSchema().addColumn("code", Types.StringType.get()).commit();

    SourceTable source = warehouse.resolveTable("items");

    assertThat(warehouse.readRows(source))
        .containsExactlyInAnyOrder(Arrays.asList(2L, null), Arrays.asList(3L, null));
    warehouse.createClone(source).close();
    assertThat(warehouse.readIds(warehouse.resolveClone())).containsExactly(2L, 3L);
  }

  @Test
  void olderFilesGetTheDefaultValue() {
    appendIds(table, 1);
    table
        .updateSchema()
        .addColumn("day", Types.DateType.get(), Literal.of("2026-07-01").to(Types.DateType.get()))
        .commit();

    SourceTable source = warehouse.resolveTable("items");

    assertThat(source.features())
        .containsExactlyInAnyOrder(TableFeature.DEFAULT_VALUES, TableFeature.SCHEMA_EVOLUTION);
    assertThat(warehouse.readRows(source))
        .containsExactly(List.of(1L, "c1", LocalDate.of(2026, 7, 1)));
  }

  @Test
  void importedFileIsReadByNameMappingAndClonedFromOutsideTheTable() throws IOException {
    Path file = root.resolve("imported.parquet");
    PlainDuckDb.queryLines("copy (select 'x' as code, 7::bigint as id) to '" + file + "'");
    table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(table.schema())))
        .commit();
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(file.toString())
                .withFileSizeInBytes(Files.size(file))
                .withRecordCount(1)
                .build())
        .commit();

    SourceTable source = warehouse.resolveTable("items");

    assertThat(source.features())
        .containsExactlyInAnyOrder(TableFeature.NAME_MAPPING, TableFeature.ABSOLUTE_PATHS);
    assertThat(warehouse.readRows(source)).containsExactly(List.of(7L, "x"));
    try (TableClone clone = warehouse.createClone(source)) {
      Path link = Path.of(clone.listFiles().dataFiles().getFirst());
      assertThat(link).startsWith(warehouse.getCloneDirectory());
      assertThat(Files.isSameFile(link, file)).isTrue();
    }
  }

  @Test
  void cloneKeepsPropertiesExceptThoseThatNameALocation() {
    table
        .updateProperties()
        .set(TableProperties.WRITE_DATA_LOCATION, root.resolve("elsewhere").toString())
        .set("metadata_location", "file://" + getMetadataFile())
        .set(TableProperties.PARQUET_COMPRESSION, "gzip")
        .set("owner", "shop")
        .commit();
    appendIds(table, 1);

    try (TableClone clone = warehouse.createClone(warehouse.resolveTable("items"))) {
      assertThat(clone.getHandle().writeSettings().compression()).isEqualTo("gzip");
      assertThat(Path.of(warehouse.resolveClone().snapshot().getPin()))
          .content()
          .contains("\"owner\":\"shop\"")
          .doesNotContain(warehouse.directory.toString(), "elsewhere");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"/t/../../x.parquet", "/t//x.parquet", "/t2/x.parquet", "file:/t/x.parquet"})
  void clonePathIsDistinctAndInsideTheClone(String address) {
    ClonePaths paths = new ClonePaths("/t", new LocalLocation(root));

    assertThat(Path.of(paths.mapAddress(address)))
        .startsWithRaw(root)
        .isNotEqualTo(root.resolve("x.parquet"));
    assertThat(paths.mapAddress("/t/x.parquet")).isEqualTo(root.resolve("x.parquet").toString());
  }

  @Test
  void locationFileIoReadsMetadataManifestsAndRows() {
    appendIds(table, 1, 2);
    Location file = new LocalLocation(getMetadataFile());
    FileIO io = new LocationFileIO(file);
    Table copy = new BaseTable(new StaticTableOperations(file.getAddress(), io), "t");
    List<Object> ids = new ArrayList<>();

    RowReader.readRows(
        new OpenSnapshot(file, copy, Optional.of(copy.currentSnapshot())),
        List.of("id"),
        FileShard.ALL,
        ids::addAll);

    assertThat(ids).containsExactly(1L, 2L);
    assertThat(io.newInputFile(file.getAddress() + ".gz").exists()).isFalse();
  }

  private Path getMetadataFile() {
    return Path.of(IcebergTables.getMetadata(table).metadataFileLocation());
  }

  private void assertRejected(SourceRequest.Address address, String... expectedTexts) {
    assertThatThrownBy(() -> warehouse.resolveTable(address))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll(expectedTexts);
  }
}
