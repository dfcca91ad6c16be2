package dev.lakemark.suite.tpcds.generator;

import static io.trino.tpcds.generator.CatalogPageGeneratorColumn.CP_DESCRIPTION;
import static io.trino.tpcds.generator.CatalogPageGeneratorColumn.CP_NULLS;

import dev.lakemark.spi.table.ColumnBatch;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;
import io.trino.tpcds.type.Date;
import java.util.ArrayList;
import java.util.List;

/** Generates catalog_page. */
public final class CatalogPageTable extends TpcdsTable {
  public static final int CATALOGS_PER_YEAR = 18;
  public static final int DAYS_PER_YEAR = 365;
  private static final int YEAR_COUNT = 6;

  /**
   * The null mask has a bit for a promotion key at this index, but the table has no such column.
   */
  private static final int UNUSED_NULL_BIT = 4;

  /** One of a year's catalogs. {@code firstDay} is counted from 0. */
  private record Issue(String type, int firstDay, int dayCount) {}

  private final List<Issue> issues = new ArrayList<>();

  public CatalogPageTable(Scaling scaling) {
    super(Table.CATALOG_PAGE, scaling, 100);
    addIssues("bi-annual", 2, 182);
    addIssues("quarterly", 4, 91);
    addIssues("monthly", 12, 30);
  }

  private void addIssues(String type, int count, int dayCount) {
    for (int i = 0; i < count; i++) {
      issues.add(new Issue(type, i * dayCount, dayCount));
    }
  }

  public static long getPagesPerCatalog(Scaling scaling) {
    return scaling.getRowCount(Table.CATALOG_PAGE) / CATALOGS_PER_YEAR / YEAR_COUNT;
  }

  @Override
  public void fill(long first, int count, ColumnBatch batch) {
    DsdgenRandom draws = DsdgenRandom.ofUnits(first, count, batch);
    long[] nulls = draws.drawRaw(CP_NULLS);
    long[] descriptions = draws.drawRaw(CP_DESCRIPTION);
    long pageCount = getPagesPerCatalog(scaling);
    BatchRowWriter writer = new BatchRowWriter(schema(), count, batch);
    for (int i = 0; i < count; i++) {
      long row = first + i;
      long catalog = row / pageCount;
      Issue issue = issues.get((int) (catalog % CATALOGS_PER_YEAR));
      long start =
          Date.JULIAN_DATA_START_DATE
              + catalog / CATALOGS_PER_YEAR * DAYS_PER_YEAR
              + issue.firstDay();
      writer
          .nextRow(dropUnusedBit(computeNullMask(nulls[i])))
          .writeLong(row + 1)
          .writeBusinessKey(row + 1)
          .writeLong(start)
          .writeLong(start + issue.dayCount() - 1)
          .writeString("DEPARTMENT")
          .writeLong(catalog + 1)
          .writeLong(row % pageCount + 1)
          .writeString(EnglishText.generateText(descriptions[i], 50, 99))
          .writeString(issue.type());
    }
  }

  private static long dropUnusedBit(long mask) {
    long lowBits = (1L << UNUSED_NULL_BIT) - 1;
    return (mask & lowBits) | ((mask >>> 1) & ~lowBits);
  }
}
