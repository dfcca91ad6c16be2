package dev.lakemark.engine.duckdb;

import dev.lakemark.spi.engine.QueryResult;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.storage.Location;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;

/** Reads the virtual columns filename and file_row_number of a DuckLake or Iceberg table. */
final class DuckDbRowPositions {
  private static final int BLOCK_ROW_COUNT = 1 << 16;

  private DuckDbRowPositions() {}

  /** Returns empty if a position occurs twice, as in a file that is registered twice. */
  static Optional<Map<String, BitSet>> findLiveRows(Session session, String relation) {
    // Only a block that lacks rows has a bitmap in the result.
    String sql =
        """
        select filename, first_row, row_count, bit_count(bitmap),
          case when row_count < %2$s then hex(cast(bitmap as blob)) else '' end
        from (
          select filename, file_row_number & -%2$s as first_row, count(*) as row_count,
            bitstring_agg(cast(file_row_number & (%2$s - 1) as integer), 0, %2$s - 1) as bitmap
          from %1$s
          group by 1, 2
        )
        """
            .formatted(relation, BLOCK_ROW_COUNT);
    QueryResult blocks = session.execute(sql);
    Map<String, BitSet> rowsByFile = new HashMap<>();
    for (int index = 0; index < blocks.getRowCount(); index++) {
      if (blocks.getLong(index, 2) != blocks.getLong(index, 3)) {
        return Optional.empty();
      }
      String file = Location.removeFileScheme(blocks.getString(index, 0));
      BitSet rows = rowsByFile.computeIfAbsent(file, _ -> new BitSet());
      int firstRow = Math.toIntExact(blocks.getLong(index, 1));
      rows.set(firstRow, firstRow + BLOCK_ROW_COUNT);
      clearMissingRows(rows, firstRow, HexFormat.of().parseHex(blocks.getString(index, 4)));
    }
    return Optional.of(rowsByFile);
  }

  /** A bit string starts at the most significant bit of its first byte. */
  private static void clearMissingRows(BitSet rows, int firstRow, byte[] bitmap) {
    for (int index = 0; index < bitmap.length; index++) {
      for (int bit = 0; bitmap[index] != -1 && bit < Byte.SIZE; bit++) {
        if ((bitmap[index] & (0x80 >> bit)) == 0) {
          rows.clear(firstRow + Byte.SIZE * index + bit);
        }
      }
    }
  }

  static String buildRelationBefore(String relation, int position) {
    return "(select * from %s where file_row_number < %s)".formatted(relation, position);
  }
}
