package dev.lakemark.suite.tpch.generator;

import static dev.lakemark.suite.LehmerRandom.nextState;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.util.concurrent.Futures;
import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.VarcharVector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;

/**
 * The 300 MiB of text of which every comment is a substring. It is one sequence of random
 * sentences, built in segments by all the threads that need it.
 */
final class CommentPool {
  static final int SIZE = 300 << 20;

  private static final int SEGMENT_BITS = 24;
  private static final int SEGMENT_SIZE = 1 << SEGMENT_BITS;
  private static final int MAX_COMMENT_LENGTH = 198;
  private static final int PREFETCH_COUNT = 128;
  private static final int MARGIN = TextGrammar.MAX_SENTENCE_BYTES;

  /**
   * For each segment, the random state before the sentence that holds its first byte, and how many
   * bytes earlier that sentence starts. The first state is dbgen's seed; the rest follow from it.
   */
  private static final int[][] SEGMENT_STARTS = {
    {933588178, 0},
    {169594506, 70},
    {1887121926, 22},
    {882154468, 38},
    {177590110, 27},
    {1810614178, 42},
    {1269476964, 13},
    {626426288, 24},
    {2054894560, 68},
    {1685535574, 30},
    {102213917, 62},
    {1403319125, 74},
    {486005315, 39},
    {1105302734, 52},
    {2106684243, 8},
    {1201558102, 38},
    {1578257768, 18},
    {648540712, 50},
    {352418107, 17},
  };

  private final byte[][] segments = new byte[SEGMENT_STARTS.length][];
  private final List<FutureTask<?>> builders = new ArrayList<>();

  CommentPool() {
    for (int i = 0; i < segments.length; i += 2) {
      int first = i;
      builders.add(new FutureTask<>(() -> buildSegmentPair(first), null));
    }
  }

  /** The offset and length of each row's comment in the pool. */
  final class Comments {
    private final long[] offsets;
    private final long[] lengths;

    private Comments(long[] offsets, long[] lengths) {
      this.offsets = offsets;
      this.lengths = lengths;
    }

    void addTo(VarcharVector column, int start, int end) {
      for (int row = start; row < end; row++) {
        int offset = (int) offsets[row];
        column.add(segments[offset >>> SEGMENT_BITS], toSegmentOffset(offset), (int) lengths[row]);
      }
    }

    /** Reads both ends of each comment. Without branches between them, cache misses overlap. */
    private void prefetch(int start, int end, long[] sink) {
      for (int row = start; row < end; row++) {
        int offset = (int) offsets[row];
        byte[] text = segments[offset >>> SEGMENT_BITS];
        sink[row - start] =
            text[toSegmentOffset(offset)] ^ text[toSegmentOffset(offset) + (int) lengths[row]];
      }
    }

    String get(int row) {
      int offset = (int) offsets[row];
      return new String(
          segments[offset >>> SEGMENT_BITS], toSegmentOffset(offset), (int) lengths[row], US_ASCII);
    }
  }

  /** Draws a comment for each row of the batch. Each row must consume two random numbers. */
  Comments drawComments(DbgenRandom draws, long seed, int minLength, int maxLength) {
    ensureBuilt();
    return new Comments(
        draws.drawBetween(seed, 0, SIZE - maxLength),
        draws.drawBetween(nextState(seed), minLength, maxLength));
  }

  /** Fills a column with the comments that {@link #drawComments} gives. */
  void fill(String column, DbgenRandom draws, long seed, int minLength, int maxLength) {
    ColumnBatch batch = draws.getBatch();
    Comments comments = drawComments(draws, seed, minLength, maxLength);
    VarcharVector values = batch.getVarcharVector(column);
    long[] sink = batch.allocateScratch(PREFETCH_COUNT);
    for (int start = 0; start < batch.getRowCount(); start += PREFETCH_COUNT) {
      int end = Math.min(batch.getRowCount(), start + PREFETCH_COUNT);
      comments.prefetch(start, end, sink);
      comments.addTo(values, start, end);
    }
  }

  /** {@code length} must not exceed the maximum comment length. */
  String getText(int offset, int length) {
    ensureBuilt();
    return new Comments(new long[] {offset}, new long[] {length}).get(0);
  }

  /** Builds the segments that no other thread has begun, and waits for the rest. */
  private void ensureBuilt() {
    builders.forEach(FutureTask::run);
    builders.forEach(Futures::getUnchecked);
  }

  private static int toSegmentOffset(int offset) {
    return MARGIN + (offset & (SEGMENT_SIZE - 1));
  }

  /** The last segment has no partner. */
  private void buildSegmentPair(int first) {
    TextGrammar grammar = startSegment(first);
    TextGrammar.writeInterleaved(
        grammar, first + 1 < segments.length ? startSegment(first + 1) : grammar);
  }

  /** A segment overlaps the next one, so that no comment is split. */
  private TextGrammar startSegment(int segment) {
    int end = MARGIN + Math.min(SEGMENT_SIZE, SIZE - segment * SEGMENT_SIZE) + MAX_COMMENT_LENGTH;
    segments[segment] = new byte[end + MARGIN];
    int[] start = SEGMENT_STARTS[segment];
    return new TextGrammar(start[0], segments[segment], MARGIN - start[1], end);
  }
}
