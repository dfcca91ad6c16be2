package dev.lakemark.suite.tpcds.generator;

import static io.trino.tpcds.distribution.EnglishDistributions.SYLLABLES_DISTRIBUTION;
import static io.trino.tpcds.generator.ItemGeneratorColumn.I_CATEGORY;
import static io.trino.tpcds.generator.ItemGeneratorColumn.I_CLASS;
import static io.trino.tpcds.generator.ItemGeneratorColumn.I_COLOR;
import static io.trino.tpcds.generator.ItemGeneratorColumn.I_CURRENT_PRICE;
import static io.trino.tpcds.generator.ItemGeneratorColumn.I_FORMULATION;
import static io.trino.tpcds.generator.ItemGeneratorColumn.I_ITEM_DESC;
import static io.trino.tpcds.generator.ItemGeneratorColumn.I_MANAGER_ID;
import static io.trino.tpcds.generator.ItemGeneratorColumn.I_MANUFACT_ID;
import static io.trino.tpcds.generator.ItemGeneratorColumn.I_NULLS;
import static io.trino.tpcds.generator.ItemGeneratorColumn.I_SCD;
import static io.trino.tpcds.generator.ItemGeneratorColumn.I_SIZE;
import static io.trino.tpcds.generator.ItemGeneratorColumn.I_UNITS;
import static io.trino.tpcds.generator.ItemGeneratorColumn.I_WHOLESALE_COST;
import static io.trino.tpcds.random.RandomValueGenerator.generateUniformRandomDecimal;
import static io.trino.tpcds.random.RandomValueGenerator.generateUniformRandomInt;
import static io.trino.tpcds.random.RandomValueGenerator.generateWord;

import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.suite.LehmerRandom;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.SlowlyChangingDimensionUtils;
import io.trino.tpcds.Table;
import io.trino.tpcds.distribution.CategoriesDistribution;
import io.trino.tpcds.distribution.CategoryClassDistributions;
import io.trino.tpcds.distribution.ItemCurrentPriceDistribution;
import io.trino.tpcds.distribution.ItemsDistributions;
import io.trino.tpcds.distribution.ItemsDistributions.IdWeights;
import io.trino.tpcds.distribution.ItemsDistributions.SizeWeights;
import io.trino.tpcds.generator.ItemGeneratorColumn;
import io.trino.tpcds.random.RandomNumberStream;
import io.trino.tpcds.random.RandomNumberStreamImpl;
import io.trino.tpcds.type.Decimal;
import java.time.LocalDate;
import java.time.temporal.JulianFields;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Generates item. */
public final class ItemTable extends TpcdsTable {
  private static final int MAX_NAME_LENGTH = 50;
  private static final int MAX_BRAND_LENGTH = 45;
  private static final int FORMULATION_LENGTH = 20;
  private static final long JULIAN_EPOCH = LocalDate.EPOCH.getLong(JulianFields.JULIAN_DAY);

  /** Loaded lazily by the first batch, so that requesting the row count stays cheap. */
  private static final class Distributions {
    static final WeightedDistribution COLORS = new WeightedDistribution("colors", 1);
    static final WeightedDistribution UNITS = new WeightedDistribution("units", 0);
  }

  /** The values that a revision may keep from its predecessor. */
  private record Inherited(
      String description,
      long wholesaleCost,
      long classId,
      long brandId,
      long manufacturerId,
      String manufacturer,
      String formulation) {}

  public ItemTable(Scaling scaling) {
    super(Table.ITEM, scaling, 100);
  }

  @Override
  public void fill(long first, int count, ColumnBatch batch) {
    // Earlier revisions of the first row are generated too, and then discarded.
    int skippedCount = (int) (first % RevisionKeys.CYCLE_LENGTH);
    RowDraws draws =
        new RowDraws(DsdgenRandom.ofUnits(first - skippedCount, skippedCount + count, batch));
    BatchRowWriter discarded = new BatchRowWriter(schema(), skippedCount, new ColumnBatch());
    BatchRowWriter writer = new BatchRowWriter(schema(), count, batch);
    Inherited previous = null;
    for (int i = 0; i < skippedCount + count; i++) {
      draws.row = i;
      previous =
          writeRow(
              first - skippedCount + i + 1, draws, previous, i < skippedCount ? discarded : writer);
    }
  }

