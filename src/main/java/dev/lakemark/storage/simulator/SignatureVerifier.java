package dev.lakemark.storage.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.lakemark.spi.storage.S3Config.AccessKeyPair;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.gaul.shaded.org.eclipse.jetty.http.HttpFields;
import org.gaul.shaded.org.eclipse.jetty.http.HttpHeader;
import org.gaul.shaded.org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/**
 * Verifies AWS Signature Version 4 for a request without a query or a body. Unlike S3Proxy, it
 * derives each signing key only once.
 */
final class SignatureVerifier {
  static final String PAYLOAD_HASH_HEADER = "x-amz-content-sha256";
  static final String DATE_HEADER = "x-amz-date";

  private static final String ALGORITHM = "AWS4-HMAC-SHA256";
  static final String CREDENTIAL_PREFIX = ALGORITHM + " Credential=";
  private static final String HEADERS_PREFIX = "SignedHeaders=";
  private static final Splitter FIELD_SPLITTER = Splitter.on(',').trimResults();

  private final Map<String, String> secretsByKeyId = new HashMap<>();

  /** By the credential field, which has a key ID and a date. Only valid ones are added. */
  private final Map<String, HashFunction> signers = new ConcurrentHashMap<>();

  SignatureVerifier(Collection<AccessKeyPair> accessKeys) {
    accessKeys.forEach(keys -> secretsByKeyId.put(keys.id(), keys.secret()));
  }

  /** Returns the unverified key ID of an Authorization header, or an empty string. */
  static String getKeyId(@Nullable String authorization) {
    if (authorization == null || !authorization.startsWith(CREDENTIAL_PREFIX)) {
      return "";
    }
    int endIndex = authorization.indexOf('/');
    return endIndex < 0 ? "" : authorization.substring(CREDENTIAL_PREFIX.length(), endIndex);
  }

  /** May return false for a valid signature over headers that need to be normalized. */
  boolean isValid(Request request) {
    HttpFields headers = request.getHeaders();
    String authorization = headers.get(HttpHeader.AUTHORIZATION);
    String keyId = getKeyId(authorization);
    String secret = secretsByKeyId.get(keyId);
    if (secret == null) {
      return false;
    }
    List<String> fields = FIELD_SPLITTER.splitToList(authorization);
    if (fields.size() != 3 || !fields.get(1).startsWith(HEADERS_PREFIX)) {
      return false;
    }
    String credential = fields.getFirst();
    String scope = credential.substring(credential.indexOf('/') + 1);
    String signedHeaders = fields.get(1).substring(HEADERS_PREFIX.length());

    StringBuilder canonicalRequest = new StringBuilder(512);
    canonicalRequest.append(request.getMethod()).append('\n');
    canonicalRequest.append(request.getHttpURI().getPath()).append("\n\n");
    for (String name : Splitter.on(';').split(signedHeaders)) {
      canonicalRequest.append(name).append(':').append(headers.get(name)).append('\n');
    }
    canonicalRequest.append('\n').append(signedHeaders).append('\n');
    canonicalRequest.append(headers.get(PAYLOAD_HASH_HEADER));

    HashFunction cachedSigner = signers.get(credential);
    HashFunction signer = cachedSigner == null ? deriveSigner(secret, scope) : cachedSigner;
    String expected =
        computeSignatureField(signer, headers.get(DATE_HEADER), scope, canonicalRequest.toString());
    boolean isValid =
        MessageDigest.isEqual(expected.getBytes(UTF_8), fields.get(2).getBytes(UTF_8));
    if (isValid && cachedSigner == null) {
      signers.put(credential, signer);
    }
    return isValid;
  }

  static String computeSignatureField(
      HashFunction signer, String date, String scope, String canonicalRequest) {
    String requestHash = computeHash(Hashing.sha256(), canonicalRequest);
    return "Signature="
        + computeHash(signer, String.join("\n", ALGORITHM, date, scope, requestHash));
  }

  static HashFunction deriveSigner(String secret, String scope) {
    HashFunction signer = Hashing.hmacSha256(("AWS4" + secret).getBytes(UTF_8));
    for (String part : Splitter.on('/').split(scope)) {
      signer = Hashing.hmacSha256(signer.hashString(part, UTF_8).asBytes());
    }
    return signer;
  }

  private static String computeHash(HashFunction function, String text) {
    return function.hashBytes(text.getBytes(UTF_8)).toString();
  }
}
