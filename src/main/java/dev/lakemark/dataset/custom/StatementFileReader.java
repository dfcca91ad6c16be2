package dev.lakemark.dataset.custom;

import static dev.lakemark.spi.config.ResourceLoader.readFile;

import dev.lakemark.io.Directories;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.sql.SqlToken;
import dev.lakemark.spi.suite.Query;
import dev.lakemark.spi.suite.StatementKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.io.FilenameUtils;

/** Reads the SQL files in the directories that a suite file names. */
final class StatementFileReader {
  static final String QUERIES = "queries";
  static final String WRITES = "writes";
  static final String CLONE_PATH = "clone_path";
  static final String PARAMETERS = "parameters";

  private static final int MAX_FILE_COUNT = 1000;

  private final Path suiteFile;
  private final ConfigSection config;
  private final String suite;
  private final Map<String, String> parameters;
  private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  StatementFileReader(Path suiteFile, ConfigSection config, String suite) {
    this.suiteFile = suiteFile;
    this.config = config;
    this.suite = suite;
    parameters = config.getMap(PARAMETERS);
  }

  CustomSuite.Statements readStatements() {
    if (config.findString(QUERIES).isEmpty() && config.findString(WRITES).isEmpty()) {
      throw config.createUsageException("queries is missing");
    }
    return new CustomSuite.Statements(
        readDirectory(QUERIES, StatementKind.SELECT),
        readDirectory(WRITES, StatementKind.WRITE),
        config.findString(CLONE_PATH).map(this::resolveAddress));
  }

  private String resolveAddress(String address) {
    return address.contains("://")
        ? address
        : suiteFile.resolveSibling(address).normalize().toString();
  }

  private List<Query> readDirectory(String key, StatementKind kind) {
    Path directory =
        config.findString(key).map(name -> suiteFile.resolveSibling(name).normalize()).orElse(null);
    if (directory == null) {
      return List.of();
    }
    List<Path> files =
        Directories.listChildren(directory).stream()
            .filter(child -> child.getFileName().toString().matches("(?is)[^.].*\\.sql"))
            .toList();
    if (files.isEmpty() || files.size() > MAX_FILE_COUNT) {
      throw config.createUsageException(
          "%s must hold 1 to %s .sql files, but has %s"
              .formatted(directory, MAX_FILE_COUNT, files.size()));
    }
    List<Query> statements = new ArrayList<>();
    files.forEach(file -> statements.add(readStatement(directory, file, kind)));
    statements.sort(Comparator.comparing(Query::name, String.CASE_INSENSITIVE_ORDER));
    return List.copyOf(statements);
  }

  private Query readStatement(Path directory, Path file, StatementKind kind) {
    String name = FilenameUtils.getBaseName(file.toString());
    if (!name.matches("\\w[\\w-]{0,79}")) {
      throw new UsageException(
          file + " names a series, so its name may have only letters, digits, _ and -.");
    }
    Query statement =
        new Query(
            suite, name, parameters, _ -> Optional.of(readFile(file)), directory.toString(), kind);
    List<SqlToken> tokens = SqlToken.of(statement.loadSql(List.of()));
    if (kind == StatementKind.SELECT
        && tokens.stream()
            .filter(token -> !token.is("("))
            .limit(1)
            .noneMatch(token -> token.is("select", "with"))) {
      throw new UsageException(file + " must be one SELECT statement.");
    }
    if (!names.add(name)) {
      throw new UsageException(
          "Two files of the suite are called %s, one of them in %s. Rename one."
              .formatted(name, directory));
    }
    return statement;
  }
}
