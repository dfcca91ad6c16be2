package dev.lakemark.spi.source;

import dev.lakemark.spi.table.Column;
import java.util.List;

/**
 * The layout of a table's CSV or JSON files. They are UTF-8, perhaps with a byte order mark, and
 * gzipped if their name ends in {@code .gz}. CSV follows RFC 4180, with one header row, and an
 * empty field is NULL whether or not it is quoted. Numbers have a decimal point, and booleans any
 * letter case. Dates and timestamps are ISO 8601, with a space or T, and perhaps a final Z.
 *
 * @param columns every stored column in its order, including ignored ones, with the name that the
 *     files use. The table's column has that name in lower case.
 * @param delimiter separates the fields of CSV
 * @param isMultiline for CSV, whether a quoted field has a line break; for JSON, whether each file
 *     is one array instead of one object per line
 */
public record TextLayout(List<Column> columns, char delimiter, boolean isMultiline) {}
