package dev.lakemark.dataset;

import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.custom.CustomSource;
import dev.lakemark.dataset.custom.CustomSuite;
import dev.lakemark.dataset.custom.SourceSession;
import dev.lakemark.dataset.generate.GeneratedSource;
import dev.lakemark.dataset.generate.RegisteredSource;
import dev.lakemark.dataset.importer.DownloadedSource;
import dev.lakemark.dataset.importer.ImportedSource;
import dev.lakemark.dataset.importer.InputLocation;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.storage.LocalLocation;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The source of a suite's data: a generator, a download or the user's files. */
public abstract class DatasetSource {
  protected final Suite suite;
  protected final ScaleFactor scale;
  protected final RunOptions options;

  protected DatasetSource(Suite suite, ScaleFactor scale, RunOptions options) {
    this.suite = suite;
    this.scale = scale;
    this.options = options;
  }

  public static DatasetSource of(Suite suite, ScaleFactor scale, RunOptions options) {
    if (suite instanceof CustomSuite customSuite) {
      if (options.data().dataDir() != null) {
        throw new UsageException(
            "--data-dir applies to generated rows, not to a suite file's tables.");
      }
      return new CustomSource(customSuite, scale, options);
    }
    if (suite.getRegisteredTable().isPresent()) {
      return new RegisteredSource(suite, scale, options);
    }
    if (options.data().input() != null) {
      InputLocation input = InputLocation.of(options.data().input());
      return new ImportedSource(input, input.bindSuite(suite, scale), scale, options);
    }
    if (suite.getPublishedDataset().isEmpty() || options.data().synthetic()) {
      return new GeneratedSource(suite, scale, options);
    }
    if (options.data().dataDir() != null) {
      throw new UsageException(
          "--data-dir applies to generated rows, but %s is downloaded. Omit it, or add --synthetic."
              .formatted(suite.getTitle()));
    }
    return new DownloadedSource(suite, scale, options);
  }

  /** Returns the suite, with query parameters that match this data. */
  public Suite getSuite() {
    return suite;
  }

  /** Returns a name such as {@code tpch} that is unique in directory and namespace names. */
  public abstract String getName();

  /** Returns a hash that identifies the rows. */
  public abstract String getFingerprint();

  /** Returns whether the fingerprint is final before the dataset is created. */
  public boolean isFingerprintKnownInAdvance() {
    return true;
  }

  /** Returns a noun phrase that can follow "answers computed from". */
  public abstract String getDescription();

  /** Returns whether the user supplied the data, and so asserts that unmarked tables contain it. */
  public boolean isUserProvided() {
    return false;
  }

  /** Returns the user's tables that have a table format, whose live rows need confirmation. */
  public List<SourceTable> listSnapshotTables() {
    return List.of();
  }

  public SourceSession openSourceSession(ProgressListener progress) {
    return new SourceSession(options, progress);
  }

  /** Returns the default location of the dataset, in the work directory. */
  public Path getDefaultDirectory() {
    return Datasets.getDirectory(options.workDir(), getName(), scale);
  }

  /** Returns the location of the dataset, which need not exist yet. */
  public Location getLocation() {
    return new LocalLocation(getDefaultDirectory());
  }

  /** Returns the dataset if it exists and is up to date. */
  public Optional<Dataset> findDataset() {
    return getStore().findDataset(getFingerprint());
  }

  /** Returns the approximate size of the dataset's files, which need not exist yet. */
  public abstract long estimateBytes();

  /** Describes how a missing dataset would be created: {@code generate about 3 MiB}. */
  public abstract String describePreparation();

  /** Verifies the dataset's checksums, or creates it. Throws if that needs a large download. */
  public abstract Dataset ensureDataset(Path tempDirectory, ProgressListener progress);

  /** Like {@link #ensureDataset}, but without a limit on the download size. Called before a run. */
  public Dataset prepareDataset(Path tempDirectory, ProgressListener progress) {
    return ensureDataset(tempDirectory, progress);
  }

  protected DatasetStore getStore() {
    return DatasetStore.of(getLocation(), suite, scale);
  }
}
