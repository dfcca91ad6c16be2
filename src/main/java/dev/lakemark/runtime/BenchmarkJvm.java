package dev.lakemark.runtime;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.lakemark.catalog.state.TableLoader;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.Suites;
import dev.lakemark.io.Directories;
import dev.lakemark.io.JsonLines;
import dev.lakemark.io.TempDirectory;
import dev.lakemark.result.Execution;
import dev.lakemark.result.Journal;
import dev.lakemark.result.store.ResultImporter;
import dev.lakemark.runtime.telemetry.Profilers;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.config.EngineFallback;
import dev.lakemark.spi.config.Secrets;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.BenchmarkTarget.Requirements;
import dev.lakemark.workload.CaseSpec;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Owns the resources that outlive one benchmark in this JVM. JMH states cannot own them, because
 * after a failure JMH neither tears down nor discards a state.
 */
public final class BenchmarkJvm {
  private static @Nullable BenchmarkJvm instance;

  private final Invocation invocation;
  private final boolean forked;
  private final String profilerNames;
  private final Journal journal;
  private final TempDirectory tempDirectory;
  private final Watchdog watchdog;
  private final JsonLines<String> startLog;
  private final Multiset<String> startCounts = HashMultiset.create();
  private final TurnGate turnGate =
      new TurnGate(() -> findRuntime().map(TargetRuntime::listWorkerProcesses).orElse(List.of()));
  private @Nullable TargetKey runtimeKey;
  private volatile @Nullable TargetRuntime runtime;
  private volatile boolean shuttingDown;

  private record TargetKey(
      String engine,
      String catalog,
      String scale,
      Requirements requirements,
      boolean hasStockWriter) {}

  private BenchmarkJvm(ProcessHandle jmhRunner, boolean forked) {
    this.forked = forked;
    invocation = Invocation.find(jmhRunner);
    profilerNames =
        Profilers.describe(
            Invocation.findJmhArguments(jmhRunner),
            ManagementFactory.getRuntimeMXBean().getInputArguments());
    Directories.create(invocation.runDirectory());
    journal = new Journal(invocation.getDirectory());
    startLog = new JsonLines<>(invocation.runDirectory().resolve(".begun"), String.class);
    tempDirectory = TempDirectory.createIn(invocation.options().workDir());
    watchdog =
        Watchdog.start(
            invocation,
            () -> findRuntime().ifPresent(TargetRuntime::recordTimeout),
            () -> findRuntime().ifPresent(TargetRuntime::cancelStatements));
    Runtime.getRuntime().addShutdownHook(new Thread(this::shutDown, "lakemark-shutdown"));
  }

  /** Returns the singleton. {@code forked} is whether JMH started this JVM as a fork. */
  public static synchronized BenchmarkJvm getInstance(boolean forked) {
    if (instance == null) {
      SecretProperties.setSystemProperties();
      Secrets.redactStandardStreams();
      ProcessHandle self = ProcessHandle.current();
      ProcessHandle jmhRunner = forked ? self.parent().orElse(self) : self;
      instance = new BenchmarkJvm(jmhRunner, forked);
    }
    return instance;
  }

  public Invocation getInvocation() {
    return invocation;
  }

  String getProfilerNames() {
    return profilerNames;
  }

  /** Returns the runtime of the case's target, and closes the previous one if it differs. */
  public TargetRuntime getRuntime(CaseSpec spec) {
    return getRuntime(
        spec, Requirements.of(invocation.options(), spec.getBenchmarkName().getWorkloadSpec()));
  }

