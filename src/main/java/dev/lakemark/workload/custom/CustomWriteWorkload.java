package dev.lakemark.workload.custom;

import static java.util.Objects.requireNonNull;

import dev.lakemark.catalog.state.ClonedTable;
import dev.lakemark.catalog.state.UnsupportedWriteException;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.dataset.custom.WriteStatement;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.config.KnownNames;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.engine.WriteRequest;
import dev.lakemark.spi.explain.ExecutedStatement;
import dev.lakemark.spi.explain.StatementLog;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.sql.SqlToken;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.verify.VerificationQuery;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.Phase;
import dev.lakemark.workload.PhasedWorkload;
import dev.lakemark.workload.QueryPhases;
import dev.lakemark.workload.StepId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.lang3.StringUtils;

/** Times one of a suite's writes, on a clone of its target or on a copy that is restored. */
public final class CustomWriteWorkload extends PhasedWorkload {
  @Override
  public List<VerificationQuery> listVerificationQueries(BenchmarkCase benchmarkCase) {
    return List.of(getVerificationQuery(benchmarkCase));
  }

  @Override
  public List<Query> listStatements(BenchmarkCase benchmarkCase) {
    return List.of(findWrite(benchmarkCase));
  }

  @Override
  public List<Query> listSelectableStatements(Suite suite, ScaleFactor scale) {
    return suite.getWrites();
  }

  @Override
  public String getStatementsKey() {
    return "writes";
  }

  /** Returns the write's name, since support differs between a suite's writes. */
  @Override
  public String formatKind(BenchmarkCase benchmarkCase) {
    return benchmarkCase.getMethodName();
  }

  @Override
  public Optional<String> checkSupport(BenchmarkCase benchmarkCase) {
    BenchmarkTarget target = benchmarkCase.target();
    WriteStatement statement = loadStatement(benchmarkCase);
    if (target.options().skipDatagen()) {
      return Optional.of(BenchmarkCase.SKIP_DATAGEN_REASON);
    }
    return findSource(benchmarkCase, statement)
        .map(source -> checkCloneSupport(benchmarkCase, statement, source))
        .orElseGet(() -> checkCopySupport(target, statement));
  }

  private static Optional<String> checkCloneSupport(
      BenchmarkCase benchmarkCase, WriteStatement statement, SourceTable source) {
    EngineConfig engine = benchmarkCase.target().engine();
    if (source.isPlainFiles()) {
      return Optional.of(
          "%s is plain files, which no statement can change; name a catalog with a table format"
              .formatted(source.getName()));
    }
    if (!engine.factory().isLocal(engine)) {
      return Optional.of("only an engine on this machine can write to a clone");
    }
    List<SourceTable> tables = benchmarkCase.getSuite().getSourceTables();
    EngineConfig reference = StateVerifier.loadReferenceConfig(benchmarkCase.target());
    Optional<String> unreadable = reference.resolveForTables(tables).checkSourceSupport(tables);
    if (unreadable.isPresent()) {
      return Optional.of("no expected state can be computed, because " + unreadable.get());
    }

    var request =
        new WriteRequest(
            statement.form(),
            source.getFormat(),
            !source.schema().layout().partitions().isEmpty(),
            source.features());
    Optional<String> reason = engine.factory().checkWriteSupport(engine, request);
    if (reason.isEmpty()) {
      // Rejects a missing or invalid clone_path before any work.
      var _ = selectCloneParent(benchmarkCase, source);
    }
    return reason;
  }

  private static Optional<String> checkCopySupport(
      BenchmarkTarget target, WriteStatement statement) {
    var request =
        new WriteRequest(
            statement.form(),
            target.catalogConfig().factory().getTableFormat(),
            !target.catalogConfig().getTableLayout(statement.table()).partitions().isEmpty(),
            Set.of());
    // An engine without several sessions lacks CHANGE, but checks the write mode for MERGE.
    boolean isInsert = statement.form().kind() == WriteRequest.Kind.INSERT;
    return target
        .engine()
        .factory()
        .checkWriteSupport(target.engine(), request)
        .or(() -> target.checkSupport(isInsert ? Operation.LOAD : Operation.MERGE));
  }

