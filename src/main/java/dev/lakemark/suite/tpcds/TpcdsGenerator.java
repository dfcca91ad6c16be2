package dev.lakemark.suite.tpcds;

import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.suite.Generator;
import dev.lakemark.spi.table.TableGenerator;
import dev.lakemark.suite.tpcds.generator.AddressTable;
import dev.lakemark.suite.tpcds.generator.CatalogPageTable;
import dev.lakemark.suite.tpcds.generator.CustomerTable;
import dev.lakemark.suite.tpcds.generator.DateTable;
import dev.lakemark.suite.tpcds.generator.DemographicsTable;
import dev.lakemark.suite.tpcds.generator.ItemTable;
import dev.lakemark.suite.tpcds.generator.TimeTable;
import dev.lakemark.suite.tpcds.generator.TpcdsSchemas;
import dev.lakemark.suite.tpcds.generator.TrinoRowTable;
import dev.lakemark.suite.tpcds.generator.fact.CatalogChannel;
import dev.lakemark.suite.tpcds.generator.fact.InventoryTable;
import dev.lakemark.suite.tpcds.generator.fact.StoreChannel;
import dev.lakemark.suite.tpcds.generator.fact.WebChannel;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import java.util.List;
import java.util.Locale;

/**
 * Generates the same rows as Trino's port of dsdgen. The large tables are computed by Lakemark,
 * which is many times faster, and the others by the library.
 */
final class TpcdsGenerator implements Generator {
  private static final ScaleFactor MIN_SCALE_FACTOR = ScaleFactor.parse("0.01");

  @Override
  public int getVersion() {
    return 1;
  }

  @Override
  public long getSharedMemoryBytes() {
    return 32L << 20;
  }

  @Override
  public List<TableGenerator> createTableGenerators(ScaleFactor scale) {
    // Far below the minimum, the order count per day rounds to 0 and date assignment never ends.
    if (scale.compareTo(MIN_SCALE_FACTOR) < 0) {
      throw new UsageException(
          "TPC-DS needs a scale factor of at least %s, but it is %s."
              .formatted(MIN_SCALE_FACTOR, scale));
    }
    // The library takes no locale, and uses the default one to format dates and zip codes
    // and to capitalize sentences.
    Locale.setDefault(Locale.ROOT);
    Session session = Session.getDefaultSession().withScale(scale.asDouble());
    return TpcdsSchemas.TABLES.stream().map(table -> createTableGenerator(table, session)).toList();
  }

  private static TableGenerator createTableGenerator(Table table, Session session) {
    Scaling scaling = session.getScaling();
    return switch (table) {
      case STORE_SALES -> new StoreChannel(scaling).createSalesTable(600);
      case CATALOG_SALES -> new CatalogChannel(scaling).createSalesTable(640);
      case WEB_SALES -> new WebChannel(scaling).createSalesTable(820);
      case STORE_RETURNS -> new StoreChannel(scaling).createReturnsTable(75);
      case CATALOG_RETURNS -> new CatalogChannel(scaling).createReturnsTable(75);
      case WEB_RETURNS -> new WebChannel(scaling).createReturnsTable(95);
      case INVENTORY -> new InventoryTable(scaling);
      case CUSTOMER_DEMOGRAPHICS -> new DemographicsTable(scaling);
      case CUSTOMER -> new CustomerTable(scaling);
      case CUSTOMER_ADDRESS -> new AddressTable(scaling);
      case ITEM -> new ItemTable(scaling);
      case CATALOG_PAGE -> new CatalogPageTable(scaling);
      case DATE_DIM -> new DateTable(scaling);
      case TIME_DIM -> new TimeTable(scaling);
      default -> new TrinoRowTable(table, session);
    };
  }
}
