package dev.lakemark.catalog.delta;

import dev.lakemark.catalog.TableDirectory;
import dev.lakemark.spi.storage.Location;
import io.delta.kernel.Table;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.utils.CloseableIterator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes a checkpoint with Delta Kernel, whose output files are buffered until they are closed. */
final class KernelCheckpointWriter extends KernelLogReader {
  private final Location table;

  private KernelCheckpointWriter(Location table) {
    super(table);
    this.table = table;
  }

  /** Writes the checkpoint, {@code _last_checkpoint} and the version checksum, as Spark does. */
  static void writeCheckpoint(Location table, long version) {
    DefaultEngine engine = DefaultEngine.create(new KernelCheckpointWriter(table));
    try {
      Table kernelTable = Table.forPath(engine, TABLE_PATH);
      kernelTable.checksum(engine, version);
      kernelTable.checkpoint(engine, version);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write a checkpoint of " + table.getAddress(), e);
    }
  }

  @Override
  public OutputFile newOutputFile(String path) {
    String relativePath = path.substring(TABLE_PATH.length() + 1);
    return new OutputFile() {
      @Override
      public String path() {
        return path;
      }

      @Override
      public PositionOutputStream create(boolean putIfAbsent) {
        return new BufferedFile(relativePath);
      }

      @Override
      public void writeAtomically(CloseableIterator<String> lines, boolean overwrite) {
        table.resolve(relativePath).writeString(String.join("\n", lines.toInMemoryList()) + "\n");
      }
    };
  }

  /** Keeps expired commits, because the first one identifies the table. */
  @Override
  public boolean delete(String path) {
    return false;
  }

  private final class BufferedFile extends PositionOutputStream {
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final String path;

    BufferedFile(String path) {
      this.path = path;
    }

    @Override
    public long getPos() {
      return buffer.size();
    }

    @Override
    public void write(int value) {
      buffer.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      buffer.write(bytes, offset, length);
    }

    @Override
    public void close() {
      new TableDirectory(table).writeFile(path, buffer.toByteArray());
      addFile(TABLE_PATH + "/" + path, buffer.size());
    }
  }
}
