package dev.lakemark.spi.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.catalog.TableFormat;
import dev.lakemark.spi.engine.Importer;
import dev.lakemark.spi.storage.Location;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** What an engine needs to read one immutable version of a user's table. */
public interface TableSnapshot {
  TableFormat getFormat();

  /** Returns the directory of the table's files, with the settings of their object store. */
  Location location();

  /** Returns the version as the user writes it after {@code snapshot}; "" if there is none. */
  String getVersion();

  /**
   * Returns the text from which {@link SourceRequest#pin} selects exactly this snapshot in another
   * process, whatever has been committed since. It holds no secret.
   */
  default String getPin() {
    return getVersion();
  }

  /** A version of the Delta table in {@code location}. */
  record Delta(Location location, long version) implements TableSnapshot {
    @Override
    public TableFormat getFormat() {
      return TableFormat.DELTA;
    }

    @Override
    public String getVersion() {
      return Long.toString(version);
    }
  }

  /**
   * A snapshot of an Iceberg table.
   *
   * @param metadataFile the address of the metadata file, which also fixes the schema
   * @param snapshotId empty if nothing was ever committed
   * @param isCurrent whether it is the file's current snapshot. If so, the file's current schema
   *     applies, and otherwise the snapshot's own.
   */
  record Iceberg(Location location, String metadataFile, OptionalLong snapshotId, boolean isCurrent)
      implements TableSnapshot {
    @Override
    public TableFormat getFormat() {
      return TableFormat.ICEBERG;
    }

    @Override
    public String getVersion() {
      return snapshotId.isPresent() ? Long.toString(snapshotId.getAsLong()) : "";
    }

    @Override
    public String getPin() {
      return metadataFile;
    }
  }

  /** The table {@code table} in the schema of {@code lake}, at one snapshot of the catalog. */
  record DuckLake(NamespaceHandle.DuckLake lake, String table, long snapshotId)
      implements TableSnapshot {
    @Override
    public TableFormat getFormat() {
      return TableFormat.DUCKLAKE;
    }

    @Override
    public Location location() {
      return lake.dataLocation();
    }

    @Override
    public String getVersion() {
      return Long.toString(snapshotId);
    }
  }

  /**
   * Plain files, with paths relative to {@code location}. The list is the snapshot.
   *
   * @param partitionValues for each path, its Hive partition values by lower-case column name; an
   *     empty Optional is NULL. They are columns of the table, which the files need not store.
   * @param textLayout present for CSV and JSON
   * @param conversionReason why engines cannot read the files as they are, as a clause. If it is
   *     present, only a copy can be queried, and {@link SourceTable#checkInPlace} says so.
   */
  record Files(
      TableFormat format,
      Location location,
      List<Location.Entry> files,
      Map<String, Map<String, Optional<String>>> partitionValues,
      Optional<TextLayout> textLayout,
      Optional<String> conversionReason)
      implements TableSnapshot {
    /** Returns the address and the partition values of each file. */
    public List<Importer.SourceFile> getSourceFiles() {
      return files.stream()
          .map(Location.Entry::path)
          .map(path ->
              new Importer.SourceFile(
                  location.resolve(path).getAddress(),
                  partitionValues.getOrDefault(path, Map.of())))
          .toList();
    }

    /** Whether each file is one JSON array. */
    public boolean hasJsonArrays() {
      return format == TableFormat.JSON && textLayout.filter(TextLayout::isMultiline).isPresent();
    }

    /** Returns the Hive partition keys, in the letter case that the first file's path has. */
    public List<String> listPartitionKeys() {
      if (files.isEmpty()) {
        return List.of();
      }
      String path = files.getFirst().path();
      Set<String> keys = partitionValues.getOrDefault(path, Map.of()).keySet();
      return Pattern.compile("([^/=]+)=[^/]*/")
          .matcher(path)
          .results()
          .map(directory -> directory.group(1))
          .filter(key -> keys.contains(key.toLowerCase(Locale.ROOT)))
          .toList();
    }

    /** Returns the address of the directory above the Hive partitions, if there are any. */
    public Optional<String> findPartitionRoot() {
      return listPartitionKeys().stream()
          .findFirst()
          .map(key -> {
            String address = location.resolve(files.getFirst().path()).getAddress();
            return address.replaceFirst("(?s)^(.*)[/\\\\]" + Pattern.quote(key) + "=.*", "$1");
          });
    }

    /** Returns a digest of each file's path, size and version. */
    @Override
    public String getPin() {
      return UUID.nameUUIDFromBytes(files.toString().getBytes(UTF_8)).toString();
    }

    @Override
    public TableFormat getFormat() {
      return format;
    }

    @Override
    public String getVersion() {
      return "";
    }
  }
}
