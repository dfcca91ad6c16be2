package dev.lakemark.catalog.iceberg.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakemark.spi.catalog.NamespaceOperations;
import dev.lakemark.storage.SimulatedLocation;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * The embedded catalog's FileIO on a simulated store. It reads the backing files, as if from a
 * cache. It writes through the server, so that a commit pays for its metadata file.
 */
@SuppressWarnings("serial") // The catalog never serializes its FileIO.
final class SimulatedFileIO implements FileIO {
  private final SimulatedLocation warehouse;
  private final FileIO backingFiles = new LocalFileIO();

  SimulatedFileIO(SimulatedLocation warehouse) {
    this.warehouse = warehouse;
  }

  @Override
  public InputFile newInputFile(String address) {
    return new BackingInputFile(address, backingFiles.newInputFile(getBackingPath(address)));
  }

  @Override
  public OutputFile newOutputFile(String address) {
    return new OutputFile() {
      @Override
      public PositionOutputStream create() {
        // Iceberg generates a unique name for every metadata file.
        return createOrOverwrite();
      }

      @Override
      public PositionOutputStream createOrOverwrite() {
        return new BufferedObjectStream(parseAddress(address));
      }

      @Override
      public String location() {
        return address;
      }

      @Override
      public InputFile toInputFile() {
        return newInputFile(address);
      }
    };
  }

  @Override
  public void deleteFile(String address) {
    backingFiles.deleteFile(getBackingPath(address));
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  private String getBackingPath(String address) {
    return parseAddress(address).getBackingLocation().getAddress();
  }

  private SimulatedLocation parseAddress(String address) {
    return warehouse
        .parseAddress(address)
        .orElseThrow(() -> new NotFoundException("%s is not in the simulated store", address));
  }

  private record BackingInputFile(String location, InputFile file) implements InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      return file.newStream();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }
  }

  /** Writes the file when it is closed. */
  private static final class BufferedObjectStream extends PositionOutputStream {
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final SimulatedLocation file;
    private boolean closed;

    BufferedObjectStream(SimulatedLocation file) {
      this.file = file;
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
      if (closed) {
        return;
      }
      closed = true;
      // The marker is Lakemark's own table, whose metadata is uncompressed JSON.
      if (file.key().matches("[^/]+/" + NamespaceOperations.MARKER_NAME + "/.*")) {
        file.writeString(buffer.toString(UTF_8));
      } else {
        file.putObject(file.store().getCatalogS3Config(), buffer.toByteArray());
      }
    }
  }
}
