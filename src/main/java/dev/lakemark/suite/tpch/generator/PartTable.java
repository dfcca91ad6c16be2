package dev.lakemark.suite.tpch.generator;

import static dev.lakemark.suite.LehmerRandom.nextState;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.lakemark.spi.table.ColumnBatch;
import dev.lakemark.spi.table.Dictionary;
import dev.lakemark.spi.table.VarcharVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

final class PartTable extends TpchTable {

  private static final int MANUFACTURER_COUNT = 5;
  private static final int BRANDS_PER_MANUFACTURER = 5;
  private static final int MAX_SIZE = 50;
  private static final int WORDS_PER_NAME = 5;
  private static final int MAX_NAME_LENGTH = 55;

  PartTable(Cardinalities sizes, CommentPool pool) {
    super(TpchSchemas.PART, sizes.partCount(), 33, pool);
  }

  /** Returns the retail price in cents. */
  static long computePrice(long partKey) {
    return 90_000 + partKey / 10 % 20_001 + partKey % 1000 * 100;
  }

  @Override
  public Map<String, Dictionary> getDictionaries() {
    List<String> manufacturers = new ArrayList<>();
    List<String> brands = new ArrayList<>();
    for (int manufacturer = 1; manufacturer <= MANUFACTURER_COUNT; manufacturer++) {
      manufacturers.add("Manufacturer#" + manufacturer);
      for (int brand = 1; brand <= BRANDS_PER_MANUFACTURER; brand++) {
        brands.add("Brand#" + manufacturer + brand);
      }
    }
    return Map.of(
        "p_mfgr", Dictionary.ofStrings(manufacturers),
        "p_brand", Dictionary.ofStrings(brands),
        "p_type", toDictionary(getDistributions().getPartTypes()),
        "p_size", Dictionary.ofRange(1, MAX_SIZE),
        "p_container", toDictionary(getDistributions().getPartContainers()));
  }

  @Override
  public void fill(long first, int count, ColumnBatch batch) {
    batch.start(count);
    DbgenRandom draws = DbgenRandom.ofRows(first, count, 1, batch);
    long[] keys = fillSequence("p_partkey", first + 1, batch);
    long[] manufacturers = draws.fillColumn("p_mfgr", 1, 0, MANUFACTURER_COUNT - 1);
    long[] brands = draws.fillColumn("p_brand", 46831694, 0, BRANDS_PER_MANUFACTURER - 1);
    addManufacturerOffsets(manufacturers, count, brands);
    fillPrices(keys, count, batch.getLongVector("p_retailprice"));
    fillNames(first, batch);
    draws.fillColumn("p_type", 1841581359, getDistributions().getPartTypes());
    draws.fillColumn("p_size", 1193163244, 1, MAX_SIZE);
    draws.fillColumn("p_container", 727633698, getDistributions().getPartContainers());
    pool.fill("p_comment", draws.doubleDrawsPerRow(), 804159733, 5, 22);
  }

  private static void addManufacturerOffsets(long[] manufacturers, int count, long[] brands) {
    for (int i = 0; i < count; i++) {
      brands[i] += manufacturers[i] * BRANDS_PER_MANUFACTURER;
    }
  }

  private static void fillPrices(long[] keys, int count, long[] prices) {
    for (int i = 0; i < count; i++) {
      prices[i] = computePrice(keys[i]);
    }
  }

  /** A name is the first words of a random permutation of the colors. */
  private static void fillNames(long first, ColumnBatch batch) {
    byte[][] colors =
        getDistributions().getPartColors().getValues().stream()
            .map(color -> (color + " ").getBytes(US_ASCII))
            .toArray(byte[][]::new);
    DbgenRandom draws = DbgenRandom.ofRows(first, batch.getRowCount(), colors.length, batch);
    addNames(colors, draws, batch.getRowCount(), batch.getVarcharVector("p_name"));
  }

  private static void addNames(
      byte[][] colors, DbgenRandom draws, int count, VarcharVector values) {
    byte[][] shuffled = new byte[colors.length][];
    byte[] name = new byte[MAX_NAME_LENGTH + 1];
    for (int row = 0; row < count; row++) {
      System.arraycopy(colors, 0, shuffled, 0, colors.length);
      values.add(name, 0, drawName(draws.getRowState(709314158, row), shuffled, name));
    }
  }

  /** Overwrites {@code colors}, and returns the length of the name. */
  private static int drawName(long rowState, byte[][] colors, byte[] name) {
    long state = rowState;
    int length = 0;
    for (int word = 0; word < WORDS_PER_NAME; word++) {
      state = nextState(state);
      int chosen = word + (int) DbgenRandom.scaleToSmallRange(state, colors.length - word);
      byte[] color = colors[chosen];
      colors[chosen] = colors[word];
      System.arraycopy(color, 0, name, length, color.length);
      length += color.length;
    }
    return length - 1;
  }
}