  private Inherited writeRow(
      long key, RowDraws draws, @Nullable Inherited previous, BatchRowWriter writer) {
    var revision = SlowlyChangingDimensionUtils.computeScdKey(table, key);
    RandomNumberStream priceDraws = draws.openStream(I_CURRENT_PRICE);
    List<Decimal> prices = ItemCurrentPriceDistribution.pickRandomCurrentPriceRange(priceDraws);
    long price = generateUniformRandomDecimal(prices.get(0), prices.get(1), priceDraws).getNumber();
    int category = CategoriesDistribution.pickRandomIndex(draws.openStream(I_CATEGORY));
    var itemClass =
        CategoryClassDistributions.pickRandomCategoryClass(category, draws.openStream(I_CLASS));
    long categoryId = category + 1L;
    long brand = key % itemClass.getBrandCount() + 1;
    String brandName =
        generateWord(
            categoryId * 10 + itemClass.getId(),
            MAX_BRAND_LENGTH,
            ItemsDistributions.BRAND_SYLLABLES_DISTRIBUTION);
    RandomNumberStream manufacturerDraws = draws.openStream(I_MANUFACT_ID);
    long manufacturerId =
        drawInRange(
            ItemsDistributions.pickRandomManufactIdRange(IdWeights.UNIFIED, manufacturerDraws),
            manufacturerDraws);
    RandomNumberStream managerDraws = draws.openStream(I_MANAGER_ID);
    long managerId =
        drawInRange(
            ItemsDistributions.pickRandomManagerIdRange(IdWeights.UNIFIED, managerDraws),
            managerDraws);
    SizeWeights sizes =
        CategoriesDistribution.getHasSizeAtIndex(category) == 0
            ? SizeWeights.NO_SIZE
            : SizeWeights.SIZED;
    Inherited values =
        new Inherited(
            EnglishText.generateText(draws.getFirst(I_ITEM_DESC), 1, 200),
            price * (30 + draws.getFirst(I_WHOLESALE_COST) % 61) / 100,
            itemClass.getId(),
            (categoryId * 1000 + itemClass.getId()) * 1000 + brand,
            manufacturerId,
            generateName(manufacturerId),
            generateFormulation(draws.getFirst(I_FORMULATION)));
    if (previous != null && !revision.isNewBusinessKey()) {
      values = inheritValues(previous, values, draws.getFirst(I_SCD));
    }
    writer
        .nextRow(computeNullMask(draws.getFirst(I_NULLS)))
        .writeLong(key)
        .writeString(revision.getBusinessKey())
        .writeLong(revision.getStartDate() - JULIAN_EPOCH);
    (revision.getEndDate() < 0
            ? writer.writeNull()
            : writer.writeLong(revision.getEndDate() - JULIAN_EPOCH))
        .writeString(values.description())
        .writeLong(price)
        .writeLong(values.wholesaleCost())
        .writeLong(values.brandId())
        .writeString(brandName + " #" + brand)
        .writeLong(values.classId())
        .writeString(itemClass.getName())
        .writeLong(categoryId)
        .writeString(CategoriesDistribution.getCategoryAtIndex(category))
        .writeLong(values.manufacturerId())
        .writeString(values.manufacturer())
        .writeString(ItemsDistributions.pickRandomSize(sizes, draws.openStream(I_SIZE)))
        .writeString(values.formulation())
        .writeString(Distributions.COLORS.pickWord(draws.getFirst(I_COLOR)))
        .writeString(Distributions.UNITS.pickWord(draws.getFirst(I_UNITS)))
        .writeString("Unknown")
        .writeLong(managerId)
        .writeString(generateName(key));
    return values;
  }

  /**
   * A set bit of {@code flags} keeps a value. dsdgen ignores the bits of the price and the size.
   */
  private static Inherited inheritValues(Inherited previous, Inherited drawn, long flags) {
    long manufacturerId = (isSet(flags, 6) ? previous : drawn).manufacturerId();
    return new Inherited(
        (isSet(flags, 0) ? previous : drawn).description(),
        (isSet(flags, 2) ? previous : drawn).wholesaleCost(),
        (isSet(flags, 3) ? previous : drawn).classId(),
        (isSet(flags, 4) ? previous : drawn).brandId(),
        manufacturerId,
        isSet(flags, 7) ? previous.manufacturer() : generateName(manufacturerId),
        (isSet(flags, 8) ? previous : drawn).formulation());
  }

  private static boolean isSet(long flags, int bit) {
    return ((flags >>> bit) & 1) != 0;
  }

  private static long drawInRange(List<Integer> bounds, RandomNumberStream stream) {
    return generateUniformRandomInt(bounds.get(0), bounds.get(1), stream);
  }

  private static String generateName(long number) {
    return generateWord(number, MAX_NAME_LENGTH, SYLLABLES_DISTRIBUTION);
  }

  /** The draws are an unused length, the digits, a color, and the offset at which it overwrites. */
  private static String generateFormulation(long firstDraw) {
    char[] text = new char[FORMULATION_LENGTH];
    long draw = firstDraw;
    for (int i = 0; i < text.length; i++) {
      draw = LehmerRandom.nextState(draw);
      text[i] = (char) ('0' + draw % 10);
    }
    draw = LehmerRandom.nextState(draw);
    String color = Distributions.COLORS.pickWord(draw);
    int offset = (int) LehmerRandom.nextState(draw) % (text.length - color.length());
    color.getChars(0, color.length(), text, offset);
    return new String(text);
  }

  /** The random numbers of the current row, also as a stream for the library's distributions. */
  private static final class RowDraws extends RandomNumberStreamImpl {
    private final Map<ItemGeneratorColumn, long[]> firstDraws =
        new EnumMap<>(ItemGeneratorColumn.class);
    private int row;
    private long nextDraw;

    RowDraws(DsdgenRandom draws) {
      super(0);
      for (ItemGeneratorColumn column : ItemGeneratorColumn.values()) {
        firstDraws.put(column, draws.drawRaw(column));
      }
    }

    long getFirst(ItemGeneratorColumn column) {
      return Objects.requireNonNull(firstDraws.get(column))[row];
    }

    /** The stream is valid until the next call. */
    RandomNumberStream openStream(ItemGeneratorColumn column) {
      nextDraw = getFirst(column);
      return this;
    }

    @Override
    public long nextRandom() {
      long draw = nextDraw;
      nextDraw = LehmerRandom.nextState(draw);
      return draw;
    }
  }
}
