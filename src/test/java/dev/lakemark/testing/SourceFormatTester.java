package dev.lakemark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.catalog.CatalogConfig;
import dev.lakemark.spi.config.ConfigFile;
import dev.lakemark.spi.engine.ResultValues;
import dev.lakemark.spi.engine.Session;
import dev.lakemark.spi.source.FileShard;
import dev.lakemark.spi.source.SourceContext;
import dev.lakemark.spi.source.SourceFormat;
import dev.lakemark.spi.source.SourceRequest;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableClone;
import dev.lakemark.spi.storage.Location;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.io.function.Uncheck;

/** Calls a {@link SourceFormat}, and returns rows in a form that tests can compare. */
public record SourceFormatTester(SourceFormat format, Path workDirectory) {
  public SourceContext getContext() {
    return new SourceContext(workDirectory, () -> SharedEngines.getEngine("duckdb"));
  }

  /** Resolves the latest snapshot of the table "t". */
  public SourceTable resolveLatest(Location location, String... ignoredColumns) {
    return resolveTable(new SourceRequest.AtPath(location), OptionalLong.empty(), ignoredColumns);
  }

  public SourceTable resolveSnapshot(Location location, long snapshot) {
    return resolveTable(new SourceRequest.AtPath(location), OptionalLong.of(snapshot));
  }

  public SourceTable resolveInCatalog(String catalogYaml, String table) {
    CatalogConfig catalog =
        CatalogConfig.of(new ConfigFile("prod", ConfigSection.parse("prod.yml", catalogYaml)));
    return resolveTable(new SourceRequest.InCatalog(catalog, table), OptionalLong.empty());
  }

  /** Resolves the table again, as a child process does. */
  public SourceTable resolvePinned(Location location, SourceTable table) {
    Optional<String> pin = Optional.of(table.snapshot().getPin());
    var address = new SourceRequest.AtPath(location);
    return format.resolveTable(
        new SourceRequest("t", address, OptionalLong.empty(), pin, Set.of()), getContext());
  }

  private SourceTable resolveTable(
      SourceRequest.Address address, OptionalLong snapshot, String... ignoredColumns) {
    return format.resolveTable(
        new SourceRequest("t", address, snapshot, Optional.empty(), Set.of(ignoredColumns)),
        getContext());
  }

  /** Returns the second reader's rows, from two shards, as {@link #queryRows} does. */
  public List<String> readRows(SourceTable table) {
    List<String> rows = new ArrayList<>();
    for (int index = 0; index < 2; index++) {
      format.readRows(
          table, new FileShard(index, 2), getContext(), row -> rows.add(formatRow(row)));
    }
    return rows.stream().sorted().toList();
  }

  /** Returns the rows as sorted text. */
  public static List<String> queryRows(Session session, String sql) {
    return session.execute(sql).rows().stream().map(Object::toString).sorted().toList();
  }

  private static String formatRow(List<?> row) {
    return String.valueOf(ResultValues.normalize(row, value -> value));
  }

  /** Returns the digest of each file below {@code directory}, by its path. */
  public static Map<String, String> hashFiles(Location directory) {
    Map<String, String> digests = new TreeMap<>();
    for (Location.Entry file : directory.listFiles()) {
      byte[] content = directory.resolve(file.path()).readRange(0, (int) file.bytes());
      digests.put(file.path(), Hashing.sha256().hashBytes(content).toString());
    }
    assertThat(digests).isNotEmpty();
    return digests;
  }

  /** Asserts that each data file of {@code clone} is a link to one of {@code source}. */
  public static void assertLinked(TableClone clone, SourceTable source) {
    assertThat(clone.listFiles().dataFiles())
        .hasSameSizeAs(source.files().dataFiles())
        .doesNotContainAnyElementsOf(source.files().dataFiles())
        .allMatch(link ->
            source.files().dataFiles().stream()
                .anyMatch(
                    file -> Uncheck.get(() -> Files.isSameFile(Path.of(link), Path.of(file)))));
  }
}