  @Override
  protected Iteration prepareIteration(BenchmarkCase benchmarkCase, QueryPhases queries) {
    WriteStatement statement = loadStatement(benchmarkCase);
    Engine engine = queries.getEngine();
    Optional<SourceTable> source = findSource(benchmarkCase, statement);
    TableFormat format =
        source
            .map(SourceTable::getFormat)
            .orElseGet(() -> benchmarkCase.target().catalogConfig().factory().getTableFormat());
    var expected =
        benchmarkCase
            .suiteData()
            .getExpectedResults()
            .getExpectedResult(getVerificationQuery(benchmarkCase));
    var verifier = new StateVerifier(benchmarkCase, engine, statement.table(), format, expected);

    WriteTarget target =
        source.isPresent()
            ? createClone(benchmarkCase, queries, source.get())
            : new LoadedTarget(benchmarkCase, queries, statement);
    CatalogConnection connection = target.connect();
    Session session = connection.getSession();
    List<TableSchema> tables = benchmarkCase.getSuite().getTables();
    loadMetadata(statement, tables, engine, session);
    String sql = connection.prepareWrite(engine.rewriteSql(statement.sql(), tables));
    boolean isInsert = statement.form().kind() == WriteRequest.Kind.INSERT;
    Optional<String> performer =
        connection.findDelegateLibrary(isInsert ? Operation.LOAD : Operation.MERGE);

    var recorded = new AtomicReference<List<ExecutedStatement>>();
    Phase step =
        Phase.write(
            StepId.of(benchmarkCase.getStepName()),
            () -> {
              recorded.set(StatementLog.getStatements());
              executeWrite(session, sql);
            },
            () -> {
              // Verification closes the session.
              requireNonNull(recorded.get()).replaceAll(ExecutedStatement::fetchPlans);
              return target.verifyFiles(verifier.verifyState(target)).withPerformer(performer);
            });
    return new Iteration(step, target::discardChanges);
  }

  /** Some limits depend on table properties that are not known when the run is planned. */
  private static void executeWrite(Session session, String sql) {
    try {
      session.execute(sql);
    } catch (EngineException.NotImplemented e) {
      throw new UnsupportedWriteException(StringUtils.stripEnd(ErrorMessages.format(e), "."));
    }
  }

  private static WriteTarget createClone(
      BenchmarkCase benchmarkCase, QueryPhases queries, SourceTable source) {
    ClonedTable clone =
        queries
            .getTables()
            .createClone(
                source, selectCloneParent(benchmarkCase, source), benchmarkCase.target().options());
    return new CloneTarget(
        queries.getTables(), clone, source, benchmarkCase.getSuite().getSourceTables());
  }

  /** Counts the rows of the tables that the statement names, as is done before a query. */
  private static void loadMetadata(
      WriteStatement statement, List<TableSchema> tables, Engine engine, Session session) {
    List<String> words = SqlToken.of(statement.sql()).stream().map(SqlToken::text).toList();
    for (TableSchema table : tables) {
      if (words.contains(table.name())) {
        session.execute("select count(*) from " + engine.quoteIdentifier(table.name()));
      }
    }
  }

  private static Location selectCloneParent(BenchmarkCase benchmarkCase, SourceTable source) {
    Suite suite = benchmarkCase.getSuite();
    return CloneParents.select(
        source,
        suite.getSourceTables(),
        suite.findClonePath(),
        benchmarkCase.target().options().workDir());
  }

  /** Returns empty unless the suite's tables are used where they are. */
  private static Optional<SourceTable> findSource(
      BenchmarkCase benchmarkCase, WriteStatement statement) {
    return benchmarkCase.getSuite().getSourceTables().stream()
        .filter(table -> table.getName().equals(statement.table().name()))
        .findFirst();
  }

  private static VerificationQuery getVerificationQuery(BenchmarkCase benchmarkCase) {
    Query write = findWrite(benchmarkCase);
    WriteStatement common =
        WriteStatement.load(write, List.of(), benchmarkCase.getSuite().getTables());
    return VerificationQuery.forWrite(write.name(), common.table(), common.sql());
  }

  private static WriteStatement loadStatement(BenchmarkCase benchmarkCase) {
    return WriteStatement.load(
        findWrite(benchmarkCase),
        benchmarkCase.target().engine().getOverrideNames(),
        benchmarkCase.getSuite().getTables());
  }

  private static Query findWrite(BenchmarkCase benchmarkCase) {
    List<Query> writes = benchmarkCase.getSuite().getWrites();
    List<String> names = writes.stream().map(Query::name).toList();
    return writes.get(
        names.indexOf(KnownNames.resolveName("write", benchmarkCase.getMethodName(), names)));
  }
}