  /** Like {@link #getRuntime(CaseSpec)}, with other requirements than the benchmark's. */
  public TargetRuntime getRuntime(CaseSpec spec, Requirements requirements) {
    RunOptions options = invocation.options();
    Optional<Suite> stockSuite =
        invocation.isStockJmh()
            ? Optional.of(Suites.of(spec.getBenchmarkName().getWorkloadSpec(), options))
                .filter(suite -> TableLoader.of(suite).isEngine())
            : Optional.empty();
    String engine = spec.getParameter(CaseSpec.ENGINE);
    String catalog = spec.getParameter(CaseSpec.CATALOG);
    String scale = spec.getParameter(CaseSpec.SCALE);
    TargetKey key = new TargetKey(engine, catalog, scale, requirements, stockSuite.isPresent());
    if (findRuntime().flatMap(running -> running.getTarget().findStoreFailure()).isPresent()) {
      // The engine holds the dead server's port and keys.
      runQuietly(this::closeRuntime);
    }
    TargetRuntime current = runtime;
    if (current == null || !key.equals(runtimeKey)) {
      closeRuntime();
      var target =
          BenchmarkTarget.of(options, engine, catalog, ScaleFactor.parse(scale), requirements);
      if (stockSuite.isPresent()) {
        target = StockJmhWriter.applyTo(target, stockSuite.get(), invocation);
      }
      target
          .fallback()
          .map(EngineFallback::notice)
          .filter(notice -> invocation.isStockJmh() && registerStart(notice) == 0)
          .ifPresent(invocation::printMessage);
      watchdog.setUntimedTimeout(UntimedTimeout.estimateFor(target));
      current =
          new TargetRuntime(
              target, invocation, tempDirectory.getPath(), watchdog::setUntimedTimeout);
      runtime = current;
      runtimeKey = key;
    }
    return current;
  }

  /** Returns whether a signal is terminating this JVM. The parent then records the current case. */
  public boolean isShuttingDown() {
    return shuttingDown;
  }

  public TurnGate getTurnGate() {
    return turnGate;
  }

  Watchdog getWatchdog() {
    return watchdog;
  }

  /** Registers this JVM for {@code benchmark}, and returns how many JVMs started it earlier. */
  int registerStart(String benchmark) {
    startCounts.addAll(startLog.readNew());
    startLog.append(benchmark);
    return startCounts.count(benchmark);
  }

  void appendToJournal(Execution execution) {
    // A statement that SIGINT cancelled is not an engine failure.
    if (!shuttingDown) {
      journal.append(execution);
    }
  }

  /**
   * Reports {@code event}, and returns the exception that makes JMH report no score. A fork is
   * halted instead, because after an exception JMH would keep its earlier iterations.
   */
  LakemarkException abortTrial(ChildEvent.Notice event) {
    if (!shuttingDown) {
      invocation.send(event);
    }
    if (forked) {
      shutDown();
      Runtime.getRuntime().halt(1);
    }
    LakemarkException failure = new LakemarkException(event.message());
    // JMH prints the exception, and this stack trace is not informative.
    failure.setStackTrace(new StackTraceElement[0]);
    return failure;
  }

  /** Aborts the trial for a journalled failure, and recovers the engine for the next trial. */
  LakemarkException failTrial(Execution row) {
    String message = row.step() + " " + row.status() + ": " + row.error();
    LakemarkException failure = abortTrial(new ChildEvent.CaseFailed(message));
    if (!shuttingDown) {
      findRuntime().ifPresent(TargetRuntime::recoverEngine);
    }
    return failure;
  }

  private Optional<TargetRuntime> findRuntime() {
    return Optional.ofNullable(runtime);
  }

  /** Closes the runtime without dropping tables, so that another JVM can continue with them. */
  public void handOver() {
    findRuntime().ifPresent(TargetRuntime::handOver);
    closeRuntime();
  }

  public void closeRuntime() {
    TargetRuntime current = runtime;
    runtime = null;
    if (current != null) {
      current.close();
    }
  }

  private void shutDown() {
    shuttingDown = true;
    watchdog.stopTiming();
    runQuietly(this::closeRuntime);
    runQuietly(tempDirectory::close);
    if (invocation.isStockJmh()) {
      runQuietly(() ->
          new ResultImporter(invocation.options().resultsDir())
              .importResults(invocation.getDirectory()));
    }
  }

  private void runQuietly(Runnable cleanUp) {
    try {
      cleanUp.run();
    } catch (RuntimeException e) {
      invocation.printMessage("While cleaning up: " + ErrorMessages.format(e));
    }
  }
}
