package dev.lakemark.workload.elt;

import com.google.common.base.CaseFormat;
import com.google.common.base.Suppliers;
import dev.lakemark.catalog.ManagedNamespace;
import dev.lakemark.catalog.state.DerivedTable;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.engine.Capability.Maintenance;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.suite.Pipeline;
import dev.lakemark.verify.VerificationQuery;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.ChangedBytes;
import dev.lakemark.workload.Phase;
import dev.lakemark.workload.PhasedWorkload;
import dev.lakemark.workload.QueryPhases;
import dev.lakemark.workload.StepId;
import dev.lakemark.workload.StepOutcome;
import dev.lakemark.workload.WriteVerifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** One stage of a suite's {@link Pipeline}. It starts from the output of the previous stages. */
public final class EltWorkload extends PhasedWorkload {
  /** The stages in execution order. Each is the name of a benchmark method, in upper snake case. */
  private enum Stage {
    CREATE_FACT(Operation.LOAD),
    MERGE(Operation.MERGE),
    OPTIMIZE(Operation.COMPACT),
    VACUUM(Operation.VACUUM),
    QUERY(Operation.QUERY);

    private final Operation operation;

    Stage(Operation operation) {
      this.operation = operation;
    }

    static Stage of(BenchmarkCase benchmarkCase) {
      return valueOf(
          CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_UNDERSCORE, benchmarkCase.getMethodName()));
    }
  }

  private static final List<Stage> STAGES = List.of(Stage.values());

  @Override
  public List<VerificationQuery> listVerificationQueries(BenchmarkCase benchmarkCase) {
    Pipeline pipeline = benchmarkCase.getSuite().getPipeline().orElseThrow();
    Stage stage = Stage.of(benchmarkCase);
    List<VerificationQuery> queries =
        new ArrayList<>(List.of(getVerificationQuery(pipeline, stage)));
    if (stage == Stage.MERGE && new ChangedBytes(benchmarkCase).isMeasured()) {
      queries.add(getVerificationQuery(pipeline, Stage.CREATE_FACT));
      pipeline.merges().forEach(merge -> queries.add(getSourceRowCountQuery(merge)));
    }
    return queries;
  }

  /** Each source row of a merge updates or inserts one row. */
  private static VerificationQuery getSourceRowCountQuery(Pipeline.Merge merge) {
    String sql = "select count(*) from (" + merge.source().loadSql(List.of()) + "\n) as source";
    return new VerificationQuery(merge.source().name() + "_row_count", sql, 0);
  }

  private static VerificationQuery getVerificationQuery(Pipeline pipeline, Stage stage) {
    return switch (stage) {
      case CREATE_FACT -> VerificationQuery.forChecksum(pipeline, 0);
      case QUERY -> VerificationQuery.forReport(pipeline);
      default -> VerificationQuery.forChecksum(pipeline, pipeline.merges().size());
    };
  }

  @Override
  protected Iteration prepareIteration(BenchmarkCase benchmarkCase, QueryPhases queries) {
    Pipeline pipeline = benchmarkCase.getSuite().getPipeline().orElseThrow();
    ManagedNamespace namespace = queries.getTables().prepareLoadedNamespace();
    String sqlDigest =
        Fingerprints.of(pipeline.getStatements().stream().map(queries::getSql).toList());
    DerivedTable table = new DerivedTable(namespace, pipeline.table(), sqlDigest);
    int stageIndex = STAGES.indexOf(Stage.of(benchmarkCase));
    int completedCount = table.rewindTo(stageIndex);
    boolean isQuery = STAGES.get(stageIndex) == Stage.QUERY;
    if (!isQuery || completedCount < stageIndex) {
      table.beginStep();
    }
    namespace.getConnection().registerTables(queries.getTables().getNamespaceSpec().tables());
    WriteVerifier verifier = new WriteVerifier(namespace, benchmarkCase.target());
    StagePhases phases = new StagePhases(benchmarkCase, pipeline, table, queries, verifier);
    for (Stage earlier : STAGES.subList(completedCount, stageIndex)) {
      if (benchmarkCase.target().checkSupport(earlier.operation).isEmpty()) {
        Runnable write = () -> phases.create(earlier).runUntimed();
        verifier.runVerified(earlier.operation, List.of(pipeline.table().name()), write);
      }
    }
    if (isQuery) {
      if (completedCount < stageIndex) {
        table.completeStep(stageIndex);
      }
      queries.getTables().makeReadOnly();
      return new Iteration(phases.create(Stage.QUERY), () -> {});
    }
    return new Iteration(
        phases.create(STAGES.get(stageIndex)), () -> table.completeStep(stageIndex + 1));
  }

  private record StagePhases(
      BenchmarkCase benchmarkCase,
      Pipeline pipeline,
      DerivedTable table,
      QueryPhases queries,
      WriteVerifier verifier) {
    Phase create(Stage stage) {
      StepId id = StepId.of(benchmarkCase.getMethodName());
      CatalogConnection connection = table.namespace().getConnection();
      String name = table.schema().name();
      if (stage != Stage.CREATE_FACT) {
        connection.registerTables(List.of(table.schema()));
      }
      return switch (stage) {
        case CREATE_FACT -> {
          String select = queries.getSql(pipeline.creation());
          yield Phase.write(id, () -> table.create(select), this::verifyCreation);
        }
        case MERGE -> createMerges(id, connection.getSession());
        case OPTIMIZE -> {
          Maintenance maintenance = connection.getCapability(Maintenance.class);
          TableFiles before = table.listFiles();
          yield Phase.maintenance(
              id,
              () -> maintenance.compactTable(name),
              () -> verifyChange(stage, before).withRewrite(before, table.listFiles()));
        }
        case VACUUM -> {
          Maintenance maintenance = connection.getCapability(Maintenance.class);
          table.namespace().checkVacuumIsSafe(name);
          TableFiles before = table.listStoredFiles();
          yield Phase.maintenance(
              withCompactionState(id),
              () -> maintenance.vacuumTable(name),
              () -> verifier.verifyVacuum(verifyChecksum(stage), name, before));
        }
        case QUERY -> {
          var execution = queries.prepareQuery(pipeline.report(), connection.getSession());
          yield new Phase.Step(withCompactionState(id), execution, this::verifyReport);
        }
      };
    }

    /**
     * Records whether the table is compacted, which it is not if the target skipped that stage or
     * left small files. A writer may fill its files to only half of the target size.
     */
    private StepId withCompactionState(StepId id) {
      TableFiles files = table.listFiles();
      long targetFileSize =
          benchmarkCase.target().catalogConfig().getWriteSettings().targetFileSize();
      boolean hasLargeFiles =
          files.dataFiles().size() <= 1 + 2 * files.totalBytes() / targetFileSize;
      // A compaction may leave delete files that no longer apply to any data file.
      boolean deletesApplied =
          files.deleteFiles().isEmpty()
              || benchmarkCase.target().checkSupport(Operation.COMPACT).isEmpty();
      return id.with(Metric.COMPACTED, hasLargeFiles && deletesApplied);
    }

    private Phase createMerges(StepId id, Session session) {
      TableFiles before = table.listFiles();
      AtomicInteger finishedCount = new AtomicInteger();
      Supplier<StepOutcome> sharedVerifier =
          Suppliers.memoize(() -> {
            if (finishedCount.get() < pipeline.merges().size()) {
              throw new LakemarkException(
                  "merge_%s failed before the table was read.".formatted(finishedCount.get() + 1));
            }
            return verifyChange(Stage.MERGE, before);
          });
      List<Phase> merges = new ArrayList<>();
      for (Pipeline.Merge merge : pipeline.merges()) {
        String sql = queries.getSql(merge.statement());
        Runnable action =
            () -> {
              session.execute(sql);
              finishedCount.incrementAndGet();
            };
        Supplier<StepOutcome> mergeVerifier =
            () -> sharedVerifier.get().withMetrics(computeChangedBytes(merge, before));
        merges.add(Phase.write(StepId.of("merge_" + (merges.size() + 1)), action, mergeVerifier));
      }
      return new Phase.ParentStep(id, merges, result -> result.withFilesAfter(table.listFiles()));
    }

    private Metrics computeChangedBytes(Pipeline.Merge merge, TableFiles createdFiles) {
      VerificationQuery created = getVerificationQuery(pipeline, Stage.CREATE_FACT);
      return new ChangedBytes(benchmarkCase)
          .computeForRows(getSourceRowCountQuery(merge), createdFiles, created);
    }

    private StepOutcome verifyCreation() {
      StepOutcome checksum = verifyChecksum(Stage.CREATE_FACT);
      TableFiles files = table.listFiles();
      return verifier
          .verifyLoad(checksum, table.schema())
          .withFilesAfter(files)
          .withMetrics(new ChangedBytes(benchmarkCase).computeForLoad(files));
    }

    private StepOutcome verifyReport(QueryResult rows) {
      var expectedResults = benchmarkCase.suiteData().getExpectedResults();
      var expected = expectedResults.getExpectedResult(getVerificationQuery(pipeline, Stage.QUERY));
      return StepOutcome.of(expected, rows).withFilesBefore(table.listFiles());
    }

    private StepOutcome verifyChange(Stage stage, TableFiles before) {
      return verifier.verifyChange(
          verifyChecksum(stage), stage.operation, Map.of(table.schema().name(), before));
    }

    private StepOutcome verifyChecksum(Stage stage) {
      CatalogConnection connection = table.namespace().getConnection();
      return queries
          .verifyChecksum(
              table.namespace(), pipeline.table(), getVerificationQuery(pipeline, stage))
          .withPerformer(connection.findDelegateLibrary(stage.operation));
    }
  }
}
