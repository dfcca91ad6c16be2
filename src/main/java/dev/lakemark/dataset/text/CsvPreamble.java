package dev.lakemark.dataset.text;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.lakemark.io.CsvHeader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The start of a CSV file, up to its header.
 *
 * @param lineCount the number of lines above the header
 * @param header the header's fields, as they are written
 */
record CsvPreamble(char delimiter, int lineCount, List<String> header) {
  /** In order of preference: a comma is the most likely one to occur inside values. */
  private static final String DELIMITERS = "\t;|,";

  private static final int SAMPLE_LINE_COUNT = 100;

  /** Returns empty if the file has only empty rows. */
  static Optional<CsvPreamble> find(TextFile file) {
    String sample =
        file.read(reader -> reader.lines().limit(SAMPLE_LINE_COUNT).collect(joining("\n")));
    if (sample.indexOf('\0') >= 0) {
      throw file.createEncodingError();
    }
    char delimiter = ',';
    long bestScore = 0;
    for (char candidate : Lists.charactersOf(DELIMITERS)) {
      List<CsvRecord> rows = parseSample(sample, candidate);
      int width = findCommonWidth(rows);
      long score =
          width < 2 ? 0 : rows.stream().filter(row -> row.getFieldCount() >= width).count();
      if (score > bestScore) {
        bestScore = score;
        delimiter = candidate;
      }
    }
    if (sample
        .chars()
        .allMatch(
            character -> Character.isWhitespace(character) || DELIMITERS.indexOf(character) >= 0)) {
      return Optional.empty();
    }
    CsvRecord header = findHeader(file, parseSample(sample, delimiter));
    return Optional.of(
        new CsvPreamble(delimiter, (int) header.getStartingLineNumber() - 1, header.getFields()));
  }

  /** A title fills at most half of the columns, or fewer than a row does and includes a value. */
  private static CsvRecord findHeader(TextFile file, List<CsvRecord> rows) {
    int width = findCommonWidth(rows);
    long filledCount =
        rows.stream()
            .filter(row -> row.getFieldCount() == width)
            .mapToLong(CsvPreamble::countFilled)
            .max()
            .orElse(0);
    for (CsvRecord row : rows) {
      Optional<String> value = row.getFields().stream().filter(CsvPreamble::isValue).findFirst();
      if (value.isPresent() && countFilled(row) >= filledCount) {
        throw file.createError(
            "it needs a header with the name of each column, but line %s has the value \"%s\""
                .formatted(row.getStartingLineNumber(), value.get()));
      }
      // The first column is unnamed in a file that pandas or R wrote with its row index.
      long namedCount =
          countFilled(row) + (row.getField(0).isEmpty() && row.getFieldCount() == 2 ? 1 : 0);
      if (value.isEmpty()
          && 2 * namedCount > filledCount
          && (row.getFieldCount() >= filledCount || countFilled(row) > 2)) {
        return row;
      }
    }
    throw file.createError("it has no header, or a quote is misplaced or never closed");
  }

  /** A year may name a column. */
  private static boolean isValue(String field) {
    String text = ScalarProfile.strip(field);
    return !text.matches("(19|20)\\d\\d")
        && Stream.of(Notation.values()).anyMatch(notation -> notation.parse(text) != null);
  }

  private static long countFilled(CsvRecord row) {
    return row.getFields().stream().filter(field -> !field.isBlank()).count();
  }

  /** Returns the most frequent number of fields, and the larger one in a tie. */
  private static int findCommonWidth(List<CsvRecord> rows) {
    Multiset<Integer> widths =
        HashMultiset.create(rows.stream().map(CsvRecord::getFieldCount).toList());
    return widths.stream()
        .max(Comparator.<Integer>comparingInt(widths::count).thenComparingInt(width -> width))
        .orElse(0);
  }

  /** Returns the nonempty rows before the first error, since the sample may end inside a field. */
  private static List<CsvRecord> parseSample(String sample, char delimiter) {
    List<CsvRecord> rows = new ArrayList<>();
    try (Stream<CsvRecord> records = createReaderBuilder(delimiter).ofCsvRecord(sample).stream()) {
      records.filter(row -> countFilled(row) > 0).forEach(rows::add);
    } catch (CsvParseException _) {
      // The reader of the whole file reports it.
    }
    return rows;
  }

  static CsvReader.CsvReaderBuilder createReaderBuilder(char delimiter) {
    return CsvHeader.createReaderBuilder(CsvHeader.createFormat(delimiter, "\n"))
        .trimWhitespacesAroundQuotes(true)
        .skipEmptyLines(false);
  }

  /** Returns the names without padding. A column without a name is {@code column<position>}. */
  List<String> getColumnNames() {
    List<String> names = new ArrayList<>(header.stream().map(ScalarProfile::strip).toList());
    while (names.getLast().isEmpty() && names.size() > 1) {
      names.removeLast();
    }
    return IntStream.range(0, names.size())
        .mapToObj(index -> StringUtils.defaultIfEmpty(names.get(index), "column" + (index + 1)))
        .toList();
  }

  /** Whether the names are padded with spaces, which shows that the values are too. */
  boolean isPadded() {
    long paddedCount =
        header.stream().filter(name -> !name.equals(ScalarProfile.strip(name))).count();
    return paddedCount > 0 && paddedCount >= getColumnNames().size() - 1;
  }
}
