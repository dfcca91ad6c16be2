package dev.lakemark.catalog.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.storage.LocalLocation;
import dev.lakemark.testing.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CloneDirectoryTest {
  @TempDir Path directory;

  @Test
  void onlyRecordedAndUnlockedDirectoriesAreDeleted() throws IOException {
    Path work = directory.resolve("work");
    Location parent = new LocalLocation(directory.resolve("clones"));
    Location unrecorded = parent.resolve("lakemark-clone-" + "0".repeat(32) + "/file");
    unrecorded.writeString("another work directory's");
    Path source = directory.resolve("source.parquet");
    AtomicFiles.writeString(source, "rows");
    Location abandoned = createAbandonedClone(work, parent);
    Files.createSymbolicLink(abandoned.getLocalPath().orElseThrow().resolve("link"), source);

    try (CloneDirectory inUse = CloneDirectory.create(work, parent)) {
      inUse.getLocation().resolve("file").writeString("in use");
      CloneDirectory.deleteAbandoned(work, Optional.empty(), ProgressListener.SILENT);

      assertThat(abandoned.getLocalPath().orElseThrow()).doesNotExist();
      assertThat(inUse.getLocation().listFiles()).hasSize(1);
    }

    assertThat(parent.listChildNames()).containsExactly("lakemark-clone-" + "0".repeat(32));
    assertThat(source).hasContent("rows");
    assertThat(Directories.listChildren(work.resolve("clones"))).isEmpty();
  }

  @Test
  @Tag("slow")
  void cloneInAnObjectStoreIsDeletedOnlyThroughItsOwnEndpoint() throws IOException {
    Path work = directory.resolve("work");
    Location parent = S3Server.getShared().getLocation("abandoned-clones");
    Location abandoned = createAbandonedClone(work, parent);

    CloneDirectory.deleteAbandoned(work, Optional.empty(), ProgressListener.SILENT);
    assertThatThrownBy(CloneDirectory.listAbandoned(work).getFirst()::delete)
        .hasMessageContaining("which the environment does not select");
    assertThat(abandoned.listFiles()).hasSize(1);

    CloneDirectory.deleteAbandoned(work, Optional.of(parent), ProgressListener.SILENT);
    assertThat(abandoned.listFiles()).isEmpty();
    assertThat(CloneDirectory.listAbandoned(work)).isEmpty();
  }

  /** Leaves a clone and its record without a lock, as a killed process does. */
  private Location createAbandonedClone(Path work, Location parent) throws IOException {
    Path otherWork = directory.resolve("other");
    Location location;
    try (CloneDirectory clone = CloneDirectory.create(otherWork, parent)) {
      location = clone.getLocation();
      PathUtils.copyDirectory(otherWork, work);
    }
    location.resolve("table/file").writeString("written");
    return location;
  }
}
