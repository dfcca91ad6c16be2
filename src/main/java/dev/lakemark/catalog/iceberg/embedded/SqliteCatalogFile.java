package dev.lakemark.catalog.iceberg.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lakemark.spi.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;

/** Reads the SQLite file of a JDBC catalog, or of PyIceberg's SQL catalog, which has its schema. */
public final class SqliteCatalogFile {
  /** The header up to the write version, which is 1 for a rollback journal and 2 for WAL mode. */
  private static final Pattern HEADER = Pattern.compile("(?s)SQLite format 3\\x00..\\x01");

  private static final int HEADER_BYTE_COUNT = 19;

  private SqliteCatalogFile() {}

  /** A row of {@code iceberg_tables}. */
  public record Entry(String namespace, String table, String metadataFile) {}

  /** Whether it is a SQLite database beside which a reader creates no file, as WAL mode would. */
  public static boolean isReadable(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] header = in.readNBytes(HEADER_BYTE_COUNT);
      return HEADER.matcher(new String(header, ISO_8859_1)).matches();
    } catch (IOException _) {
      return false;
    }
  }

  /** Opens {@code database} read-only. Returns no entries if it is not a catalog. */
  public static List<Entry> readEntries(Path database) {
    Properties properties = new Properties();
    properties.setProperty("busy_timeout", EmbeddedCatalog.BUSY_TIMEOUT_MILLIS);
    String url = "jdbc:sqlite:" + database.toUri() + "?mode=ro";
    List<Entry> entries = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url, properties);
        ResultSet tables = connection.getMetaData().getTables(null, null, "iceberg_tables", null);
        Statement statement = connection.createStatement()) {
      if (!tables.next()) {
        return entries;
      }
      try (ResultSet rows =
          statement.executeQuery(
              "select table_namespace, table_name, metadata_location from iceberg_tables"
                  + " where metadata_location is not null")) {
        while (rows.next()) {
          entries.add(new Entry(rows.getString(1), rows.getString(2), rows.getString(3)));
        }
      }
      return entries;
    } catch (SQLException e) {
      throw new UsageException("Cannot read the catalog " + database + ": " + e.getMessage(), e);
    }
  }
}
