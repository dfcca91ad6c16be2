package dev.lakemark.catalog.iceberg.source;

import com.google.common.collect.ImmutableList;
import dev.lakemark.spi.source.FileShard;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.data.DeleteFilter;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.DeleteCounter;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/**
 * Reads a snapshot's live rows with Iceberg's generic Java reader. {@code IcebergGenerics} is not
 * used, because it ignores the name mapping, and equality deletes on a dropped column fail in it.
 */
final class RowReader {
  private final Table table;
  private final Schema projection;
  private final Map<String, Long> fileSizes = new ConcurrentHashMap<>();
  private final Optional<NameMapping> nameMapping;

  private RowReader(OpenSnapshot source, List<String> columnNames) {
    table = source.table();
    projection =
        new Schema(columnNames.stream().map(source.getSchema().asStruct()::field).toList());
    nameMapping =
        Optional.ofNullable(table.properties().get(TableProperties.DEFAULT_NAME_MAPPING))
            .map(NameMappingParser::fromJson);
  }

  static void readRows(
      OpenSnapshot source,
      List<String> columnNames,
      FileShard shard,
      Consumer<List<@Nullable Object>> consumer) {
    TableScan scan = source.table().newScan();
    if (!source.isCurrent()) {
      scan = scan.useSnapshot(source.snapshot().orElseThrow().snapshotId());
    }
    RowReader reader = new RowReader(source, columnNames);
    try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
      for (FileScanTask task :
          shard.selectFiles(ImmutableList.copyOf(tasks), each -> each.file().location())) {
        reader.readFile(task, consumer);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the files of " + source.table().location(), e);
    }
  }

  private void readFile(FileScanTask task, Consumer<List<@Nullable Object>> consumer)
      throws IOException {
    task.deletes().forEach(file -> fileSizes.put(file.location(), file.fileSizeInBytes()));
    DeleteFilter<Record> deletes = new RecordDeleteFilter(task);
    var builder =
        FormatModelRegistry.<Record, Object>readBuilder(
                task.file().format(), Record.class, table.io().newInputFile(task.file()))
            .project(deletes.requiredSchema())
            .idToConstant(
                PartitionUtil.constantsMap(task, IdentityPartitionConverters::convertConstant));
    nameMapping.ifPresent(builder::withNameMapping);
    try (CloseableIterable<Record> records = deletes.filter(builder.build())) {
      records.forEach(record -> consumer.accept(convertStruct(projection.asStruct(), record)));
    }
  }

  /** Returns the field from the newest schema that has it, under a name that no column has. */
  private Types.@Nullable NestedField findEqualityField(int fieldId) {
    return table.schemas().values().stream()
        .sorted(Comparator.comparingInt(Schema::schemaId).reversed())
        .map(schema -> schema.findField(fieldId))
        .filter(Objects::nonNull)
        .findFirst()
        .map(field -> Types.NestedField.from(field).withName("lakemark_key_" + fieldId).build())
        .orElse(null);
  }

  /** A record has further fields after those of {@code type}, if its deletes need them. */
  private static List<@Nullable Object> convertStruct(Types.StructType type, Record record) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Types.NestedField field : type.fields()) {
      values.add(convertValue(field.type(), record.get(values.size())));
    }
    return values;
  }

  private static @Nullable Object convertValue(Type type, @Nullable Object value) {
    return switch (value) {
      case null -> null;
      case Record record -> convertStruct(type.asStructType(), record);
      case List<?> list -> {
        List<@Nullable Object> elements = new ArrayList<>();
        list.forEach(
            element -> elements.add(convertValue(type.asListType().elementType(), element)));
        yield elements;
      }
      case Map<?, ?> map -> {
        Types.MapType mapType = type.asMapType();
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        map.forEach((key, each) ->
            entries.put(
                convertValue(mapType.keyType(), key), convertValue(mapType.valueType(), each)));
        yield entries;
      }
      case ByteBuffer bytes -> ByteBuffers.toByteArray(bytes);
      case OffsetDateTime time -> time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
      // A column's default value arrives in Iceberg's internal representation.
      case Integer days when type instanceof Types.DateType -> DateTimeUtil.dateFromDays(days);
      case Long micros when type instanceof Types.TimestampType ->
          DateTimeUtil.timestampFromMicros(micros);
      default -> value;
    };
  }

  private final class RecordDeleteFilter extends DeleteFilter<Record> {
    private final InternalRecordWrapper wrapper;

    RecordDeleteFilter(FileScanTask task) {
      super(
          task.file().location(),
          task.deletes(),
          RowReader.this::findEqualityField,
          projection,
          new DeleteCounter(),
          /* needRowPosCol= */ true);
      wrapper = new InternalRecordWrapper(requiredSchema().asStruct());
    }

    @Override
    protected StructLike asStructLike(Record record) {
      return wrapper.wrap(record);
    }

    @Override
    protected InputFile getInputFile(String location) {
      return table.io().newInputFile(location, Objects.requireNonNull(fileSizes.get(location)));
    }
  }
}
