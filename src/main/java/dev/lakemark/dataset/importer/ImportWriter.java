package dev.lakemark.dataset.importer;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.CsvTables;
import dev.lakemark.dataset.DatasetStore;
import dev.lakemark.dataset.Manifest;
import dev.lakemark.dataset.generate.FileLayout.FileSplit;
import dev.lakemark.dataset.generate.GenerateOptions;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.suite.Suite;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Converts input files to the suite's schema and writes them to the staging directory. */
record ImportWriter(
    InputLocation input,
    Suite suite,
    ScaleFactor scale,
    RunOptions options,
    Path tempDirectory,
    ProgressListener progress) {

  /** Writes one Parquet file for each element of {@code tables} and {@code snapshots}. */
  Manifest importTables(
      List<InputTable> tables,
      List<SourceTable> snapshots,
      String fingerprint,
      DatasetStore store) {
    String task = "Importing " + suite.getTitle() + " SF " + scale;
    Multiset<String> fileCounts = HashMultiset.create();
    List<String> paths = new ArrayList<>();
    for (InputTable table : tables) {
      paths.add(FileSplit.getPath(table.getName(), fileCounts.add(table.getName(), 1)));
    }
    snapshots.forEach(table -> paths.add(FileSplit.getPath(table.getName(), 0)));
    store.requireNoForeignFiles(paths);
    store.requireNoForeignFiles(suite.getCsvTables().stream().map(CsvTables::getPath).toList());
    long snapshotBytes = snapshots.stream().mapToLong(table -> table.files().totalBytes()).sum();
    store.requireSpace(
        snapshotBytes + tables.stream().mapToLong(InputTable::estimateOutputBytes).sum(), task);
    long totalBytes = snapshotBytes + tables.stream().mapToLong(InputTable::getTotalBytes).sum();
    Path staging = store.getWriteLocation().getLocalPath().orElseThrow();
    List<Manifest.Entry> files = new ArrayList<>();
    Path spillDirectory = Directories.create(tempDirectory.resolve("import"));
    try (InputReader reader =
        new InputReader(
            input, suite, snapshots, options, options.workDir(), spillDirectory, progress)) {
      long completedBytes = 0;
      for (int i = 0; i < tables.size(); i++) {
        progress.updateProgress(task, completedBytes, totalBytes);
        InputTable table = tables.get(i);
        Path file = staging.resolve(paths.get(i));
        long rowCount = reader.copyTable(table, file);
        files.add(Manifest.Entry.of(staging, paths.get(i), rowCount));
        if (table.isCsv()) {
          String csv = CsvTables.getPath(table.getName());
          reader.writeAsCsv(file, staging.resolve(csv));
          files.add(Manifest.Entry.of(staging, csv, rowCount));
        }
        completedBytes += table.getTotalBytes();
      }
      for (SourceTable table : snapshots) {
        progress.updateProgress(task, completedBytes, totalBytes);
        String path = FileSplit.getPath(table.getName(), 0);
        files.add(
            Manifest.Entry.of(staging, path, reader.copyLiveRows(table, staging.resolve(path))));
        completedBytes += table.files().totalBytes();
      }
      progress.updateProgress(task, totalBytes, totalBytes);
    }
    return new Manifest(suite, scale, fingerprint, GenerateOptions.defaults().toLayout(), files);
  }
}
