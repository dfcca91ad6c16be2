package dev.lakemark.report.console;

import dev.lakemark.report.DisplayFormat;
import dev.lakemark.report.WriterMatrix;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The {@link WriterMatrix} of the console summary: one line per copy, one column per reader. */
record WriterTable(WriterMatrix matrix) {
  private static final String INDENT = "  ";
  private static final String FAILURE_MARK = "!";
  private static final int TEXT_COLUMN_COUNT = 2;
  private static final int MAX_NAME_LENGTH = 24;

  List<String> formatLines() {
    List<List<String>> table = new ArrayList<>();
    table.add(
        concat(
            List.of("catalog", "writer", "data files", "delete files", "size"), matrix.readers()));
    for (WriterMatrix.Row row : matrix.rows()) {
      List<String> cells =
          row.cells().stream()
              .map(cell ->
                  (cell.hasFailures() && cell.ratio() != null ? FAILURE_MARK : "") + cell.text())
              .toList();
      table.add(concat(concat(List.of(row.catalog(), row.writer()), row.files()), cells));
    }
    boolean hasMark =
        table.stream().flatMap(List::stream).anyMatch(cell -> cell.startsWith(FAILURE_MARK));
    String title =
        "Writer by reader, "
            + matrix.description()
            + (hasMark ? " (" + FAILURE_MARK + " other steps failed):" : ":");
    List<String> lines = new ArrayList<>(List.of("", ConsoleSummary.wrap(INDENT, title)));
    for (List<String> row : table) {
      StringBuilder line = new StringBuilder();
      for (int index = 0; index < row.size(); index++) {
        int width = getColumnWidth(table, index);
        String text = row.get(index);
        line.append(INDENT)
            .append(
                index < TEXT_COLUMN_COUNT
                    ? StringUtils.rightPad(text, width)
                    : StringUtils.leftPad(text, width));
      }
      lines.add(line.toString());
    }
    lines.add("");
    return lines;
  }

  private static List<String> concat(List<String> left, List<String> right) {
    return Stream.concat(left.stream(), right.stream())
        .map(text -> text.isEmpty() ? "-" : DisplayFormat.sanitize(text, MAX_NAME_LENGTH))
        .toList();
  }

  private static int getColumnWidth(List<List<String>> table, int index) {
    return table.stream().mapToInt(row -> row.get(index).length()).max().orElse(0);
  }
}
