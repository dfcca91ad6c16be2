package dev.lakemark.launch;

import dev.lakemark.catalog.state.TableLoader;
import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.generate.GeneratedSource;
import dev.lakemark.dataset.generate.GeneratorPreloader;
import dev.lakemark.io.Directories;
import dev.lakemark.plan.Plan.Job;
import dev.lakemark.result.InvocationDirectory;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.verify.VerificationQuery;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.SuiteData;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Prepares datasets and answers in the parent, at no time or memory cost to the measured JVM. */
final class DatasetPreparer {
  private final InvocationDirectory runDirectory;
  private final Path tempDirectory;
  private final ProgressListener progress;
  private final Set<Preparation> prepared = new HashSet<>();
  private final Map<SuiteData, Boolean> missingByData = new HashMap<>();
  private final Map<SuiteData, LakemarkException> failuresByData = new HashMap<>();
  private int suiteDataCount;
  private volatile boolean busy;

  private record Preparation(SuiteData suiteData, List<VerificationQuery> queries) {}

  DatasetPreparer(InvocationDirectory runDirectory, Path tempDirectory, ProgressListener progress) {
    this.runDirectory = runDirectory;
    this.tempDirectory = tempDirectory;
    this.progress = progress;
  }

  /** Returns whether data or answers are being computed, which cannot be interrupted. */
  boolean isBusy() {
    return busy;
  }

  /** Whether {@link #prepare} would generate, download or import a dataset. */
  synchronized boolean needsNewData(Job job) {
    try {
      return needsData(job) && job.groupBySuite().keySet().stream().anyMatch(this::isMissing);
    } catch (LakemarkException | UncheckedIOException _) {
      return false;
    }
  }

  /** Initializes the generators that {@link #prepare} will run first for {@code job}, if any. */
  synchronized void preloadGenerators(Job job) {
    SuiteData first = job.cases().getFirst().suiteData();
    try {
      if (needsData(job)
          && isMissing(first)
          && first.getDatasetSource() instanceof GeneratedSource) {
        GeneratorPreloader.startPreloading(first.getSuite(), job.target().scale());
      }
    } catch (LakemarkException | UncheckedIOException _) {
      // The job's preparation fails with the same error, and reports it.
    }
  }

  private static boolean needsData(Job job) {
    RunOptions options = job.target().options();
    return !options.skipDatagen() || options.data().input() != null;
  }

  /** Looks a dataset up only once, since that takes requests on an object store. */
  private boolean isMissing(SuiteData suiteData) {
    return TableLoader.of(suiteData.getSuite()).needsDataset()
        && suiteData.getSuite().getSourceTables().isEmpty()
        && missingByData.computeIfAbsent(
            suiteData, _ -> suiteData.getDatasetSource().findDataset().isEmpty());
  }

  void prepare(Job job) {
    runAsBusy(() -> prepareSuites(job));
  }

  private void prepareSuites(Job job) {
    boolean needsData = needsData(job);
    if (!needsData && job.target().options().hasDefaultReferenceEngine()) {
      return;
    }
    ScaleFactor scale = job.target().scale();
    for (List<BenchmarkCase> cases : job.groupBySuite().values()) {
      SuiteData planned = cases.getFirst().suiteData();
      if (failuresByData.containsKey(planned)) {
        throw failuresByData.get(planned);
      }
      Suite suite = planned.getSuite();
      List<VerificationQuery> queries = BenchmarkCase.listVerificationQueries(cases);
      if (!TableLoader.of(suite).needsDataset()
          || !prepared.add(new Preparation(planned, queries))) {
        continue;
      }
      SuiteData suiteData = createSuiteData(suite, job.target());
      if (needsData && isMissing(planned)) {
        suiteData.getExpectedResults().createDataset(queries);
        missingByData.put(planned, false);
      } else if (needsData && suite.getSourceTables().isEmpty()) {
        progress.printMessage("Reusing the " + suite.getTitle() + " SF " + scale + " data.");
      }
      try {
        if (needsData) {
          // Even if the answers are shipped, the generator must not run in the measured JVM.
          IntStream.concat(
                  cases.stream().mapToInt(BenchmarkCase::getRefreshCount),
                  queries.stream().mapToInt(VerificationQuery::refreshCount))
              .max()
              .ifPresent(suiteData.getRefreshSequence()::ensureRefreshSets);
        }
        suiteData.getExpectedResults().computeMissing(queries);
      } catch (LakemarkException e) {
        failuresByData.put(planned, e);
        throw e;
      }
    }
  }

  /** Computes answers that the child has requested while it runs {@code benchmarkCase}. */
  void computeAnswers(BenchmarkCase benchmarkCase, List<VerificationQuery> queries) {
    SuiteData suiteData = createSuiteData(benchmarkCase.getSuite(), benchmarkCase.target());
    runAsBusy(() -> suiteData.getDefaultEngineResults().computeMissing(queries));
  }

  private synchronized void runAsBusy(Runnable action) {
    busy = true;
    try {
      action.run();
    } finally {
      busy = false;
    }
  }

  private SuiteData createSuiteData(Suite suite, BenchmarkTarget target) {
    Path directory = Directories.create(tempDirectory.resolve("data-" + suiteDataCount++));
    SuiteData suiteData =
        SuiteData.forPreparation(suite, target.scale(), target.options(), directory, progress);
    suiteData.shareFailures(runDirectory.getReferenceFailuresFile());
    return suiteData;
  }
}
