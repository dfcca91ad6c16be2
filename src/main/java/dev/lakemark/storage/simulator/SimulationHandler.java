package dev.lakemark.storage.simulator;

import dev.lakemark.spi.storage.SimulatedStoreConfig;
import dev.lakemark.spi.storage.StoreRequest;
import dev.lakemark.storage.simulator.ServerSettings.Client;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.gaul.shaded.org.eclipse.jetty.http.HttpHeader;
import org.gaul.shaded.org.eclipse.jetty.io.Content;
import org.gaul.shaded.org.eclipse.jetty.server.Handler;
import org.gaul.shaded.org.eclipse.jetty.server.Request;
import org.gaul.shaded.org.eclipse.jetty.server.Response;
import org.gaul.shaded.org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Decides which requests are simulated, and draws their delays and faults. */
final class SimulationHandler extends Handler.Wrapper {
  private final SimulatedStoreConfig config;
  private final StepCounter stepCounter;
  private final RequestRecorder recorder;
  private final Map<String, Client> clientsByKeyId = new HashMap<>();
  private final SplittableRandom delayRandom;
  private final SplittableRandom faultRandom;

  SimulationHandler(
      ServerSettings settings, StepCounter stepCounter, RequestRecorder recorder, Handler next) {
    super(next);
    config = settings.config();
    this.stepCounter = stepCounter;
    this.recorder = recorder;
    settings.accessKeys().forEach((client, keys) -> clientsByKeyId.put(keys.id(), client));
    Integer seed = config.seed();
    delayRandom = seed == null ? new SplittableRandom() : new SplittableRandom(seed);
    faultRandom = delayRandom.split();
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws Exception {
    String authorization = request.getHeaders().get(HttpHeader.AUTHORIZATION);
    Client client = clientsByKeyId.get(SignatureVerifier.getKeyId(authorization));
    if (client == null) {
      // S3Proxy would serve a world-readable file to an anonymous request.
      ErrorResponse.ACCESS_DENIED.send(response, callback);
      return true;
    }
    if (client == Client.ENGINE) {
      request.addHttpStreamWrapper(stream -> new PendingRequestStream(stream, stepCounter));
    }
    if (client == Client.ADMIN || !stepCounter.isStepActive()) {
      return super.handle(request, response, callback);
    }
    RequestTarget target =
        RequestTarget.parse(
            request.getMethod(), request.getHttpURI().getPath(), request.getHttpURI().getQuery());
    if (client == Client.CATALOG
        && target.type() != StoreRequest.Type.PUT
        && target.type() != StoreRequest.Type.DELETE) {
      return super.handle(request, response, callback);
    }
    SimulatedExchange exchange =
        new SimulatedExchange(
            request,
            target,
            client == Client.CATALOG,
            drawDelay(target.type()),
            config.bytesPerSecond());
    recorder.addInFlight(exchange);
    request.addHttpStreamWrapper(stream -> exchange.wrap(stream, () -> recorder.record(exchange)));
    ErrorResponse fault = drawFault();
    if (fault == null) {
      return super.handle(request, response, callback);
    }
    // A client that is still sending would see a connection reset instead of the response.
    Content.Source.consumeAll(request);
    fault.send(response, callback);
    return true;
  }

  private synchronized Duration drawDelay(StoreRequest.Type type) {
    return config.getLatency(type).drawDelay(delayRandom);
  }

  private synchronized @Nullable ErrorResponse drawFault() {
    double value = faultRandom.nextDouble();
    if (value < config.slowDownRate()) {
      return ErrorResponse.SLOW_DOWN;
    }
    return value < config.slowDownRate() + config.internalErrorRate()
        ? ErrorResponse.INTERNAL_ERROR
        : null;
  }
}
