package dev.lakemark.storage.simulator;

import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.config.Secrets;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.storage.S3Config.AccessKeyPair;
import dev.lakemark.spi.storage.SimulatedStore;
import dev.lakemark.spi.storage.SimulatedStoreConfig;
import dev.lakemark.spi.storage.StorageService;
import dev.lakemark.spi.storage.StoreRequest;
import dev.lakemark.storage.simulator.ServerSettings.Client;
import java.net.URI;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A simulated store whose server is a child process of this JVM, and exits with it. */
public final class SimulatedStoreProcess implements SimulatedStore {
  /** The only bucket. Its objects are the files below {@code <rootDirectory>/<BUCKET>}. */
  public static final String BUCKET = "lakemark-simulated";

  private static final ProgressListener STANDARD_ERROR =
      new ProgressListener() {
        @Override
        public void printMessage(String message) {
          System.err.println(message);
        }

        @Override
        public void updateProgress(String task, long completed, long total) {}
      };

  private final SimulatedStoreConfig config;
  private final Path rootDirectory;
  private final Path workDirectory;
  private final StepCounter stepCounter = new StepCounter();
  private final Queue<StoreRequest> catalogCalls = new ConcurrentLinkedQueue<>();
  private volatile @Nullable ServerProcess server;

  public SimulatedStoreProcess(
      SimulatedStoreConfig config, Path rootDirectory, Path workDirectory) {
    this.config = config;
    this.rootDirectory = rootDirectory.toAbsolutePath().normalize();
    this.workDirectory = workDirectory.toAbsolutePath().normalize();
  }

  @Override
  public SimulatedStoreConfig getConfig() {
    return config;
  }

  @Override
  public void start() {
    var _ = getServer();
  }

  @Override
  public Optional<String> findFailure() {
    ServerProcess current = server;
    if (current == null || current.getHandle().isAlive()) {
      return Optional.empty();
    }
    return Optional.of(current.describeExit());
  }

  /** Returns whether {@code process} is the server of any store. */
  public static boolean isServer(ProcessHandle process) {
    return process
        .info()
        .arguments()
        .map(List::of)
        .orElse(List.of())
        .contains(ServerProcess.MAIN_CLASS);
  }

  @Override
  public S3Config getEngineS3Config() {
    return createS3Config(Client.ENGINE);
  }

  @Override
  public S3Config getCatalogS3Config() {
    return createS3Config(Client.CATALOG);
  }

  /** Like {@link #getEngineS3Config}, for requests that are never delayed, failed or recorded. */
  public S3Config getAdminS3Config() {
    return createS3Config(Client.ADMIN);
  }

  @Override
  public void beginStep() {
    stepCounter.add(1);
  }

  @Override
  public void endStep() {
    stepCounter.add(-1);
  }

  @Override
  public boolean hasPendingRequests() {
    return stepCounter.hasPendingRequests();
  }

  @Override
  public void simulateCatalogCall(String operation) {
    if (!stepCounter.isStepActive()) {
      return;
    }
    long startNanos = System.nanoTime();
    long startMicros = Clocks.toEpochMicros(startNanos);
    Clocks.sleepUntil(startNanos + config.catalogLatency().toNanos());
    long endMicros = startMicros + (System.nanoTime() - startNanos) / 1000;
    catalogCalls.add(
        new StoreRequest(
            StoreRequest.Type.CATALOG,
            operation,
            StoreRequest.FileKind.METADATA,
            startMicros,
            endMicros,
            endMicros,
            0,
            200,
            false));
  }

  @Override
  public List<StoreRequest> drainRequests() {
    List<StoreRequest> requests = new ArrayList<>();
    ServerProcess current = server;
    if (current != null) {
      requests.addAll(current.drainRequests());
    }
    Stream.generate(catalogCalls::poll).takeWhile(call -> call != null).forEach(requests::add);
    requests.sort(Comparator.comparingLong(StoreRequest::startMicros));
    return requests;
  }

  @Override
  public Optional<ProcessHandle> findProcess() {
    return Optional.ofNullable(server).map(ServerProcess::getHandle).filter(ProcessHandle::isAlive);
  }

  @Override
  public synchronized void close() {
    ServerProcess current = server;
    server = null;
    if (current != null) {
      current.stop();
    }
  }

  private S3Config createS3Config(Client client) {
    ServerProcess current = getServer();
    return new S3Config(
        "us-east-1",
        Optional.of(URI.create("http://127.0.0.1:" + current.waitForPort())),
        true,
        Optional.of(current.getSettings().getAccessKeys(client)),
        StorageService.S3_SIMULATED);
  }

  /** A server that has died is not replaced, because its clients hold its port and keys. */
  private synchronized ServerProcess getServer() {
    ServerProcess current = server;
    if (current == null) {
      ServerSettings settings =
          new ServerSettings(config, rootDirectory, workDirectory, generateAccessKeys());
      current = ServerProcess.start(settings, ServerJars.resolve(STANDARD_ERROR), stepCounter);
      server = current;
    }
    return current;
  }

  private static Map<Client, AccessKeyPair> generateAccessKeys() {
    SecureRandom random = new SecureRandom();
    Map<Client, AccessKeyPair> keys = new EnumMap<>(Client.class);
    for (Client client : Client.values()) {
      keys.put(client, new AccessKeyPair(generateSecret(random, 10), generateSecret(random, 20)));
    }
    return keys;
  }

  private static String generateSecret(SecureRandom random, int byteCount) {
    byte[] bytes = new byte[byteCount];
    random.nextBytes(bytes);
    return Secrets.register(HexFormat.of().formatHex(bytes));
  }
}
