package dev.lakemark.storage.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakemark.spi.storage.S3Config.AccessKeyPair;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.commons.lang3.StringUtils;

/**
 * Sends requests to a new server, so that no timed step waits for its class loading and JIT. They
 * use a multipart upload that is never completed, which listings of objects do not show.
 */
final class ServerWarmUp {
  /** Above the 200 invocations after which a method is compiled. */
  private static final int READ_COUNT = 300;

  private static final String KEY = "warm-up";
  private static final String SIGNED_HEADERS = "host;x-amz-content-sha256;x-amz-date";
  private static final String PAYLOAD_HASH = "UNSIGNED-PAYLOAD";

  private final String host;
  private final AccessKeyPair keys;

  ServerWarmUp(int port, AccessKeyPair keys) {
    host = "127.0.0.1:" + port;
    this.keys = keys;
  }

  void sendRequests() throws IOException {
    send("GET", "", "list-type=2&prefix=" + KEY, "");
    String response = send("POST", KEY, "uploads=", "");
    String uploadId = StringUtils.substringBetween(response, "<UploadId>", "</UploadId>");
    send("PUT", KEY, "partNumber=1&uploadId=" + uploadId, "content");
    String partKey = BucketLease.PART_DIRECTORY + "/" + uploadId + "-" + KEY + "-1";
    for (int i = 0; i < READ_COUNT; i++) {
      send("GET", partKey, "", "");
    }
    send("DELETE", KEY, "uploadId=" + uploadId, "");
  }

  /** Takes a query in canonical form, and returns the response's body. */
  private String send(String method, String key, String query, String body) throws IOException {
    String path = "/" + SimulatedStoreProcess.BUCKET + "/" + key;
    String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    String date = StringUtils.replaceChars(time, "-:", "");
    String scope = date.substring(0, 8) + "/us-east-1/s3/aws4_request";
    String headers =
        "host:" + host + "\nx-amz-content-sha256:" + PAYLOAD_HASH + "\nx-amz-date:" + date + "\n";
    String canonicalRequest =
        String.join("\n", method, path, query, headers, SIGNED_HEADERS, PAYLOAD_HASH);
    String signature =
        SignatureVerifier.computeSignatureField(
            SignatureVerifier.deriveSigner(keys.secret(), scope), date, scope, canonicalRequest);
    String credential = SignatureVerifier.CREDENTIAL_PREFIX + keys.id() + "/" + scope;

    URI uri = URI.create("http://" + host + path + (query.isEmpty() ? "" : "?" + query));
    HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
    connection.setRequestMethod(method);
    connection.setRequestProperty(SignatureVerifier.PAYLOAD_HASH_HEADER, PAYLOAD_HASH);
    connection.setRequestProperty(SignatureVerifier.DATE_HEADER, date);
    connection.setRequestProperty(
        "Authorization", credential + ", SignedHeaders=" + SIGNED_HEADERS + ", " + signature);
    connection.setRequestProperty("Range", "bytes=0-");
    if (!body.isEmpty()) {
      connection.setDoOutput(true);
      connection.getOutputStream().write(body.getBytes(UTF_8));
    }
    boolean hasFailed = connection.getResponseCode() >= 400;
    try (InputStream in = hasFailed ? connection.getErrorStream() : connection.getInputStream()) {
      String response = new String(in.readAllBytes(), UTF_8);
      if (hasFailed) {
        throw new IOException(StringUtils.substringBetween(response, "<Message>", "</Message>"));
      }
      return response;
    }
  }
}
