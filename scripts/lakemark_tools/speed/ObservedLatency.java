import com.google.common.math.Quantiles;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.storage.SimulatedStoreConfig;
import dev.lakemark.spi.storage.StoreRequest;
import dev.lakemark.storage.s3.S3Location;
import dev.lakemark.storage.simulator.SimulatedStoreProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/**
 * Measures the default profile's delays at an S3 client. Each line of output has a request type, a
 * percentile, and the observed and the configured delay in milliseconds.
 */
public final class ObservedLatency {
  private static final String BUCKET = SimulatedStoreProcess.BUCKET;
  private static final String KEY = "table/data.parquet";
  private static final int CONCURRENCY = 64;

  /** Lets the JIT compilers of the client and the server finish. */
  private static final Duration WARMUP_DURATION = Duration.ofSeconds(8);

  private static final Duration MEASUREMENT_DURATION = Duration.ofSeconds(10);

  private ObservedLatency() {}

  public static void main(String[] arguments) throws Exception {
    SimulatedStoreConfig config = SimulatedStoreConfig.parse(ConfigSection.parse("default", "{}"));
    System.setProperty("http.maxConnections", Integer.toString(CONCURRENCY));
    try (var store = new SimulatedStoreProcess(config, Path.of("lake"), Path.of("work"))) {
      S3Config s3 = store.getEngineS3Config();
      S3Location.of("s3://" + BUCKET + "/" + KEY, s3).writeBytes(new byte[1024]);
      store.beginStep();
      measureDelays(config, StoreRequest.Type.GET, createRequest(s3, "/" + KEY));
      measureDelays(config, StoreRequest.Type.LIST, createRequest(s3, "?list-type=2&prefix=table"));
      store.endStep();
    }
  }

  /** Signs only once, since the AWS SDK's own CPU time would be observed as a delay. */
  private static Runnable createRequest(S3Config config, String suffix) {
    URI uri = config.endpoint().orElseThrow().resolve("/" + BUCKET + suffix);
    SdkHttpRequest signed =
        AwsV4HttpSigner.create()
            .sign(builder ->
                builder
                    .identity(config.resolveCredentials())
                    .request(SdkHttpRequest.builder().uri(uri).method(SdkHttpMethod.GET).build())
                    .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                    .putProperty(AwsV4HttpSigner.REGION_NAME, config.region()))
            .request();
    return () -> {
      try {
        URLConnection connection = uri.toURL().openConnection(Proxy.NO_PROXY);
        signed.forEachHeader(
            (name, values) -> connection.setRequestProperty(name, values.getFirst()));
        try (InputStream body = connection.getInputStream()) {
          body.readAllBytes();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  private static void measureDelays(
      SimulatedStoreConfig config, StoreRequest.Type type, Runnable request) throws Exception {
    long startNanos = System.nanoTime() + WARMUP_DURATION.toNanos();
    Callable<List<Double>> client = () -> repeatRequest(request, startNanos);
    List<Double> millis = new ArrayList<>();
    try (ExecutorService executor = Executors.newFixedThreadPool(CONCURRENCY)) {
      for (Future<List<Double>> result :
          executor.invokeAll(Collections.nCopies(CONCURRENCY, client))) {
        millis.addAll(result.get());
      }
    }
    for (int percentile : List.of(50, 95)) {
      double observed = Quantiles.percentiles().index(percentile).compute(millis);
      double configured = config.getLatency(type).getQuantile(percentile / 100.0).toNanos() / 1e6;
      System.out.println(type + " p" + percentile + " " + observed + " " + configured);
    }
  }

  /** Returns the milliseconds of each request that started at or after {@code startNanos}. */
  private static List<Double> repeatRequest(Runnable request, long startNanos) {
    long endNanos = startNanos + MEASUREMENT_DURATION.toNanos();
    List<Double> millis = new ArrayList<>();
    for (long now = System.nanoTime(); now - endNanos < 0; now = System.nanoTime()) {
      request.run();
      if (now - startNanos >= 0) {
        millis.add((System.nanoTime() - now) / 1e6);
      }
    }
    return millis;
  }
}
