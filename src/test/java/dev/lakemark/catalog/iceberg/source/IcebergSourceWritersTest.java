package dev.lakemark.catalog.iceberg.source;

import static dev.lakemark.catalog.iceberg.source.SourceWarehouse.execute;
import static dev.lakemark.catalog.iceberg.source.SourceWarehouse.queryIds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.io.Directories;
import dev.lakemark.io.Json;
import dev.lakemark.io.Subprocesses;
import dev.lakemark.spi.engine.Capability;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.testing.SharedEngines;
import dev.lakemark.testing.SharedTestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables written by DuckDB, Spark and PyIceberg, and engines' writes to their clones. */
class IcebergSourceWritersTest {
  private static final String MERGE =
      """
      merge into t using (select 1 as id, 'r1' as region union all select 1000, 'r0') as s
      on t.id = s.id
      when matched then delete when not matched then insert (id, region) values (s.id, s.region)
      """;

  @TempDir Path root;
  private SourceWarehouse warehouse;

  @BeforeEach
  void openWarehouse() {
    warehouse = new SourceWarehouse(root);
  }

  @AfterEach
  void closeWarehouse() {
    warehouse.close();
  }

  @ParameterizedTest
  @CsvSource({"2, POSITION_DELETES", "3, DELETION_VECTORS"})
  void duckDbDeletesAreAppliedAndCloned(int formatVersion, TableFeature feature)
      throws IOException {
    warehouse.catalog.createTable(
        TableIdentifier.of("shop", "items"),
        new Schema(
            Types.NestedField.optional(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "region", Types.StringType.get())),
        null,
        Map.of("format-version", "" + formatVersion));
    try (CatalogConnection duckDb = warehouse.connect("duckdb")) {
      execute(
          duckDb,
          "insert into items select id, 'r' || id % 2 from range(50) as numbers(id)",
          "insert into items select id, 'r' || id % 2 from range(50, 100) as numbers(id)",
          "delete from items where id % 10 = 0",
          "update items set region = 'r2' where id % 7 = 0");
    }
    SourceTable source = warehouse.resolveTable("items");

    assertThat(source.features()).containsExactly(feature);
    assertCloneIsIndependent(source, "duckdb", _ -> {});
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"2, POSITION_DELETES", "3, DELETION_VECTORS"})
  void sparkMaintenanceOfACloneChangesNoSourceFile(int formatVersion, TableFeature feature)
      throws IOException {
    try (CatalogConnection spark = warehouse.connect("spark")) {
      execute(
          spark,
          """
          create table items using iceberg partitioned by (region) tblproperties (
            'format-version' = '%s', 'write.merge.mode' = 'merge-on-read',
            'write.delete.granularity' = 'partition', 'write.data.path' = %s)
          as select id, concat('r', id %% 2) as region from range(0, 100, 1, 1)
          """
              .formatted(formatVersion, Json.toLine(warehouse.directory.resolve("data"))),
          "insert into items values (100, 'r0')",
          """
          merge into items as t using (select id from range(0, 101, 5, 1)) as s on t.id = s.id
          when matched and t.id % 10 = 0 then delete when matched then update set region = 'r2'
          """);
    }
    SourceTable source = warehouse.resolveTable("items");

    assertThat(source.features()).containsExactlyInAnyOrder(feature, TableFeature.ABSOLUTE_PATHS);
    assertThat(source.schema().layout().getIdentityPartitionColumns()).containsExactly("region");
    List<String> dataFileNames =
        source.files().dataFiles().stream().map(FilenameUtils::getName).toList();
    assertCloneIsIndependent(source, "duckdb", _ -> {});
    assertCloneIsIndependent(
        source,
        "spark",
        spark -> {
          List<Path> links =
              Directories.listFilesRecursively(warehouse.getCloneDirectory()).stream()
                  .filter(file -> dataFileNames.contains(file.getFileName().toString()))
                  .toList();
          Capability.Maintenance maintenance = spark.getCapability(Capability.Maintenance.class);
          maintenance.compactTable("t");
          maintenance.vacuumTable("t");
          assertThat(links).hasSameSizeAs(dataFileNames).noneMatch(Files::exists);
        });
  }

  @Tag("slow")
  @Test
  void sparkSchemaAndPartitionEvolutionAndNestedColumnsAreRead() {
    try (CatalogConnection spark = warehouse.connect("spark")) {
      execute(
          spark,
          "create table items (id int, name string, seen timestamp, parts map<string, array<struct<code: binary>>>) using iceberg partitioned by (seen)",
          "insert into items values (1, 'old', timestamp '2026-01-01 12:00:00+02:00', map('k', array(struct(x'01'), null)))",
          "alter table items rename column name to Title",
          "alter table items alter column id type bigint",
          "alter table items replace partition field seen with hours(seen)",
          "alter table items add partition field truncate(2, Title)",
          "insert into items values (5000000000, 'new', null, null)");
    }
    SourceTable source = warehouse.resolveTable("items");

    assertThat(source.features())
        .containsExactlyInAnyOrder(
            TableFeature.SCHEMA_EVOLUTION,
            TableFeature.TYPE_WIDENING,
            TableFeature.PARTITION_EVOLUTION,
            TableFeature.NESTED_COLUMNS);
    assertThat(source.schema().layout().partitions())
        .containsExactly(
            new TableLayout.Partition(TableLayout.Transform.HOUR, "seen", 0),
            new TableLayout.Partition(TableLayout.Transform.TRUNCATE, "Title", 2));
    assertThat(warehouse.readRows(source))
        .usingRecursiveFieldByFieldElementComparator()
        .containsExactlyInAnyOrder(
            List.of(
                1L,
                "old",
                LocalDateTime.of(2026, 1, 1, 10, 0),
                Map.of("k", Arrays.asList(List.of(new byte[] {1}), null))),
            Arrays.asList(5000000000L, "new", null, null));
  }

  @Tag("slow")
  @Test
  void pyIcebergTableIsReadAndCloned() throws IOException {
    String script =
        """
        import sys
        import pyarrow
        from pyiceberg.catalog.rest import RestCatalog

        rows = pyarrow.table({"id": range(100), "region": ["r0", "r1"] * 50})
        catalog = RestCatalog("source", uri=sys.argv[1])
        table = catalog.create_table("shop.items", rows.schema, location="file://" + sys.argv[2])
        with table.update_spec() as update:
            update.add_identity("region")
        table.append(rows)
        table.delete("id in (0, 10, 20, 30, 40, 50, 60, 70, 80, 90)")
        """;
    Subprocesses.runCommand(
        List.of(
            findPolarsInterpreter(),
            "-c",
            script,
            warehouse.server.getUri().toString(),
            warehouse.getTableDirectory("items").toString()));
    SourceTable source = warehouse.resolveTable("items");

    assertThat(source.features()).isEmpty();
    assertThat(source.files().dataFiles()).hasSize(2).allMatch(file -> Files.exists(Path.of(file)));
    assertCloneIsIndependent(source, "duckdb", _ -> {});
  }

  /** Starting the engine installs its environment, which has PyIceberg. */
  private static String findPolarsInterpreter() {
    Engine _ = SharedEngines.getEngine("polars");
    return Directories.listChildren(SharedTestData.WORK_DIRECTORY.resolve("python")).stream()
        .filter(directory -> directory.getFileName().toString().startsWith("lakemark-polars-"))
        .max(Comparator.comparingLong(directory -> directory.toFile().lastModified()))
        .orElseThrow()
        .resolve("bin/python")
        .toString();
  }

  /** The source must have the ids below 100 that are not multiples of 10. */
  private void assertCloneIsIndependent(
      SourceTable source, String engine, Consumer<CatalogConnection> afterMerge)
      throws IOException {
    List<Long> expected =
        new ArrayList<>(LongStream.range(0, 100).filter(id -> id % 10 != 0).boxed().toList());
    var sourceFiles = warehouse.readFiles();
    assertThat(warehouse.readIds(source)).isEqualTo(expected);

    try (TableClone clone = warehouse.createClone(source);
        CatalogConnection connection = SourceWarehouse.connect(engine, clone.getHandle())) {
      assertThat(clone.listFiles().dataFiles()).hasSameSizeAs(source.files().dataFiles());
      assertThat(clone.listFiles().deleteFiles()).hasSameSizeAs(source.files().deleteFiles());
      assertThat(warehouse.resolveClone().schema()).isEqualTo(source.schema());
      assertThat(warehouse.readIds(warehouse.resolveClone())).isEqualTo(expected);
      assertThat(queryIds(connection, "t")).isEqualTo(expected);

      execute(connection, MERGE);
      afterMerge.accept(connection);

      expected.removeFirst();
      expected.add(1000L);
      assertThat(queryIds(connection, "t")).isEqualTo(expected);
    }
    assertThat(warehouse.readFiles()).isEqualTo(sourceFiles);
  }
}
