package dev.lakemark.launch;

import dev.lakemark.config.ErrorMessages;
import dev.lakemark.config.Schedule;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.measure.SecondaryResults;
import dev.lakemark.plan.JmhArguments;
import dev.lakemark.runtime.BenchmarkJvm;
import dev.lakemark.runtime.ChildEvent;
import dev.lakemark.runtime.Invocation;
import dev.lakemark.runtime.SecretProperties;
import dev.lakemark.runtime.TargetRuntime;
import dev.lakemark.spi.UsageException;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.CaseSpec;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Main class of a child JVM. Runs its cases under JMH, and keeps the engine open between them. */
public final class ChildMain {
  /**
   * The content of the request file.
   *
   * @param provisioned whether the previous JVM has provisioned the first case's tables
   * @param interleaved whether its turns alternate with those of other jobs
   * @param passedRunByFingerprint the earlier run in which each fingerprint passed, for
   *     --skip-unchanged
   */
  record Request(
      Invocation invocation,
      List<CaseSpec> cases,
      List<String> jmhArguments,
      int forkCount,
      int repeatCount,
      boolean provisioned,
      boolean interleaved,
      long firstPairIndex,
      Map<String, String> passedRunByFingerprint) {}

  private final Request request = Invocation.readRequest(Request.class);
  private final Invocation invocation = request.invocation();
  private final BenchmarkJvm jvm = BenchmarkJvm.getInstance(/* forked= */ false);

  private final JmhRunnerFactory runners = new JmhRunnerFactory();

  private ChildMain() {}

  public static void main(String[] arguments) {
    ParentProcessMonitor.runChild(parent -> new ChildMain().runCases(parent));
  }

  private void runCases(ParentProcessMonitor parent) {
    invocation.send(initializeTarget());
    parent.wakeUpParent();
    Options jmhOptions = JmhArguments.parseWithJmh(request.jmhArguments());
    parent.awaitStartSignal();
    jvm.getTurnGate().setFirstPairIndex(request.firstPairIndex());
    jvm.getTurnGate()
        .enableTurns(
            request.interleaved() ? Schedule.INTERLEAVED : Schedule.SEQUENTIAL,
            turn -> {
              invocation.send(turn);
              parent.wakeUpParent();
              parent.awaitStartSignal();
            });
    for (CaseSpec caseSpec : request.cases()) {
      jvm.getTurnGate().awaitSetupTurn();
      TargetRuntime runtime = jvm.getRuntime(caseSpec);
      boolean isolated = runtime.getTarget().isolatesCases();
      invocation.send(new ChildEvent.CaseStarted());
      if (isolated && !request.provisioned() && provisionTables(runtime, caseSpec)) {
        requestRestart(parent, /* provisioned= */ true);
        return;
      }
      String jmhError = runUnlessUnchanged(caseSpec, jmhOptions);
      if (jvm.isShuttingDown()) {
        return;
      }
      invocation.send(new ChildEvent.CaseEnded(jmhError));
      // The parent decodes the score during the next setup, and still before it grants a turn.
      parent.wakeUpParent();
      if (isolated && request.cases().size() > 1) {
        requestRestart(parent, /* provisioned= */ false);
        return;
      }
    }
    jvm.getTurnGate().awaitSetupTurn();
    String cleanupError = null;
    try {
      jvm.closeRuntime();
    } catch (RuntimeException e) {
      cleanupError = "Could not clean up after the run: " + ErrorMessages.format(e);
    }
    invocation.send(new ChildEvent.Done(cleanupError));
    parent.wakeUpParent();
  }

  private void requestRestart(ParentProcessMonitor parent, boolean provisioned) {
    jvm.handOver();
    invocation.send(new ChildEvent.RestartRequested(provisioned));
    parent.wakeUpParent();
  }

