package dev.lakemark.spi.table;

/**
 * The inclusive bounds of a column in one file. A bound is a {@code Number} ({@code BigDecimal} for
 * a decimal), a {@code String}, a {@code Boolean}, a {@code LocalDate} or a {@code LocalDateTime}.
 */
public record ColumnStatistics(Object min, Object max, long nullCount) {}
