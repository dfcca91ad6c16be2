package dev.lakemark.spi;

import dev.lakemark.spi.config.KnownNames;
import dev.lakemark.spi.config.Secrets;
import dev.lakemark.spi.config.YamlParser;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Typed access to one YAML mapping of a config file. Keys are case-insensitive, an empty value
 * counts as absent, and every error names the file and the key.
 */
public final class ConfigSection {
  private static final Set<String> TRUE_VALUES = Set.of("true", "yes", "on");
  private static final Set<String> FALSE_VALUES = Set.of("false", "no", "off");

  private final String origin;
  private final Map<String, Object> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private ConfigSection(String origin, Map<?, ?> entries) {
    this.origin = origin;
    entries.forEach((key, value) -> {
      Object previous = values.put(key.toString(), value);
      if (previous != null && !previous.equals(value)) {
        throw createUsageException(key + " is given twice, with different values");
      }
    });
  }

  public static ConfigSection parse(String origin, String yaml) {
    return new ConfigSection(origin, new YamlParser(origin, System::getenv).parse(yaml));
  }

  /** Returns a copy in which {@code replacements} are added or replace existing values. */
  public ConfigSection withValues(Map<String, String> replacements) {
    ConfigSection copy = new ConfigSection(origin, values);
    copy.values.putAll(replacements);
    return copy;
  }

  public Set<String> getKeys() {
    return values.keySet();
  }

  public void rejectUnknownKeys(Collection<String> known) {
    for (String key : values.keySet()) {
      resolveName("key", key, known);
    }
  }

  public Optional<String> findString(String key) {
    return findValue(key, String.class, "a single value");
  }

  public String getString(String key) {
    return findString(key).orElseThrow(() -> createUsageException(key + " is missing"));
  }

  public Optional<String> findChoice(String key, Collection<String> known) {
    return findString(key).map(value -> resolveName(key, value, known));
  }

  /** Returns a list whose elements must each be one of {@code known}. */
  public List<String> getChoices(String key, Collection<String> known) {
    return getList(key).stream().map(value -> resolveName(key, value, known)).toList();
  }

  public Optional<Integer> findInteger(String key, int minValue) {
    return findString(key)
        .map(text -> {
          if (!text.matches("\\d{1,9}(\\.0+)?") || (int) Double.parseDouble(text) < minValue) {
            throw createInvalidValueException(key, "an integer >= " + minValue, text);
          }
          return (int) Double.parseDouble(text);
        });
  }

  public Optional<Boolean> findBoolean(String key) {
    return findString(key)
        .map(text -> {
          String normalized = text.toLowerCase(Locale.ROOT);
          if (!TRUE_VALUES.contains(normalized) && !FALSE_VALUES.contains(normalized)) {
            throw createInvalidValueException(key, "true or false", text);
          }
          return TRUE_VALUES.contains(normalized);
        });
  }

  /** Returns a list value. A scalar is treated as a list of one element. */
  public List<String> getList(String key) {
    if (values.get(key) instanceof List<?> items) {
      return items.stream().map(item -> requireScalar(key, item)).toList();
    }
    return findString(key).stream().toList();
  }

  /** Returns a mapping of scalars, preserving the order and case of its keys. */
  public Map<String, String> getMap(String key) {
    Map<String, String> entries = new LinkedHashMap<>();
    getMapping(key)
        .forEach(
            (name, item) -> entries.put(name.toString(), requireScalar(key + "." + name, item)));
    return entries;
  }

  /** Returns the keys of the mapping {@code key}, as they are written and in their order. */
  public List<String> listKeysInOrder(String key) {
    return getMapping(key).keySet().stream().map(Object::toString).toList();
  }

  /** Returns whether the value of {@code key} is a mapping. */
  public boolean hasSection(String key) {
    return values.get(key) instanceof Map;
  }

  public ConfigSection getSection(String key) {
    return new ConfigSection(origin + ", " + key, getMapping(key));
  }

  public UsageException createUsageException(String problem) {
    return new UsageException(origin + ": " + problem + (problem.matches("(?s).*[.?]") ? "" : "."));
  }

  public UsageException createInvalidValueException(String key, String expected, String actual) {
    return createUsageException(key + " must be " + expected + ", but is \"" + actual + "\"");
  }

  private Map<?, ?> getMapping(String key) {
    return findValue(key, Map.class, "an indented block of \"key: value\" lines")
        .<Map<?, ?>>map(block -> block)
        .orElse(Map.of());
  }

  private String resolveName(String kind, String name, Collection<String> known) {
    try {
      return KnownNames.resolveName(kind, name, known);
    } catch (UsageException e) {
      throw createUsageException(String.valueOf(e.getMessage()));
    }
  }

  private String requireScalar(String key, Object value) {
    if (value instanceof String text) {
      return text;
    }
    throw createUsageException(key + " must be a single value");
  }

  private <T> Optional<T> findValue(String key, Class<T> type, String expected) {
    Object value = values.getOrDefault(key, "");
    if (value.equals("")) {
      return Optional.empty();
    }
    if (!type.isInstance(value)) {
      throw createUsageException(key + " must be " + expected);
    }
    return Optional.of(type.cast(value));
  }

  /** Returns all keys and values in key order, with secrets redacted. */
  public String toRedactedString() {
    return Secrets.redact(values.toString());
  }
}
