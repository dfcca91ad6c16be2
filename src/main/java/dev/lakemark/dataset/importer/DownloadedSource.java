package dev.lakemark.dataset.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.dataset.DatasetSource;
import dev.lakemark.dataset.DatasetStore;
import dev.lakemark.dataset.Manifest;
import dev.lakemark.io.Directories;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.io.ResumableDownload;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.DataSizes;
import dev.lakemark.spi.suite.PublishedDataset.RemoteFile;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;

/** Downloads and imports a public dataset. All scale factors share the downloaded files. */
public final class DownloadedSource extends DatasetSource {
  /** The largest download that a benchmark's setup starts without an explicit generate command. */
  private static final long MAX_IMPLICIT_DOWNLOAD_BYTES = 256 << 20;

  /** Increment when a change makes the import of the same files produce different rows. */
  private static final int IMPORT_VERSION = 1;

  private static final byte[] PARQUET_MAGIC = "PAR1".getBytes(UTF_8);

  private final Path directory;
  private final List<RemoteFile> sources;

  public DownloadedSource(Suite suite, ScaleFactor scale, RunOptions options) {
    super(suite, scale, options);
    directory = getCacheDirectory(options.workDir(), suite);
    sources = suite.getPublishedDataset().orElseThrow().getFiles(scale);
  }

  @Override
  public String getName() {
    return suite.getName();
  }

  /** Includes a hash of the content once it is downloaded, because publishers replace files. */
  @Override
  public String getFingerprint() {
    return Manifest.read(getDefaultDirectory().resolve(Manifest.FILE_NAME))
        .filter(this::isCurrent)
        .map(Manifest::fingerprint)
        .orElseGet(this::computeFingerprintPrefix);
  }

  @Override
  public boolean isFingerprintKnownInAdvance() {
    return false;
  }

  @Override
  public String getDescription() {
    return "the published files";
  }

  @Override
  public long estimateBytes() {
    return sources.stream().mapToLong(RemoteFile::bytes).sum();
  }

  @Override
  public String describePreparation() {
    return estimateMissingBytes() == 0
        ? "import the files in " + directory + ", to be kept"
        : "download " + describeMissingFiles() + ", to be kept";
  }

  @Override
  public Dataset ensureDataset(Path tempDirectory, ProgressListener progress) {
    return downloadAndImport(MAX_IMPLICIT_DOWNLOAD_BYTES, tempDirectory, progress);
  }

  @Override
  public Dataset prepareDataset(Path tempDirectory, ProgressListener progress) {
    return downloadAndImport(Long.MAX_VALUE, tempDirectory, progress);
  }

  private Optional<String> findStaleReason(Manifest manifest) {
    return isCurrent(manifest)
        ? Optional.empty()
        : Optional.of("was written by another version of Lakemark");
  }

  private Dataset downloadAndImport(
      long maxDownloadBytes, Path tempDirectory, ProgressListener progress) {
    DatasetStore store = getStore();
    Supplier<Manifest> writer =
        () -> {
          checkDownloadSize(store, maxDownloadBytes);
          List<InputTable> files = downloadMissingFiles(progress);
          String fingerprint = computeFingerprintPrefix() + computeContentHash().substring(0, 16);
          InputLocation input = InputLocation.of(directory.toString());
          return new ImportWriter(input, suite, scale, options, tempDirectory, progress)
              .importTables(files, List.of(), fingerprint, store);
        };
    return store.ensureDataset("importing", this::findStaleReason, writer, progress);
  }

  private void checkDownloadSize(DatasetStore store, long maxDownloadBytes) {
    long missingBytes = estimateMissingBytes();
    String title = suite.getTitle() + " SF " + scale;
    if (missingBytes > maxDownloadBytes) {
      throw new UsageException(
          "%s needs a download of %s. Run this first: lakemark generate --suite %s --sf %s"
              .formatted(title, describeMissingFiles(), suite.getName(), scale));
    }
    store.requireSpace(missingBytes + estimateBytes(), title);
  }

  private boolean isCurrent(Manifest manifest) {
    return manifest.fingerprint().startsWith(computeFingerprintPrefix());
  }

  private String computeFingerprintPrefix() {
    List<Object> parts = new ArrayList<>(List.of(IMPORT_VERSION));
    suite.getTables().forEach(table -> parts.addAll(InputLocation.getColumnSignatures(table)));
    sources.forEach(source -> parts.add(source.getFileName()));
    return Fingerprints.of(parts.toArray()).substring(0, 8);
  }

