package dev.lakemark.storage.simulator;

import dev.lakemark.storage.simulator.ObjectCache.OpenObject;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.shaded.org.eclipse.jetty.http.HttpField;
import org.gaul.shaded.org.eclipse.jetty.http.HttpFields;
import org.gaul.shaded.org.eclipse.jetty.http.HttpHeader;
import org.gaul.shaded.org.eclipse.jetty.server.Handler;
import org.gaul.shaded.org.eclipse.jetty.server.Request;
import org.gaul.shaded.org.eclipse.jetty.server.Response;
import org.gaul.shaded.org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Serves the plain, successful GET and HEAD requests that make up a scan with less CPU time than
 * S3Proxy, which the engine would lose. Every other request, and every error, is left to S3Proxy.
 */
final class ObjectReadHandler extends Handler.Wrapper {
  private static final String PATH_PREFIX = "/" + SimulatedStoreProcess.BUCKET + "/";
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d{1,18})-(\\d{1,18})?");

  /** A limited bandwidth delays each chunk, so the chunks must be small for a steady rate. */
  private static final int PACED_CHUNK_SIZE = 256 << 10;

  /** The conditional and AWS headers that this handler implements or that have no effect. */
  private static final Set<String> SUPPORTED_HEADERS =
      Set.of(
          "if-match",
          SignatureVerifier.DATE_HEADER,
          SignatureVerifier.PAYLOAD_HASH_HEADER,
          "x-amz-api-version",
          "x-amz-te",
          "x-amz-user-agent");

  private final SignatureVerifier verifier;
  private final ObjectCache objects;
  private final int chunkSize;

  private record ByteRange(long offset, long length) {}

  ObjectReadHandler(ServerSettings settings, BlobStore blobStore, Handler next) {
    super(next);
    chunkSize =
        settings.config().bytesPerSecond() == 0
            ? FileTransferEndPoint.MAX_TRANSFER_BYTES
            : PACED_CHUNK_SIZE;
    verifier = new SignatureVerifier(settings.accessKeys().values());
    objects = new ObjectCache(settings.getBucketDirectory(), blobStore);
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws Exception {
    if (isPlainRead(request) && verifier.isValid(request) && trySend(request, response)) {
      callback.succeeded();
      return true;
    }
    return super.handle(request, response, callback);
  }

  private static boolean isPlainRead(Request request) {
    if (!(request.getMethod().equals("GET") || request.getMethod().equals("HEAD"))
        || request.getHttpURI().getQuery() != null
        || !request.getHttpURI().getPath().startsWith(PATH_PREFIX)) {
      return false;
    }
    for (HttpField header : request.getHeaders()) {
      String name = header.getLowerCaseName();
      // A response to a range has no checksum.
      boolean isSupported =
          SUPPORTED_HEADERS.contains(name)
              || (name.equals("x-amz-checksum-mode")
                  && request.getHeaders().contains(HttpHeader.RANGE));
      if (!isSupported && (name.startsWith("if-") || name.startsWith("x-amz-"))) {
        return false;
      }
    }
    return true;
  }

  /** Returns false, with the response untouched, if S3Proxy must respond. */
  private boolean trySend(Request request, Response response) throws IOException {
    String key =
        RequestTarget.decode(request.getHttpURI().getPath().substring(PATH_PREFIX.length()));
    try (OpenObject object = objects.openObject(key)) {
      if (object == null) {
        return false;
      }
      ObjectCache.Entry entry = object.entry();
      long size = entry.attributes().size();
      String ifMatch = request.getHeaders().get(HttpHeader.IF_MATCH);
      String rangeHeader = request.getHeaders().get(HttpHeader.RANGE);
      ByteRange range =
          rangeHeader == null ? new ByteRange(0, size) : parseRange(rangeHeader, size);
      if (range == null || (ifMatch != null && !ifMatch.equals(entry.etag()))) {
        return false;
      }
      HttpFields.Mutable headers = response.getHeaders();
      headers.add(HttpHeader.CONTENT_LENGTH, range.length);
      headers.add(HttpHeader.CONTENT_TYPE, entry.contentType());
      headers.add(HttpHeader.ETAG, entry.etag());
      headers.add(HttpHeader.LAST_MODIFIED, entry.lastModified());
      headers.add(HttpHeader.ACCEPT_RANGES, "bytes");
      if (rangeHeader != null) {
        long lastOffset = range.offset + range.length - 1;
        headers.add(
            HttpHeader.CONTENT_RANGE, "bytes " + range.offset + "-" + lastOffset + "/" + size);
      }
      response.setStatus(rangeHeader == null ? 200 : 206);
      if (request.getMethod().equals("GET")) {
        sendContent(object.channel(), range, response);
      }
      return true;
    }
  }

  /** Returns null for a range that is unsatisfiable or has another form. */
  private static @Nullable ByteRange parseRange(String header, long size) {
    Matcher matcher = RANGE.matcher(header);
    if (!matcher.matches()) {
      return null;
    }
    long offset = Long.parseLong(matcher.group(1));
    long endOffset =
        matcher.group(2) == null ? size : Math.min(size, Long.parseLong(matcher.group(2)) + 1);
    return offset < endOffset ? new ByteRange(offset, endOffset - offset) : null;
  }

  private void sendContent(FileChannel file, ByteRange range, Response response)
      throws IOException {
    FileTransferEndPoint endPoint =
        (FileTransferEndPoint)
            response.getRequest().getConnectionMetaData().getConnection().getEndPoint();
    long endOffset = range.offset + range.length;
    for (long offset = range.offset; offset < endOffset; offset += chunkSize) {
      int byteCount = (int) Math.min(chunkSize, endOffset - offset);
      endPoint.writeFile(response, offset + byteCount == endOffset, file, offset, byteCount);
    }
  }
}
