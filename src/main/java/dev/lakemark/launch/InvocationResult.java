package dev.lakemark.launch;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import dev.lakemark.io.Directories;
import dev.lakemark.result.Execution;
import dev.lakemark.result.InvocationDirectory;
import dev.lakemark.result.Journal;
import dev.lakemark.result.jmh.JmhResults;
import dev.lakemark.runtime.ChildEvent;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.workload.BenchmarkCase;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.CaseSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.openjdk.jmh.results.RunResult;

/** Accumulates the outcome of an invocation over all of its jobs, which may report concurrently. */
public final class InvocationResult {
  private final InvocationDirectory directory;
  private final Set<String> usageErrors = new LinkedHashSet<>();
  private final List<String> errors = new ArrayList<>();
  private final Set<CaseSpec> failedCases = new HashSet<>();
  private final Map<CaseSpec, String> fingerprintByPassedCase = new HashMap<>();
  private final ListMultimap<CaseSpec, RunResult> scores =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final SetMultimap<String, String> skippedByReason = LinkedHashMultimap.create();
  private final Set<String> reusedNamespaces = new HashSet<>();
  private List<Execution> executions = List.of();
  private List<String> concurrentRunIds = List.of();
  private int finishedCaseCount;
  private boolean reusedTables;

  InvocationResult(InvocationDirectory directory) {
    this.directory = directory;
  }

  public InvocationDirectory getDirectory() {
    return directory;
  }

  public List<Execution> getExecutions() {
    return executions;
  }

  /** Returns the invalid input that prevented part of the plan from running. */
  public List<String> getUsageErrors() {
    return List.copyOf(usageErrors);
  }

  /** Returns the errors of Lakemark itself, which have no result row. */
  public List<String> getErrors() {
    return List.copyOf(errors);
  }

  /** Returns the ids of the other runs that were active on the machine. */
  public List<String> getConcurrentRunIds() {
    return concurrentRunIds;
  }

  public int getFinishedCaseCount() {
    return finishedCaseCount;
  }

  /** Returns whether the invocation reused tables that the next one will also reuse. */
  public boolean hasReusedTables() {
    return reusedTables;
  }

  public int getExitCode() {
    if (!errors.isEmpty() || executions.stream().anyMatch(Execution::failsInvocation)) {
      return 1;
    }
    return usageErrors.isEmpty() ? 0 : 2;
  }

  synchronized void addUsageError(String message) {
    usageErrors.add(message);
  }

  synchronized void addError(String message) {
    errors.add(message);
  }

  synchronized void countFinishedCase() {
    finishedCaseCount++;
  }

  synchronized void addScore(RunResult score) {
    scores.put(CaseSpec.of(score.getParams()), score);
  }

  synchronized void markPassed(CaseSpec caseSpec, String fingerprint) {
    fingerprintByPassedCase.put(caseSpec, fingerprint);
  }

  synchronized void markFailed(CaseSpec caseSpec) {
    failedCases.add(caseSpec);
  }

  synchronized void markSkipped(BenchmarkCase skipped, String reason) {
    String className = skipped.spec().getBenchmarkName().getShortName().replaceFirst("[^.]*$", "");
    skippedByReason.put(
        "for " + skipped.target() + ", " + reason, className + skipped.getMethodName());
  }

  /** Shows a child's message, progress or first reuse of tables. Ignores any other event. */
  void showNotice(ChildEvent event, BenchmarkTarget target, ProgressListener progress) {
    switch (event) {
      case ChildEvent.Message(String message) -> progress.printMessage(message);
      case ChildEvent.Progress(String task, long completed, long total) ->
          progress.updateProgress(task, completed, total);
      case ChildEvent.TablesReused reused when markReused(target, reused.namespace()) ->
          progress.printMessage(reused.message());
      default -> {}
    }
  }

  /** Returns whether this is the first reuse of {@code namespace}. */
  private synchronized boolean markReused(BenchmarkTarget target, String namespace) {
    // Tables outside the work directory are dropped after the run, unless --keep-tables is set.
    reusedTables |= target.isInWorkDirectory() || target.options().keepTables();
    return reusedNamespaces.add(namespace);
  }

  /** Reads the journal, after the last child has exited. */
  void complete(List<String> concurrentRunIds) {
    this.concurrentRunIds = concurrentRunIds;
    executions = new Journal(directory).readNew();
  }

  List<String> getSkipNotices() {
    return skippedByReason.keySet().stream()
        .map(reason ->
            "Skipped " + reason + ": " + String.join(", ", skippedByReason.get(reason)) + ".")
        .toList();
  }

  /** Returns one JMH result for each case that failed in no repeat. */
  List<RunResult> getScores() {
    return scores.keySet().stream()
        .filter(caseSpec -> !failedCases.contains(caseSpec))
        .map(caseSpec -> JmhResults.mergeAsForks(scores.get(caseSpec)))
        .toList();
  }

  /** Saves the fingerprints of the cases that passed in every repeat, for --skip-unchanged. */
  void savePassedFingerprints() {
    getPassedFile(directory)
        .writeString(
            fingerprintByPassedCase.entrySet().stream()
                .filter(entry -> !failedCases.contains(entry.getKey()))
                .map(entry -> entry.getValue() + "\n")
                .sorted()
                .collect(joining()));
  }

  /** Returns the id of the newest run in which each fingerprint passed. */
  static Map<String, String> loadPassedFingerprints(Path resultsDirectory) {
    Map<String, String> runIdByFingerprint = new HashMap<>();
    Path runsDirectory = InvocationDirectory.getParentDirectory(resultsDirectory);
    for (Path run : Directories.listChildren(runsDirectory)) {
      InvocationDirectory directory = new InvocationDirectory(run);
      String text = getPassedFile(directory).readString().orElse("");
      text.lines().forEach(fingerprint -> runIdByFingerprint.put(fingerprint, directory.getId()));
    }
    return runIdByFingerprint;
  }

  private static Location getPassedFile(InvocationDirectory directory) {
    return new LocalLocation(directory.path().resolve("passed.txt"));
  }
}
