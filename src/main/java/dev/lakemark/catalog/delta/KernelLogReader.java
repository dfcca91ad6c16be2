package dev.lakemark.catalog.delta;

import dev.lakemark.catalog.SourceAddresses;
import dev.lakemark.catalog.delta.DeltaLog.AddAction;
import dev.lakemark.catalog.delta.DeltaLog.DeletionVector;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.RangeInputFile;
import io.delta.kernel.Table;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Reads a Delta table with Delta Kernel, through a read-only {@link FileIO}. Kernel sees one
 * listing of the log, whatever another writer commits afterwards.
 */
class KernelLogReader implements FileIO {
  /** Kernel sees this path instead of the table's address, which it would have to escape. */
  static final String TABLE_PATH = "/table";

  private static final String LOG_PATH = TABLE_PATH + "/" + DeltaLog.DIRECTORY_NAME + "/";

  private final Location table;
  private final NavigableMap<String, FileStatus> files = new TreeMap<>();
  private final Set<String> openedLogPaths = new HashSet<>();

  KernelLogReader(Location table) {
    this(table, table.resolve(DeltaLog.DIRECTORY_NAME).listFiles());
  }

  KernelLogReader(Location table, List<Location.Entry> logFiles) {
    this.table = table;
    for (Location.Entry entry : logFiles) {
      addFile(LOG_PATH + entry.path(), entry.bytes());
    }
  }

  /** Returns the file that Kernel calls {@code path}. */
  final Location resolveFile(String path) {
    return path.startsWith(TABLE_PATH + "/")
        ? table.resolve(path.substring(TABLE_PATH.length() + 1))
        : SourceAddresses.resolveAbsolute(table, path);
  }

  /** Whether Kernel has read the file, whose {@code path} is relative to the log. */
  final boolean wasOpened(String path) {
    return openedLogPaths.contains(LOG_PATH + path);
  }

  /** Makes a file of the log visible to Kernel. */
  final void addFile(String path, long byteCount) {
    files.put(path, FileStatus.of(path, byteCount, 0));
  }

  static List<AddAction> readActiveFiles(Location table) {
    DefaultEngine engine = DefaultEngine.create(new KernelLogReader(table));
    try {
      var scan =
          Table.forPath(engine, TABLE_PATH).getLatestSnapshot(engine).getScanBuilder().build();
      return Utils.intoRows(scan.getScanFiles(engine))
          .map(KernelLogReader::toAddAction)
          .toInMemoryList();
    } catch (KernelException e) {
      throw new LakemarkException(
          "Cannot read the Delta log of %s: %s".formatted(table.getAddress(), e.getMessage()), e);
    }
  }

  private static AddAction toAddAction(Row scanFile) {
    AddFile file = new AddFile(scanFile.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
    return new AddAction(
        file.getPath(),
        file.getSize(),
        file.getDeletionVector()
            .map(vector -> new DeletionVector(vector.getPathOrInlineDv(), vector.getSizeInBytes()))
            .orElse(null));
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) {
    return Utils.toCloseableIterator(files.tailMap(path).values().iterator())
        .filter(file -> file.getPath().lastIndexOf('/') == path.lastIndexOf('/'));
  }

  @Override
  public FileStatus getFileStatus(String path) throws FileNotFoundException {
    return Optional.ofNullable(files.get(path)).orElseThrow(() -> new FileNotFoundException(path));
  }

  @Override
  public InputFile newInputFile(String path, long length) {
    return new InputFile() {
      @Override
      public long length() throws IOException {
        return path.startsWith(LOG_PATH) ? getFileStatus(path).getSize() : length;
      }

      @Override
      public String path() {
        return path;
      }

      @Override
      public SeekableInputStream newStream() throws IOException {
        Location file = resolveFile(path);
        if (!path.startsWith(LOG_PATH)) {
          // Kernel passes no length for a file of deletion vectors, of which it reads one range.
          return new RangeStream(RangeInputFile.of(file, length < 0 ? Long.MAX_VALUE : length));
        }
        byte[] content = file.readRange(0, Math.toIntExact(length()));
        openedLogPaths.add(path);
        RangeInputFile.RangeReader reader =
            (offset, count) -> Arrays.copyOfRange(content, (int) offset, (int) offset + count);
        return new RangeStream(new RangeInputFile(path, content.length, reader));
      }
    };
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public boolean mkdirs(String path) {
    throw new UnsupportedOperationException();
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean delete(String path) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void copyFileAtomically(String source, String target, boolean overwrite) {
    throw new UnsupportedOperationException();
  }

  /** Adapts Parquet's stream to Kernel's. */
  private static final class RangeStream extends SeekableInputStream {
    private final org.apache.parquet.io.SeekableInputStream stream;

    RangeStream(RangeInputFile file) {
      stream = file.newStream();
    }

    @Override
    public long getPos() throws IOException {
      return stream.getPos();
    }

    @Override
    public void seek(long position) throws IOException {
      stream.seek(position);
    }

    @Override
    public int read() throws IOException {
      return stream.read();
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      return stream.read(target, offset, length);
    }

    @Override
    public void readFully(byte[] target, int offset, int length) throws IOException {
      stream.readFully(target, offset, length);
    }
  }
}
