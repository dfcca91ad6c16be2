package dev.lakemark.launch;

import static java.util.stream.Collectors.toSet;

import dev.lakemark.config.RunOptions;
import dev.lakemark.engine.EngineClassPath;
import dev.lakemark.io.Directories;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.launch.aot.AotDirectory;
import dev.lakemark.launch.aot.ChildCaches;
import dev.lakemark.plan.JmhArguments;
import dev.lakemark.plan.Plan;
import dev.lakemark.plan.Plan.Job;
import dev.lakemark.plan.RunRequest;
import dev.lakemark.result.InvocationDirectory;
import dev.lakemark.runtime.Invocation;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Starts the child JVMs of one invocation, each with its own temporary directory. */
final class ChildLauncher {
  private final RunRequest request;
  private final int forkCount;
  private final InvocationDirectory runDirectory;
  private final Path tempDirectory;
  private final ProgressListener progress;
  private final ChildCaches aotCaches;
  private int childCount;

  ChildLauncher(
      Plan plan, InvocationDirectory runDirectory, Path tempDirectory, ProgressListener progress) {
    request = plan.request();
    forkCount = request.jmh().getForkCount();
    this.runDirectory = runDirectory;
    this.tempDirectory = tempDirectory;
    this.progress = progress;
    aotCaches = selectCaches(plan.jobs());
  }

  static String getLogFileName(BenchmarkTarget target) {
    return target.getFileName() + ".log";
  }

  /** Starts a child that opens the job's engine, and runs the cases after its start signal. */
  ChildJvm startChild(Job job, boolean provisioned, boolean interleaved, long firstPairIndex) {
    return start(job, provisioned, interleaved, firstPairIndex, /* probe= */ false);
  }

  /** Starts a child that only opens the job's engine. */
  ChildJvm startProbe(Job job) {
    return start(job, /* provisioned= */ false, /* interleaved= */ false, 0, /* probe= */ true);
  }

  /** Starts a child in which the target of {@code writerCase} provisions the case's tables. */
  ChildJvm startWriter(BenchmarkCase writerCase) {
    return start(
        writerCase.target(),
        WriterMain.class,
        ChildCaches.DISABLED,
        invocation -> new WriterMain.Request(invocation, writerCase.spec()));
  }

  private ChildJvm start(
      Job job, boolean provisioned, boolean interleaved, long firstPairIndex, boolean probe) {
    return start(
        job.target(),
        ChildMain.class,
        probe ? ChildCaches.DISABLED : aotCaches,
        invocation ->
            new ChildMain.Request(
                invocation,
                job.cases().stream().map(BenchmarkCase::spec).toList(),
                request.jmh().forwardedArguments(),
                probe ? 0 : forkCount,
                request.repeatCount(),
                provisioned,
                interleaved,
                firstPairIndex,
                request.skipUnchanged()
                    ? InvocationResult.loadPassedFingerprints(request.options().resultsDir())
                    : Map.of()));
  }

  private synchronized ChildJvm start(
      BenchmarkTarget target,
      Class<?> mainClass,
      ChildCaches caches,
      Function<Invocation, Object> requestFactory) {
    RunOptions options = target.options();
    JmhArguments jmh = request.jmh();
    Path directory = Directories.create(tempDirectory.resolve(Integer.toString(childCount++)));
    String cacheName = getCacheName(target);
    Path recordingFile = directory.resolve("classes.txt");
    List<String> command = new ArrayList<>();
    command.add(jmh.options().getJvm().orElse(ChildJvm.getJavaExecutable()));
    command.add(
        "-XX:ErrorFile=" + runDirectory.path().resolve(ChildJvm.CRASH_LOG_PREFIX + "%p.log"));
    command.add("-Djmh.ignoreLock=true");
    // Auto-detection starts another JVM, and no benchmark here is subject to dead code elimination.
    command.add("-Djmh.blackhole.autoDetect=false");
    if (target.engine().factory().executesOutsideJvm()) {
      command.add("-D" + ChildJvm.NATIVE_REFLECTION_PROPERTY + "=true");
    }
    command.addAll(
        ChildJvm.buildArguments(target.engine(), options.workDir(), directory, progress));
    command.addAll(caches.getJvmOptions(cacheName, recordingFile));
    command.addAll(jmh.getJvmArguments());
    command.add(mainClass.getName());

    return new ChildJvm(
        command,
        requestFactory.apply(
            new Invocation(options, runDirectory.path(), ChildJvm.getEventLog(directory))),
        directory,
        runDirectory.path().resolve(getLogFileName(target)),
        JmhArguments.showsOutput(jmh.options()) ? progress::printMessage : _ -> {},
        () -> caches.publishClassList(cacheName, recordingFile));
  }

  /** No child gets a cache if any of {@code jobs} cannot, which would be unfair to that one. */
  private ChildCaches selectCaches(List<Job> jobs) {
    JmhArguments jmh = request.jmh();
    if (forkCount > 0
        || jmh.options().getJvm().hasValue()
        || !jmh.getJvmArguments().isEmpty()
        || !AotDirectory.isSharingClasses()
        || !jobs.stream().allMatch(job -> supportsCache(job.target()))) {
      return ChildCaches.DISABLED;
    }
    Set<String> names = jobs.stream().map(job -> getCacheName(job.target())).collect(toSet());
    return AotDirectory.find()
        .map(directory -> ChildCaches.of(directory, names))
        .orElse(ChildCaches.DISABLED);
  }

  /** Returns false if a cache could affect a measurement, or would not match the child's JVM. */
  private static boolean supportsCache(BenchmarkTarget target) {
    EngineConfig engine = target.engine();
    return engine.factory().executesOutsideJvm()
        && engine.memoryCap() == 0
        && new EngineClassPath(engine, target.options().workDir()).getSources().isEmpty();
  }

  private static String getCacheName(BenchmarkTarget target) {
    return Fingerprints.of(
        target.engine().factory().getName(), target.catalogConfig().factory().getName());
  }
}
