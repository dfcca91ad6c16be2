package dev.lakemark.catalog.iceberg.embedded;

import dev.lakemark.catalog.iceberg.CatalogServiceTraits;
import dev.lakemark.catalog.iceberg.IcebergNamespaceOperations;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.catalog.NamespaceHandle;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.storage.LocalLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import org.apache.commons.io.FilenameUtils;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.jdbc.JdbcCatalog;

/**
 * A namespace of the embedded catalog in a local warehouse, which may have been copied or moved.
 * Iceberg stores absolute paths, so the tables of such a warehouse still refer to the original.
 * This class reads the warehouse's own copy of their metadata, and never accesses the original.
 */
final class RelocatableNamespaceOperations extends IcebergNamespaceOperations {
  private static final String TABLE_FILTER = " where table_namespace = ? and table_name = ?";

  private final Path warehouse;
  private final String namespaceName;

  RelocatableNamespaceOperations(
      NamespaceHandle.Iceberg handle,
      JdbcCatalog catalog,
      Map<String, String> properties,
      Path warehouse) {
    var traits = new CatalogServiceTraits(Optional.of(new LocalLocation(warehouse)));
    super(handle, catalog, traits, properties, warehouse);
    this.warehouse = warehouse;
    namespaceName = handle.namespace();
  }

  @Override
  public boolean isRelocated(String table) {
    return findRelocatedMetadata(table).isPresent();
  }

  @Override
  public String getTableId(String table) {
    return findRelocatedMetadata(table)
        .map(file -> readMetadata(file).map(TableMetadata::uuid).orElse(UNREADABLE_ID))
        .orElseGet(() -> super.getTableId(table));
  }

  @Override
  public Optional<String> readMarker() {
    return findRelocatedProperty(MARKER_NAME, MARKER_PROPERTY).or(super::readMarker);
  }

  @Override
  public Optional<String> findCreationToken(String table) {
    return findRelocatedProperty(table, TOKEN_PROPERTY).or(() -> super.findCreationToken(table));
  }

  private Optional<String> findRelocatedProperty(String table, String key) {
    return findRelocatedMetadata(table)
        .map(file -> readMetadata(file).map(metadata -> metadata.property(key, "")).orElse(""));
  }

  /** Redirects a relocated marker table to this warehouse first. It has no data files. */
  @Override
  public void writeMarker(String text) {
    findRelocatedMetadata(MARKER_NAME).ifPresent(this::redirectMarker);
    super.writeMarker(text);
  }

  private void redirectMarker(Path copiedFile) {
    TableMetadata copied = readMetadata(copiedFile).orElseThrow();
    String location = getTableDirectory(MARKER_NAME).toString();
    TableMetadata redirected =
        TableMetadata.newTableMetadata(
            copied.schema(), copied.spec(), location, copied.properties());
    Path file = copiedFile.resolveSibling("00000-" + UUID.randomUUID() + ".metadata.json");
    new LocalLocation(file).writeString(TableMetadataParser.toJson(redirected));
    try (Connection connection = connect();
        PreparedStatement update =
            connection.prepareStatement(
                "update iceberg_tables set metadata_location = ?, previous_metadata_location = null"
                    + TABLE_FILTER)) {
      update.setString(1, file.toString());
      update.setString(2, namespaceName);
      update.setString(3, MARKER_NAME);
      update.executeUpdate();
    } catch (SQLException e) {
      throw new LakemarkException("Cannot update the catalog in " + warehouse + ".", e);
    }
  }

  /** Returns this warehouse's path for the table's metadata file, if the catalog has another. */
  private Optional<Path> findRelocatedMetadata(String table) {
    String sql = "select metadata_location from iceberg_tables" + TABLE_FILTER;
    try (Connection connection = connect();
        PreparedStatement query = connection.prepareStatement(sql)) {
      query.setString(1, namespaceName);
      query.setString(2, table);
      try (ResultSet rows = query.executeQuery()) {
        if (!rows.next()) {
          return Optional.empty();
        }
        Path registered = Path.of(Location.removeFileScheme(rows.getString(1)));
        Path directory = getTableDirectory(table);
        Path local =
            directory.resolve("metadata").resolve(FilenameUtils.getName(registered.toString()));
        // The same warehouse may be reached through a symbolic link.
        boolean isLocal =
            registered.startsWith(directory)
                || (Files.exists(registered)
                    && Files.exists(local)
                    && registered.toRealPath().equals(local.toRealPath()));
        // A table with no file here is external. The marker table never is.
        boolean isExternal = !table.equals(MARKER_NAME) && !Files.exists(local);
        return isLocal || isExternal ? Optional.empty() : Optional.of(local);
      }
    } catch (SQLException | IOException e) {
      throw new LakemarkException("Cannot read the catalog in " + warehouse + ".", e);
    }
  }

  private static Optional<TableMetadata> readMetadata(Path file) {
    return new LocalLocation(file).readString().map(TableMetadataParser::fromJson);
  }

  private Path getTableDirectory(String table) {
    return warehouse.resolve(namespaceName).resolve(table);
  }

  private Connection connect() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("busy_timeout", EmbeddedCatalog.BUSY_TIMEOUT_MILLIS);
    return DriverManager.getConnection(
        "jdbc:sqlite:" + warehouse.resolve(EmbeddedCatalog.DATABASE).toUri(), properties);
  }
}
