package dev.lakemark.launch;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.lakemark.launch.TurnScheduler.CasePosition;
import dev.lakemark.plan.Plan.Job;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.CaseSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Merges the cases of several jobs, each of which may skip some, into one order. */
final class CaseOrder {
  private record CaseKey(String runName, String benchmark, Map<String, String> parameters) {
    static CaseKey of(BenchmarkCase benchmarkCase) {
      Map<String, String> parameters = new TreeMap<>(benchmarkCase.spec().parameters());
      parameters.remove(CaseSpec.ENGINE);
      parameters.remove(CaseSpec.CATALOG);
      parameters.remove(CaseSpec.WRITER);
      String runName =
          benchmarkCase.getSuite().getName() + " " + benchmarkCase.workloadSpec().kind();
      return new CaseKey(runName, benchmarkCase.spec().benchmark(), parameters);
    }
  }

  private final Map<CaseKey, CasePosition> positions = new HashMap<>();

  CaseOrder(List<Job> jobs) {
    List<List<CaseKey>> queues = new ArrayList<>();
    jobs.forEach(
        job -> queues.add(new ArrayList<>(job.cases().stream().map(CaseKey::of).toList())));
    Multiset<String> caseCountsByRun = HashMultiset.create();
    while (!queues.isEmpty()) {
      // The next case is one that no job runs after another of its remaining cases.
      CaseKey next =
          queues.stream()
              .map(List::getFirst)
              .filter(key -> queues.stream().allMatch(queue -> queue.indexOf(key) <= 0))
              .findFirst()
              .orElse(queues.getFirst().getFirst());
      positions.put(next, new CasePosition(positions.size(), caseCountsByRun.add(next.runName, 1)));
      queues.forEach(queue -> queue.remove(next));
      queues.removeIf(List::isEmpty);
    }
  }

  int getCaseCount() {
    return positions.size();
  }

  /** Returns the position after the last case if {@code benchmarkCase} is null. */
  CasePosition getPosition(@Nullable BenchmarkCase benchmarkCase) {
    CasePosition end = new CasePosition(getCaseCount(), 0);
    return benchmarkCase == null ? end : positions.getOrDefault(CaseKey.of(benchmarkCase), end);
  }
}
