package dev.lakemark.dataset.generate;

import dev.lakemark.parquet.Compression;
import dev.lakemark.parquet.RowGroup;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.suite.DatasetSpec;
import dev.lakemark.spi.table.TableGenerator;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Initializes a dataset's generators on a core that would be idle while an engine starts: their
 * classes, distributions and text pool. It writes nothing, because the engine may fail to start.
 */
public final class GeneratorPreloader {
  /** In a smaller heap, generation itself must be the one that reports a lack of memory. */
  private static final long MIN_HEAP_BYTES = 1L << 30;

  private static final AtomicReference<@Nullable Preloaded> PENDING = new AtomicReference<>();

  private record Preloaded(String suite, ScaleFactor scale, List<TableGenerator> tables) {}

  private GeneratorPreloader() {}

  /** Starts a background thread, which ends after at most one batch once generation begins. */
  public static void startPreloading(DatasetSpec suite, ScaleFactor scale) {
    if (Runtime.getRuntime().maxMemory() >= MIN_HEAP_BYTES) {
      List<TableGenerator> tables = suite.getGenerator().createTableGenerators(scale);
      PENDING.set(new Preloaded(suite.getName(), scale, tables));
      Thread.ofPlatform().name("preload").daemon().start(() -> encodeFirstBatches(tables));
    }
  }

  /**
   * Returns the preloaded generators if they match, and new ones otherwise. Releases the former.
   */
  public static List<TableGenerator> takeGenerators(DatasetSpec suite, ScaleFactor scale) {
    Preloaded preloaded = PENDING.getAndSet(null);
    return preloaded != null
            && preloaded.suite().equals(suite.getName())
            && preloaded.scale().equals(scale)
        ? preloaded.tables()
        : suite.getGenerator().createTableGenerators(scale);
  }

  private static void encodeFirstBatches(List<TableGenerator> tables) {
    RowGroup discarded = new RowGroup(Compression.NONE);
    try {
      for (TableGenerator table : tables) {
        if (PENDING.get() != null) {
          discarded.encode(table, 0, Math.min(table.unitCount(), table.getUnitsPerBatch()));
        }
      }
    } catch (IOException | RuntimeException _) {
      // Generation fails with the same error, and reports it.
    }
  }
}
