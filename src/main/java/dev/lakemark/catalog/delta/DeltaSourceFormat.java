package dev.lakemark.catalog.delta;

import dev.lakemark.catalog.SourceAddresses;
import dev.lakemark.catalog.SourceColumns;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.source.FileShard;
import dev.lakemark.spi.source.SourceContext;
import dev.lakemark.spi.source.SourceFormat;
import dev.lakemark.spi.source.SourceRequest;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.TableLayout;
import dev.lakemark.spi.table.TableSchema;
import io.delta.kernel.Meta;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Users' Delta tables. */
public final class DeltaSourceFormat implements SourceFormat {
  @Override
  public TableFormat getTableFormat() {
    return TableFormat.DELTA;
  }

  @Override
  public boolean isTable(Location location) {
    Location log = location.resolve(DeltaLog.DIRECTORY_NAME);
    return log.getLocalPath()
        .map(Files::isDirectory)
        .orElseGet(() -> DeltaSnapshot.hasVersion(log.listFiles()));
  }

  @Override
  public SourceTable resolveTable(SourceRequest request, SourceContext context) {
    Location table = findTable(request, context);
    OptionalLong version =
        request.pin().map(pin -> OptionalLong.of(Long.parseLong(pin))).orElse(request.snapshot());
    DeltaSnapshot loaded = DeltaSnapshot.load(table, version);
    if (request.snapshot().isPresent() && request.pin().isEmpty()) {
      // The log outlives the files that VACUUM removes.
      var _ = loaded.getStoredSizes();
    }
    List<SourceColumns.Declared> columns =
        loaded.snapshot().getSchema().fields().stream().map(KernelTypes::toColumn).toList();
    List<TableLayout.Partition> partitions =
        loaded.snapshot().getPartitionColumnNames().stream()
            .flatMap(key -> columns.stream().filter(each -> each.name().equalsIgnoreCase(key)))
            .map(key -> new TableLayout.Partition(TableLayout.Transform.IDENTITY, key.name(), 0))
            .toList();
    TableSchema schema = SourceColumns.buildSchema(request, columns, partitions);
    return new SourceTable(
        schema,
        new TableSnapshot.Delta(table, loaded.snapshot().getVersion()),
        DeltaFeatures.detectFeatures(loaded, schema),
        loaded.listFiles());
  }

  @Override
  public String getReaderName() {
    return "Delta Kernel for Java " + Meta.KERNEL_VERSION;
  }

  @Override
  public void readRows(
      SourceTable table,
      FileShard shard,
      SourceContext context,
      Consumer<List<@Nullable Object>> consumer) {
    KernelRowReader.readRows(loadSnapshot(table), table.schema(), shard, consumer);
  }

  @Override
  public TableClone createClone(SourceTable table, Location directory, SourceContext context) {
    return DeltaClone.create(loadSnapshot(table), directory, table.getName());
  }

  private static DeltaSnapshot loadSnapshot(SourceTable table) {
    TableSnapshot.Delta pinned = (TableSnapshot.Delta) table.snapshot();
    return DeltaSnapshot.load(pinned.location(), OptionalLong.of(pinned.version()));
  }

  private Location findTable(SourceRequest request, SourceContext context) {
    return switch (request.address()) {
      case SourceRequest.AtPath(Location location) -> {
        if (!isTable(location)) {
          throw new UsageException(location.getAddress() + describeMissingTable(location));
        }
        yield location;
      }
      case SourceRequest.InCatalog(CatalogConfig catalog, String name) -> {
        SourceAddresses.checkNotSimulated(catalog);
        Location location =
            catalog.getWarehouse(context.workDirectory()).resolve(name.replace('.', '/'));
        if (!isTable(location)) {
          throw new UsageException(
              "The catalog %s has no table %s: %s has no _delta_log."
                  .formatted(catalog.name(), name, location.getAddress()));
        }
        yield location;
      }
    };
  }

  private String describeMissingTable(Location location) {
    return Stream.iterate(
            location.getParent(), Optional::isPresent, each -> each.flatMap(Location::getParent))
        .flatMap(Optional::stream)
        .filter(this::isReadableTable)
        .findFirst()
        .map(table ->
            " is inside the Delta table %s. Name the table's directory."
                .formatted(table.getAddress()))
        .orElse(" is not a Delta table: it has no _delta_log.");
  }

  /** The credentials may not allow a listing above the user's path. */
  private boolean isReadableTable(Location location) {
    try {
      return isTable(location);
    } catch (LakemarkException _) {
      return false;
    }
  }
}
