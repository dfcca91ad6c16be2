package dev.lakemark.cli;

import dev.lakemark.cli.option.DatasetOptions;
import dev.lakemark.config.BenchmarkConfig;
import dev.lakemark.config.RunOptions;
import dev.lakemark.io.TempDirectory;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.KnownNames;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.verify.ExpectedResultProvider;
import dev.lakemark.verify.ExpectedResultStore;
import dev.lakemark.verify.ReferenceEngine;
import dev.lakemark.verify.VerificationQuery;
import dev.lakemark.verify.compare.ExpectedResult;
import dev.lakemark.workload.RefreshedQueries;
import dev.lakemark.workload.SuiteData;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "lakemark answers",
    description =
        "Writes answer files to queries/<suite>/answers/. A file is written only if all engines return the same result.")
final class AnswersCommand implements Callable<Integer> {
  @Mixin DatasetOptions datasetOptions;

  @Option(
      names = "--engine",
      split = ",",
      paramLabel = "NAME",
      description = "The first engine computes the results; the others confirm them.")
  List<String> engines = List.of("duckdb");

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "NAME",
      description = "Answers such as q49 or table_item. Default: all.")
  List<String> selectedNames = List.of();

  @Option(
      names = "--refreshed",
      description =
          "Write the answers of the query streams and of refreshed tables instead. Only duckdb computes them.")
  boolean refreshed;

  @Override
  public Integer call() {
    if (refreshed && !engines.equals(List.of(BenchmarkConfig.DEFAULT_REFERENCE_ENGINE))) {
      throw new UsageException(
          "--refreshed requires --engine %s, but --engine is %s."
              .formatted(BenchmarkConfig.DEFAULT_REFERENCE_ENGINE, String.join(",", engines)));
    }
    Suite suite = datasetOptions.getSuite();
    ScaleFactor scale = datasetOptions.getScaleFactor();
    RunOptions options = datasetOptions.toRunOptions();
    ConsoleProgress progress = new ConsoleProgress();
    try (TempDirectory tempDirectory = TempDirectory.createIn(options.workDir())) {
      SuiteData suiteData =
          SuiteData.forPreparation(suite, scale, options, tempDirectory.getPath(), progress);
      return refreshed ? writeArchives(suiteData) : writeFiles(suiteData, options, progress);
    }
  }

  /** Computes through the cache, so that an interrupted command resumes. */
  private int writeArchives(SuiteData suiteData) {
    ExpectedResultProvider provider = suiteData.getExpectedResults();
    ExpectedResultStore store = provider.getStore();
    store.ignoreArchives();
    List<VerificationQuery> queries = selectQueries(RefreshedQueries.listAll(suiteData));
    provider.computeMissing(queries);
    Map<VerificationQuery, ExpectedResult> results = new LinkedHashMap<>();
    for (VerificationQuery query : queries) {
      results.put(store.minimizeRefreshCount(query), provider.getExpectedResult(query).result());
    }
    store.getShippedAnswers().writeArchives(results);
    return printSummary(results.size(), results.size());
  }

  private int writeFiles(SuiteData suiteData, RunOptions options, ConsoleProgress progress) {
    List<VerificationQuery> queries =
        selectQueries(VerificationQuery.listAll(suiteData.getSuite(), suiteData.getScale()));
    Map<VerificationQuery, ExpectedResult> confirmed = new LinkedHashMap<>();
    try (ReferenceEngine primary = suiteData.startReferenceEngine(engines.getFirst())) {
      queries.forEach(query -> confirmed.put(query, primary.computeExpectedResult(query)));
    }
    for (String engine : engines.subList(1, engines.size())) {
      EngineConfig config = EngineConfig.of(options.loadEngineFile(engine));
      Map<VerificationQuery, String> engineSql = new HashMap<>();
      for (Query query : suiteData.getQueries()) {
        engineSql.put(VerificationQuery.of(query), config.getQuerySql(query));
      }
      try (ReferenceEngine other = suiteData.startReferenceEngine(engine)) {
        confirmed
            .entrySet()
            .removeIf(entry -> {
              VerificationQuery query = entry.getKey();
              String sql = engineSql.getOrDefault(query, query.sql());
              Optional<String> difference = entry.getValue().findDifference(other.runQuery(sql));
              difference.ifPresent(text ->
                  progress.printMessage(engine + " disagrees on " + query.name() + ": " + text));
              return difference.isPresent();
            });
      }
    }
    confirmed.forEach(suiteData.getExpectedResults().getStore().getShippedAnswers()::writeFile);
    return printSummary(confirmed.size(), queries.size());
  }

  /** Returns the exit code. */
  private int printSummary(int writtenCount, int selectedCount) {
    System.out.printf(
        "Wrote %s of %s answers, from %s.%n",
        writtenCount, selectedCount, String.join(" and ", engines));
    return writtenCount == selectedCount ? 0 : 1;
  }

  private List<VerificationQuery> selectQueries(List<VerificationQuery> allQueries) {
    List<String> names = allQueries.stream().map(VerificationQuery::name).distinct().toList();
    List<String> requestedNames =
        selectedNames.stream().map(name -> KnownNames.resolveName("answer", name, names)).toList();
    return allQueries.stream()
        .filter(query -> requestedNames.isEmpty() || requestedNames.contains(query.name()))
        .toList();
  }
}
