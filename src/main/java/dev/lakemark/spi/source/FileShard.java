package dev.lakemark.spi.source;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One of {@code count} disjoint parts of a table's data files, which can be read concurrently. */
public record FileShard(int index, int count) {
  public static final FileShard ALL = new FileShard(0, 1);

  /** Returns this shard's {@code files}, whatever order they are listed in. */
  public <T> List<T> selectFiles(Collection<T> files, Function<T, String> getAddress) {
    List<T> sorted = files.stream().sorted(Comparator.comparing(getAddress)).toList();
    return IntStream.iterate(
            index, position -> position < sorted.size(), position -> position + count)
        .mapToObj(sorted::get)
        .toList();
  }

  /** Whether it also has the rows that are in no file. */
  public boolean isFirst() {
    return index == 0;
  }
}
