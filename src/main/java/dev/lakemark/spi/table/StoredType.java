package dev.lakemark.spi.table;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A type as the importer names it, in DuckDB's syntax.
 *
 * @param nestedKind empty for a scalar
 * @param children by the names that {@link ColumnType#children} uses
 */
public record StoredType(
    String name, Optional<ColumnType.Kind> nestedKind, Map<String, StoredType> children) {
  /** The name for a column that its writer declared to have only NULLs. */
  public static final String NULL_TYPE = "\"NULL\"";

  private static final Pattern FIELD =
      Pattern.compile("(?s)(?:\"((?:[^\"]|\"\")*+)\"|(\\S+)) (.+)");

  public static StoredType parse(String name) {
    Map<String, StoredType> children = new LinkedHashMap<>();
    ColumnType.Kind kind = null;
    if (name.endsWith("[]")) {
      kind = ColumnType.Kind.LIST;
      children.put("element", parse(name.substring(0, name.length() - 2)));
    } else if (name.startsWith("MAP(") && name.endsWith(")")) {
      kind = ColumnType.Kind.MAP;
      List<String> arguments = splitArguments(name);
      children.put("key", parse(arguments.getFirst()));
      children.put("value", parse(arguments.getLast()));
    } else if (name.startsWith("STRUCT(") && name.endsWith(")")) {
      kind = ColumnType.Kind.STRUCT;
      for (String argument : splitArguments(name)) {
        Matcher field = FIELD.matcher(argument);
        if (!field.matches()) {
          return new StoredType(name, Optional.empty(), Map.of());
        }
        String quoted = field.group(1);
        children.put(
            quoted == null ? field.group(2) : quoted.replace("\"\"", "\""), parse(field.group(3)));
      }
    }
    return new StoredType(name, Optional.ofNullable(kind), children);
  }

  private static List<String> splitArguments(String name) {
    List<String> arguments = new ArrayList<>();
    int start = name.indexOf('(') + 1;
    int depth = 0;
    boolean isQuoted = false;
    for (int index = start; index < name.length(); index++) {
      char character = name.charAt(index);
      isQuoted ^= character == '"';
      if (!isQuoted && depth == 0 && (character == ',' || character == ')')) {
        arguments.add(name.substring(start, index).strip());
        start = index + 1;
      } else if (!isQuoted && (character == '(' || character == ')')) {
        depth += character == '(' ? 1 : -1;
      }
    }
    return arguments;
  }
}
