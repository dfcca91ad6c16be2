package dev.lakemark.workload.custom;

import static java.util.stream.Collectors.toSet;

import dev.lakemark.catalog.state.ClonedTable;
import dev.lakemark.catalog.state.TableStateManager;
import dev.lakemark.parquet.FooterReader;
import dev.lakemark.result.Metric;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.engine.Capability.SourceTables;
import dev.lakemark.spi.engine.CatalogConnection;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.source.FileShard;
import dev.lakemark.spi.source.SourceFormat;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.RangeInputFile;
import dev.lakemark.verify.ChecksumAccumulator;
import dev.lakemark.workload.StepOutcome;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A new clone of a user's table. The suite's other tables are read where they are. */
final class CloneTarget implements WriteTarget {
  private static final String DATA_OR_DELETE_FILE =
      "(?!(.*/)?_delta_log/)(.*/)?[^./][^/]*\\.(parquet|orc|bin|puffin)";

  /** The second reader passes rows one by one, in one thread, after every iteration. */
  private static final long MAX_ROW_READER_BYTES = 64L << 20;

  private final TableStateManager tables;
  private final ClonedTable clone;
  private final SourceTable source;
  private final List<SourceTable> otherTables;
  private final TableFiles filesBefore;
  private final Set<String> pathsBefore;

  CloneTarget(
      TableStateManager tables, ClonedTable clone, SourceTable source, List<SourceTable> all) {
    this.tables = tables;
    this.clone = clone;
    this.source = source;
    otherTables = all.stream().filter(table -> !table.getName().equals(source.getName())).toList();
    filesBefore = clone.table().listFiles();
    pathsBefore = getDirectory().listFiles().stream().map(Location.Entry::path).collect(toSet());
  }

  private Location getDirectory() {
    return clone.directory().getLocation();
  }

  @Override
  public NamespaceHandle getHandle() {
    return clone.table().getHandle();
  }

  @Override
  public CatalogConnection connect() {
    CatalogConnection connection = clone.connect();
    connection.registerTables(List.of(source.schema()));
    if (!otherTables.isEmpty()) {
      connection.getCapability(SourceTables.class).registerSourceTables(otherTables);
    }
    return connection;
  }

  @Override
  public void disconnect() {
    clone.connection().disconnect();
  }

  @Override
  public Optional<QueryResult> computeIndependentChecksum() {
    return Optional.of(clone.table())
        .filter(_ -> filesBefore.totalBytes() <= MAX_ROW_READER_BYTES)
        .flatMap(TableClone::findSnapshot)
        .map(snapshot -> {
          var written =
              new SourceTable(
                  source.schema(), snapshot, source.features(), clone.table().listFiles());
          var checksum = new ChecksumAccumulator(source.schema());
          SourceFormat.findByFormat(source.getFormat())
              .orElseThrow()
              .readRows(
                  written,
                  FileShard.ALL,
                  clone.session().getContext(),
                  row -> checksum.update(row, 1));
          return checksum.toResult();
        });
  }

  /** The table's own properties decide how it is written, so the files are only described. */
  @Override
  public StepOutcome verifyFiles(StepOutcome state) {
    disconnect();
    TableFiles filesAfter = clone.table().listFiles();
    List<Location.Entry> written =
        getDirectory().listFiles().stream()
            .filter(file -> !pathsBefore.contains(file.path()))
            .filter(file -> file.path().matches(DATA_OR_DELETE_FILE))
            .toList();
    StepOutcome result =
        FileChanges.addMetrics(state, filesBefore, filesAfter)
            .with(
                Metric.DATA_WRITTEN_BYTES, written.stream().mapToLong(Location.Entry::bytes).sum());

    Set<String> dataFileNames =
        filesAfter.dataFiles().stream().map(CloneTarget::getFileName).collect(toSet());
    List<RangeInputFile> dataFiles =
        written.stream()
            .filter(file -> file.path().endsWith(".parquet"))
            .filter(file -> dataFileNames.contains(getFileName(file.path())))
            .map(file -> RangeInputFile.of(getDirectory().resolve(file.path()), file.bytes()))
            .toList();
    List<String> codecs =
        dataFiles.parallelStream().flatMap(file -> FooterReader.readCodecs(file).stream()).toList();
    return codecs.isEmpty() ? result : result.with(Metric.COMPRESSION, Metric.joinValues(codecs));
  }

  /** Formats differ in how they escape the directories of a file's address. */
  private static String getFileName(String address) {
    return address.substring(address.lastIndexOf('/') + 1);
  }

  @Override
  public void discardChanges() {
    tables.deleteClone();
  }
}
