package dev.lakemark.suite.tpcds.generator;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.trino.tpcds.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/**
 * One of the library's word distributions, with a binary search instead of its linear scan. A line
 * of its file is {@code word: weight, weight, ...}, and each column of weights is a distribution.
 */
public final class WeightedDistribution {
  private final List<String> words = new ArrayList<>();
  private final int[] cumulativeWeights;

  public WeightedDistribution(String name, int weightColumn) {
    List<String> lines = readLines(name);
    cumulativeWeights = new int[lines.size()];
    int total = 0;
    for (String line : lines) {
      int colon = line.lastIndexOf(':');
      total += Integer.parseInt(line.substring(colon + 1).split(",", -1)[weightColumn].trim());
      cumulativeWeights[words.size()] = total;
      words.add(line.substring(0, colon).trim().replace("\\", ""));
    }
  }

  String pickWord(long draw) {
    return getWord(pickIndex(draw));
  }

  /** Returns the first index whose cumulative weight exceeds {@code draw} modulo the total. */
  int pickIndex(long draw) {
    int low = 0;
    int high = cumulativeWeights.length - 1;
    int remainder = (int) draw % cumulativeWeights[high];
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (cumulativeWeights[middle] > remainder) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** Returns {@code toValue} of the picked index for each remainder of a draw. */
  public int[] buildLookupTable(IntUnaryOperator toValue) {
    int[] table = new int[cumulativeWeights[cumulativeWeights.length - 1]];
    for (int index = 0; index < cumulativeWeights.length; index++) {
      int end = cumulativeWeights[index];
      Arrays.fill(table, end - getWeight(index), end, toValue.applyAsInt(index));
    }
    return table;
  }

  public String getWord(int index) {
    return words.get(index);
  }

  int getWeight(int index) {
    return cumulativeWeights[index] - (index == 0 ? 0 : cumulativeWeights[index - 1]);
  }

  private static List<String> readLines(String name) {
    String file = "distribution/" + name + ".dst";
    try (InputStream in = Objects.requireNonNull(Table.class.getResourceAsStream(file), file)) {
      return new String(in.readAllBytes(), ISO_8859_1)
          .lines()
          .map(String::trim)
          .filter(line -> !line.isEmpty() && !line.startsWith("--"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file, e);
    }
  }
}
