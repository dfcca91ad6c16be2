package dev.lakemark.catalog.ducklake;

import dev.lakemark.catalog.ducklake.DuckLakeTable.DataFile;
import dev.lakemark.catalog.ducklake.DuckLakeTable.StoredFile;
import dev.lakemark.catalog.ducklake.MetadataSession.Row;
import dev.lakemark.parquet.ParquetRecords;
import dev.lakemark.parquet.ParquetValues;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.spi.table.ColumnType;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Reads the live rows of one DuckLake data file with parquet-java. */
final class DuckLakeFileReader {
  /** Extracts one field's value from the group that contains it. */
  private interface FieldReader {
    @Nullable Object read(Group parent);
  }

  private final DuckLakeTable table;
  private final DataFile file;

  /** By field id, for a file that was added without field ids. */
  private final Map<Long, Row> nameMappings = new HashMap<>();

  DuckLakeFileReader(DuckLakeTable table, DataFile file) {
    this.table = table;
    this.file = file;
    long mappingId = file.data().row().getLong("mapping_id");
    if (mappingId >= 0) {
      table
          .metadata()
          .queryRows("select * from ducklake_name_mapping where mapping_id = " + mappingId)
          .forEach(row -> nameMappings.put(row.getLong("target_field_id"), row));
    }
  }

  /** Passes the open Parquet file to {@code action}, and names it in any failure. */
  static void readFile(StoredFile file, Consumer<ParquetFileReader> action) {
    try (ParquetFileReader reader =
        ParquetRecords.openFile(RangeInputFile.of(file.location(), file.getByteCount()))) {
      action.accept(reader);
    } catch (IOException | RuntimeException e) {
      throw new LakemarkException(
          "Cannot read the DuckLake file %s: %s"
              .formatted(file.location().getAddress(), ExceptionUtils.getRootCauseMessage(e)),
          e);
    }
  }

  void readRows(List<DuckLakeField> columns, Consumer<List<@Nullable Object>> consumer) {
    Roaring64NavigableMap hidden = DuckLakeDeletes.readHiddenPositions(file, table.snapshotId());
    file.inlinedDeletes().forEach(hidden::addLong);
    readFile(
        file.data(),
        reader -> {
          MessageType schema = reader.getFileMetaData().getSchema();
          List<Type> projection =
              columns.stream().flatMap(column -> findStored(schema, column).stream()).toList();
          List<FieldReader> readers = createReaders(schema, columns);
          long position = 0;
          for (Group row :
              ParquetRecords.readRecords(
                  reader, projection.isEmpty() ? List.of(schema.getType(0)) : projection)) {
            if (!hidden.contains(position++)) {
              consumer.accept(readFields(readers, row));
            }
          }
        });
  }

  private Optional<Type> findStored(GroupType parent, DuckLakeField field) {
    Row mapping = nameMappings.get(field.id());
    Predicate<Type> matches =
        nameMappings.isEmpty()
            ? type -> type.getId() != null && type.getId().intValue() == field.id()
            : type ->
                mapping != null
                    && !mapping.isTrue("is_partition")
                    && type.getName().equalsIgnoreCase(mapping.getString("source_name"));
    return parent.getFields().stream().filter(matches).findFirst();
  }

  private List<FieldReader> createReaders(GroupType parent, List<DuckLakeField> fields) {
    return fields.stream()
        .map(field ->
            findStored(parent, field)
                .map(stored -> createReader(stored, field))
                .orElseGet(() -> createConstantReader(field)))
        .toList();
  }

  /** A field that the file lacks has the value in its Hive path, or else its initial default. */
  private FieldReader createConstantReader(DuckLakeField field) {
    Row mapping = nameMappings.get(field.id());
    Optional<String> text = field.initialDefault();
    if (mapping != null && mapping.isTrue("is_partition")) {
      String key = "/" + mapping.getString("source_name") + "=";
      String path = FilenameUtils.separatorsToUnix(file.data().location().getAddress());
      text =
          Optional.of(StringUtils.substringBefore(StringUtils.substringAfterLast(path, key), '/'))
              .filter(value -> !value.matches("NULL|__HIVE_DEFAULT_PARTITION__"))
              .map(value -> URLDecoder.decode(value.replace("+", "%2B"), StandardCharsets.UTF_8));
    }
    Object value = field.parseValue(table.metadata(), text);
    return _ -> value;
  }

  private FieldReader createReader(Type stored, DuckLakeField field) {
    String name = stored.getName();
    if (stored.isPrimitive()) {
      return parent ->
          parent.getFieldRepetitionCount(name) == 0
              ? null
              : field.promoteValue(
                  ParquetValues.readValue(parent, stored.asPrimitiveType(), field.getType()));
    }
    FieldReader content = createGroupReader(stored.asGroupType(), field);
    return parent ->
        parent.getFieldRepetitionCount(name) == 0 ? null : content.read(parent.getGroup(name, 0));
  }

  private FieldReader createGroupReader(GroupType stored, DuckLakeField field) {
    if (field.getType().kind() == ColumnType.Kind.STRUCT) {
      List<FieldReader> readers = createReaders(stored, field.children());
      return group -> readFields(readers, group);
    }
    GroupType repeated = stored.getType(0).asGroupType();
    FieldReader first = createReader(repeated.getType(0), field.children().getFirst());
    if (field.getType().kind() == ColumnType.Kind.LIST) {
      return group -> streamRepetitions(group).map(first::read).toList();
    }
    FieldReader second = createReader(repeated.getType(1), field.children().getLast());
    return group -> {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      streamRepetitions(group).forEach(entry -> entries.put(first.read(entry), second.read(entry)));
      return entries;
    };
  }

  private static Stream<Group> streamRepetitions(Group group) {
    return IntStream.range(0, group.getFieldRepetitionCount(0))
        .mapToObj(index -> group.getGroup(0, index));
  }

  private static List<@Nullable Object> readFields(List<FieldReader> readers, Group group) {
    List<@Nullable Object> values = new ArrayList<>(readers.size());
    readers.forEach(reader -> values.add(reader.read(group)));
    return values;
  }
}
