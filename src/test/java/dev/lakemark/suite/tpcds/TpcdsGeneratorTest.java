package dev.lakemark.suite.tpcds;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.parquet.Compression;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.suite.Suite;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableGenerator;
import dev.lakemark.suite.tpcds.generator.TpcdsSchemas;
import dev.lakemark.testing.ParquetSlices;
import dev.lakemark.testing.PlainDuckDb;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class TpcdsGeneratorTest {
  private final Suite suite = Suite.findByName("tpcds");

  @TempDir Path directory;

  /** A release of the library that changes these needs a new generator version and new answers. */
  @ParameterizedTest
  @CsvSource({"1, 35", "10, 45"})
  void reasonCountIsThatOfTheShippedAnswers(String scale, long rowCount) {
    assertThat(Suite.findByName("tpcds").getExactRowCounts(ScaleFactor.parse(scale)))
        .containsEntry("reason", rowCount);
  }

  @Test
  void allTablesMatchLibraryAtMinimumScaleFactor() throws IOException {
    for (Table table : TpcdsSchemas.TABLES) {
      long units = getTableGenerator("0.01", table).unitCount();
      long end = table == Table.CUSTOMER_DEMOGRAPHICS ? 10_000 : units;
      assertSameRows("0.01", table, 0, end);
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 0.37", "1, 1", "1000, 0.61", "1000, 1"})
  void slicesOfAllTablesMatchLibrary(String sf, double position) throws IOException {
    for (Table table : TpcdsSchemas.TABLES) {
      long end = (long) (position * getTableGenerator(sf, table).unitCount());
      assertSameRows(sf, table, Math.max(end / 2, end - 200), end);
    }
  }

  @Test
  void lastCatalogOrdersMatchLibraryAtSmallScaleFactors() throws IOException {
    for (String sf : List.of("0.011", "0.015", "0.02", "0.03")) {
      long units = getTableGenerator(sf, Table.CATALOG_SALES).unitCount();
      assertSameRows(sf, Table.CATALOG_SALES, units - 50, units);
    }
  }

  @Test
  void knownRowCountsMatchSpecification() {
    assertThat(suite.getExactRowCounts(ScaleFactor.parse("1")))
        .hasSize(18)
        .containsEntry("inventory", 11_745_000L)
        .containsEntry("customer_demographics", 1_920_800L)
        .allSatisfy((name, rows) ->
            assertThat(getTableGenerator("1", Table.getTable(name)).unitCount()).isEqualTo(rows));
  }

  @Test
  void columnsHaveTheirCurrentNamesAndTypes() {
    assertThat(suite.getTables()).hasSize(24);
    assertThat(suite.getTables().stream().flatMap(table -> table.columns().stream()))
        .hasSize(425)
        .contains(
            new Column("p_response_target", ColumnType.INTEGER),
            new Column("s_tax_percentage", ColumnType.decimal(5, 2)),
            new Column("c_last_review_date_sk", ColumnType.INTEGER),
            new Column("ss_ticket_number", ColumnType.BIGINT),
            new Column("wr_order_number", ColumnType.BIGINT));
  }

  @Test
  void nonAsciiTextIsPreserved() throws IOException {
    assertThat(generateRows(getTableGenerator("1", Table.CUSTOMER), 0, 2000))
        .anyMatch(row -> row.contains("|RÉUNION|"));
  }

  @ParameterizedTest
  @CsvSource({"tr-TR, ITEM, 300", "ar-EG, ITEM, 300", "tr-TR, WEB_SITE, 30", "ar-EG, WEB_SITE, 30"})
  void rowsDoNotDependOnTheLocale(String language, Table table, int rowCount) throws IOException {
    Locale original = Locale.getDefault();
    List<String> expected = generateRows(getTableGenerator("1", table), 0, rowCount);
    try {
      Locale.setDefault(Locale.forLanguageTag(language));
      assertThat(generateRows(getTableGenerator("1", table), 0, rowCount)).isEqualTo(expected);
    } finally {
      Locale.setDefault(original);
    }
  }

  @Test
  void rejectsScaleFactorBelowMinimum() {
    assertThatThrownBy(() -> getTableGenerator("0.001", Table.CATALOG_SALES))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("at least 0.01");
  }

  private void assertSameRows(String sf, Table table, long first, long end) throws IOException {
    List<String> expected = generateLibraryRows(sf, table, first, end);
    List<String> actual = generateRows(getTableGenerator(sf, table), first, end);
    assertThat(actual).as(table.name()).isNotEmpty().hasSameSizeAs(expected);
    for (int i = 0; i < actual.size(); i++) {
      if (!actual.get(i).equals(expected.get(i))) {
        // The library prints a time zone's offset without decimals.
        assertThat(actual.get(i).replaceFirst("(\\|-\\d+)\\.00\\|", "$1|"))
            .as("%s at SF %s", table, sf)
            .isEqualTo(expected.get(i));
      }
    }
  }

  /**
   * For small tables the library starts at the first row, so that its skipping is not relied on.
   */
  private static List<String> generateLibraryRows(String sf, Table table, long first, long end) {
    Session session =
        Session.getDefaultSession().withScale(Double.parseDouble(sf)).withTable(table);
    long start = table.keepsHistory() ? first - first % 6 : first;
    boolean rowPerUnit = !table.hasChild() && !table.isChild();
    start = rowPerUnit && end <= 20_000 ? 0 : start;
    List<String> rows = new ArrayList<>();
    for (List<List<String>> row : Results.constructResults(table, start + 1, end, session)) {
      rows.add(
          row.get(0).stream()
              .map(value -> value == null || value.isEmpty() ? "null" : value)
              .collect(joining("|", "", "|")));
    }
    return rows.subList((int) (first - start), rows.size());
  }

  private List<String> generateRows(TableGenerator table, long first, long end) throws IOException {
    Path file = directory.resolve("slice.parquet");
    ParquetSlices.writeSlice(table, first, end, Compression.SNAPPY, file);
    return PlainDuckDb.queryLines("SELECT coalesce(COLUMNS(*)::TEXT, 'null') FROM '" + file + "'");
  }

  private TableGenerator getTableGenerator(String sf, Table table) {
    return suite
        .getGenerator()
        .createTableGenerators(ScaleFactor.parse(sf))
        .get(TpcdsSchemas.TABLES.indexOf(table));
  }
}
