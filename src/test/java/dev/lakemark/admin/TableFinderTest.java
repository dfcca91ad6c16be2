package dev.lakemark.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.testing.SampleDeltaTable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableFinderTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          orders.parquet items.csv notes.txt              | items.csv orders.parquet
          t/part-0.parquet t/_SUCCESS u/000000_0.parquet  | t u
          t/day=1/a.parquet t/day=2/a.parquet             | t
          t/trips_2025-01.parquet t/trips_2025-02.parquet | t
          a/b/events.jsonl.gz .git/config.json            | a/b/events.jsonl.gz
          t/part-0.parquet manifest.json                  | t
          """)
  void plainFilesAreGroupedIntoTables(String files, String expectedTables) {
    Splitter.on(' ')
        .split(files)
        .forEach(file -> AtomicFiles.writeString(directory.resolve(file), "x"));

    assertThat(String.join(" ", findPaths())).isEqualTo(expectedTables);
  }

  @Test
  void filesOfADeltaTableAreNoTables() throws SQLException {
    new SampleDeltaTable(directory.resolve("shop/orders")).appendRows(0, "eu");

    assertThat(findPaths()).containsExactly("shop/orders");
  }

  @Test
  void missingOrEmptyDirectoryIsRejected() {
    assertThatThrownBy(this::findPaths).hasMessageContaining("There is no Delta");
    assertThatThrownBy(() -> TableFinder.findTables(Location.of(directory + "/missing")))
        .hasMessageEndingWith("missing does not exist.");
  }

  private List<String> findPaths() {
    return TableFinder.findTables(Location.of(directory.toString())).stream()
        .map(table -> directory.relativize(Path.of(table.location().getAddress())).toString())
        .toList();
  }
}
