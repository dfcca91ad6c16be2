package dev.lakemark.workload.custom;

import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.workload.StepOutcome;
import java.util.Optional;

/** The table that one iteration of a user's write changes, in its initial state. */
sealed interface WriteTarget permits CloneTarget, LoadedTarget {
  NamespaceHandle getHandle();

  /** Returns the measured engine's connection, in which the suite's table names resolve. */
  CatalogConnection connect();

  /** Closes that connection, so that the committed table can be read again from storage. */
  void disconnect();

  /** Returns the table's checksum by its format's second reader, if that is cheap. */
  default Optional<QueryResult> computeIndependentChecksum() {
    return Optional.empty();
  }

  /** Adds the metrics and checks of the files that the write added and removed to {@code state}. */
  StepOutcome verifyFiles(StepOutcome state);

  /** Discards the write after it has passed verification. */
  void discardChanges();
}
