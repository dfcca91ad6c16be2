package dev.lakemark.suite.tpcds.generator;

import static dev.lakemark.suite.LehmerRandom.nextState;

import org.jspecify.annotations.Nullable;

/** Generates dsdgen's descriptions: random sentences, truncated to a random length. */
final class EnglishText {
  private static final WeightedDistribution SENTENCES = new WeightedDistribution("sentences", 0);

  /** Indexed by a character of a sentence's form. Other characters stand for themselves. */
  private static final @Nullable WeightedDistribution[] WORDS = new WeightedDistribution[128];

  static {
    WORDS['N'] = new WeightedDistribution("nouns", 0);
    WORDS['V'] = new WeightedDistribution("verbs", 0);
    WORDS['J'] = new WeightedDistribution("adjectives", 0);
    WORDS['D'] = new WeightedDistribution("adverbs", 0);
    WORDS['X'] = new WeightedDistribution("auxiliaries", 0);
    WORDS['P'] = new WeightedDistribution("prepositions", 0);
    WORDS['A'] = new WeightedDistribution("articles", 0);
    WORDS['T'] = new WeightedDistribution("terminators", 0);
  }

  private EnglishText() {}

  /** {@code firstDraw} selects the length, and its successors select the sentences. */
  static String generateText(long firstDraw, int minLength, int maxLength) {
    int length = minLength + (int) firstDraw % (maxLength - minLength + 1);
    StringBuilder text = new StringBuilder(2 * maxLength);
    long draw = firstDraw;
    while (text.length() < length) {
      int start = text.length();
      draw = appendSentence(draw, text);
      if (start == 0 || text.charAt(start - 2) == '.') {
        text.setCharAt(start, Character.toUpperCase(text.charAt(start)));
      }
    }
    return text.substring(0, length);
  }

  /** Appends a sentence and a space, and returns the last draw that it used. */
  private static long appendSentence(long previousDraw, StringBuilder text) {
    long draw = nextState(previousDraw);
    String form = SENTENCES.pickWord(draw);
    for (int i = 0; i < form.length(); i++) {
      WeightedDistribution words = WORDS[form.charAt(i)];
      if (words == null) {
        text.append(form.charAt(i));
      } else {
        draw = nextState(draw);
        text.append(words.pickWord(draw));
      }
    }
    text.append(' ');
    return draw;
  }
}
