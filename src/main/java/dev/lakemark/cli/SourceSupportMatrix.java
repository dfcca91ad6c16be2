package dev.lakemark.cli;

import static java.util.stream.Collectors.joining;

import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** The formats and features of users' tables that an engine declares that it reads in place. */
final class SourceSupportMatrix {
  static final List<String> HEADERS = List.of("Delta", "Iceberg", "DuckLake", "Plain files");

  private final Location location = Location.of("/table");

  /** Returns a cell for each of {@link #HEADERS}, or empty if it reads no table in place. */
  Optional<List<String>> describeSupport(EngineConfig config) {
    var lake =
        new NamespaceHandle.DuckLake(
            "",
            location,
            "main",
            /* inliningRowLimit= */ 0,
            /* readOnly= */ true,
            /* overrideDataPath= */ false);
    String metadataFile = location.resolve("metadata/v1.metadata.json").getAddress();
    List<String> cells = new ArrayList<>();
    Stream.of(
            new TableSnapshot.Delta(location, 0),
            new TableSnapshot.Iceberg(
                location, metadataFile, OptionalLong.of(1), /* isCurrent= */ true),
            new TableSnapshot.DuckLake(lake, "table", 0))
        .forEach(snapshot -> cells.add(describeFeatures(config, snapshot)));
    String plainFormats =
        Stream.of(TableFormat.PARQUET, TableFormat.CSV, TableFormat.JSON)
            .filter(format -> canRead(config, createFiles(format), Set.of()))
            .map(TableFormat::getDisplayName)
            .collect(joining(", "));
    cells.add(plainFormats.isEmpty() ? "none" : plainFormats);
    return Optional.of(cells).filter(_ -> !cells.stream().allMatch("none"::equals));
  }

  private TableSnapshot createFiles(TableFormat format) {
    return new TableSnapshot.Files(
        format, location, List.of(), Map.of(), Optional.empty(), Optional.empty());
  }

  private static String describeFeatures(EngineConfig config, TableSnapshot snapshot) {
    if (!canRead(config, snapshot, Set.of())) {
      return "none";
    }
    String unsupported =
        Arrays.stream(TableFeature.values())
            .filter(feature -> occursIn(feature, snapshot.getFormat()))
            .filter(feature -> !canRead(config, snapshot, Set.of(feature)))
            .map(TableFeature::toString)
            .collect(joining(", "));
    return unsupported.isEmpty() ? "all" : "all except " + unsupported;
  }

  private static boolean occursIn(TableFeature feature, TableFormat format) {
    return switch (feature) {
      case COLUMN_MAPPING, MAPPED_PARTITION_COLUMNS, V2_CHECKPOINTS, VACUUM_PROTOCOL_CHECK ->
          format == TableFormat.DELTA;
      case EQUALITY_DELETES, NAME_MAPPING -> format == TableFormat.ICEBERG;
      case INLINED_DATA -> format == TableFormat.DUCKLAKE;
      case POSITION_DELETES, PARTITION_EVOLUTION, DEFAULT_VALUES -> format != TableFormat.DELTA;
      case DELETION_VECTORS, SCHEMA_EVOLUTION, TYPE_WIDENING, ABSOLUTE_PATHS, NESTED_COLUMNS ->
          true;
    };
  }

  private static boolean canRead(
      EngineConfig config, TableSnapshot snapshot, Set<TableFeature> features) {
    var tables =
        List.of(new SourceTable(TableSchema.of("table"), snapshot, features, TableFiles.EMPTY));
    return config.withFallback(config.findFallback(tables)).checkSourceSupport(tables).isEmpty();
  }
}
