package dev.lakemark.catalog.ducklake;

import static dev.lakemark.spi.Sql.quoteIdentifier;
import static dev.lakemark.spi.Sql.quoteLiteral;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.NewerFormatException;
import dev.lakemark.catalog.TableDirectory;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.catalog.CommitHistory;
import dev.lakemark.spi.catalog.FileRegistrar;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.NamespaceOperations;
import dev.lakemark.spi.catalog.Savepoint;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.LazyConnection;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.spi.table.TableSchema;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.Strings;

/**
 * A schema of a DuckLake, managed through the engine's session because a metadata file allows only
 * one client. The marker is a comment on an empty table, so it is stored in the metadata.
 */
record DuckLakeNamespaceOperations(
    NamespaceHandle.DuckLake handle,
    MetadataDatabase metadata,
    Map<String, String> options,
    LazyConnection connection)
    implements NamespaceOperations {
  /** The errors for a file that a newer DuckDB created or upgraded, and for a newer DuckLake. */
  private static final Pattern NEWER_FORMAT_ERROR =
      Pattern.compile(
          "created with an? newer version of DuckDB|lower than what the database itself uses"
              + "|Only DuckLake versions|catalog version is 1\\.[1-9]");

  @Override
  public NamespaceHandle getHandle() {
    return handle;
  }

  @Override
  public Optional<Location> getDirectory() {
    return Optional.of(getSchemaDirectory());
  }

  @Override
  public String getTableId(String table) {
    return String.join(",", queryStrings(buildEntryQuery("id", table)));
  }

  /** The creating snapshot may have expired. The next one is then an upper bound. */
  @Override
  public long getChangeTimeMillis(String table) {
    String creationTime =
        "(select min(epoch_ms(snapshot_time)) from ducklake_snapshots('lake') where snapshot_id >= begin_snapshot)";
    return queryStrings(buildEntryQuery(creationTime, table)).stream()
        .mapToLong(Long::parseLong)
        .reduce(NamespaceOperations.super.getChangeTimeMillis(table), Math::max);
  }

  /** Selects {@code expression} from the metadata row of the table or view {@code table}. */
  private String buildEntryQuery(String expression, String table) {
    return """
    select %s from (
      select table_uuid::varchar as id, table_id, table_name as name, schema_id,
        begin_snapshot, end_snapshot
      from __ducklake_metadata_lake.ducklake_table
      union all select view_uuid::varchar, view_id, view_name, schema_id, begin_snapshot, end_snapshot
      from __ducklake_metadata_lake.ducklake_view)
    where end_snapshot is null and lower(name) = lower(%s) and schema_id in (
      select schema_id from __ducklake_metadata_lake.ducklake_schema
      where lower(schema_name) = %s)
    """
        .formatted(expression, quoteLiteral(table), quoteLiteral(handle.schema()));
  }

  @Override
  public boolean exists() {
    // Files in the schema's directory may be a user's, even if this metadata does not list them.
    return listSchemas().contains(handle.schema()) || !getSchemaDirectory().listFiles().isEmpty();
  }

  @Override
  public Optional<String> readMarker() {
    String sql =
        "select comment from duckdb_tables() where %s and table_name = '%s'"
            .formatted(getSchemaPredicate(), MARKER_NAME);
    return queryStrings(sql).stream().findFirst();
  }

  @Override
  public void writeMarker(String text) {
    connection.setQueryOnly(false);
    boolean isNew = readMarker().isEmpty();
    metadata.prepareForCreation(getSchemaDirectory());
    runSql(
        ("begin; create schema if not exists %1$s; create table if not exists %1$s.%2$s (unused"
                + " integer); comment on table %1$s.%2$s is %3$s; commit")
            .formatted(getQualifiedSchema(), MARKER_NAME, quoteLiteral(text)));
    if (isNew) {
      options.forEach(this::setOption);
    }
  }

  @Override
  public Set<String> listTables() {
    String sql =
        ("select lower(table_name) from duckdb_tables() where %1$s union"
                + " select lower(view_name) from duckdb_views() where %1$s")
            .formatted(getSchemaPredicate());
    Set<String> names = new TreeSet<>(queryStrings(sql));
    names.addAll(getSchemaDirectory().listChildNames());
    names.remove(MARKER_NAME);
    return names;
  }

  @Override
  public FileRegistrar openRegistrar(TableSchema table) {
    return new DuckLakeFileRegistrar(handle, connection, table);
  }

  /** On a simulated store, each registrar has a connection of its own. */
  @Override
  public void runInTransaction(Runnable registrations) {
    if (handle.dataLocation().findSimulatedStore().isPresent()) {
      registrations.run();
      return;
    }
    runSql("begin");
    try {
      registrations.run();
    } catch (RuntimeException e) {
      // Closing the session rolls back, even if its transaction is aborted.
      connection.disconnect();
      throw e;
    }
    runSql("commit");
  }

  @Override
  public TableFiles listFiles(String table) {
    QueryResult rows =
        runSql(
            ("select data_file, delete_file, data_file_size_bytes + coalesce(delete_file_size_bytes,"
                    + " 0) from ducklake_list_files('lake', %s, schema => %s)")
                .formatted(quoteLiteral(table), quoteLiteral(handle.schema())));
    List<String> dataFiles = new ArrayList<>();
    List<String> deleteFiles = new ArrayList<>();
    long bytes = 0;
    for (int row = 0; row < rows.getRowCount(); row++) {
      dataFiles.add(rows.getString(row, 0));
      if (rows.rows().get(row).get(1) != null) {
        deleteFiles.add(rows.getString(row, 1));
      }
      bytes += rows.getLong(row, 2);
    }
    return new TableFiles(dataFiles, deleteFiles, bytes);
  }

  @Override
  public Optional<CommitHistory> openHistory(String table) {
    Location directory = getSchemaDirectory().resolve(table);
    return queryStrings(buildEntryQuery("table_id", table)).stream()
        .findFirst()
        .map(tableId -> new DuckLakeHistory(this::runSql, tableId, directory));
  }

  @Override
  public String getCurrentVersion(String table) {
    return queryStrings("select id from ducklake_current_snapshot('lake')").getFirst();
  }

  /** Copies the whole metadata file, which is safe only if it holds no other tables. */
  @Override
  public void createSavepoint(Savepoint savepoint) {
    if (containsOnly(savepoint.versions().keySet())) {
      connection.disconnect();
      AtomicFiles.copy(metadata.getCheckpointedFile(), metadata.getCopy(savepoint));
    }
  }

  @Override
  public boolean restore(Savepoint savepoint) {
    if (!containsOnly(savepoint.versions().keySet())
        || !Files.exists(metadata.getCopy(savepoint))) {
      return false;
    }
    // Attaching replayed any WAL that a killed run left, and detaching checkpoints and removes it.
    connection.disconnect();
    AtomicFiles.copy(metadata.getCopy(savepoint), metadata.getCheckpointedFile());
    Set<String> referencedFiles =
        Set.copyOf(
            queryStrings(
                "select parse_filename(path) from __ducklake_metadata_lake.ducklake_data_file union"
                    + " select parse_filename(path) from __ducklake_metadata_lake.ducklake_delete_file"));
    long foundCount = 0;
    for (Location.Entry file : getSchemaDirectory().listFiles()) {
      if (referencedFiles.contains(FilenameUtils.getName(file.path()))) {
        foundCount++;
      } else if (TableDirectory.isGeneratedFor(savepoint, file.path())
          && FilenameUtils.getName(file.path()).startsWith("ducklake-")) {
        getSchemaDirectory().resolve(file.path()).delete();
      }
    }
    return foundCount == referencedFiles.size();
  }

  @Override
  public boolean containsOnly(Set<String> tables) {
    return metadata.dedicated()
        && listAllRelations().stream()
            .allMatch(name -> name.equals(MARKER_NAME) || tables.contains(name));
  }

  /** Returns the DuckLake's tables and views. Those of other schemas have qualified names. */
  private List<String> listAllRelations() {
    return queryStrings(
        """
        select lower(if(lower(table_schema) = %s, table_name, table_schema || '.' || table_name))
        from information_schema.tables where table_catalog = 'lake'
        """
            .formatted(quoteLiteral(handle.schema())));
  }

  @Override
  public List<RangeInputFile> openDataFiles(String table, List<String> addresses) {
    return new TableDirectory(getSchemaDirectory().resolve(table)).openDataFiles(addresses);
  }

  @Override
  public void dropTable(String table) {
    runSql("drop table if exists " + getQualifiedSchema() + "." + quoteIdentifier(table));
    // DuckLake's own cleanup is catalog-wide, and would affect other users' snapshots.
    new TableDirectory(getSchemaDirectory().resolve(table)).deleteGeneratedFiles();
  }

  @Override
  public void dropNamespace() {
    TableDirectory.deleteIfEmpty(getSchemaDirectory());
    runSql("use memory; drop schema " + getQualifiedSchema() + " cascade");
    if (metadata.dedicated() && listAllRelations().isEmpty()) {
      connection.disconnect();
      Directories.deleteRecursively(metadata.getSavepointDirectory());
      Directories.deleteRecursively(metadata.file().orElseThrow());
    }
  }

  private void setOption(String name, String value) {
    runSql(
        "call lake.set_option(%s, %s, schema => %s)"
            .formatted(quoteLiteral(name), quoteLiteral(value), quoteLiteral(handle.schema())));
  }

  private Location getSchemaDirectory() {
    return handle.dataLocation().resolve(handle.schema());
  }

  private String getQualifiedSchema() {
    return "lake." + quoteIdentifier(handle.schema());
  }

  private String getSchemaPredicate() {
    return "database_name = 'lake' and lower(schema_name) = " + quoteLiteral(handle.schema());
  }

  Set<String> listSchemas() {
    return new TreeSet<>(
        queryStrings(
            "select lower(schema_name) from duckdb_schemas() where database_name = 'lake'"));
  }

  /** Returns the first column of the result, or no values if the metadata is missing. */
  private List<String> queryStrings(String sql) {
    if (metadata.isMissing(getSchemaDirectory())) {
      return List.of();
    }
    try {
      return runSql(sql).rows().stream().map(row -> String.valueOf(row.getFirst())).toList();
    } catch (EngineException e) {
      // A read-only connection does not create the DuckLake in an empty database.
      if (Strings.CS.contains(e.getMessage(), "creating a new DuckLake is explicitly disabled")) {
        return List.of();
      }
      throw e;
    }
  }

  private QueryResult runSql(String sql) {
    try {
      return connection.connect(handle).getSession().execute(sql);
    } catch (EngineException e) {
      if (String.valueOf(e.getMessage()).contains("Could not set lock on file")) {
        throw ManagedNamespace.createInUseException(metadata.address());
      }
      if (NEWER_FORMAT_ERROR.matcher(String.valueOf(e.getMessage())).find()) {
        throw new NewerFormatException(
            ("A newer DuckDB wrote the DuckLake metadata of %s, and this version cannot read it."
                    + " Use the newer version in a run without Delta or Azure, use another catalog, or remove the namespace with lakemark clean.")
                .formatted(handle.schema()),
            e);
      }
      throw e;
    }
  }
}
