package dev.lakemark.verify;

import static dev.lakemark.verify.TableChecksum.MODULUS;
import static dev.lakemark.verify.TableChecksum.NULL_CODE;
import static dev.lakemark.verify.TableChecksum.WEIGHT_BASE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakemark.spi.engine.ChecksumDialect;
import dev.lakemark.spi.engine.ResultValues;
import dev.lakemark.spi.table.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The checksum codes of binary and nested values, in SQL and in Java. A code depends on each scalar
 * in the value, on the order of a list's elements, and not on the order of a map's entries.
 */
record NestedChecksum(ChecksumDialect.NestedSyntax syntax, UnaryOperator<String> quote) {
  /** Returns SQL for the code of {@code value}, which is NULL only if the value is. */
  String buildCode(String value, ColumnType type) {
    return "case when %s is not null then %s end".formatted(value, buildNonNullCode(value, type));
  }

  private String buildChildCode(String value, ColumnType type) {
    return "coalesce(%s, %s)".formatted(buildCode(value, type), NULL_CODE);
  }

  private String buildNonNullCode(String value, ColumnType type) {
    String item = "lakemark_item_" + type.getDepth();
    return switch (type.kind()) {
      case TEXT, BINARY -> buildDigest(value);
      // Spark writes a small decimal with an exponent.
      case DECIMAL ->
          "cast(sign(%s) as bigint) * ".formatted(value)
              + buildDigest(
                  "trim(leading '0' from replace(split_part(cast(abs(%s) as string), 'E', 1), '.', ''))"
                      .formatted(value));
      case LIST -> {
        String index = syntax.elementNumber().formatted(item);
        yield buildSum(
            value,
            item,
            buildMix(
                List.of(
                    "cast(" + index + " as bigint)", buildChildCode(item, type.getElementType()))));
      }
      case MAP -> buildSum("map_entries(" + value + ")", item, buildFieldsCode(item, type));
      case STRUCT -> buildFieldsCode(value, type);
      default ->
          "cast(%s as bigint)"
              .formatted(
                  TableChecksum.buildCodeExpression(type, ChecksumDialect.STANDARD)
                      .replace("@", value));
    };
  }

  private String buildFieldsCode(String value, ColumnType type) {
    return buildMix(
        type.children().stream()
            .map(field ->
                buildChildCode("(" + value + ")." + quote.apply(field.name()), field.type()))
            .toList());
  }

  /** Squares with power(), which is exact here, so that the text holds each code only once. */
  private static String buildMix(List<String> codes) {
    List<String> terms = new ArrayList<>(List.of(Integer.toString(NULL_CODE)));
    long weight = 1;
    for (String code : codes) {
      weight = weight * WEIGHT_BASE % MODULUS;
      terms.add(weight + " * " + code);
    }
    return "cast(power(%1$s %% %2$s, 2) as bigint) %% %2$s"
        .formatted(TableChecksum.buildBalancedSum(terms), MODULUS);
  }

  private String buildSum(String list, String item, String term) {
    return syntax.listSum().formatted(list, item, term) + " % " + MODULUS;
  }

  private String buildDigest(String value) {
    return "(" + syntax.digest().formatted(value) + " % " + MODULUS + ")";
  }

  /** {@code value} is from {@code SourceFormat.readRows}, or from a {@code QueryResult}. */
  static long computeCode(@Nullable Object value, ColumnType type) {
    if (value == null) {
      return NULL_CODE;
    }
    return switch (type.kind()) {
      case TEXT -> computeDigest(((String) value).getBytes(UTF_8));
      case BINARY ->
          computeDigest(
              value instanceof ResultValues.Binary binary
                  ? HexFormat.of().parseHex(binary.hex())
                  : (byte[]) value);
      case DECIMAL -> {
        BigInteger unscaled =
            ((BigDecimal) value).setScale(type.scale(), RoundingMode.UNNECESSARY).unscaledValue();
        yield unscaled.signum() * computeDigest(unscaled.abs().toString().getBytes(UTF_8));
      }
      case LIST -> {
        long sum = 0;
        long index = 0;
        for (Object element : (List<?>) value) {
          sum += computeMix(++index, computeCode(element, type.getElementType()));
        }
        yield sum % MODULUS;
      }
      case MAP -> {
        Stream<List<?>> entries =
            value instanceof Map<?, ?> map
                ? map.entrySet().stream()
                    .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                : ((List<?>) value).stream().map(entry -> (List<?>) entry);
        yield entries.mapToLong(entry -> computeFieldsCode(entry, type)).sum() % MODULUS;
      }
      case STRUCT -> computeFieldsCode((List<?>) value, type);
      default -> Objects.requireNonNull(ChecksumAccumulator.computeCode(value, type));
    };
  }

  private static long computeFieldsCode(List<?> fields, ColumnType type) {
    long[] codes = new long[type.children().size()];
    Arrays.setAll(
        codes, index -> computeCode(fields.get(index), type.children().get(index).type()));
    return computeMix(codes);
  }

  private static long computeMix(long... codes) {
    long sum = NULL_CODE;
    long weight = 1;
    for (long code : codes) {
      weight = weight * WEIGHT_BASE % MODULUS;
      sum += weight * code;
    }
    long remainder = sum % MODULUS;
    return remainder * remainder % MODULUS;
  }

  private static long computeDigest(byte[] bytes) {
    // A version 3 UUID starts with the first 32 bits of the MD5 digest.
    return (UUID.nameUUIDFromBytes(bytes).getMostSignificantBits() >>> Integer.SIZE) % MODULUS;
  }
}
