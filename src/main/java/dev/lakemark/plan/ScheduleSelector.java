package dev.lakemark.plan;

import dev.lakemark.catalog.state.TableMode;
import dev.lakemark.config.Schedule;
import dev.lakemark.plan.Plan.Job;
import dev.lakemark.result.RunResult;
import dev.lakemark.spi.config.DataSizes;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.SuiteData;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides whether the JVMs of several jobs can be open at the same time.
 *
 * @param usableMemoryBytes supplies the machine's memory, or the container's limit
 */
record ScheduleSelector(RunRequest request, LongSupplier usableMemoryBytes) {
  /** The rest is for the parent JVM and the operating system. */
  private static final int MAX_MEMORY_PERCENT = 90;

  /** The memory of a running statement, relative to the size of the compressed dataset. */
  private static final int WORKING_SET_FACTOR = 2;

  /** The resident memory of a simulated store's server. */
  private static final long SIMULATED_STORE_BYTES = 384L << 20;

  private static final String OVERRIDE_HINT = " (--schedule interleaved overrides this)";

  /** If all jobs cannot be open together, the readers of each writer may still be. */
  List<JobGroup> createGroups(List<Job> jobs) {
    JobGroup whole = createGroup(jobs);
    if (whole.fallbackReason().isEmpty()
        || request.writers().size() < 2
        || jobs.stream().anyMatch(job -> job.target().findWriter().isEmpty())) {
      return List.of(whole);
    }
    List<JobGroup> parts =
        RunResult.groupBy(jobs, job -> job.target().getWriterName()).values().stream()
            .map(this::createGroup)
            .toList();
    return parts.stream().anyMatch(part -> part.schedule() == Schedule.INTERLEAVED)
        ? IntStream.range(0, parts.size())
            .mapToObj(index -> parts.get(index).asPart(index))
            .toList()
        : List.of(whole);
  }

  JobGroup createGroup(List<Job> jobs) {
    if (jobs.size() < 2 || request.schedule() == Schedule.SEQUENTIAL) {
      return new JobGroup(jobs, Schedule.SEQUENTIAL, Optional.empty());
    }
    Optional<String> reason =
        checkProcessModel(jobs.getFirst().target())
            .or(() -> checkCatalogs(jobs))
            .or(() -> checkRemoteEngines(jobs))
            .or(() -> isForced() ? Optional.empty() : checkMemory(jobs));
    return new JobGroup(
        jobs, reason.isPresent() ? Schedule.SEQUENTIAL : Schedule.INTERLEAVED, reason);
  }

  private boolean isForced() {
    return request.schedule() == Schedule.INTERLEAVED;
  }

  /** All targets of a group have the same memory cap. */
  private Optional<String> checkProcessModel(BenchmarkTarget target) {
    if (!request.jmh().options().getProfilers().isEmpty()) {
      return Optional.of("-prof would include the time that a target waits for its turn");
    }
    if (request.jmh().getForkCount() > 0) {
      return Optional.of("-f starts a new JVM for each benchmark");
    }
    String option = target.options().cold() ? "--cold" : "a memory cap";
    return Optional.of(option + " starts a new JVM for each benchmark")
        .filter(_ -> target.isolatesCases());
  }

  private static Optional<String> checkCatalogs(List<Job> jobs) {
    Map<String, Integer> jobIndexByResource = new HashMap<>();
    for (int index = 0; index < jobs.size(); index++) {
      BenchmarkTarget target = jobs.get(index).target();
      for (SuiteData data : jobs.get(index).groupBySuite().keySet()) {
        if (target.usesSourceTables()
            || target.getTableMode(data.getSuite()) instanceof TableMode.InPlace) {
          continue;
        }
        String namespace = target.getNamespaceName(data.getSuite());
        for (String resource : target.catalog().listExclusiveResources(namespace)) {
          Integer ownerIndex = jobIndexByResource.putIfAbsent(resource, index);
          if (ownerIndex != null
              && ownerIndex != index
              && !canShare(jobs.get(ownerIndex).target(), target)) {
            return Optional.of(
                "%s and %s need the same namespace or metadata file"
                    .formatted(jobs.get(ownerIndex).target(), target));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** Two catalog files may give one namespace different settings, and so different tables. */
  private static boolean canShare(BenchmarkTarget first, BenchmarkTarget second) {
    return Stream.of(first, second)
            .allMatch(target -> target.isReadOnly() && target.findWriter().isPresent())
        && first.catalogConfig().name().equals(second.catalogConfig().name())
        && (first.options().namespace() == null
            || first.getWriterName().equals(second.getWriterName()));
  }

  /** An idle session holds its executors, costs money and may expire. */
  private Optional<String> checkRemoteEngines(List<Job> jobs) {
    Set<String> names = new HashSet<>();
    for (Job job : jobs) {
      EngineConfig engine = job.target().engine();
      if (!engine.factory().isLocal(engine) && !names.add(engine.name())) {
        return Optional.of("two of them need the server or cluster of " + engine.name());
      }
    }
    return names.stream()
        .sorted()
        .findFirst()
        .filter(_ -> !isForced())
        .map(name -> "the remote engine " + name + " would hold an idle session" + OVERRIDE_HINT);
  }

  /** Each target has its own tables in the page cache, but only one runs a statement. */
  private Optional<String> checkMemory(List<Job> jobs) {
    Map<SuiteData, Long> bytesByData = new HashMap<>();
    long totalBytes = 0;
    long maxDataBytes = 0;
    for (Job job : jobs) {
      long dataBytes = 0;
      for (SuiteData data : job.groupBySuite().keySet()) {
        long bytes =
            bytesByData.computeIfAbsent(data, _ -> data.getDatasetSource().estimateBytes());
        dataBytes = Math.max(dataBytes, bytes);
      }
      EngineConfig engine = job.target().engine();
      totalBytes += engine.factory().estimateIdleBytes(engine, dataBytes) + dataBytes;
      if (job.target().catalog().findSimulatedStore().isPresent()) {
        totalBytes += SIMULATED_STORE_BYTES;
      }
      maxDataBytes = Math.max(maxDataBytes, dataBytes);
    }
    totalBytes += WORKING_SET_FACTOR * maxDataBytes;
    long limitBytes = usableMemoryBytes.getAsLong() / 100 * MAX_MEMORY_PERCENT;
    return totalBytes <= limitBytes
        ? Optional.empty()
        : Optional.of(
            "together they need about %s of memory, and the limit is %s%s"
                .formatted(
                    DataSizes.format(totalBytes), DataSizes.format(limitBytes), OVERRIDE_HINT));
  }
}
