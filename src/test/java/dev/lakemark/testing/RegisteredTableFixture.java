package dev.lakemark.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.OwnershipMarker;
import dev.lakemark.catalog.state.NamespaceSpec;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.catalog.Catalog;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.catalog.Savepoint;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.engine.Capability.QueryWrites;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.suite.metadata.EventStatements;
import dev.lakemark.suite.metadata.EventTable;
import dev.lakemark.suite.metadata.MetadataSuite;
import dev.lakemark.verify.compare.ExpectedResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A namespace for the metadata suite's table of 50 files, opened with a real engine. */
public final class RegisteredTableFixture implements AutoCloseable {
  public static final MetadataSuite SUITE = new MetadataSuite(new EventTable(50));
  private static final List<String> TABLES = List.of("events");

  private final CatalogConfig config;
  private final Catalog catalog;
  private final Engine engine;
  private final ManagedNamespace namespace;
  private final NamespaceSpec spec =
      new NamespaceSpec(SUITE, SUITE.getTables(), ScaleFactor.ONE, "rows", "generator", "", false);

  public RegisteredTableFixture(String engineName, String catalogYaml, Path workDirectory) {
    config =
        CatalogConfig.of(new ConfigFile("tested", ConfigSection.parse("tested.yml", catalogYaml)));
    catalog = config.factory().create(config, workDirectory);
    engine = SharedEngines.getEngine(engineName, config);
    namespace = ManagedNamespace.open(catalog, "registered", () -> engine);
  }

  public ManagedNamespace getNamespace() {
    return namespace;
  }

  public NamespaceSpec getSpec() {
    return spec;
  }

  /** Claims {@code table}, which the caller then creates. */
  public void beginLoad(String table) {
    Map<String, Long> rowCounts = Map.of(table, SUITE.table().getRowCount());
    namespace.beginLoad(
        OwnershipMarker.create(
            SUITE.getName(), ScaleFactor.ONE, "rows", "generator", "", rowCounts, false));
  }

  /** Loads, queries, appends, restores and drops. {@code files} contains all table files. */
  public void checkLifeCycle(Location files) {
    String codec = config.getWriteSettings().compression();
    spec.getLoader()
        .loadTables(
            spec,
            namespace,
            () -> fail("The suite has no dataset."),
            config.getWriteSettings(),
            ProgressListener.SILENT);
    assertThat(spec.findReloadReason(namespace)).isEmpty();
    assertThat(namespace.sampleCodecs(TABLES)).containsExactly(codec);
    assertThat(listWrongQueries()).isEmpty();

    Savepoint savepoint = namespace.createSavepoint(0, "", TABLES);
    List<String> storedFiles = listTableFiles(files);
    EventStatements statements = SUITE.getStatements();
    spec.loadMetadata(namespace);
    assertThat(isWrong(statements.getAppendCheck())).isTrue();
    namespace
        .getConnection()
        .getCapability(QueryWrites.class)
        .appendRows(SUITE.table().schema(), getSql(statements.getAppendSource()));
    namespace.getConnection().registerTables(SUITE.getTables());
    assertThat(isWrong(statements.getAppendCheck())).isFalse();

    assertThat(namespace.restore(savepoint)).isTrue();
    assertThat(listTableFiles(files)).isEqualTo(storedFiles);
    assertThat(spec.findReloadReason(namespace)).isEmpty();
    assertThat(isWrong(statements.getAppendCheck())).isTrue();

    namespace.drop();
    assertThat(listTableFiles(files)).isEmpty();
  }

  /** Returns the names of the suite's queries whose results differ from the expected ones. */
  public List<String> listWrongQueries() {
    return SUITE.getQueries(ScaleFactor.ONE).stream()
        .filter(this::isWrong)
        .map(Query::name)
        .toList();
  }

  private boolean isWrong(Query query) {
    QueryResult actual = namespace.getConnection().getSession().execute(getSql(query));
    QueryResult expected = SUITE.getStatements().getExpectedResult(query, actual);
    return ExpectedResult.of(expected).findDifference(actual).isPresent();
  }

  private String getSql(Query query) {
    return engine.rewriteSql(query.loadSql(List.of()), SUITE.getTables());
  }

  /** Omits Iceberg's metadata directory, to which a rollback adds files. */
  private static List<String> listTableFiles(Location files) {
    return files.listFiles().stream()
        .map(Location.Entry::path)
        .filter(path -> path.matches(".*\\.parquet|.*/_delta_log/.+"))
        .sorted()
        .toList();
  }

  @Override
  public void close() {
    try (catalog) {
      namespace.close();
    }
  }
}
