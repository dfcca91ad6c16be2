package dev.lakemark.catalog.iceberg.source;

import dev.lakemark.catalog.iceberg.TableAddresses;
import dev.lakemark.catalog.iceberg.embedded.EmbeddedCatalog;
import dev.lakemark.spi.storage.Location;
import java.util.Map;
import org.apache.commons.io.FilenameUtils;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * A read-only FileIO on {@link Location}, for Azure. Iceberg's own needs an SDK that the jar lacks.
 */
@SuppressWarnings("serial") // Lakemark never serializes it.
final class LocationFileIO implements FileIO {
  private static final int BUFFER_BYTE_COUNT = 4 << 20;

  private final Location storage;

  /** {@code storage} is any location on the table's storage. */
  LocationFileIO(Location storage) {
    this.storage = storage;
  }

  /** Returns the FileIO for the storage of {@code location}. The caller closes it. */
  static FileIO openFor(Location location) {
    return location.getAzureConfig().isPresent()
        ? new LocationFileIO(location)
        : EmbeddedCatalog.createFileIo(location);
  }

  /** Lists the file's directory for its length. Manifests record that of all other files. */
  @Override
  public InputFile newInputFile(String address) {
    String name = FilenameUtils.getName(address);
    long length =
        parseAddress(address).getParent().orElseThrow().listFiles().stream()
            .filter(file -> file.path().equals(name))
            .mapToLong(Location.Entry::bytes)
            .findFirst()
            .orElse(-1);
    return newInputFile(address, length);
  }

  @Override
  public InputFile newInputFile(String address, long length) {
    return new LocationInputFile(address, parseAddress(address), length);
  }

  @Override
  public OutputFile newOutputFile(String address) {
    throw new UnsupportedOperationException("Cannot write " + address + " with a read-only FileIO");
  }

  @Override
  public void deleteFile(String address) {
    throw new UnsupportedOperationException(
        "Cannot delete " + address + " with a read-only FileIO");
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  private Location parseAddress(String address) {
    return TableAddresses.parse(address, storage)
        .orElseThrow(() -> new NotFoundException("%s is not on the table's storage", address));
  }

  /** {@code length} is negative if the file does not exist. */
  private record LocationInputFile(String location, Location file, long length)
      implements InputFile {
    @Override
    public long getLength() {
      if (!exists()) {
        throw new NotFoundException("%s does not exist", location);
      }
      return length;
    }

    @Override
    public SeekableInputStream newStream() {
      return new BufferedRangeStream(file, getLength());
    }

    @Override
    public boolean exists() {
      return length >= 0;
    }
  }

  private static final class BufferedRangeStream extends SeekableInputStream {
    private final Location file;
    private final long length;
    private byte[] buffer = new byte[0];
    private long bufferOffset;
    private long position;

    BufferedRangeStream(Location file, long length) {
      this.file = file;
      this.length = length;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long newPosition) {
      position = newPosition;
    }

    @Override
    public int read() {
      byte[] value = new byte[1];
      return read(value, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(value[0]);
    }

    @Override
    public int read(byte[] target, int offset, int maxByteCount) {
      if (position >= length) {
        return maxByteCount == 0 ? 0 : -1;
      }
      if (position < bufferOffset || position >= bufferOffset + buffer.length) {
        buffer = file.readRange(position, (int) Math.min(BUFFER_BYTE_COUNT, length - position));
        bufferOffset = position;
      }
      int startIndex = (int) (position - bufferOffset);
      int byteCount = Math.min(maxByteCount, buffer.length - startIndex);
      System.arraycopy(buffer, startIndex, target, offset, byteCount);
      position += byteCount;
      return byteCount;
    }
  }
}
