package dev.lakemark.spi.source;

import dev.lakemark.spi.engine.Engine;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * What a {@link SourceFormat} may use.
 *
 * @param engine starts the default reference engine on first use. The caller of the format closes
 *     it, and the format closes the connections that it opens.
 */
public record SourceContext(Path workDirectory, Supplier<Engine> engine) {}
