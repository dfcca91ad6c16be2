package dev.lakemark.workload.custom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.io.Directories;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.catalog.TableFiles;
import dev.lakemark.spi.source.SourceTable;
import dev.lakemark.spi.source.TableSnapshot;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.LocationFactory;
import dev.lakemark.spi.table.TableSchema;
import dev.lakemark.storage.LocalLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CloneParentsTest {
  @TempDir Path directory;

  @Test
  void directoryInsideATableIsRejected() throws IOException {
    Path orders = Directories.create(directory.resolve("orders"));
    Path link = Files.createSymbolicLink(directory.resolve("link"), orders);
    SourceTable table = createTable(new LocalLocation(orders));

    for (Path inside : List.of(orders, orders.resolve("new/clones"), link.resolve("clones"))) {
      assertThatThrownBy(() -> select(table, inside.toString()))
          .hasMessageContaining("is inside the table orders")
          .hasMessageEndingWith("Choose another clone_path.");
    }
    assertThatThrownBy(() -> CloneParents.select(table, List.of(table), Optional.empty(), orders))
        .hasMessageContaining("Choose another --work-dir");
    assertThat(select(table, orders + "_clones").getAddress()).isEqualTo(orders + "_clones");
  }

  /** No request is sent. */
  @Test
  void tableInAnObjectStoreNeedsAClonePathAndLendsItsSettings() {
    var keys = ConfigSection.parse("lake.yml", "s3_endpoint: http://127.0.0.1:1");
    Location source =
        LocationFactory.getInstance().parseUri("s3://lake/shop/orders", keys).orElseThrow();
    SourceTable table = createTable(source);

    assertThatThrownBy(
            () -> CloneParents.select(table, List.of(table), Optional.empty(), directory))
        .hasMessageContaining("needs clone_path");
    assertThatThrownBy(() -> select(table, "s3://lake/shop/orders/clones/"))
        .hasMessageContaining("is inside the table orders");
    Location parent = select(table, "s3://lake/tmp/clones/");
    assertThat(parent.getAddress()).isEqualTo("s3://lake/tmp/clones");
    assertThat(parent.getS3Config()).isEqualTo(source.getS3Config());
  }

  private Location select(SourceTable table, String clonePath) {
    return CloneParents.select(table, List.of(table), Optional.of(clonePath), directory);
  }

  private static SourceTable createTable(Location location) {
    return new SourceTable(
        TableSchema.of("orders"), new TableSnapshot.Delta(location, 0), Set.of(), TableFiles.EMPTY);
  }
}
