package dev.lakemark.dataset.text;

import com.google.common.base.CharMatcher;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.table.ColumnType;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the notation and the type that hold every value of a column, in constant memory. */
final class ScalarProfile {
  /** They are NULL in a CSV column whose other values are not text. */
  static final Set<String> NULL_MARKERS =
      Set.of("", "NULL", "null", "\\N", "NA", "N/A", "n/a", "#N/A");

  /** The notations that have accepted every value. */
  private final Map<Notation, ValueStatistics> candidates = new EnumMap<>(Notation.class);

  /** The first value that a notation rejected, and its alternative accepted. */
  private final Map<Notation, String> counterexamples = new EnumMap<>(Notation.class);

  private final Map<Notation, String> nonstandardExamples = new EnumMap<>(Notation.class);
  private final boolean isJson;
  private List<Notation> notations;
  private boolean hasValue;
  private @Nullable String ambiguousExample;
  private boolean ambiguousHasComma;
  private @Nullable String twoDigitYearExample;

  ScalarProfile(List<Notation> notations, boolean isJson) {
    this.notations = notations;
    this.isJson = isJson;
    notations.forEach(notation -> candidates.put(notation, new ValueStatistics()));
  }

  /** Removes white space, including no-break spaces. */
  static String strip(String text) {
    return CharMatcher.whitespace().trimFrom(text);
  }

  void add(String rawText, Supplier<String> position) {
    if (notations.isEmpty()) {
      return;
    }
    Supplier<String> example = () -> "\"" + rawText + "\" in " + position.get();
    String text = isJson ? rawText : strip(rawText);
    if (!isJson && NULL_MARKERS.contains(text)) {
      notations.forEach(
          notation -> nonstandardExamples.computeIfAbsent(notation, _ -> example.get()));
      return;
    }
    hasValue = true;
    Object firstValue = null;
    boolean isRejected = false;
    for (Notation notation : notations) {
      ValueStatistics statistics = candidates.get(notation);
      Notation.Parsed parsed = statistics == null ? null : notation.parse(text);
      if (statistics != null && parsed != null) {
        statistics.add(text, parsed.value());
        if (!parsed.isStandard() || text.length() != rawText.length()) {
          nonstandardExamples.computeIfAbsent(notation, _ -> example.get());
        }
        if (twoDigitYearExample == null && parsed.value() instanceof DateParser.TwoDigitYear) {
          twoDigitYearExample = example.get();
        }
        if (ambiguousExample == null && firstValue != null && !firstValue.equals(parsed.value())) {
          ambiguousExample = example.get();
          ambiguousHasComma = text.contains(",");
        }
        firstValue = parsed.value();
      } else if (statistics != null) {
        candidates.remove(notation);
        counterexamples.put(notation, example.get());
        isRejected = true;
      }
    }
    if (isRejected || firstValue == null) {
      notations =
          notations.stream()
              .filter(each -> each.parse(text) != null || each.getAlternative().parse(text) != null)
              .toList();
    }
  }

  /** Adds the values of {@code other}, which is of the same JSON type. */
  void merge(ScalarProfile other) {
    hasValue |= other.hasValue;
    notations = notations.stream().filter(other.notations::contains).toList();
    candidates.keySet().retainAll(other.candidates.keySet());
    candidates.forEach((notation, statistics) ->
        statistics.merge(Objects.requireNonNull(other.candidates.get(notation))));
    other.nonstandardExamples.forEach(nonstandardExamples::putIfAbsent);
  }

  /** Returns the notation that the values prove, if the alternative rejects one of them. */
  Optional<Notation> findProvenNotation() {
    return candidates.size() == 1 ? candidates.keySet().stream().findFirst() : Optional.empty();
  }

  /**
   * Returns empty for a text column.
   *
   * @param proven the notations that the table's other columns prove
   * @throws UsageException if the values have two possible meanings, or none
   */
  Optional<Notation> selectNotation(String column, Set<Notation> proven, char delimiter) {
    if (!hasValue || notations.isEmpty()) {
      return Optional.empty();
    }
    Notation first = notations.getFirst();
    String fix =
        first.isNumeric() ? "Write its numbers like 1234.50" : "Write its dates like 2024-01-31";
    Function<String, UsageException> createError =
        problem ->
            new UsageException(
                "The column %s %s. %s, or list it under ignore_columns."
                    .formatted(column, problem, fix));
    if (twoDigitYearExample != null) {
      throw createError.apply("has " + twoDigitYearExample + ", whose century is ambiguous");
    }
    if (candidates.isEmpty()) {
      throw createError.apply(
          "mixes two notations: "
              + counterexamples.get(first)
              + ", and "
              + counterexamples.get(first.getAlternative()));
    }
    Set<Notation> possible = EnumSet.copyOf(candidates.keySet());
    if (possible.size() > 1 && ambiguousExample != null) {
      possible.retainAll(proven);
      // Spreadsheets that write a decimal comma separate fields with semicolons or tabs.
      if (first.isNumeric()
          && !ambiguousHasComma
          && (delimiter == ',' || (delimiter != ';' && possible.isEmpty()))) {
        possible.add(Notation.DECIMAL_POINT);
      }
      if (possible.size() != 1) {
        String question =
            first.isNumeric()
                ? "the mark may separate decimals or thousands"
                : "the day or the month may be first";
        throw createError.apply("has " + ambiguousExample + ", which is ambiguous: " + question);
      }
    }
    return possible.stream().findFirst();
  }

  ColumnType getType(Notation notation) {
    return Objects.requireNonNull(candidates.get(notation)).getType(notation);
  }

  /** Returns the values that engines would misread in {@code notation}, as a noun phrase. */
  Optional<String> findIrregularity(Notation notation) {
    ColumnType type = getType(notation);
    return Optional.ofNullable(nonstandardExamples.get(notation))
        .filter(_ -> !type.equals(ColumnType.TEXT))
        .or(() -> Objects.requireNonNull(candidates.get(notation)).findIrregularity(type, isJson));
  }
}
