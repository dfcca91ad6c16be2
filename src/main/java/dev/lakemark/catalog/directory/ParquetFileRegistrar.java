package dev.lakemark.catalog.directory;

import dev.lakemark.catalog.TableDirectory;
import dev.lakemark.spi.catalog.FileRegistrar;
import dev.lakemark.spi.storage.Location;
import java.util.List;
import org.apache.iceberg.DataFile;

/** Registers plain Parquet files, which belong to their table as soon as they are stored. */
record ParquetFileRegistrar(TableDirectory directory) implements FileRegistrar {
  @Override
  public void writeFile(String path, byte[] content) {
    directory.writeFile(path, content);
  }

  @Override
  public void cloneFile(String path, Location source, long byteCount) {
    directory.cloneFile(path, source, byteCount);
  }

  @Override
  public void commitFiles(List<DataFile> files) {}
}
