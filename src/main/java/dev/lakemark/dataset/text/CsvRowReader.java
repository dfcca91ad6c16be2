package dev.lakemark.dataset.text;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.lakemark.spi.source.TextLayout;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a CSV file as a spreadsheet may have saved it. */
final class CsvRowReader {
  private static final Pattern TOTAL_LABEL = Pattern.compile("(?i)(grand )?totals?:?");

  private final TextFile file;
  private final CsvPreamble preamble;
  private final List<String> names;
  private final boolean isPadded;
  private @Nullable String irregularity;
  private boolean isMultiline;
  private long line;

  CsvRowReader(TextFile file, CsvPreamble preamble) {
    this.file = file;
    this.preamble = preamble;
    names = preamble.getColumnNames();
    isPadded = preamble.isPadded();
    Set<String> distinctNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : names) {
      if (!distinctNames.add(name)) {
        throw file.createError("its header names the column " + name + " twice");
      }
    }
    if (preamble.lineCount() > 0) {
      irregularity = "lines above the header";
    } else if (!names.equals(preamble.header())) {
      irregularity = "a header with padded or empty names";
    }
  }

  /** Passes at least one field for each column, except of empty rows and repeated headers. */
  void readRows(Consumer<List<String>> consumer) {
    CsvSyntaxCheck syntax =
        file.read(reader -> {
          for (int index = 0; index < preamble.lineCount(); index++) {
            reader.readLine();
          }
          CsvSyntaxCheck check = new CsvSyntaxCheck(reader, preamble.delimiter());
          try (CsvReader<CsvRecord> records =
              CsvPreamble.createReaderBuilder(preamble.delimiter()).ofCsvRecord(check)) {
            readRecords(records, consumer);
          } catch (CsvParseException _) {
            throw file.createError("a quote is misplaced or never closed after line " + line);
          }
          return check;
        });
    isMultiline = syntax.isMultiline();
    syntax.findIrregularity().ifPresent(this::reportIrregularity);
  }

  private void readRecords(Iterable<CsvRecord> records, Consumer<List<String>> consumer) {
    List<String> lastRow = List.of();
    long lastLine = 0;
    for (CsvRecord csvRecord : records) {
      line = preamble.lineCount() + csvRecord.getStartingLineNumber();
      List<String> fields =
          isPadded
              ? csvRecord.getFields().stream().map(ScalarProfile::strip).toList()
              : csvRecord.getFields();
      if (csvRecord.getStartingLineNumber() == 1) {
        continue;
      }
      if (isBlank(fields)) {
        reportIrregularity("an empty row in line " + line);
      } else if (names.size() > 1 && csvRecord.getFields().equals(preamble.header())) {
        reportIrregularity("the header again in line " + line);
      } else {
        checkFieldCount(fields);
        consumer.accept(fields);
        lastRow = fields;
        lastLine = line;
      }
    }
    if (lastRow.size() > 1
        && TOTAL_LABEL.matcher(ScalarProfile.strip(lastRow.getFirst())).matches()) {
      throw file.createError(
          "its last row, in line "
              + lastLine
              + ", holds totals, which queries would count as data. Remove it");
    }
  }

  private void checkFieldCount(List<String> fields) {
    if (fields.size() != names.size()) {
      if (fields.size() < names.size() || !isBlank(fields.subList(names.size(), fields.size()))) {
        throw file.createError(
            "line %s has %s fields, but the header has %s"
                .formatted(line, fields.size(), names.size()));
      }
      reportIrregularity("a delimiter at the end of line " + line);
    }
  }

  private static boolean isBlank(List<String> fields) {
    for (String field : fields) {
      if (!field.isBlank()) {
        return false;
      }
    }
    return true;
  }

  private void reportIrregularity(String description) {
    irregularity = Objects.requireNonNullElse(irregularity, description);
  }

  /** Describes the position of the row that is being passed. */
  String describePosition() {
    return file.describeLine(line);
  }

  boolean isMultiline() {
    return isMultiline;
  }

  /** Returns the first deviation from a {@link TextLayout} that was read, as a noun phrase. */
  Optional<String> findIrregularity() {
    return Optional.ofNullable(irregularity);
  }
}
