package dev.lakemark.suite.tpcds.generator;

import static java.util.stream.Collectors.toMap;

import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.Dictionary;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Table;
import io.trino.tpcds.distribution.DemographicsDistributions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Generates customer_demographics: the cross product of its attributes, the first fastest. */
public final class DemographicsTable extends TpcdsTable {
  private static final int ESTIMATE_STEP = 500;

  /** In a batch, an attribute's values are the {@code size} integers from {@code minValue}. */
  private record Attribute(
      String column, int minValue, int size, Supplier<Dictionary> dictionary) {}

  private static final List<Attribute> ATTRIBUTES =
      List.of(
          createTextAttribute("cd_gender", 2, DemographicsDistributions::getGenderForIndexModSize),
          createTextAttribute(
              "cd_marital_status", 5, DemographicsDistributions::getMaritalStatusForIndexModSize),
          createTextAttribute(
              "cd_education_status", 7, DemographicsDistributions::getEducationForIndexModSize),
          new Attribute(
              "cd_purchase_estimate", 1, 20, () -> Dictionary.ofMultiples(ESTIMATE_STEP, 1, 20)),
          createTextAttribute(
              "cd_credit_rating", 4, DemographicsDistributions::getCreditRatingForIndexModSize),
          createCountAttribute("cd_dep_count"),
          createCountAttribute("cd_dep_employed_count"),
          createCountAttribute("cd_dep_college_count"));

  public DemographicsTable(Scaling scaling) {
    super(Table.CUSTOMER_DEMOGRAPHICS, scaling, 4);
  }

  @Override
  public Map<String, Dictionary> getDictionaries() {
    return ATTRIBUTES.stream()
        .collect(toMap(Attribute::column, attribute -> attribute.dictionary().get()));
  }

  @Override
  public Set<String> getNullableColumns() {
    return Set.of();
  }

  @Override
  public long unitCount() {
    return ATTRIBUTES.stream().mapToLong(Attribute::size).reduce(1, Math::multiplyExact);
  }

  @Override
  public void fill(long first, int count, ColumnBatch batch) {
    batch.start(count);
    fillCycle(first, 1, 1, Integer.MAX_VALUE, count, batch.getLongVector("cd_demo_sk"));
    int runLength = 1;
    for (Attribute attribute : ATTRIBUTES) {
      fillCycle(
          first,
          runLength,
          attribute.minValue(),
          attribute.size(),
          count,
          batch.getLongVector(attribute.column()));
      runLength *= attribute.size();
    }
  }

  /**
   * Cycles through {@code size} integers from {@code min}, each repeated {@code runLength} times.
   */
  private static void fillCycle(
      long first, int runLength, long min, int size, int count, long[] out) {
    long position = first % runLength;
    long offset = first / runLength % size;
    for (int i = 0; i < count; i++) {
      out[i] = min + offset;
      if (++position == runLength) {
        position = 0;
        offset = offset + 1 == size ? 0 : offset + 1;
      }
    }
  }

  private static Attribute createTextAttribute(String column, int size, LongFunction<String> word) {
    return new Attribute(
        column,
        0,
        size,
        () -> Dictionary.ofStrings(LongStream.range(0, size).mapToObj(word).toList()));
  }

  private static Attribute createCountAttribute(String column) {
    return new Attribute(column, 0, 7, () -> Dictionary.ofRange(0, 6));
  }
}
