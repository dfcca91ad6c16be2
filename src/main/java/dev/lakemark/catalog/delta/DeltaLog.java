package dev.lakemark.catalog.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.annotations.SerializedName;
import dev.lakemark.io.Json;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.SimulatedLocation;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A table's {@code _delta_log}. Lakemark writes the first commit, and registers files. */
record DeltaLog(Location table) {
  static final String DIRECTORY_NAME = "_delta_log";
  static final String DELETION_VECTORS = "delta.enableDeletionVectors";
  private static final Pattern COMMIT = Pattern.compile("\\d{20}\\.json");

  private static final Pattern VERSION_FILE = Pattern.compile("\\d{20}\\..*");
  private static final int VERSION_LENGTH = 20;

  /** The file actions of a commit. A delete removes a file and adds it again with a vector. */
  record FileChanges(List<AddAction> added, List<String> removedPaths) {}

  private record Action(@Nullable AddAction add, @Nullable RemoveAction remove) {}

  private record RemoveAction(String path) {}

  record AddAction(
      String path, long size, @SerializedName("deletionVector") @Nullable DeletionVector vector) {}

  record DeletionVector(
      @SerializedName("pathOrInlineDv") String path, @SerializedName("sizeInBytes") long size) {}

  /** Creates the empty table, which DuckDB cannot do. */
  void create(TableSchema schema, Map<String, String> configuration) {
    create(schema, configuration, "");
  }

  void create(TableSchema schema, Map<String, String> configuration, String description) {
    Map<String, Object> protocol = createProtocol(schema, configuration);
    var fields = schema.columns().stream().map(DeltaLog::toStructField).toList();
    Map<String, Object> metadata =
        Map.of(
            "id",
            UUID.randomUUID().toString(),
            "description",
            description,
            "format",
            Map.of("provider", "parquet", "options", Map.of()),
            "schemaString",
            Json.toLine(Map.of("type", "struct", "fields", fields)),
            "partitionColumns",
            schema.layout().getIdentityPartitionColumns(),
            "configuration",
            configuration,
            "createdTime",
            System.currentTimeMillis());
    String commit =
        Json.toLine(Map.of("protocol", protocol))
            + "\n"
            + Json.toLine(Map.of("metaData", metadata));
    Location file = getCommitFile(0);
    if (file instanceof SimulatedLocation object) {
      // A timed load pays for this commit, as it does on S3.
      object.putObject(object.store().getEngineS3Config(), (commit + "\n").getBytes(UTF_8));
    } else {
      file.writeString(commit + "\n");
    }
  }

  /** Returns -1 if the log has no commit. */
  long getLatestVersion() {
    List<String> commits = listCommits();
    return commits.isEmpty() ? -1 : parseVersion(commits.getLast());
  }

  /**
   * Lists the active files. A log with all of its commits is replayed here, because Delta Kernel
   * would add the start-up of Hadoop and Log4j to every DuckDB run.
   */
  Collection<AddAction> readActiveFiles() {
    List<String> commits = listCommits();
    boolean isComplete = commits.isEmpty() || parseVersion(commits.getLast()) == commits.size() - 1;
    return isComplete ? replayCommits(commits.size()) : KernelLogReader.readActiveFiles(table);
  }

  TableFiles listFiles() {
    return TableFiles.concat(readActiveFiles().stream().map(this::toTableFiles).toList());
  }

  /** Returns empty if the log has no commit file for {@code version}. */
  Optional<FileChanges> readFileChanges(long version) {
    return getCommitFile(version).readString().map(DeltaLog::parseFileChanges);
  }

  Location getCommitFile(long version) {
    String name = StringUtils.leftPad(Long.toString(version), VERSION_LENGTH, '0') + ".json";
    return table.resolve(DIRECTORY_NAME + "/" + name);
  }

  /** Returns the total size of each version's commit, checksum and checkpoint files. */
  NavigableMap<Long, Long> getLogBytesByVersion() {
    NavigableMap<Long, Long> sizes = new TreeMap<>();
    for (Location.Entry file : table.resolve(DIRECTORY_NAME).listFiles()) {
      if (VERSION_FILE.matcher(file.path()).matches()) {
        sizes.merge(parseVersion(file.path()), file.bytes(), Long::sum);
      }
    }
    return sizes;
  }

