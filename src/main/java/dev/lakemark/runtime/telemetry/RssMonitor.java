package dev.lakemark.runtime.telemetry;

import dev.lakemark.io.Subprocesses;
import dev.lakemark.storage.simulator.SimulatedStoreProcess;
import java.time.Duration;
import java.util.List;

/** Reads the resident memory of a process tree, cheaply enough for frequent polling. */
public final class RssMonitor {
  private static final long TREE_REFRESH_INTERVAL_NANOS = Duration.ofSeconds(1).toNanos();

  private final ProcessHandle root;
  private List<ProcessHandle> tree;
  private long treeRefreshNanos = System.nanoTime();

  public RssMonitor(ProcessHandle root) {
    this.root = root;
    tree = listMeasuredProcesses(root);
  }

  public long readResidentBytes() {
    // Listing descendants scans every process on the machine.
    if (System.nanoTime() - treeRefreshNanos > TREE_REFRESH_INTERVAL_NANOS) {
      tree = listMeasuredProcesses(root);
      treeRefreshNanos = System.nanoTime();
    }
    long bytes = 0;
    for (ProcessHandle process : tree) {
      bytes += ResourceUsage.readResidentBytes(process.pid());
    }
    return bytes;
  }

  /** A simulated store stands for a remote service, so its memory is not the engine's. */
  private static List<ProcessHandle> listMeasuredProcesses(ProcessHandle root) {
    return Subprocesses.listProcesses(root).stream()
        .filter(process -> !SimulatedStoreProcess.isServer(process))
        .toList();
  }

  /** Returns the error message of an {@code oom} row. */
  public static String formatCapExceeded(long bytes, long cap) {
    return "Resident memory reached %s MiB, past the cap of %s MiB."
        .formatted(bytes >> 20, cap >> 20);
  }
}
