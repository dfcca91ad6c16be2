package dev.lakemark.suite.tpcds.generator;

import static dev.lakemark.suite.LehmerRandom.nextState;
import static io.trino.tpcds.generator.CustomerGeneratorColumn.C_BIRTH_COUNTRY;
import static io.trino.tpcds.generator.CustomerGeneratorColumn.C_BIRTH_DAY;
import static io.trino.tpcds.generator.CustomerGeneratorColumn.C_CURRENT_ADDR_SK;
import static io.trino.tpcds.generator.CustomerGeneratorColumn.C_CURRENT_CDEMO_SK;
import static io.trino.tpcds.generator.CustomerGeneratorColumn.C_CURRENT_HDEMO_SK;
import static io.trino.tpcds.generator.CustomerGeneratorColumn.C_EMAIL_ADDRESS;
import static io.trino.tpcds.generator.CustomerGeneratorColumn.C_FIRST_NAME;
import static io.trino.tpcds.generator.CustomerGeneratorColumn.C_FIRST_SALES_DATE_ID;
import static io.trino.tpcds.generator.CustomerGeneratorColumn.C_LAST_NAME;
import static io.trino.tpcds.generator.CustomerGeneratorColumn.C_LAST_REVIEW_DATE;
import static io.trino.tpcds.generator.CustomerGeneratorColumn.C_NULLS;
import static io.trino.tpcds.generator.CustomerGeneratorColumn.C_PREFERRED_CUST_FLAG;
import static io.trino.tpcds.generator.CustomerGeneratorColumn.C_SALUTATION;
import static io.trino.tpcds.random.RandomValueGenerator.ALPHA_NUMERIC;

import dev.lakemark.spi.table.ColumnBatch;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;
import io.trino.tpcds.type.Date;
import java.time.LocalDate;

/** Generates customer. */
public final class CustomerTable extends TpcdsTable {
  private static final int FIRST_BIRTHDAY = (int) LocalDate.of(1924, 1, 1).toEpochDay();
  private static final int LAST_BIRTHDAY = (int) LocalDate.of(1992, 12, 31).toEpochDay();
  private static final int PREFERRED_BELOW = 50;
  private static final int DAYS_TO_SHIP = 30;
  private static final int MAX_COMPANY_LENGTH = 20;

  /** Loaded lazily by the first batch, so that requesting the row count stays cheap. */
  private static final class Distributions {
    static final WeightedDistribution FIRST_NAMES = new WeightedDistribution("first_names", 2);
    static final WeightedDistribution WOMENS_NAMES = new WeightedDistribution("first_names", 1);
    static final WeightedDistribution LAST_NAMES = new WeightedDistribution("last_names", 0);
    static final WeightedDistribution MENS_TITLES = new WeightedDistribution("salutations", 1);
    static final WeightedDistribution WOMENS_TITLES = new WeightedDistribution("salutations", 2);
    static final WeightedDistribution COUNTRIES = new WeightedDistribution("countries", 0);
    static final WeightedDistribution TOP_DOMAINS = new WeightedDistribution("top_domains", 0);
  }

  public CustomerTable(Scaling scaling) {
    super(Table.CUSTOMER, scaling, 100);
  }

  @Override
  public void fill(long first, int count, ColumnBatch batch) {
    DsdgenRandom draws = DsdgenRandom.ofUnits(first, count, batch);
    ForeignKeyGenerator keys = new ForeignKeyGenerator(scaling);
    int today = Date.JULIAN_TODAYS_DATE;
    long[] nulls = draws.drawRaw(C_NULLS);
    long[] demographics = keys.drawKeys(draws, C_CURRENT_CDEMO_SK, Table.CUSTOMER_DEMOGRAPHICS);
    long[] households = keys.drawKeys(draws, C_CURRENT_HDEMO_SK, Table.HOUSEHOLD_DEMOGRAPHICS);
    long[] addresses = keys.drawKeys(draws, C_CURRENT_ADDR_SK, Table.CUSTOMER_ADDRESS);
    long[] firstSales = draws.drawBetween(C_FIRST_SALES_DATE_ID, today - 3650, today);
    long[] titles = draws.drawRaw(C_SALUTATION);
    long[] firstNames = draws.drawRaw(C_FIRST_NAME);
    long[] lastNames = draws.drawRaw(C_LAST_NAME);
    long[] preferences = draws.drawBetween(C_PREFERRED_CUST_FLAG, 1, 100);
    long[] birthdays = draws.drawBetween(C_BIRTH_DAY, FIRST_BIRTHDAY, LAST_BIRTHDAY);
    long[] countries = draws.drawRaw(C_BIRTH_COUNTRY);
    long[] emails = draws.drawRaw(C_EMAIL_ADDRESS);
    long[] reviews = draws.drawBetween(C_LAST_REVIEW_DATE, today - 365, today);
    BatchRowWriter writer = new BatchRowWriter(schema(), count, batch);
    for (int i = 0; i < count; i++) {
      int nameIndex = Distributions.FIRST_NAMES.pickIndex(firstNames[i]);
      String firstName = Distributions.FIRST_NAMES.getWord(nameIndex);
      String lastName = Distributions.LAST_NAMES.pickWord(lastNames[i]);
      boolean isMale = Distributions.WOMENS_NAMES.getWeight(nameIndex) == 0;
      LocalDate birthday = LocalDate.ofEpochDay(birthdays[i]);
      writer
          .nextRow(computeNullMask(nulls[i]))
          .writeLong(first + i + 1)
          .writeBusinessKey(first + i + 1)
          .writeLong(demographics[i])
          .writeLong(households[i])
          .writeLong(addresses[i])
          .writeLong(firstSales[i] + DAYS_TO_SHIP)
          .writeLong(firstSales[i])
          .writeString(
              (isMale ? Distributions.MENS_TITLES : Distributions.WOMENS_TITLES)
                  .pickWord(titles[i]))
          .writeString(firstName)
          .writeString(lastName)
          .writeFlag(preferences[i] < PREFERRED_BELOW)
          .writeLong(birthday.getDayOfMonth())
          .writeLong(birthday.getMonthValue())
          .writeLong(birthday.getYear())
          .writeString(Distributions.COUNTRIES.pickWord(countries[i]))
          .writeNull()
          .writeString(generateEmail(firstName, lastName, emails[i]))
          .writeLong(reviews[i]);
    }
  }

  /** The draws are the top domain, two limits to the company's length, and then its letters. */
  private static String generateEmail(String firstName, String lastName, long firstDraw) {
    long limit = nextState(firstDraw);
    long draw = nextState(limit);
    char[] company = new char[(int) Math.min(10 + limit % 11, 1 + draw % MAX_COMPANY_LENGTH)];
    for (int i = 0; i < company.length; i++) {
      draw = nextState(draw);
      company[i] = ALPHA_NUMERIC.charAt((int) draw % ALPHA_NUMERIC.length());
    }
    String domain = Distributions.TOP_DOMAINS.pickWord(firstDraw);
    return firstName + "." + lastName + "@" + new String(company) + "." + domain;
  }
}
