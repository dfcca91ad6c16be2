package dev.lakemark.runtime.telemetry;

import dev.lakemark.io.Subprocesses;
import dev.lakemark.result.Metric;
import dev.lakemark.result.Metrics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Samples the resource usage of the engine's processes during one iteration. The first and last
 * samples are outside JMH's timer, and consecutive steps share one sample, so a single step has no
 * overhead.
 */
public final class ResourceSampler {
  private final List<Long> processIds = new ArrayList<>(List.of(ProcessHandle.current().pid()));
  private final List<ResourceUsage> samples = new ArrayList<>();
  private final Optional<ProcessHandle> storeProcess;

  /** The CPU time of {@code storeProcess} at each sample, or 0 without one. */
  private final List<Long> storeCpuSamples = new ArrayList<>();

  private boolean stepEnded;
  private long overheadNanos;
  private Optional<LoadMonitor.Sample> initialLoad = Optional.empty();

  /** The indexes of the samples before and after a step. */
  public record Span(int first, int last) {}

  public ResourceSampler(List<ProcessHandle> workers) {
    this(workers, Optional.empty());
  }

  /** {@code storeProcess} is a simulated store, which counts as neither engine nor other load. */
  public ResourceSampler(List<ProcessHandle> workers, Optional<ProcessHandle> storeProcess) {
    this.storeProcess = storeProcess;
    long start = System.nanoTime();
    for (ProcessHandle worker : workers) {
      Subprocesses.listProcesses(worker).forEach(process -> processIds.add(process.pid()));
    }
    overheadNanos = System.nanoTime() - start;
  }

  public synchronized int beginStep() {
    if (stepEnded) {
      takeSample();
    }
    return samples.size() - 1;
  }

  public synchronized Span endStep(int first) {
    stepEnded = true;
    return new Span(first, samples.size());
  }

  /** Must be called before the first step and after the last. */
  public synchronized void takeSample() {
    long start = System.nanoTime();
    if (samples.isEmpty()) {
      initialLoad = LoadMonitor.SYSTEM.takeSample();
    }
    samples.add(ResourceUsage.sample(processIds));
    storeCpuSamples.add(
        storeProcess.isPresent() ? ResourceUsage.readCpuMillis(storeProcess.get().pid()) : 0);
    stepEnded = false;
    overheadNanos += System.nanoTime() - start;
  }

  /** Returns the other load on the machine since the first sample. Must follow the last sample. */
  synchronized Metrics measureLoad() {
    Optional<LoadMonitor.Sample> finalLoad = LoadMonitor.SYSTEM.takeSample();
    if (initialLoad.isEmpty() || finalLoad.isEmpty()) {
      return Metrics.EMPTY;
    }
    long cpuMillis = samples.getLast().cpuMillis() - samples.getFirst().cpuMillis();
    long storeMillis = storeCpuSamples.getLast() - storeCpuSamples.getFirst();
    return LoadMonitor.SYSTEM.computeLoad(
        initialLoad.get(), finalLoad.get(), cpuMillis + storeMillis);
  }

  synchronized long getOverheadNanos() {
    return overheadNanos;
  }

  /** Returns the metrics by column of time.csv. Requires a {@link #takeSample} after the step. */
  synchronized Map<String, Long> getMetrics(Span span) {
    ResourceUsage before = samples.get(span.first());
    ResourceUsage after = samples.get(span.last());
    Map<String, Long> metrics = new HashMap<>();
    metrics.put(Metric.CPU_MS.getName(), after.cpuMillis() - before.cpuMillis());
    metrics.put(Metric.READ_BYTES.getName(), after.readBytes() - before.readBytes());
    metrics.put(Metric.WRITTEN_BYTES.getName(), after.writtenBytes() - before.writtenBytes());
    metrics.put(Metric.PEAK_RSS_MB.getName(), getPeakBytes(span) >> 20);
    if (storeProcess.isPresent()) {
      long storeMillis = storeCpuSamples.get(span.last()) - storeCpuSamples.get(span.first());
      metrics.put(Metric.STORE_CPU_MS.getName(), storeMillis);
    }
    return metrics;
  }

  public synchronized long getPeakBytes(Span span) {
    long peak = 0;
    for (ResourceUsage sample : samples.subList(span.first() + 1, span.last() + 1)) {
      peak = Math.max(peak, sample.peakBytes());
    }
    return peak;
  }
}
