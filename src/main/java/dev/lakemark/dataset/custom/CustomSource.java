package dev.lakemark.dataset.custom;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.Dataset;
import dev.lakemark.dataset.importer.ImportedSource;
import dev.lakemark.dataset.importer.InputLocation;
import dev.lakemark.io.Fingerprints;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.source.SourceFormat;
import dev.lakemark.spi.source.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * The rows of a suite file's tables. Its dataset is a copy, which the catalog source never needs.
 */
public final class CustomSource extends ImportedSource {
  private final CustomSuite customSuite;
  private final Supplier<String> fingerprint = Suppliers.memoize(this::computeFingerprint);

  public CustomSource(CustomSuite suite, ScaleFactor scale, RunOptions options) {
    super(suite.input(), suite, scale, options);
    customSuite = suite;
  }

  @Override
  public List<SourceTable> listSnapshotTables() {
    return customSuite.listSnapshotTables();
  }

  @Override
  public String getFingerprint() {
    return fingerprint.get();
  }

  /** Covers the live files too, since a table that is created again repeats its versions. */
  private String computeFingerprint() {
    String plainFiles = super.getFingerprint();
    List<Object> parts = new ArrayList<>(List.of(plainFiles));
    for (SourceTable table : listSnapshotTables()) {
      parts.add(table.getName());
      parts.add(table.snapshot().location().getAddress());
      parts.add(table.snapshot().getPin() + " " + table.snapshot().getVersion());
      parts.addAll(InputLocation.getColumnSignatures(table.schema()));
      parts.addAll(new TreeSet<>(table.files().dataFiles()));
      parts.addAll(new TreeSet<>(table.files().deleteFiles()));
    }
    return parts.size() == 1 ? plainFiles : Fingerprints.of(parts.toArray()).substring(0, 16);
  }

  @Override
  public String getDescription() {
    if (listSnapshotTables().isEmpty()) {
      return super.getDescription();
    }
    String readers =
        listSnapshotTables().stream()
            .map(table -> SourceFormat.findByFormat(table.getFormat()).orElseThrow())
            .map(SourceFormat::getReaderName)
            .distinct()
            .collect(joining(" and "));
    return "the pinned snapshots, on whose live rows %s agrees with %s"
        .formatted(options.loadEngineFile(options.referenceEngine()).name(), readers);
  }

  @Override
  public long estimateBytes() {
    return customSuite.sourceTables().stream().mapToLong(table -> table.files().totalBytes()).sum();
  }

  @Override
  public Optional<Dataset> findDataset() {
    return customSuite.inPlace() ? Optional.empty() : super.findDataset();
  }
}
