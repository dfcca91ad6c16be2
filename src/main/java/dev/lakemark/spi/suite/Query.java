package dev.lakemark.spi.suite;

import com.google.common.collect.Maps;
import dev.lakemark.spi.ScaleFactor;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.KnownNames;
import dev.lakemark.spi.config.ResourceLoader;
import dev.lakemark.spi.sql.SqlToken;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringSubstitutor;
import org.apache.commons.text.lookup.StringLookup;

/**
 * A statement in {@code queries/<suite>/<name>.sql}, with values for its {@code ${parameters}}.
 *
 * @param fallback maps the query name to its SQL if that file does not exist
 * @param directory the directory of the SQL files
 * @param kind the statements that the SQL and its overrides may contain
 */
public record Query(
    String suite,
    String name,
    Map<String, String> parameters,
    Function<String, Optional<String>> fallback,
    String directory,
    StatementKind kind) {
  private static final Pattern PYTHON_FUNCTION = Pattern.compile("(?m)^def query\\(");

  /** A case needs its text several times, and validating it runs the SQL lexer. */
  private static final Map<List<Object>, String> RENDERED_TEXTS = new ConcurrentHashMap<>();

  public Query(
      String suite,
      String name,
      Map<String, String> parameters,
      Function<String, Optional<String>> fallback) {
    this(suite, name, parameters, fallback, "queries/" + suite, StatementKind.SELECT);
  }

  public Query(String suite, String name, Map<String, String> parameters) {
    this(suite, name, parameters, _ -> Optional.empty());
  }

  public static Query findByName(Suite suite, String name, ScaleFactor scale) {
    List<Query> queries = suite.getAllStatements(scale);
    List<String> names = queries.stream().map(Query::name).toList();
    return queries.get(names.indexOf(KnownNames.resolveName("query", name, names)));
  }

  /** Returns this query with another {@link #kind}. */
  public Query withKind(StatementKind newKind) {
    return new Query(suite, name, parameters, fallback, directory, newKind);
  }

  /**
   * Returns the text from the first of the {@code overrides} subdirectories that has this query, or
   * else the common text, with parameters substituted and no trailing semicolon.
   *
   * @throws UsageException if that text is not of this query's {@link #kind}
   */
  public String loadSql(List<String> overrides) {
    return streamFileNames(overrides)
        .flatMap(file -> ResourceLoader.read(file).map(text -> renderTemplate(file, text)).stream())
        .findFirst()
        .or(() -> fallback.apply(name).map(text -> renderTemplate(getCommonFileName(), text)))
        .orElseThrow(() -> new UsageException("There is no SQL for " + suite + " " + name + "."));
  }

  /** Returns the name of the file that {@link #loadSql} reads, for messages. */
  public String findFileName(List<String> overrides) {
    return streamFileNames(overrides)
        .filter(file -> ResourceLoader.read(file).isPresent())
        .findFirst()
        .orElseGet(this::getCommonFileName);
  }

  private Stream<String> streamFileNames(List<String> overrides) {
    return Stream.concat(
        overrides.stream()
            .map(engine -> directory + "/" + engine + "/" + name)
            .flatMap(stem -> Stream.of(stem + ".py", stem + ".sql")),
        Stream.of(getCommonFileName()));
  }

  private String getCommonFileName() {
    return directory + "/" + name + ".sql";
  }

  /** A value inside a string literal stays part of that literal. */
  private String substituteInSql(String file, String template) {
    if (parameters.values().stream().noneMatch(value -> value.contains("'"))) {
      return substitute(file, template, parameters);
    }
    Map<String, String> escaped =
        Maps.transformValues(parameters, value -> value.replace("'", "''"));
    StringBuilder sql = new StringBuilder();
    int offset = 0;
    for (SqlToken token : SqlToken.of(template)) {
      if (token.kind() == SqlToken.Kind.STRING && token.text().startsWith("'")) {
        sql.append(substitute(file, template.substring(offset, token.start()), parameters));
        sql.append(substitute(file, token.text(), escaped));
        offset = token.end();
      }
    }
    return sql + substitute(file, template.substring(offset), parameters);
  }

  private static String substitute(String file, String template, Map<String, String> values) {
    StringLookup lookup =
        key -> {
          String value = values.get(key);
          if (value == null) {
            throw new UsageException(
                "%s has ${%s}, but there is no such parameter. Write a literal ${ as $${."
                    .formatted(file, key));
          }
          return value;
        };
    return new StringSubstitutor(lookup).setDisableSubstitutionInValues(true).replace(template);
  }

  private String renderTemplate(String file, String template) {
    return RENDERED_TEXTS.computeIfAbsent(
        List.of(file, template, parameters, kind), _ -> renderAndValidate(file, template));
  }

  private String renderAndValidate(String file, String template) {
    String text =
        file.endsWith(".py")
            ? substitute(file, template, parameters)
            : substituteInSql(file, template);
    if (!file.endsWith(".py")) {
      return kind.validateText(file, text);
    }
    if (!PYTHON_FUNCTION.matcher(text).find()) {
      throw new UsageException(file + " must define a top-level function named query.");
    }
    return text.strip();
  }
}
