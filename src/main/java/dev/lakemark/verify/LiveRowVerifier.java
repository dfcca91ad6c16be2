package dev.lakemark.verify;

import dev.lakemark.dataset.custom.SourceSession;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.source.FileShard;
import dev.lakemark.spi.source.SourceFormat;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.verify.compare.ExpectedResult;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Confirms the reference engine's reading of users' snapshots with each format's second reader.
 * Otherwise a bug in its reader would be in the expected results too.
 */
record LiveRowVerifier(
    ExpectedResultStore store, ReferenceEngine engine, ProgressListener progress) {
  /** Each shard loads the table's metadata, which a smaller one would not repay. */
  private static final long MIN_SHARD_BYTES = 8 << 20;

  /** A table's checksum is cached only here, so a cached one has been confirmed. */
  void confirmTables(String engineName) {
    for (SourceTable table : store.getSource().listSnapshotTables()) {
      VerificationQuery query = VerificationQuery.forChecksum(table.schema());
      if (!store.contains(query)) {
        progress.updateProgress("Confirming the live rows of " + table.getName(), 0, 1);
        ExpectedResult checksum = engine.computeExpectedResult(query);
        confirmTable(table, checksum, engineName);
        store.save(query, checksum);
        progress.updateProgress("Confirming the live rows of " + table.getName(), 1, 1);
      }
    }
  }

  private void confirmTable(SourceTable table, ExpectedResult checksum, String engineName) {
    SourceFormat format = SourceFormat.findByFormat(table.getFormat()).orElseThrow();
    Optional<String> difference = checksum.findDifference(computeChecksum(table, format));
    if (difference.isPresent()) {
      throw new LakemarkException(
          "%s and %s read different rows from %s, so no answer can be trusted: %s Try another --reference-engine."
              .formatted(engineName, format.getReaderName(), table.describe(), difference.get()));
    }
    progress.printMessage(
        "%s and %s agree on the %s live rows of %s."
            .formatted(
                engineName,
                format.getReaderName(),
                checksum.rows().getFirst().getFirst(),
                table.describe()));
  }

  /** Reads the shards concurrently, since a checksum is a sum. */
  private QueryResult computeChecksum(SourceTable table, SourceFormat format) {
    int maxShardCount =
        Math.min(table.files().dataFiles().size(), Runtime.getRuntime().availableProcessors());
    int shardCount =
        Math.clamp(table.files().totalBytes() / MIN_SHARD_BYTES, 1, Math.max(1, maxShardCount));
    ChecksumAccumulator total = new ChecksumAccumulator(table.schema());
    IntStream.range(0, shardCount)
        .parallel()
        .mapToObj(index -> readShard(table, format, new FileShard(index, shardCount)))
        .toList()
        .forEach(total::addChanges);
    return total.toResult();
  }

  private ChecksumAccumulator readShard(SourceTable table, SourceFormat format, FileShard shard) {
    ChecksumAccumulator checksum = new ChecksumAccumulator(table.schema());
    try (SourceSession session = store.getSource().openSourceSession(progress)) {
      format.readRows(table, shard, session.getContext(), row -> checksum.update(row, 1));
    }
    return checksum;
  }
}
