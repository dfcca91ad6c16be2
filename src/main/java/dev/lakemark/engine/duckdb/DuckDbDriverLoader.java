package dev.lakemark.engine.duckdb;

import dev.lakemark.engine.jdbc.DriverLoader;
import dev.lakemark.io.ArtifactCache;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.spi.engine.EngineConfig;
import dev.lakemark.spi.engine.EngineContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * Loads the bundled driver, or the one that an engine file names. By default the driver extracts
 * its 60 MB native library on every start. This class loader hides that resource, so the driver
 * calls {@link #findLibrary} and gets a cached copy.
 */
final class DuckDbDriverLoader extends DriverLoader {
  private static final String CLASS_NAME = "org.duckdb.DuckDBDriver";

  // A native library file can be loaded only once per JVM.
  private static final Map<String, Driver> DRIVERS_BY_SOURCE = new HashMap<>();

  private final ArtifactCache cache;
  private final String source;
  private @Nullable Path library;

  private DuckDbDriverLoader(List<URL> jars, ArtifactCache cache, String source) {
    super(jars);
    this.cache = cache;
    this.source = source;
  }

  static synchronized Driver loadDriver(EngineConfig config, EngineContext context) {
    return DRIVERS_BY_SOURCE.computeIfAbsent(
        DriverVersions.findExternalDriver(config).orElse(""),
        source -> {
          ArtifactCache cache = new ArtifactCache(context.workDirectory());
          List<URL> jars =
              source.isEmpty()
                  ? List.of(DuckDBDriver.class.getProtectionDomain().getCodeSource().getLocation())
                  : toUrls(cache.resolveJars(source, context.progress()));
          return new DuckDbDriverLoader(jars, cache, source).createDriver(CLASS_NAME);
        });
  }

  /** If the driver finds JFR, it takes 0.1 s to register an event that Lakemark never enables. */
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (name.equals("jdk.jfr.FlightRecorder")) {
      throw new ClassNotFoundException(name);
    }
    return super.loadClass(name, resolve);
  }

  @Override
  public @Nullable URL getResource(String name) {
    URL resource = super.getResource(name);
    if (resource == null || !name.startsWith("libduckdb_java")) {
      return resource;
    }
    try {
      JarURLConnection jarConnection = (JarURLConnection) resource.openConnection();
      JarEntry entry = jarConnection.getJarEntry();
      Path cachedLibrary = cache.getCachePath(Fingerprints.of(source, entry.getCrc()), name);
      if (cachedLibrary.toFile().length() != entry.getSize()) {
        try (InputStream input = jarConnection.getInputStream()) {
          AtomicFiles.write(cachedLibrary, temporaryFile -> Files.copy(input, temporaryFile));
        }
      }
      library = cachedLibrary;
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot unpack DuckDB into " + cache.getDirectory(), e);
    }
  }

  @Override
  protected @Nullable String findLibrary(String name) {
    return library == null ? null : library.toString();
  }
}
