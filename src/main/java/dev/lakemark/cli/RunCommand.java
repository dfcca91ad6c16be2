package dev.lakemark.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.lakemark.cli.option.RunCommandOptions;
import dev.lakemark.launch.InvocationResult;
import dev.lakemark.launch.PlanExecutor;
import dev.lakemark.launch.aot.AotCacheBuilder;
import dev.lakemark.plan.BenchmarkSelection;
import dev.lakemark.plan.JmhArguments;
import dev.lakemark.plan.Plan;
import dev.lakemark.spi.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

/** The default command: plans a run, executes it and prints a summary. */
@Command(
    name = "lakemark",
    sortOptions = false,
    customSynopsis = {
      "lakemark [pattern...] [JMH options] [options]",
      "       lakemark COMMAND [--help]"
    },
    description = {
      "",
      "Benchmarks lakehouse engines on table formats and catalogs, and checks every answer.",
      "",
      "  lakemark TpchAnalytical",
      "  lakemark Tpch -p engine=duckdb -p catalog=ducklake,parquet -p sf=10",
      "",
      "A pattern is a case-insensitive regular expression that selects benchmarks; -l lists them.",
      "Parameters: engine and catalog (a name in config/, or a file), sf (the scale factor),",
      "dmRounds (rounds of TPC-DS data maintenance).",
      "JMH's options work: -p, -wi, -i, -f, -e, -l, -lp, -prof, -rf, -rff, -jvmArgs, -v ...",
      ""
    },
    footer = {
      "",
      "Commands:",
      "  init       Write a suite file and a first query for your own tables",
      "  generate   Write a suite's data as Parquet",
      "  report     Write all results as one HTML page",
      "  convert    Import JMH JSON or a run directory into logs.csv, time.csv and charts",
      "  export     Write the results as tables in a catalog, as Parquet, or for Bencher",
      "  compare    Compare two runs, and exit with code 1 on a regression",
      "  history    Find the runs at which stored times changed, and what differed",
      "  plot       Draw stored results, scores, compaction or CDC costs as PNG or SVG",
      "  sql        Print the SQL text that an engine receives for a query",
      "  doctor     Check this machine, engines and catalogs, and show what is supported",
      "  clean      List and remove what Lakemark created",
      "  answers    Write the answer files on which the given engines agree",
      "",
      "Exit code: 0 success; 1 a step failed, was wrong or timed out; 2 invalid usage or input."
    })
final class RunCommand implements Callable<Integer> {
  @Mixin RunCommandOptions runOptions;

  @Option(
      names = "--dry-run",
      arity = "0..1",
      paramLabel = "FORM",
      preprocessor = PlanPrinter.DefaultFormatPreprocessor.class,
      description = "Show the plan, as text (default) or mermaid, and change nothing.")
  @Nullable String dryRun;

  @Spec CommandSpec spec;
  @Unmatched List<String> unmatchedArguments = new ArrayList<>();

  @Override
  public Integer call() {
    JmhArguments jmh = JmhArguments.parse(unmatchedArguments, spec.optionsMap().keySet());
    CommandLineOptions options = jmh.options();
    if (options.shouldListProfilers()) {
      options.listProfilers();
    } else if (options.shouldListResultFormats()) {
      options.listResultFormats();
    } else if (options.shouldList() || options.shouldListWithParams()) {
      printBenchmarks(runOptions.benchmarkOptions.selectForListing(jmh), jmh);
    } else {
      return runPlan(Plan.of(runOptions.toRequest(jmh)));
    }
    return 0;
  }

  private static void printBenchmarks(BenchmarkSelection benchmarks, JmhArguments jmh) {
    for (BenchmarkSelection.Descriptor benchmark : benchmarks.entries()) {
      System.out.println(benchmark.name().fullName());
      if (jmh.options().shouldListWithParams()) {
        benchmark
            .parameters()
            .forEach((name, defaults) -> {
              String values = String.join(", ", jmh.parameters().getOrDefault(name, defaults));
              System.out.printf("  param \"%s\" = {%s}%n", name, values);
            });
      }
    }
  }

  private int runPlan(Plan plan) {
    ConsoleProgress progress = new ConsoleProgress();
    if (dryRun == null) {
      plan.getFallbackNotices().forEach(progress::printMessage);
      plan.skipped().forEach(progress::printMessage);
      plan.getScheduleNotices().forEach(progress::printMessage);
    } else {
      PlanPrinter.printPlan(plan, dryRun);
    }
    if (plan.jobs().isEmpty()) {
      throw new UsageException("There is nothing to run.");
    }
    return dryRun == null ? executePlan(plan, progress) : 0;
  }

  private static int executePlan(Plan plan, ConsoleProgress progress) {
    PlanExecutor executor = new PlanExecutor(plan, progress);
    CountDownLatch reported = new CountDownLatch(1);
    // On SIGINT, delays shutdown until the finished measurements are saved and printed.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              if (executor.interrupt()) {
                Uninterruptibles.awaitUninterruptibly(reported);
              }
            }));
    int exitCode;
    try {
      RunSummaryPrinter summaryPrinter = new RunSummaryPrinter();
      InvocationResult result = executor.execute(summaryPrinter::startCharts);
      progress.clearBar();
      summaryPrinter.printSummary(plan, result, executor.isInterrupted());
      exitCode = result.getExitCode();
    } finally {
      progress.clearBar();
      reported.countDown();
    }
    if (exitCode == 0 && !executor.isInterrupted()) {
      AotCacheBuilder.updateCaches(progress);
    }
    return exitCode;
  }
}
