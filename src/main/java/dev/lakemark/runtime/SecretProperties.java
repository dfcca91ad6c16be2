package dev.lakemark.runtime;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.lakemark.io.Json;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.Secrets;
import java.util.Collection;
import java.util.List;

/**
 * Passes {@code -D} options that contain a secret to a child JVM in an environment variable, since
 * every user of the machine can read a command line. JMH's forks inherit the variable, which users
 * may also set themselves.
 */
public final class SecretProperties {
  private static final String ENVIRONMENT_VARIABLE = "LAKEMARK_SYSTEM_PROPERTIES";

  private SecretProperties() {}

  public static boolean isSecret(String jvmArgument) {
    String[] property = jvmArgument.split("=", 2);
    return jvmArgument.startsWith("-D")
        && property.length == 2
        && Secrets.containsSecret(property[0].substring(2), property[1]);
  }

  public static List<String> removeSecrets(List<String> jvmArguments) {
    return jvmArguments.stream().filter(argument -> !isSecret(argument)).toList();
  }

  /** Returns a builder for a JVM's {@code command}, with the secrets moved to its environment. */
  public static ProcessBuilder createProcessBuilder(List<String> command) {
    JsonObject properties = readVariable();
    for (String argument : command) {
      if (isSecret(argument)) {
        String[] property = argument.substring(2).split("=", 2);
        Secrets.registerSetting(property[0], property[1]);
        properties.addProperty(property[0], property[1]);
      }
    }
    ProcessBuilder builder = new ProcessBuilder(removeSecrets(command));
    builder.environment().put(ENVIRONMENT_VARIABLE, Json.toLine(properties));
    return builder;
  }

  /** Sets the properties in the variable. Must be called before an engine starts. */
  public static void setSystemProperties() {
    if (System.getenv(ENVIRONMENT_VARIABLE) == null) {
      // Initializing Gson would slow start-up.
      return;
    }
    for (var property : readVariable().entrySet()) {
      Secrets.registerSetting(property.getKey(), property.getValue().getAsString());
      System.setProperty(property.getKey(), property.getValue().getAsString());
    }
  }

  /** Refuses a secret in {@code jvmArguments}, which stock JMH writes into every result. */
  static void checkStockJmhArguments(Collection<String> jvmArguments) {
    for (String argument : jvmArguments) {
      if (isSecret(argument)) {
        String key = argument.substring(2, argument.indexOf('='));
        throw new UsageException(
            ("The JVM option -D%s holds a secret, which stock JMH prints and would write into its"
                    + " result file. Remove the option, and set the environment variable %s to"
                    + " {\"%s\": \"...\"}.")
                .formatted(key, ENVIRONMENT_VARIABLE, key));
      }
    }
  }

  private static JsonObject readVariable() {
    try {
      JsonElement value =
          Json.parse(System.getenv().getOrDefault(ENVIRONMENT_VARIABLE, ""), JsonElement.class);
      if (value == null) {
        return new JsonObject();
      }
      if (value instanceof JsonObject properties
          && properties.asMap().values().stream().allMatch(JsonElement::isJsonPrimitive)) {
        return properties;
      }
    } catch (JsonParseException _) {
      // The parser's message may quote a secret.
    }
    throw new UsageException(
        ENVIRONMENT_VARIABLE + " must be a JSON object such as {\"name\": \"value\"}.");
  }
}
