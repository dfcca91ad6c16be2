package dev.lakemark.storage.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.lakemark.spi.storage.StoreRequest;
import dev.lakemark.spi.storage.StoreRequest.FileKind;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an HTTP request does, in the terms of S3's price list.
 *
 * @param key the object's key or the prefix of a listing; empty for a multi-object delete
 */
record RequestTarget(StoreRequest.Type type, String key) {
  /** Takes the path and the query as they were sent, with their percent-encoding. */
  static RequestTarget parse(String method, String path, @Nullable String query) {
    int keyIndex = path.indexOf('/', 1) + 1;
    String key = keyIndex == 0 ? "" : decode(path.substring(keyIndex));
    Map<String, String> parameters = query == null ? Map.of() : parseQuery(query);
    return switch (method) {
      case "GET" -> {
        if (key.isEmpty() && !parameters.containsKey("location")) {
          String prefix = parameters.getOrDefault("prefix", "");
          yield new RequestTarget(StoreRequest.Type.LIST, decode(prefix.replace('+', ' ')));
        }
        yield new RequestTarget(
            parameters.containsKey("uploadId") ? StoreRequest.Type.LIST : StoreRequest.Type.GET,
            key);
      }
      case "HEAD" -> new RequestTarget(StoreRequest.Type.HEAD, key);
      case "DELETE" -> new RequestTarget(StoreRequest.Type.DELETE, key);
      default ->
          new RequestTarget(
              parameters.containsKey("delete") ? StoreRequest.Type.DELETE : StoreRequest.Type.PUT,
              key);
    };
  }

  FileKind getFileKind() {
    return FileKind.of(type, key);
  }

  /** Decodes a part of a path as S3Proxy does. Malformed text is returned unchanged. */
  static String decode(String text) {
    try {
      return text.indexOf('%') < 0 ? text : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException _) {
      return text;
    }
  }

  private static Map<String, String> parseQuery(String query) {
    Map<String, String> parameters = new HashMap<>();
    for (String parameter : Splitter.on('&').split(query)) {
      String[] parts = parameter.split("=", 2);
      parameters.put(parts[0], parts.length == 2 ? parts[1] : "");
    }
    return parameters;
  }
}
