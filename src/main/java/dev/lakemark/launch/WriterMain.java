package dev.lakemark.launch;

import dev.lakemark.catalog.state.UnsupportedWriteException;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.runtime.BenchmarkJvm;
import dev.lakemark.runtime.ChildEvent;
import dev.lakemark.runtime.Invocation;
import dev.lakemark.runtime.TargetRuntime;
import dev.lakemark.spi.UsageException;
import dev.lakemark.workload.BenchmarkTarget;
import dev.lakemark.workload.CaseSpec;

/** Main class of the child JVM in which a writer loads and refreshes the tables of its readers. */
public final class WriterMain {
  /** The content of the request file. {@code benchmark} selects the suite and the round count. */
  record Request(Invocation invocation, CaseSpec benchmark) {}

  private WriterMain() {}

  public static void main(String[] arguments) {
    ParentProcessMonitor.runChild(parent -> {
      Request request = Invocation.readRequest(Request.class);
      request.invocation().send(writeTables(request));
      parent.wakeUpParent();
    });
  }

  /** Returns the final event. */
  private static ChildEvent writeTables(Request request) {
    BenchmarkJvm jvm = BenchmarkJvm.getInstance(/* forked= */ false);
    CaseSpec spec = request.benchmark();
    try {
      var requirements =
          BenchmarkTarget.Requirements.of(
              request.invocation().options(), spec.getBenchmarkName().getWorkloadSpec());
      TargetRuntime runtime = jvm.getRuntime(spec, requirements.forWriter());
      runtime.provisionCopy(runtime.resolveCase(spec));
      if (runtime.getTarget().isInWorkDirectory()) {
        jvm.closeRuntime();
      } else {
        // The parent drops the tables, or releases their lease, after the last reader.
        jvm.handOver();
      }
      return new ChildEvent.Done(null);
    } catch (UnsupportedWriteException e) {
      return new ChildEvent.CaseUnsupported(ErrorMessages.format(e));
    } catch (UsageException e) {
      return new ChildEvent.InvalidInput(ErrorMessages.format(e));
    } catch (RuntimeException e) {
      // Goes to the child's log file.
      e.printStackTrace();
      return new ChildEvent.CaseFailed(ErrorMessages.format(e));
    }
  }
}