  /** Returns the complete and partial downloads of all suites. */
  public static List<Path> listCachedFiles(Path workDir) {
    List<Path> files = new ArrayList<>();
    for (Suite suite : Suite.loadAll()) {
      for (Path file : Directories.listFilesRecursively(getCacheDirectory(workDir, suite))) {
        String name = ResumableDownload.getTargetName(file);
        if (suite.getPublishedDataset().flatMap(data -> data.findTable(name)).isPresent()) {
          files.add(file);
        }
      }
    }
    return files;
  }

  private static Path getCacheDirectory(Path workDir, Suite suite) {
    return workDir.resolve("downloads").resolve(suite.getName());
  }

  private long estimateMissingBytes() {
    long bytes = 0;
    for (RemoteFile source : findMissingSources()) {
      long receivedBytes = createDownload(source, ProgressListener.SILENT).getReceivedBytes();
      bytes += Math.max(1, source.bytes() - receivedBytes);
    }
    return bytes;
  }

  /** Describes one or more missing files: {@code about 60.0 MiB in 2 files from example.org}. */
  private String describeMissingFiles() {
    List<RemoteFile> missing = findMissingSources();
    return "about %s in %s from %s"
        .formatted(
            DataSizes.format(estimateMissingBytes()),
            missing.size() == 1 ? "1 file" : missing.size() + " files",
            getUri(missing.getFirst()).getRawAuthority());
  }

  /** Downloads the missing files and returns one {@link InputTable} per file. */
  private List<InputTable> downloadMissingFiles(ProgressListener progress) {
    List<RemoteFile> missing = findMissingSources();
    if (!missing.isEmpty()) {
      String task = "Downloading " + suite.getTitle();
      progress.printMessage(task + ": " + describeMissingFiles() + ".");
      long totalBytes = missing.stream().mapToLong(RemoteFile::bytes).sum();
      long completedBytes = 0;
      for (RemoteFile source : missing) {
        long offset = completedBytes;
        // The size is an estimate, so cap the progress until the download ends.
        long maxBytes = source.bytes() - 1;
        LongConsumer onBytes =
            bytes -> progress.updateProgress(task, offset + Math.min(bytes, maxBytes), totalBytes);
        createDownload(source, progress)
            .downloadFile(onBytes, file -> findFormatError(source, file));
        completedBytes += source.bytes();
      }
      progress.updateProgress(task, totalBytes, totalBytes);
    }
    return sources.stream()
        .map(source ->
            new InputTable(
                getSchema(source),
                List.of(LocalLocation.createEntry(source.getFileName(), getFile(source)))))
        .toList();
  }

  private String computeContentHash() {
    return Fingerprints.of(
        sources.stream()
            .map(this::getFile)
            .map(file -> file.toFile().length() + " " + Manifest.computeChecksum(file))
            .toArray());
  }

  /** Detects a login page sent with status 200, or a truncated response without Content-Length. */
  private Optional<String> findFormatError(RemoteFile source, Path file) {
    if (!suite.getCsvTables().contains(source.table())) {
      return hasParquetFooter(file)
          ? Optional.empty()
          : Optional.of("it is not a complete Parquet file");
    }
    try {
      new LenientCsvReader(new LocalLocation(file), file.toFile().length(), getSchema(source))
          .readRows();
      return Optional.empty();
    } catch (LenientCsvReader.CsvFormatException e) {
      return Optional.of(e.getReason());
    }
  }

  private static boolean hasParquetFooter(Path file) {
    long offset = file.toFile().length() - PARQUET_MAGIC.length;
    return offset >= 0
        && Arrays.equals(
            new LocalLocation(file).readRange(offset, PARQUET_MAGIC.length), PARQUET_MAGIC);
  }

  private List<RemoteFile> findMissingSources() {
    return sources.stream().filter(source -> !Files.exists(getFile(source))).toList();
  }

  private ResumableDownload createDownload(RemoteFile source, ProgressListener progress) {
    return new ResumableDownload(getUri(source), getFile(source), progress);
  }

  private URI getUri(RemoteFile source) {
    String mirror = options.data().mirror();
    return mirror == null
        ? source.uri()
        : URI.create(StringUtils.stripEnd(mirror, "/") + "/" + source.getFileName());
  }

  private Path getFile(RemoteFile source) {
    return directory.resolve(source.getFileName());
  }

  private TableSchema getSchema(RemoteFile source) {
    return suite.getTables().stream()
        .filter(table -> table.name().equals(source.table()))
        .findFirst()
        .orElseThrow();
  }
}
