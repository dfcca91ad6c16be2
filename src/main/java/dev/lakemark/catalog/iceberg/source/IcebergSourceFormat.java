package dev.lakemark.catalog.iceberg.source;

import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.source.FileShard;
import dev.lakemark.spi.source.SourceContext;
import dev.lakemark.spi.source.SourceFormat;
import dev.lakemark.spi.source.SourceRequest;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.spi.storage.Location;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.IcebergBuild;
import org.jspecify.annotations.Nullable;

/** Users' Iceberg tables, by path or through a catalog. */
public final class IcebergSourceFormat implements SourceFormat {
  @Override
  public TableFormat getTableFormat() {
    return TableFormat.ICEBERG;
  }

  @Override
  public boolean isTable(Location location) {
    return MetadataDirectory.isMetadataFile(location.getAddress())
        || !new MetadataDirectory(location).isEmpty();
  }

  /** Returns the newest metadata file if the directory does not identify the current one. */
  @Override
  public Location suggestAddress(Location table) {
    MetadataDirectory directory = new MetadataDirectory(table);
    List<Location> newestFiles = directory.listNewestFiles();
    return newestFiles.size() == 1 && directory.findCurrentFile().isEmpty()
        ? newestFiles.getFirst()
        : table;
  }

  @Override
  public SourceTable resolveTable(SourceRequest request, SourceContext context) {
    return IcebergTableResolver.resolveTable(request, context.workDirectory());
  }

  @Override
  public String getReaderName() {
    return "Iceberg Java " + IcebergBuild.version();
  }

  @Override
  public void readRows(
      SourceTable table,
      FileShard shard,
      SourceContext context,
      Consumer<List<@Nullable Object>> consumer) {
    try (OpenSnapshot source = OpenSnapshot.open(table)) {
      RowReader.readRows(source, table.schema().getColumnNames(), shard, consumer);
    }
  }

  @Override
  public TableClone createClone(SourceTable table, Location directory, SourceContext context) {
    try (OpenSnapshot source = OpenSnapshot.open(table)) {
      return TableCloner.createClone(source, table.getName(), directory);
    }
  }
}
