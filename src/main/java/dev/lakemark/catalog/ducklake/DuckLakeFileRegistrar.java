package dev.lakemark.catalog.ducklake;

import static dev.lakemark.spi.Sql.quoteIdentifier;
import static dev.lakemark.spi.Sql.quoteLiteral;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakemark.catalog.TableDirectory;
import dev.lakemark.spi.Sql;
import dev.lakemark.spi.catalog.FileRegistrar;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.engine.LazyConnection;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.SimulatedLocation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.DataFile;

/**
 * Registers files with {@code ducklake_add_data_files}, which takes the statistics from their
 * footers and the partition values from their paths.
 */
final class DuckLakeFileRegistrar implements FileRegistrar {
  private final NamespaceHandle.DuckLake handle;
  private final LazyConnection connection;
  private final String tableName;
  private final Location directory;

  /** Whether the files are registered under another data path than the namespace's. */
  private final boolean needsOwnConnection;

  /** Creates {@code table}, which no engine does in this format until it has rows to write. */
  DuckLakeFileRegistrar(
      NamespaceHandle.DuckLake original, LazyConnection connection, TableSchema table) {
    handle = bypassSimulatedStore(original);
    needsOwnConnection = !handle.equals(original);
    this.connection = connection;
    tableName = table.name();
    directory = handle.dataLocation().resolve(handle.schema()).resolve(tableName);
    String relation = "lake." + quoteIdentifier(handle.schema()) + "." + quoteIdentifier(tableName);
    String columns =
        Sql.formatColumns(
            table, column -> quoteIdentifier(column.name()) + " " + Sql.formatType(column.type()));
    Session session = connection.connect(original).getSession();
    session.execute("create table %s (%s)".formatted(relation, columns));
    List<String> keys = table.layout().getIdentityPartitionColumns();
    if (!keys.isEmpty()) {
      String list = keys.stream().map(Sql::quoteIdentifier).collect(joining(", "));
      session.execute("alter table %s set partitioned by (%s)".formatted(relation, list));
    }
    if (needsOwnConnection) {
      connection.disconnect();
    }
  }

  /** DuckLake stores paths relative to the data path, so the backing files are equivalent. */
  private static NamespaceHandle.DuckLake bypassSimulatedStore(NamespaceHandle.DuckLake handle) {
    return handle.dataLocation() instanceof SimulatedLocation bucket
        ? new NamespaceHandle.DuckLake(
            handle.metadata(),
            bucket.getBackingLocation(),
            handle.schema(),
            handle.inliningRowLimit(),
            handle.readOnly(),
            /* overrideDataPath= */ true)
        : handle;
  }

  @Override
  public void writeFile(String path, byte[] content) {
    new TableDirectory(directory).writeFile(path, content);
  }

  @Override
  public void cloneFile(String path, Location source, long byteCount) {
    new TableDirectory(directory).cloneFile(path, source, byteCount);
  }

  @Override
  public void commitFiles(List<DataFile> files) {
    var namesByDirectory =
        files.stream()
            .map(DataFile::path)
            .collect(groupingBy(FilenameUtils::getPath, LinkedHashMap::new, toSet()));
    List<String> globs = new ArrayList<>();
    namesByDirectory.forEach((prefix, paths) -> globs.addAll(toGlobs(prefix, paths)));
    executeOnOneThread(
        "call ducklake_add_data_files('lake', %s, [%s], schema => %s)"
            .formatted(
                quoteLiteral(tableName),
                globs.stream().map(Sql::quoteLiteral).collect(joining(", ")),
                quoteLiteral(handle.schema())));
  }

  /** With local files, scheduling each footer's task costs more than a second thread gains. */
  private void executeOnOneThread(String statement) {
    Session session = connection.connect(handle).getSession();
    if (directory.getLocalPath().isEmpty()) {
      session.execute(statement);
      return;
    }
    long threadCount = session.execute("select current_setting('threads')").getLong(0, 0);
    session.execute("set threads = 1");
    try {
      session.execute(statement);
    } finally {
      session.execute("set threads = " + threadCount);
    }
  }

  /** DuckLake runs one query per glob, so a whole directory gets a single one. */
  private List<String> toGlobs(String prefix, Set<String> paths) {
    String root = Sql.escapeGlob(directory.getAddress()) + "/";
    Location parent = prefix.isEmpty() ? directory : directory.resolve(StringUtils.chop(prefix));
    return parent.listFiles().stream().allMatch(file -> paths.contains(prefix + file.path()))
        ? List.of(root + Sql.escapeGlob(prefix) + "*")
        : paths.stream().sorted().map(path -> root + Sql.escapeGlob(path)).toList();
  }

  /** Later statements need a connection with the original data path. */
  @Override
  public void close() {
    if (needsOwnConnection) {
      connection.disconnect();
    }
  }
}
