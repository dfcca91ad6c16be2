package dev.lakemark.suite.tpcds.generator;

import static io.trino.tpcds.generator.CustomerAddressGeneratorColumn.CA_ADDRESS;
import static io.trino.tpcds.generator.CustomerAddressGeneratorColumn.CA_LOCATION_TYPE;
import static io.trino.tpcds.generator.CustomerAddressGeneratorColumn.CA_NULLS;

import dev.lakemark.spi.table.ColumnBatch;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;
import io.trino.tpcds.distribution.FipsCountyDistribution;

/** Generates customer_address. */
public final class AddressTable extends TpcdsTable {
  private static final int ZIPS_PER_REGION = 10_000;
  private static final int MIN_ZIP = 600;

  /** Loaded lazily by the first batch, so that requesting the row count stays cheap. */
  private static final class Distributions {
    static final WeightedDistribution STREETS = new WeightedDistribution("street_names", 0);
    static final WeightedDistribution OPTIONAL_STREETS =
        new WeightedDistribution("street_names", 1);
    static final WeightedDistribution STREET_TYPES = new WeightedDistribution("street_types", 0);
    static final WeightedDistribution CITIES = new WeightedDistribution("cities", 5);
    static final WeightedDistribution COUNTIES = new WeightedDistribution("fips", 0);
    static final WeightedDistribution LOCATION_TYPES =
        new WeightedDistribution("location_types", 0);
  }

  public AddressTable(Scaling scaling) {
    super(Table.CUSTOMER_ADDRESS, scaling, 50);
  }

  @Override
  public void fill(long first, int count, ColumnBatch batch) {
    DsdgenRandom draws = DsdgenRandom.ofUnits(first, count, batch);
    long[] nulls = draws.drawRaw(CA_NULLS);
    long[] numbers = draws.drawBetween(CA_ADDRESS, 1, 1000);
    long[] streets = draws.atDraw(2).drawRaw(CA_ADDRESS);
    long[] secondWords = draws.atDraw(3).drawRaw(CA_ADDRESS);
    long[] streetTypes = draws.atDraw(4).drawRaw(CA_ADDRESS);
    long[] suites = draws.atDraw(5).drawBetween(CA_ADDRESS, 1, 100);
    long[] cities = draws.atDraw(6).drawRaw(CA_ADDRESS);
    long[] counties = draws.atDraw(7).drawRaw(CA_ADDRESS);
    long[] locationTypes = draws.drawRaw(CA_LOCATION_TYPE);
    BatchRowWriter writer = new BatchRowWriter(schema(), count, batch);
    for (int i = 0; i < count; i++) {
      String city = Distributions.CITIES.pickWord(cities[i]);
      int county = Distributions.COUNTIES.pickIndex(counties[i]);
      writer
          .nextRow(computeNullMask(nulls[i]))
          .writeLong(first + i + 1)
          .writeBusinessKey(first + i + 1)
          .writeString(Long.toString(numbers[i]))
          .writeString(
              Distributions.STREETS.pickWord(streets[i])
                  + " "
                  + Distributions.OPTIONAL_STREETS.pickWord(secondWords[i]))
          .writeString(Distributions.STREET_TYPES.pickWord(streetTypes[i]))
          .writeString(formatSuiteNumber((int) suites[i]))
          .writeString(city)
          .writeString(FipsCountyDistribution.getCountyAtIndex(county))
          .writeString(FipsCountyDistribution.getStateAbbreviationAtIndex(county))
          .writeString(formatZip(city, FipsCountyDistribution.getZipPrefixAtIndex(county)))
          .writeString("United States")
          .writeLong(FipsCountyDistribution.getGmtOffsetAtIndex(county) * 100L)
          .writeString(Distributions.LOCATION_TYPES.pickWord(locationTypes[i]));
    }
  }

  private static String formatSuiteNumber(int draw) {
    return draw % 2 == 1 ? "Suite " + (draw / 2 * 10) : "Suite " + (char) ('A' + draw / 2 % 25);
  }

  private static String formatZip(String city, int region) {
    int zip = region * ZIPS_PER_REGION + hashCity(city);
    String digits =
        Integer.toString(zip < ZIPS_PER_REGION - MIN_ZIP && region == 0 ? zip + MIN_ZIP : zip);
    return "0".repeat(5 - digits.length()) + digits;
  }

  /** Reads the name as base-26 chunks, and adds the last digits of each chunk. */
  private static int hashCity(String city) {
    int sum = 0;
    int chunk = 0;
    for (int i = 0; i < city.length(); i++) {
      chunk = chunk * 26 + city.charAt(i) - 'A';
      if (chunk > 1_000_000) {
        sum += chunk % ZIPS_PER_REGION;
        chunk = 0;
      }
    }
    return (sum + chunk % 1000) % ZIPS_PER_REGION;
  }
}
