package dev.lakemark.engine.spark;

import dev.lakemark.engine.spark.dialect.SparkSourceView;
import dev.lakemark.spi.engine.Capability.RowPositions;
import dev.lakemark.spi.engine.Capability.SourceTables;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.spark.SparkTableDialect;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A connection of the Spark in this JVM. Users' tables need its API, which Livy lacks. */
final class LocalCatalogConnection extends SparkCatalogConnection
    implements SourceTables, RowPositions {
  private final Optional<RowPositions> rowPositions;
  private final LocalTransport transport;
  private final Consumer<SparkSourceView> prepareView;
  private int viewCount;

  /** {@code prepareView} checks the view's settings, and adds the driver of its storage. */
  LocalCatalogConnection(
      SparkTableDialect dialect, LocalTransport transport, Consumer<SparkSourceView> prepareView) {
    super(dialect, transport);
    this.transport = transport;
    this.prepareView = prepareView;
    rowPositions =
        transport.findLocalModeSession().map(session -> new SparkRowPositions(dialect, session));
  }

  @Override
  public Optional<Map<String, BitSet>> findLiveRows(String table) {
    return rowPositions.flatMap(positions -> positions.findLiveRows(table));
  }

  @Override
  public boolean hasSlowCompilation() {
    return true;
  }

  @Override
  public <T> T readRowsBefore(String table, int position, Function<String, T> reader) {
    return rowPositions.orElseThrow().readRowsBefore(table, position, reader);
  }

  @Override
  public void registerSourceTables(List<SourceTable> tables) {
    for (SourceTable table : tables) {
      SparkSourceView view = new SparkSourceView(table, viewCount++);
      prepareView.accept(view);
      transport.addSettings(view.getSettings());
      transport.configureSessions(view::create);
    }
  }
}
