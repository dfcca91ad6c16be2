package dev.lakemark.storage.simulator;

import dev.lakemark.io.Directories;
import dev.lakemark.spi.storage.S3Config.AccessKeyPair;
import dev.lakemark.storage.simulator.ServerSettings.Client;
import java.net.URI;
import java.util.concurrent.Semaphore;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.gaul.s3proxy.AccessGrant;
import org.gaul.s3proxy.S3ErrorCode;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.S3ProxyException;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.nio2blob.FilesystemNio2BlobStore;
import org.gaul.shaded.org.eclipse.jetty.server.Handler;
import org.gaul.shaded.org.eclipse.jetty.server.Request;
import org.gaul.shaded.org.eclipse.jetty.server.Response;
import org.gaul.shaded.org.eclipse.jetty.server.Server;
import org.gaul.shaded.org.eclipse.jetty.server.ServerConnector;
import org.gaul.shaded.org.eclipse.jetty.server.handler.ErrorHandler;
import org.gaul.shaded.org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** S3Proxy on a loopback port, behind the handlers that simulate and record its requests. */
final class S3Server implements AutoCloseable {
  /** With the default of 50, a burst of connections waits a second for TCP's retransmission. */
  private static final int ACCEPT_QUEUE_SIZE = 4096;

  private final S3Proxy proxy;

  private S3Server(S3Proxy proxy) {
    this.proxy = proxy;
  }

  static S3Server start(ServerSettings settings, StepCounter stepCounter, RequestRecorder recorder)
      throws Exception {
    BlobStore blobStore = new FilesystemNio2BlobStore(settings.rootDirectory().toString());
    AccessKeyPair adminKeys = settings.getAccessKeys(Client.ADMIN);
    S3Proxy proxy =
        S3Proxy.builder()
            .blobStore(blobStore)
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V4, adminKeys.id(), adminKeys.secret())
            .ignoreUnknownHeaders(true)
            .jettyVirtualThreads(true)
            .stopTimeout(0)
            .v4MaxNonChunkedRequestSize(UploadLimiter.MAX_BUFFERED_BYTES)
            // Above this budget S3Proxy responds with 503, whereas UploadLimiter waits.
            .preAuthBodyBudget(Long.MAX_VALUE)
            .build();
    proxy.setBlobStoreLocator((keyId, bucket, _) -> findGrant(settings, blobStore, keyId, bucket));
    // S3Proxy's own hook is its blob store, where one call is not one HTTP request.
    Server jetty = (Server) FieldUtils.readField(proxy, "server", true);
    Handler s3Handler =
        new ObjectReadHandler(settings, blobStore, new UploadLimiter(jetty.getHandler()));
    jetty.setHandler(new SimulationHandler(settings, stepCounter, recorder, s3Handler));
    jetty.setErrorHandler(createErrorHandler(jetty.getErrorHandler()));
    ServerConnector connector =
        FileTransferEndPoint.createConnector(
            jetty, jetty.getConnectors()[0].getDefaultConnectionFactory());
    connector.setHost("127.0.0.1");
    connector.setAcceptQueueSize(ACCEPT_QUEUE_SIZE);
    jetty.setConnectors(new ServerConnector[] {connector});
    proxy.start();
    new ServerWarmUp(proxy.getPort(), adminKeys).sendRequests();
    return new S3Server(proxy);
  }

  int getPort() {
    return proxy.getPort();
  }

  @Override
  public void close() {
    try {
      proxy.stop();
    } catch (Exception e) {
      throw new IllegalStateException("Cannot stop S3Proxy", e);
    }
  }

  private static @Nullable AccessGrant findGrant(
      ServerSettings settings,
      BlobStore blobStore,
      @Nullable String keyId,
      @Nullable String bucket) {
    if (!SimulatedStoreProcess.BUCKET.equals(bucket)) {
      throw new S3ProxyException(S3ErrorCode.NO_SUCH_BUCKET);
    }
    // Deleting the last table may have deleted the directory.
    if (!settings.getBucketDirectory().toFile().isDirectory()) {
      Directories.create(settings.getBucketDirectory());
    }
    return settings.accessKeys().values().stream()
        .filter(keys -> keys.id().equals(keyId))
        .findFirst()
        .map(keys -> new AccessGrant(keys.secret(), blobStore))
        .orElse(null);
  }

  /** The server has no log, so the response names the cause of a failure, such as a full disk. */
  private static Request.Handler createErrorHandler(Request.Handler defaultHandler) {
    return (request, response, callback) -> {
      if (response.getStatus() == 500
          && request.getAttribute(ErrorHandler.ERROR_EXCEPTION) instanceof Throwable failure) {
        String message = "The simulated store failed: " + ExceptionUtils.getRootCause(failure);
        ErrorResponse.createInternalError(message).send(response, callback);
        return true;
      }
      return defaultHandler.handle(request, response, callback);
    };
  }

  /** Bounds the heap for bodies that are signed as a whole, which S3Proxy reads into memory. */
  private static final class UploadLimiter extends Handler.Wrapper {
    /** S3Proxy briefly holds two copies of a body, and both must fit in the old generation. */
    static final int MAX_BUFFERED_BYTES =
        (int) Math.min(Runtime.getRuntime().maxMemory() / 4, Integer.MAX_VALUE - 8);

    private static final int SHA256_HEX_LENGTH = 64;

    private final Semaphore availableBytes = new Semaphore(MAX_BUFFERED_BYTES, true);

    UploadLimiter(Handler next) {
      super(next);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
      String payloadHash = request.getHeaders().get(SignatureVerifier.PAYLOAD_HASH_HEADER);
      if (request.getLength() <= 0
          || payloadHash == null
          || payloadHash.length() != SHA256_HEX_LENGTH) {
        return super.handle(request, response, callback);
      }
      int byteCount = (int) Math.min(request.getLength(), MAX_BUFFERED_BYTES);
      availableBytes.acquire(byteCount);
      try {
        return super.handle(request, response, callback);
      } finally {
        availableBytes.release(byteCount);
      }
    }
  }
}
