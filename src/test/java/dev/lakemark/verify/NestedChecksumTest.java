package dev.lakemark.verify;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.spi.Sql;
import dev.lakemark.spi.engine.EngineException;
import dev.lakemark.spi.jdbc.JdbcSession;
import dev.lakemark.spi.table.Column;
import dev.lakemark.spi.table.ColumnType;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.verify.compare.ExpectedResult;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NestedChecksumTest {
  private static final List<ColumnType> SCALARS =
      List.of(
          ColumnType.BIGINT,
          ColumnType.TEXT,
          ColumnType.BINARY,
          ColumnType.decimal(38, 20),
          ColumnType.BOOLEAN,
          ColumnType.DOUBLE,
          ColumnType.DATE,
          ColumnType.TIMESTAMP);

  private final Random random = new Random(1);

  @Test
  void sqlAgreesWithTheAccumulatorOnRandomTypes() throws SQLException {
    try (JdbcSession session =
        new JdbcSession(
            DriverManager.getConnection("jdbc:duckdb:"),
            e -> new EngineException(e.getMessage(), e))) {
      for (int trial = 0; trial < 40; trial++) {
        ColumnType type = createType(1 + trial % 4);
        TableSchema table =
            TableSchema.of("t", new Column("a", type), new Column("b", ColumnType.BINARY));
        session.execute("create or replace table t (a " + Sql.formatType(type) + ", b blob)");
        ChecksumAccumulator accumulator = new ChecksumAccumulator(table);
        for (int index = 0; index < trial % 7; index++) {
          List<Object> row = Arrays.asList(createValue(type), createValue(ColumnType.BINARY));
          ChecksumAccumulator shard = new ChecksumAccumulator(table);
          shard.update(row, 1);
          accumulator.addChanges(shard);
          session.execute(
              "insert into t values (%s, %s)"
                  .formatted(
                      formatLiteral(row.get(0), type),
                      formatLiteral(row.get(1), ColumnType.BINARY)));
        }
        ExpectedResult expected = ExpectedResult.of(accumulator.toResult());
        assertThat(expected.findDifference(session.execute(TableChecksum.buildSql(table, "t"))))
            .as("%s", type)
            .isEmpty();
        assertThat(
                expected.findDifference(
                    TableChecksum.computeFromPages(table, Sql::quoteIdentifier, session, 2)))
            .as("%s", type)
            .isEmpty();
      }
    }
  }

  @Test
  void codeDependsOnEveryScalarAndItsPosition() {
    ColumnType list = ColumnType.list(ColumnType.list(ColumnType.TEXT));
    assertThat(
            Stream.of(
                    null,
                    List.of(),
                    List.of(List.of()),
                    Arrays.asList((Object) null),
                    List.of(List.of("")),
                    List.of(List.of("axbcd", "b")),
                    List.of(List.of("aybcd", "b")),
                    List.of(List.of("b", "axbcd")),
                    List.of(List.of("axbcd"), List.of("b")))
                .map(value -> NestedChecksum.computeCode(value, list)))
        .doesNotHaveDuplicates();
    ColumnType map = ColumnType.map(ColumnType.BIGINT, ColumnType.BIGINT);
    assertThat(
            Stream.of(
                    Map.of(1, 2, 3, 4),
                    Map.of(1, 4, 3, 2),
                    Map.of(2, 1, 4, 3),
                    Map.of(-1, -2, -3, -4))
                .map(value -> NestedChecksum.computeCode(value, map)))
        .doesNotHaveDuplicates();
  }

  private ColumnType createType(int depth) {
    if (depth == 0) {
      return SCALARS.get(random.nextInt(SCALARS.size()));
    }
    return switch (random.nextInt(3)) {
      case 0 -> ColumnType.list(createType(depth - 1));
      case 1 -> ColumnType.map(ColumnType.BIGINT, createType(depth - 1));
      default ->
          ColumnType.struct(
              List.of(
                  new Column("@a \"b\"", createType(depth - 1)),
                  new Column("order", createType(0))));
    };
  }

  private Object createValue(ColumnType type) {
    if (random.nextInt(7) == 0) {
      return null;
    }
    return switch (type.kind()) {
      case TEXT -> "é'".repeat(random.nextInt(3));
      case BINARY -> BigInteger.valueOf(random.nextLong()).toByteArray();
      case DECIMAL ->
          new BigDecimal(
              new BigInteger(random.nextInt(120), random)
                  .multiply(BigInteger.valueOf(random.nextInt(-1, 2))),
              type.scale());
      case BOOLEAN -> random.nextBoolean();
      case DOUBLE -> random.nextGaussian() * Math.pow(10, random.nextInt(-5, 18));
      case DATE -> LocalDate.ofEpochDay(random.nextInt(-9000, 40_000));
      case TIMESTAMP -> LocalDate.EPOCH.atStartOfDay().plusNanos(1000 * random.nextLong(1L << 51));
      case LIST ->
          Stream.generate(() -> createValue(type.getElementType()))
              .limit(random.nextInt(4))
              .toList();
      case STRUCT -> type.children().stream().map(field -> createValue(field.type())).toList();
      case MAP -> {
        Map<Object, Object> entries = new HashMap<>();
        random
            .longs(random.nextInt(4))
            .forEach(key -> entries.put(key, createValue(type.getValueType())));
        yield entries;
      }
      default -> random.nextLong() >> random.nextInt(60);
    };
  }

  private static String formatLiteral(Object value, ColumnType type) {
    String literal =
        switch (value) {
          case null -> "null";
          case byte[] bytes -> "unhex('" + HexFormat.of().formatHex(bytes) + "')";
          case Map<?, ?> map ->
              map.entrySet().stream()
                  .map(entry ->
                      entry.getKey() + ": " + formatLiteral(entry.getValue(), type.getValueType()))
                  .collect(joining(", ", "map {", "}"));
          case List<?> fields when type.kind() == ColumnType.Kind.STRUCT ->
              IntStream.range(0, fields.size())
                  .mapToObj(
                      index -> formatLiteral(fields.get(index), type.children().get(index).type()))
                  .collect(joining(", ", "row(", ")"));
          case List<?> elements ->
              elements.stream()
                  .map(element -> formatLiteral(element, type.getElementType()))
                  .collect(joining(", ", "[", "]"));
          case LocalDateTime time ->
              Sql.quoteLiteral(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
          case BigDecimal number -> Sql.quoteLiteral(number.toPlainString());
          default -> Sql.quoteLiteral(value.toString());
        };
    return "cast(" + literal + " as " + Sql.formatType(type) + ")";
  }
}
