package dev.lakemark.catalog.iceberg;

import dev.lakemark.catalog.TableDirectory;
import dev.lakemark.spi.catalog.FileRegistrar;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.RangeInputFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UnicodeUtil;

/**
 * Registers files by appending manifests.
 *
 * @param backingDirectory the table's directory, if its files are on this machine
 */
record IcebergFileRegistrar(Table table, Optional<Location> backingDirectory)
    implements FileRegistrar {
  private static final String DATA_DIRECTORY = "data/";

  /** Each read of a source in an object store is one request. */
  private static final int UPLOAD_BUFFER_BYTES = 1 << 20;

  /** The length of string bounds under Iceberg's default metrics mode, {@code truncate(16)}. */
  private static final int MAX_BOUND_LENGTH = 16;

  /** Without a backing directory, only the table's FileIO has the credentials of its storage. */
  @Override
  public void writeFile(String path, byte[] content) {
    if (backingDirectory.isPresent()) {
      new TableDirectory(backingDirectory.get()).writeFile(DATA_DIRECTORY + path, content);
      return;
    }
    uploadFile(path, () -> new ByteArrayInputStream(content));
  }

  @Override
  public void cloneFile(String path, Location source, long byteCount) {
    if (backingDirectory.isPresent()) {
      new TableDirectory(backingDirectory.get())
          .cloneFile(DATA_DIRECTORY + path, source, byteCount);
    } else {
      uploadFile(path, RangeInputFile.of(source, byteCount)::newStream);
    }
  }

  private void uploadFile(String path, Supplier<InputStream> content) {
    try (InputStream in = content.get();
        OutputStream out = table.io().newOutputFile(getAddress(path)).createOrOverwrite()) {
      IOUtils.copy(in, out, UPLOAD_BUFFER_BYTES);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + getAddress(path), e);
    }
  }

  @Override
  public void commitFiles(List<DataFile> files) {
    Transaction transaction = table.newTransaction();
    if (!table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)) {
      // Readers need a name mapping for a file that has no field ids.
      String mapping = NameMappingParser.toJson(MappingUtil.create(table.schema()));
      transaction.updateProperties().set(TableProperties.DEFAULT_NAME_MAPPING, mapping).commit();
    }
    AppendFiles append = transaction.newFastAppend();
    for (DataFile file : files) {
      var builder =
          DataFiles.builder(table.spec())
              .withPath(getAddress(file.path()))
              .withFormat(FileFormat.PARQUET)
              .withFileSizeInBytes(file.byteCount())
              .withMetrics(toMetrics(file));
      List<String> partitionValues =
          table.spec().fields().stream()
              .map(field -> table.schema().findColumnName(field.sourceId()))
              .map(column -> file.getPartitionValue(column).toString())
              .toList();
      append.appendFile(
          (partitionValues.isEmpty() ? builder : builder.withPartitionValues(partitionValues))
              .build());
    }
    append.commit();
    transaction.commitTransaction();
  }

  private String getAddress(String path) {
    return backingDirectory
        .map(directory -> directory.resolve(DATA_DIRECTORY + path).getAddress())
        .orElseGet(() -> table.locationProvider().newDataLocation(path));
  }

  private Metrics toMetrics(DataFile file) {
    Map<Integer, Long> valueCounts = new HashMap<>();
    Map<Integer, Long> nullCounts = new HashMap<>();
    Map<Integer, ByteBuffer> lowerBounds = new HashMap<>();
    Map<Integer, ByteBuffer> upperBounds = new HashMap<>();
    file.statistics()
        .forEach((column, statistics) -> {
          Types.NestedField field = table.schema().findField(column);
          valueCounts.put(field.fieldId(), file.rowCount());
          nullCounts.put(field.fieldId(), statistics.nullCount());
          Object min = statistics.min();
          Object max = statistics.max();
          if (min instanceof String minText && max instanceof String maxText) {
            min = UnicodeUtil.truncateStringMin(minText, MAX_BOUND_LENGTH);
            max =
                Objects.requireNonNullElse(
                    UnicodeUtil.truncateStringMax(maxText, MAX_BOUND_LENGTH), maxText);
          }
          lowerBounds.put(field.fieldId(), encodeBound(field, min));
          upperBounds.put(field.fieldId(), encodeBound(field, max));
        });
    return new Metrics(
        file.rowCount(), null, valueCounts, nullCounts, null, lowerBounds, upperBounds);
  }

  private static ByteBuffer encodeBound(Types.NestedField field, Object bound) {
    Object value =
        switch (bound) {
          case String text -> text;
          case LocalDateTime time -> DateTimeUtil.microsFromTimestamp(time);
          default -> Conversions.fromPartitionString(field.type(), bound.toString());
        };
    return Conversions.toByteBuffer(field.type(), value);
  }
}
