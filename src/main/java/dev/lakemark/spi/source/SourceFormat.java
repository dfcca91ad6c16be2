package dev.lakemark.spi.source;

import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.config.Plugins;
import dev.lakemark.spi.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads users' tables of one table format, and never writes to them. Loaded by ServiceLoader. */
public interface SourceFormat {
  TableFormat getTableFormat();

  /** Whether {@code location} has this format's metadata. It lists no data files. */
  boolean isTable(Location location);

  /** Lists the tables at {@code location} if it holds several. Returns empty if it is one table. */
  default Optional<List<String>> listTableNames(Location location, SourceContext context) {
    return Optional.empty();
  }

  /** Returns the path by which a generated suite file names the table in {@code directory}. */
  default Location suggestAddress(Location directory) {
    return directory;
  }

  /**
   * Resolves a table to one snapshot.
   *
   * @throws dev.lakemark.spi.UsageException if the table or the snapshot does not exist
   */
  SourceTable resolveTable(SourceRequest request, SourceContext context);

  /** Names the implementation behind {@link #readRows}, with its version. */
  String getReaderName();

  /**
   * Passes each live row of {@code shard} to {@code consumer}, in one thread. It shares no code for
   * this format with the default reference engine. Values follow the schema's columns, as {@code
   * Number}, {@code BigDecimal}, {@code Boolean}, {@code String}, {@code byte[]}, {@code
   * LocalDate}, {@code LocalDateTime} in UTC, a {@code List} for a list or a struct, or a {@code
   * Map}.
   */
  void readRows(
      SourceTable table,
      FileShard shard,
      SourceContext context,
      Consumer<List<@Nullable Object>> consumer);

  /** Creates a clone below {@code directory}, which is empty and belongs to Lakemark. */
  TableClone createClone(SourceTable table, Location directory, SourceContext context);

  static List<SourceFormat> loadAll() {
    return Plugins.loadAll(SourceFormat.class);
  }

  /** Returns empty for plain files. */
  static Optional<SourceFormat> findByFormat(TableFormat format) {
    return loadAll().stream().filter(each -> each.getTableFormat().equals(format)).findFirst();
  }
}