  /** Runs while the parent is still preparing data. */
  private ChildEvent initializeTarget() {
    CaseSpec firstCase = request.cases().getFirst();
    TargetRuntime runtime = jvm.getRuntime(firstCase);
    BenchmarkTarget target = runtime.getTarget();
    try {
      if (!target.isInWorkDirectory()) {
        runtime.checkCatalogAccess(runtime.resolveCase(firstCase).getSuite());
      }
    } catch (RuntimeException e) {
      String name = target.catalogConfig().name();
      return new ChildEvent.InvalidInput(
          "Cannot use the catalog " + name + ". " + ErrorMessages.format(e));
    }
    try {
      if (request.forkCount() == 0) {
        target.loadComponents(runtime.getOrStartEngine());
      } else {
        jvm.closeRuntime();
      }
    } catch (UsageException e) {
      return new ChildEvent.InvalidInput(ErrorMessages.format(e));
    } catch (RuntimeException _) {
      // The first case fails with the same error, and reports it.
    }
    return new ChildEvent.Ready();
  }

  private static boolean provisionTables(TargetRuntime runtime, CaseSpec caseSpec) {
    try {
      return runtime.provisionTables(runtime.resolveCase(caseSpec));
    } catch (RuntimeException _) {
      // The case fails with the same error, and reports it.
      return false;
    }
  }

  /** Returns JMH's error message, or null on success. */
  private @Nullable String runUnlessUnchanged(CaseSpec caseSpec, Options jmhOptions) {
    Map<String, String> passedRuns = request.passedRunByFingerprint();
    Optional<String> earlierRunId =
        passedRuns.isEmpty() ? Optional.empty() : computeFingerprint(caseSpec).map(passedRuns::get);
    if (earlierRunId.isPresent()) {
      invocation.send(new ChildEvent.CaseUnchanged(earlierRunId.get()));
      return null;
    }
    String jmhError = runUnderJmh(caseSpec, jmhOptions);
    if (jmhError == null && !jvm.isShuttingDown()) {
      computeFingerprint(caseSpec).map(ChildEvent.CasePassed::new).ifPresent(invocation::send);
    }
    return jmhError;
  }

  /** Returns empty for external tables, and if the engine runs only in a JMH fork. */
  private Optional<String> computeFingerprint(CaseSpec caseSpec) {
    if (invocation.options().skipDatagen() || request.forkCount() > 0) {
      return Optional.empty();
    }
    try {
      TargetRuntime runtime = jvm.getRuntime(caseSpec);
      String runFingerprint = runtime.computeFingerprint(runtime.resolveCase(caseSpec));
      return Optional.of(
          Fingerprints.of(
              runFingerprint,
              new TreeMap<>(caseSpec.parameters()),
              caseSpec.warmupCount(),
              caseSpec.iterationCount(),
              request.repeatCount(),
              request.jmhArguments()));
    } catch (RuntimeException _) {
      // The case fails with the same error, and reports it.
      return Optional.empty();
    }
  }

  /**
   * Uses one runner per case, because without a fork a failure would abort the runner's remaining
   * benchmarks. Returns the error message, or null on success.
   */
  private @Nullable String runUnderJmh(CaseSpec caseSpec, Options jmhOptions) {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .parent(jmhOptions)
            .include("^" + Pattern.quote(caseSpec.benchmark()) + "$")
            .forks(request.forkCount())
            .warmupIterations(caseSpec.warmupCount())
            .measurementIterations(caseSpec.iterationCount())
            .addProfiler(SecondaryResults.class)
            .shouldFailOnError(true);
    caseSpec.parameters().forEach(options::param);
    if (!jmhOptions.getJvmArgs().hasValue()) {
      // JMH's default, which would include the secrets in JAVA_TOOL_OPTIONS.
      List<String> inherited = ManagementFactory.getRuntimeMXBean().getInputArguments();
      options.jvmArgs(SecretProperties.removeSecrets(inherited).toArray(String[]::new));
    }
    if (!JmhArguments.showsOutput(jmhOptions) && request.forkCount() == 0) {
      // Formatting JMH's output would dominate the time between two benchmarks.
      options.verbosity(VerboseMode.SILENT);
      System.out.println(caseSpec.benchmark() + " " + caseSpec.parameters());
    }
    try {
      runners
          .createRunner(caseSpec.getBenchmarkName(), options.build())
          .run()
          .forEach(result -> invocation.send(ChildEvent.Score.of(result)));
      return null;
    } catch (RunnerException | RuntimeException e) {
      // Goes to the child's log file.
      e.printStackTrace();
      return ErrorMessages.format(e);
    }
  }
}
