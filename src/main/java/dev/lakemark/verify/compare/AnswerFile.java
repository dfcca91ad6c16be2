package dev.lakemark.verify.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakemark.spi.LakemarkException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The text format of an expected result. It is parsed between timed queries in a cold JVM, so
 * parsing uses no regular expressions, streams or libraries.
 *
 * @param key identifies the data and SQL that the result was computed from
 */
public record AnswerFile(String key, ExpectedResult expectedResult) {
  public static final String EXTENSION = "answer";

  private static final String MAGIC = "lakemark answer ";
  private static final String FIRST_LINE = MAGIC + "1\n";
  private static final String TIED_PREFIX = "=\t";
  static final String CHECKSUM_PREFIX = "crc32 ";

  public String format() {
    StringBuilder text = new StringBuilder(formatHeader(key));
    appendLine(text, "rows\t", List.of(expectedResult.rowCount()));
    appendLine(text, "skipped\t", List.of(expectedResult.skippedRowCount()));
    appendLine(text, "columns\t", expectedResult.columnNames());
    for (int row = 0; row < expectedResult.rows().size(); row++) {
      String prefix = expectedResult.tiedWithPrevious().get(row) ? TIED_PREFIX : "";
      appendLine(text, prefix, expectedResult.rows().get(row));
    }
    return text + formatChecksumLine(text.toString()) + "\n";
  }

  /** Returns the first two lines of the file with {@code key}. */
  static String formatHeader(String key) {
    StringBuilder text = new StringBuilder(FIRST_LINE);
    appendLine(text, "key\t", List.of(key));
    return text.toString();
  }

  private static void appendLine(
      StringBuilder text, String label, List<? extends @Nullable Object> values) {
    text.append(label);
    for (int i = 0; i < values.size(); i++) {
      text.append(i == 0 ? "" : "\t").append(ValueCodec.format(values.get(i)));
    }
    text.append('\n');
  }

  private static String formatChecksumLine(String body) {
    CRC32 checksum = new CRC32();
    checksum.update(body.getBytes(UTF_8));
    return CHECKSUM_PREFIX + Long.toHexString(checksum.getValue());
  }

  /**
   * Reads what {@link #format} wrote, with either kind of line ending.
   *
   * @throws LakemarkException if the text is not a valid answer file
   */
  public static AnswerFile parse(String content) {
    String text = content.replace("\r\n", "\n").stripTrailing();
    if (!text.startsWith(FIRST_LINE)) {
      throw new LakemarkException(
          text.startsWith(MAGIC) && text.indexOf('\n') > 0
              ? "The answer file was written by another version of Lakemark."
              : "The file is not an answer file.");
    }
    int bodyEnd = text.lastIndexOf('\n') + 1;
    String body = text.substring(0, bodyEnd);
    if (!text.substring(bodyEnd).equals(formatChecksumLine(body))) {
      throw new LakemarkException("The answer file is damaged or truncated: its checksum differs.");
    }
    try {
      return new Parser(body).parseFile();
    } catch (IllegalArgumentException | IndexOutOfBoundsException | DateTimeException e) {
      throw new LakemarkException("The answer file is damaged: " + e.getMessage(), e);
    }
  }

  private static final class Parser {
    private final String text;
    private final List<@Nullable Object> scratch = new ArrayList<>();
    private int offset = FIRST_LINE.length();

    Parser(String text) {
      this.text = text;
    }

    AnswerFile parseFile() {
      String key = parseField("key\t").getFirst();
      int rowCount = Integer.parseInt(parseField("rows\t").getFirst());
      int skippedRowCount = Integer.parseInt(parseField("skipped\t").getFirst());
      List<String> columns = parseField("columns\t");
      List<List<@Nullable Object>> rows = new ArrayList<>();
      BitSet tied = new BitSet();
      while (offset < text.length()) {
        if (tryConsume(TIED_PREFIX)) {
          tied.set(rows.size());
        }
        rows.add(parseRestOfLine());
      }
      return new AnswerFile(
          key, new ExpectedResult(columns, rows, tied, skippedRowCount, rowCount));
    }

    private List<String> parseField(String label) {
      if (!tryConsume(label)) {
        throw new IllegalArgumentException("it has no " + label.strip() + ".");
      }
      List<String> texts = new ArrayList<>();
      for (Object value : parseRestOfLine()) {
        texts.add(String.valueOf(value));
      }
      return texts;
    }

    private boolean tryConsume(String prefix) {
      boolean present = text.startsWith(prefix, offset);
      offset += present ? prefix.length() : 0;
      return present;
    }

    private List<@Nullable Object> parseRestOfLine() {
      int lineEnd = text.indexOf('\n', offset);
      scratch.clear();
      while (offset < lineEnd) {
        int end = offset;
        while (end < lineEnd && text.charAt(end) != '\t') {
          end++;
        }
        scratch.add(ValueCodec.parse(text, offset, end));
        offset = end + 1;
      }
      offset = lineEnd + 1;
      return Arrays.asList(scratch.toArray());
    }
  }
}
