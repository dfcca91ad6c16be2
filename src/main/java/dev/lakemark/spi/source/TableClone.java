package dev.lakemark.spi.source;

import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFiles;
import java.util.Optional;

/**
 * A writable table with the snapshot's files and layout. No statement on it, compaction and vacuum
 * included, changes or removes a file of the source, or adds one beside them.
 */
public interface TableClone extends AutoCloseable {
  /** Returns a namespace in which the clone has the {@link SourceTable#getName source's name}. */
  NamespaceHandle getHandle();

  /** Lists the files of its current version. No engine may be connected to the namespace. */
  TableFiles listFiles();

  /** Returns its current version, for {@link SourceFormat#readRows}; empty if that is not cheap. */
  default Optional<TableSnapshot> findSnapshot() {
    return Optional.empty();
  }

  /** Stops its catalog server, if it has one. The caller deletes the directory. */
  @Override
  default void close() {}
}
