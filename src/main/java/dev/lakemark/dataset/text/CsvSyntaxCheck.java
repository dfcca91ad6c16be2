package dev.lakemark.dataset.text;

import java.io.IOException;
import java.io.Reader;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Observes the quotes and line ends of CSV text, on which engines are stricter than the import. */
final class CsvSyntaxCheck extends Reader {
  private final Reader source;
  private final char delimiter;
  private final Set<String> lineEnds = new HashSet<>();
  private char previous = '\n';
  private boolean isQuoted;
  private boolean hasStrayQuote;
  private boolean isMultiline;

  CsvSyntaxCheck(Reader source, char delimiter) {
    this.source = source;
    this.delimiter = delimiter;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = source.read(buffer, offset, length);
    for (int index = offset; index < offset + count; index++) {
      char character = buffer[index];
      if (isQuoted) {
        isMultiline |= character == '\n' || character == '\r';
      } else if (character == '\n') {
        lineEnds.add(previous == '\r' ? "CRLF" : "LF");
      } else if (previous == '\r') {
        lineEnds.add("CR");
      } else if (character == '"' || previous == '"') {
        hasStrayQuote |= !isBoundary(character) || !isBoundary(previous);
      }
      isQuoted ^= character == '"';
      previous = character;
    }
    return count;
  }

  private boolean isBoundary(char character) {
    return character == delimiter || character == '"' || character == '\n' || character == '\r';
  }

  boolean isMultiline() {
    return isMultiline;
  }

  Optional<String> findIrregularity() {
    if (hasStrayQuote) {
      return Optional.of("a quote that does not enclose a whole field");
    }
    return Optional.of("line ends other than only LF or only CRLF")
        .filter(_ -> lineEnds.size() > 1 || lineEnds.contains("CR"));
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