  private static FileChanges parseFileChanges(String commit) {
    List<Action> actions =
        commit
            .lines()
            .filter(line -> !line.isBlank())
            .map(line -> Json.parse(line, Action.class))
            .toList();
    return new FileChanges(
        actions.stream().map(Action::add).filter(Objects::nonNull).toList(),
        actions.stream()
            .map(Action::remove)
            .filter(Objects::nonNull)
            .map(RemoveAction::path)
            .toList());
  }

  private Collection<AddAction> replayCommits(int commitCount) {
    Map<String, AddAction> activeFiles = new LinkedHashMap<>();
    for (int version = 0; version < commitCount; version++) {
      readFileChanges(version)
          .ifPresent(changes -> {
            changes.removedPaths().forEach(activeFiles::remove);
            changes.added().forEach(file -> activeFiles.put(file.path(), file));
          });
    }
    return activeFiles.values();
  }

  private List<String> listCommits() {
    return table.resolve(DIRECTORY_NAME).listFiles().stream()
        .map(Location.Entry::path)
        .filter(COMMIT.asMatchPredicate())
        .sorted()
        .toList();
  }

  static long parseVersion(String commit) {
    return Long.parseLong(commit.substring(0, commit.indexOf('.')));
  }

  /** A deletion vector counts as one delete file, although vectors may share a file. */
  private TableFiles toTableFiles(AddAction file) {
    List<String> dataFiles = List.of(table.resolve(URI.create(file.path()).getPath()).getAddress());
    DeletionVector vector = file.vector();
    return vector == null
        ? new TableFiles(dataFiles, List.of(), file.size())
        : new TableFiles(dataFiles, List.of(vector.path()), file.size() + vector.size());
  }

  private static Map<String, Object> toStructField(Column column) {
    return Map.of(
        "name",
        column.name(),
        "type",
        toDeltaType(column.type()),
        "nullable",
        true,
        "metadata",
        Map.of());
  }

  private static Object toDeltaType(ColumnType type) {
    return switch (type.kind()) {
      case BIGINT -> "long";
      case SMALLINT -> "short";
      case DECIMAL -> "decimal(%s,%s)".formatted(type.precision(), type.scale());
      case TIMESTAMP -> "timestamp_ntz";
      case TEXT -> "string";
      case INTEGER, FLOAT, DOUBLE, BOOLEAN, DATE, BINARY ->
          type.kind().name().toLowerCase(Locale.ROOT);
      case LIST ->
          Map.of(
              "type",
              "array",
              "elementType",
              toDeltaType(type.getElementType()),
              "containsNull",
              true);
      case MAP ->
          Map.of(
              "type",
              "map",
              "keyType",
              toDeltaType(type.getKeyType()),
              "valueType",
              toDeltaType(type.getValueType()),
              "valueContainsNull",
              true);
      case STRUCT ->
          Map.of(
              "type",
              "struct",
              "fields",
              type.children().stream().map(DeltaLog::toStructField).toList());
    };
  }

  private static Map<String, Object> createProtocol(
      TableSchema schema, Map<String, String> configuration) {
    List<String> readerFeatures = new ArrayList<>();
    if (Boolean.parseBoolean(configuration.get(DELETION_VECTORS))) {
      readerFeatures.add("deletionVectors");
    }
    if (schema.columns().stream()
        .anyMatch(column -> column.type().contains(ColumnType.Kind.TIMESTAMP))) {
      readerFeatures.add("timestampNtz");
    }
    List<String> writerFeatures = new ArrayList<>(readerFeatures);
    if (Boolean.parseBoolean(configuration.get("delta.enableChangeDataFeed"))) {
      writerFeatures.add("changeDataFeed");
    }
    if (Boolean.parseBoolean(configuration.get("delta.appendOnly"))) {
      writerFeatures.add("appendOnly");
    }
    Map<String, Object> protocol = new LinkedHashMap<>();
    protocol.put("minReaderVersion", readerFeatures.isEmpty() ? 1 : 3);
    protocol.put("minWriterVersion", writerFeatures.isEmpty() ? 2 : 7);
    if (!readerFeatures.isEmpty()) {
      protocol.put("readerFeatures", readerFeatures);
    }
    if (!writerFeatures.isEmpty()) {
      protocol.put("writerFeatures", writerFeatures);
    }
    return protocol;
  }
}
