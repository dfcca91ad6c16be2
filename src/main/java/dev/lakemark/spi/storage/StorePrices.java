package dev.lakemark.spi.storage;

import dev.lakemark.spi.ConfigSection;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.List;

/**
 * A store's prices in US dollars: per 1,000 requests of each type, and per GiB of object content.
 * docs/simulated-store.md gives the date and the sources of the built-in tables.
 */
public record StorePrices(
    BigDecimal get,
    BigDecimal head,
    BigDecimal put,
    BigDecimal list,
    BigDecimal delete,
    BigDecimal readGb,
    BigDecimal writtenGb) {
  static final StorePrices S3_STANDARD = of("0.0004", "0.005", "0", "0");
  static final StorePrices S3_EXPRESS = of("0.00003", "0.00113", "0.0006", "0.0032");

  private static final List<String> KEYS =
      List.of("get", "head", "put", "list", "delete", "read_gb", "written_gb");
  private static final BigDecimal BYTES_PER_GB = BigDecimal.valueOf(1L << 30);

  /** Returns the charge for {@code count} requests, without the charge for their bytes. */
  public BigDecimal computeCost(StoreRequest.Type type, long count) {
    BigDecimal price =
        switch (type) {
          case GET -> get;
          case HEAD -> head;
          case PUT -> put;
          case LIST -> list;
          case DELETE -> delete;
          case CATALOG -> BigDecimal.ZERO;
        };
    return price.multiply(BigDecimal.valueOf(count)).movePointLeft(3);
  }

  /** Returns the charge for the requests and their bytes. As on S3, a 5xx response is free. */
  public BigDecimal computeCost(Collection<StoreRequest> requests) {
    BigDecimal requestCost = BigDecimal.ZERO;
    long readByteCount = 0;
    long writtenByteCount = 0;
    for (StoreRequest request : requests) {
      if (request.status() < 500) {
        requestCost = requestCost.add(computeCost(request.type(), 1));
        readByteCount += request.type() == StoreRequest.Type.GET ? request.byteCount() : 0;
        writtenByteCount += request.type() == StoreRequest.Type.PUT ? request.byteCount() : 0;
      }
    }
    return readGb
        .multiply(BigDecimal.valueOf(readByteCount))
        .add(writtenGb.multiply(BigDecimal.valueOf(writtenByteCount)))
        .divide(BYTES_PER_GB, new MathContext(6))
        .add(requestCost)
        .stripTrailingZeros();
  }

  /** Returns a copy with the prices that {@code section} sets. */
  StorePrices withOverrides(ConfigSection section) {
    section.rejectUnknownKeys(KEYS);
    return new StorePrices(
        parsePrice(section, "get", get),
        parsePrice(section, "head", head),
        parsePrice(section, "put", put),
        parsePrice(section, "list", list),
        parsePrice(section, "delete", delete),
        parsePrice(section, "read_gb", readGb),
        parsePrice(section, "written_gb", writtenGb));
  }

  private static BigDecimal parsePrice(ConfigSection section, String key, BigDecimal defaultPrice) {
    String text = section.findString(key).orElse(defaultPrice.toPlainString());
    if (!text.matches("\\d{1,9}(\\.\\d{1,12})?")) {
      throw section.createInvalidValueException(key, "a price in US dollars, such as 0.005", text);
    }
    return new BigDecimal(text);
  }

  /** S3 prices HEAD as GET and LIST as PUT, and DELETE is free. */
  private static StorePrices of(String get, String put, String readGb, String writtenGb) {
    return new StorePrices(
        new BigDecimal(get),
        new BigDecimal(get),
        new BigDecimal(put),
        new BigDecimal(put),
        BigDecimal.ZERO,
        new BigDecimal(readGb),
        new BigDecimal(writtenGb));
  }
}
