package dev.lakemark.verify;

import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;

/** Limits the reference engine's memory, which would otherwise grow with the data size. */
final class MemoryBudget {
  private static final long BYTES_PER_CORE = 256 << 20;

  /** With less memory, queries on large data would spend most of their time spilling. */
  private static final int MAX_DATA_TO_MEMORY_RATIO = 8;

  private final Engine engine;
  private long limitBytes;

  MemoryBudget(Engine engine, long limitBytes) {
    this.engine = engine;
    this.limitBytes = limitBytes;
  }

  static MemoryBudget of(Engine engine, long dataBytes) {
    long cores = Runtime.getRuntime().availableProcessors();
    return new MemoryBudget(
        engine, Math.max(cores * BYTES_PER_CORE, dataBytes / MAX_DATA_TO_MEMORY_RATIO));
  }

  /** Not all operators can spill, so it retries with twice the limit if memory runs out. */
  QueryResult runQuery(Session session, String query) {
    for (; engine.limitMemory(limitBytes); limitBytes *= 2) {
      try {
        return session.execute(query);
      } catch (EngineException.OutOfMemory _) {
        // The last attempt, at the engine's default limit, reports the error.
      }
    }
    return session.execute(query);
  }

  /** For statements that cannot be retried. */
  void removeLimit() {
    engine.limitMemory(Long.MAX_VALUE);
  }
}
