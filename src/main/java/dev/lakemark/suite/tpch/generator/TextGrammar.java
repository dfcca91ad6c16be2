package dev.lakemark.suite.tpch.generator;

import static dev.lakemark.suite.LehmerRandom.nextState;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.lakemark.spi.table.GrowableByteBuffer;
import io.trino.tpch.Distribution;
import io.trino.tpch.Distributions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * Writes the pseudo-English of the specification's grammar, as dbgen does. It is a pushdown
 * automaton without branches, since the processor cannot predict a random choice: each step pops a
 * symbol, draws one of its productions, and then both pushes that production's symbols and writes
 * its word. One of the two is empty.
 */
final class TextGrammar {
  /** The maximum length of a sentence, including the padding that is copied after its last word. */
  static final int MAX_SENTENCE_BYTES = 320;

  /** Symbols are numbered by their index. An empty stack yields 0, and so starts a sentence. */
  private static final List<String> SYMBOLS =
      List.of("sentence", "NP", "VP", "N", "J", "J,", "D", "V", "X", "P", "T");

  /** In a sentence's form, N, V and P stand for whole phrases. */
  private static final Map<String, String> PHRASES =
      Map.of("N", "NP", "V", "VP", "P", "P NP", "T", "T");

  private static final int SYMBOL_BITS = 4;
  private static final int DRAW_BITS = 10;

  /** Words are padded to three longs, since copying a fixed length is fastest. */
  private static final int WORD_BYTES = 3 * Long.BYTES;

  private static final int PUSHED_BITS_SHIFT = 32;
  private static final int WORD_LENGTH_SHIFT = 40;
  private static final int WORD_OFFSET_SHIFT = 48;

  /** The sum of each symbol's weights. */
  private static final int[] DRAW_RANGES = new int[1 << SYMBOL_BITS];

  /**
   * Indexed by symbol and draw. From the low bits, an element holds the symbols to push, their size
   * in bits, and the word's length and offset in {@link #WORDS}.
   */
  private static final long[] PRODUCTIONS = new long[1 << (SYMBOL_BITS + DRAW_BITS)];

  private static final byte[] WORDS = defineSymbols();

  private final byte[] out;
  private final int end;
  private long state;
  private long stack;
  private int length;

  /**
   * Fills {@code out} with sentences from {@code start}, which must be positive, to {@code end}.
   */
  TextGrammar(long state, byte[] out, int start, int end) {
    this.state = state;
    this.out = out;
    this.end = end;
    // Each word but a terminator begins with a space.
    this.length = start - 1;
  }

  /** Runs two automata, or one twice, in alternating steps that the processor overlaps. */
  static void writeInterleaved(TextGrammar first, TextGrammar second) {
    writeUntilEitherEnds(first, second);
    writeUntilEitherEnds(first, first);
    writeUntilEitherEnds(second, second);
  }

  private static void writeUntilEitherEnds(TextGrammar first, TextGrammar second) {
    while (Math.min(first.end - first.length, second.end - second.length) > 0) {
      first.expandSymbol();
      second.expandSymbol();
    }
  }

  private void expandSymbol() {
    state = nextState(state);
    int symbol = (int) stack & ((1 << SYMBOL_BITS) - 1);
    int draw = (int) DbgenRandom.scaleToSmallRange(state, DRAW_RANGES[symbol]);
    long production = PRODUCTIONS[(symbol << DRAW_BITS) + draw];
    int pushedBits = (int) (production >>> PUSHED_BITS_SHIFT) & (Long.SIZE - 1);
    stack = ((stack >>> SYMBOL_BITS) << pushedBits) | (int) production;
    int wordOffset = (int) (production >>> WORD_OFFSET_SHIFT);
    copyLong(wordOffset, out, length);
    copyLong(wordOffset + Long.BYTES, out, length + Long.BYTES);
    copyLong(wordOffset + 2 * Long.BYTES, out, length + 2 * Long.BYTES);
    length += (byte) (production >>> WORD_LENGTH_SHIFT);
  }

  private static void copyLong(int wordOffset, byte[] out, int offset) {
    GrowableByteBuffer.LONG.set(out, offset, (long) GrowableByteBuffer.LONG.get(WORDS, wordOffset));
  }

  /** Fills {@link #DRAW_RANGES} and {@link #PRODUCTIONS}, and returns the padded words. */
  private static byte[] defineSymbols() {
    Distributions source = Distributions.getDefaultDistributions();
    GrowableByteBuffer words = new GrowableByteBuffer();
    defineSymbol(
        "sentence",
        source.getGrammars(),
        form ->
            encodeSymbols(
                String.join(" ", Arrays.stream(form.split(" ")).map(PHRASES::get).toList())));
    defineSymbol("NP", source.getNounPhrase(), TextGrammar::encodeSymbols);
    defineSymbol("VP", source.getVerbPhrase(), TextGrammar::encodeSymbols);
    ToLongFunction<String> plainWord = word -> addWord(" " + word, words);
    defineSymbol("N", source.getNouns(), plainWord);
    defineSymbol("J", source.getAdjectives(), plainWord);
    defineSymbol("J,", source.getAdjectives(), word -> addWord(" " + word + ",", words));
    defineSymbol("D", source.getAdverbs(), plainWord);
    defineSymbol("V", source.getVerbs(), plainWord);
    defineSymbol("X", source.getAuxiliaries(), plainWord);
    defineSymbol("P", source.getPrepositions(), word -> addWord(" " + word + " the", words));
    defineSymbol("T", source.getTerminators(), word -> addWord(word, words));
    return words.getArray();
  }

  /** Repeats each production as often as its weight. The library's weights are cumulative. */
  private static void defineSymbol(
      String name, Distribution distribution, ToLongFunction<String> toProduction) {
    int symbol = SYMBOLS.indexOf(name);
    int start = symbol << DRAW_BITS;
    for (int i = 0; i < distribution.size(); i++) {
      Arrays.fill(
          PRODUCTIONS,
          start + DRAW_RANGES[symbol],
          start + distribution.getWeight(i),
          toProduction.applyAsLong(distribution.getValue(i)));
      DRAW_RANGES[symbol] = distribution.getWeight(i);
    }
  }

  /** Returns the production that pushes the space-separated {@code names}, the first on top. */
  private static long encodeSymbols(String names) {
    long symbols = 0;
    long bitCount = 0;
    for (String name : names.split(" ", -1)) {
      symbols |= (long) SYMBOLS.indexOf(name) << bitCount;
      bitCount += SYMBOL_BITS;
    }
    return symbols | (bitCount << PUSHED_BITS_SHIFT);
  }

  /** Appends {@code word} to {@code words}, and returns the production that writes it. */
  private static long addWord(String word, GrowableByteBuffer words) {
    long offset = words.size();
    words.write(Arrays.copyOf(word.getBytes(US_ASCII), WORD_BYTES), 0, WORD_BYTES);
    return (offset << WORD_OFFSET_SHIFT) | ((long) word.length() << WORD_LENGTH_SHIFT);
  }
}
