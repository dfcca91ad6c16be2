package dev.lakemark.plan;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.lakemark.spi.config.EngineFallback;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.SuiteData;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The groups of jobs to run in order, and the notices for skipped benchmarks. */
public record Plan(RunRequest request, List<JobGroup> groups, List<String> skipped) {
  /** The cases of one target, in execution order. */
  public record Job(BenchmarkTarget target, List<BenchmarkCase> cases) {
    /** Groups the cases by their suite's data, which all jobs at one scale factor share. */
    public Map<SuiteData, List<BenchmarkCase>> groupBySuite() {
      return cases.stream()
          .collect(groupingBy(BenchmarkCase::suiteData, LinkedHashMap::new, toList()));
    }
  }

  /** A fallback that one job needs applies to all jobs, so that they never mix engine versions. */
  public static Plan of(RunRequest unpinned) {
    RunRequest request = unpinned.withOptions(SourceOptions.resolveOptions(unpinned.options()));
    Plan plan = new Planner(request).createPlan();
    List<EngineFallback> fallbacks =
        plan.jobs().stream().flatMap(job -> job.target().fallback().stream()).toList();
    return fallbacks.isEmpty()
        ? plan
        : new Planner(request.withOptions(request.options().withEngineFallbacks(fallbacks)))
            .createPlan();
  }

  public List<Job> jobs() {
    return groups.stream().flatMap(group -> group.jobs().stream()).toList();
  }

  /** Returns a notice for each reason why targets are not interleaved. */
  public List<String> getScheduleNotices() {
    return groups.stream()
        .flatMap(group -> group.findFallbackNotice().stream())
        .distinct()
        .toList();
  }

  /** Returns a notice for each engine fallback in effect. */
  public List<String> getFallbackNotices() {
    return request.options().engineFallbacks().stream().map(EngineFallback::notice).toList();
  }

  public int getCaseCount() {
    return request.repeatCount() * jobs().stream().mapToInt(job -> job.cases().size()).sum();
  }
}
