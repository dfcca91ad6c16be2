package dev.lakemark.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.lakemark.dataset.generate.FileLayout;
import dev.lakemark.dataset.generate.GenerateOptions;
import dev.lakemark.dataset.generate.GenerationExecutor;
import dev.lakemark.dataset.generate.GenerationPlan;
import dev.lakemark.dataset.generate.GeneratorPreloader;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.DatasetSpec;
import dev.lakemark.storage.LocalLocation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Finds datasets and generates missing ones. */
public final class Datasets {

  /** A single S3 PUT is limited to 5 GB, and file sizes are estimates. */
  private static final long MAX_OBJECT_BYTES = 2L << 30;

  private Datasets() {}

  public static Path getDirectory(Path workDir, DatasetSpec suite, ScaleFactor scale) {
    return getDirectory(workDir, getGeneratedName(suite), scale);
  }

  public static Path getDirectory(Path workDir, String name, ScaleFactor scale) {
    return getParentDirectory(workDir, name).resolve("sf" + scale);
  }

  public static String getGeneratedName(DatasetSpec suite) {
    return suite.getName() + (suite.getPublishedDataset().isPresent() ? "_synthetic" : "");
  }

  public static Path getParentDirectory(Path workDir, String name) {
    return workDir.resolve("data").resolve(name);
  }

  /** Returns a hash that identifies the generated rows of {@code suite} at {@code scale}. */
  public static String computeFingerprint(DatasetSpec suite, ScaleFactor scale) {
    String identity = suite.getName() + " " + scale + " " + suite.getGenerator().getVersion();
    return Hashing.farmHashFingerprint64().hashString(identity, UTF_8).toString();
  }

  /** Returns or generates the dataset in {@code directory}, using threads of this JVM. */
  public static Dataset ensureDataset(
      Path directory,
      DatasetSpec suite,
      ScaleFactor scale,
      GenerateOptions options,
      ProgressListener progress) {
    GenerationExecutor executor = GenerationExecutor.createLocal(directory);
    return ensureDataset(new LocalLocation(directory), suite, scale, options, executor, progress);
  }

  /** Returns the verified dataset at {@code location}, generating it if it is missing or stale. */
  public static Dataset ensureDataset(
      Location location,
      DatasetSpec suite,
      ScaleFactor scale,
      GenerateOptions options,
      GenerationExecutor executor,
      ProgressListener progress) {
    if (location.getLocalPath().isEmpty() && options.fileSize() > MAX_OBJECT_BYTES) {
      throw new UsageException("In an object store, the file size must be at most 2 GiB.");
    }
    DatasetStore store = DatasetStore.of(location, suite, scale);
    String fingerprint = computeFingerprint(suite, scale);
    Supplier<Manifest> writer =
        () -> {
          Optional<FileLayout> previous = store.findLayout();
          FileLayout layout = previous.filter(options::acceptsLayout).orElse(options.toLayout());
          GenerationPlan plan =
              new GenerationPlan(
                  suite, scale, layout, GeneratorPreloader.takeGenerators(suite, scale));
          store.requireNoForeignFiles(plan.getPaths());
          store.requireSpace(plan.estimateBytes(), plan.getTitle());
          Manifest empty = new Manifest(suite, scale, fingerprint, layout, List.of());
          Runnable onReady = () -> store.beginWrite(empty.withPlannedPaths(plan.getPaths()));
          Location target = store.getWriteLocation();
          List<Manifest.Entry> files =
              new ArrayList<>(
                  executor.writeFiles(plan, target, options.threads(), onReady, progress));
          files.addAll(plan.writeCsvTables(target));
          return new Manifest(suite, scale, fingerprint, layout, files);
        };
    Function<Manifest, Optional<String>> staleCheck =
        manifest -> {
          if (!manifest.fingerprint().equals(fingerprint)) {
            return Optional.of("was written by another version of the generator");
          }
          return options.acceptsLayout(manifest.layout())
              ? Optional.empty()
              : Optional.of("was written with another compression or other sizes");
        };
    Supplier<Manifest> collectingWriter =
        () -> {
          Manifest manifest = writer.get();
          // The generators are unreachable now. Only a full collection returns their memory to the
          // system, so that later work such as the reference engine does not add to it.
          System.gc();
          return manifest;
        };
    return store.ensureDataset("generating", staleCheck, collectingWriter, progress);
  }

  /**
   * Returns the files of the dataset in {@code directory}, if any, with the manifest last.
   *
   * @throws UsageException if the manifest is unreadable
   */
  public static List<Path> listOwnedFiles(Path directory) {
    return LocalDatasetStore.listOwnedFiles(directory.toAbsolutePath().normalize());
  }
}
