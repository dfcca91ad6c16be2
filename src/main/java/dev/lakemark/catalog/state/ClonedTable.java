package dev.lakemark.catalog.state;

import dev.lakemark.dataset.custom.SourceSession;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.LazyConnection;
import dev.lakemark.spi.source.SourceFormat;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableClone;

/** A clone of a user's table, its directory, and the measured engine's connection to it. */
public record ClonedTable(
    TableClone table, CloneDirectory directory, SourceSession session, LazyConnection connection) {
  /** Takes ownership of {@code directory} and {@code session}, even if it fails. */
  static ClonedTable create(
      SourceTable source,
      CloneDirectory directory,
      SourceSession session,
      LazyConnection connection) {
    try {
      SourceFormat format = SourceFormat.findByFormat(source.getFormat()).orElseThrow();
      TableClone table = format.createClone(source, directory.getLocation(), session.getContext());
      return new ClonedTable(table, directory, session, connection);
    } catch (RuntimeException e) {
      try (directory;
          session) {
        throw e;
      }
    }
  }

  public CatalogConnection connect() {
    return connection.connect(table.getHandle());
  }

  /** Deletes the directory, even if the engine or the clone's catalog is broken. */
  void delete() {
    try (directory;
        session;
        table) {
      connection.disconnect();
    }
  }
}
