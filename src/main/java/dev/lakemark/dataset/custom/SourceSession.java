package dev.lakemark.dataset.custom;

import dev.lakemark.config.BenchmarkConfig;
import dev.lakemark.config.RunOptions;
import dev.lakemark.engine.Engines;
import dev.lakemark.io.TempDirectory;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.engine.Engine;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import dev.lakemark.spi.source.SourceContext;
import org.jspecify.annotations.Nullable;

/** Provides a {@link SourceContext}, and stops its engine if a format has started it. */
public final class SourceSession implements AutoCloseable {
  private final RunOptions options;
  private final ProgressListener progress;
  private @Nullable TempDirectory tempDirectory;
  private @Nullable Engine engine;

  public SourceSession(RunOptions options, ProgressListener progress) {
    this.options = options;
    this.progress = progress;
  }

  public SourceContext getContext() {
    return new SourceContext(options.workDir(), this::getOrStartEngine);
  }

  private Engine getOrStartEngine() {
    if (tempDirectory == null) {
      tempDirectory = TempDirectory.createInSystemTemp();
    }
    if (engine == null) {
      EngineConfig config =
          EngineConfig.of(options.loadEngineFile(BenchmarkConfig.DEFAULT_REFERENCE_ENGINE));
      int threadCount = Runtime.getRuntime().availableProcessors();
      var context =
          new EngineContext(options.workDir(), tempDirectory.getPath(), threadCount, progress);
      engine = Engines.startEngine(config, context);
    }
    return engine;
  }

  @Override
  public void close() {
    try (TempDirectory _ = tempDirectory) {
      if (engine != null) {
        engine.close();
      }
    }
  }
}
