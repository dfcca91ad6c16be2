package dev.lakemark.spi.engine;

import dev.lakemark.spi.Operation;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.source.TableFeature;
import dev.lakemark.spi.storage.StorageService;
import java.util.Optional;
import java.util.Set;

/**
 * A user's write and its target, as {@link EngineFactory#checkWriteSupport} receives them.
 *
 * @param features those of the user's table; none for a table that Lakemark loads
 */
public record WriteRequest(
    Form form, TableFormat format, boolean partitioned, Set<TableFeature> features) {
  public enum Kind {
    INSERT,
    UPDATE,
    DELETE,
    MERGE;

    /** Returns the operation whose write settings apply to it. */
    public Operation getOperation() {
      return switch (this) {
        case INSERT -> Operation.LOAD;
        case UPDATE, MERGE -> Operation.MERGE;
        case DELETE -> Operation.CHANGE;
      };
    }
  }

  /**
   * The syntax of a statement.
   *
   * @param rowActionCount the number of UPDATE and DELETE actions of a MERGE
   * @param hasJoinOrSubquery whether it reads a table outside the source of an INSERT or a MERGE
   * @param mapsColumns whether the column list of an INSERT omits or reorders columns
   */
  public record Form(
      Kind kind, int rowActionCount, boolean hasJoinOrSubquery, boolean mapsColumns) {}

  /** Returns a request for {@code operation} on local tables of this format. */
  public SupportRequest toSupportRequest(Operation operation) {
    String local = StorageService.LOCAL.toString();
    return new SupportRequest(
        operation,
        format,
        local,
        Optional.empty(),
        local,
        Optional.empty(),
        Optional.empty(),
        local);
  }

  /** Checks an {@code engine} that executes only the {@code supported} kinds on this format. */
  public Optional<String> checkKind(String engine, Set<Kind> supported) {
    return Optional.of(
            "%s has no %s for %s tables".formatted(engine, form.kind(), format.getDisplayName()))
        .filter(_ -> !supported.contains(form.kind()));
  }

  /** Checks a {@code writer} that joins only the source of a MERGE with its target. */
  public Optional<String> checkJoins(String writer) {
    return Optional.of(
            writer
                + " reads other tables only in the source of a MERGE or an INSERT; add an override of that form")
        .filter(_ -> form.hasJoinOrSubquery());
  }

  /** Checks a {@code writer} that cannot write to a table with an {@code unsupported} feature. */
  public Optional<String> checkFeatures(String writer, Set<TableFeature> unsupported) {
    return features.stream()
        .sorted()
        .filter(unsupported::contains)
        .findFirst()
        .map(feature ->
            "%s cannot write to %s tables with %s"
                .formatted(writer, format.getDisplayName(), feature));
  }
}
