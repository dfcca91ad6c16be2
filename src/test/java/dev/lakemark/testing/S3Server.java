package dev.lakemark.testing;

import com.google.common.base.Suppliers;
import dev.lakemark.io.Directories;
import dev.lakemark.spi.ConfigSection;
import dev.lakemark.spi.storage.Location;
import dev.lakemark.spi.storage.S3Config;
import dev.lakemark.spi.storage.SimulatedStoreConfig;
import dev.lakemark.storage.s3.S3Location;
import dev.lakemark.storage.simulator.SimulatedStoreProcess;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/** An S3 server with one bucket. Each kind starts on first use, and is shared by all tests. */
public final class S3Server {
  public static final String BUCKET = "lakemark-test";
  public static final String KEY_ID = "dummy-key-id";
  public static final String SECRET = "dummy-secret-key";

  private static final Supplier<S3Server> MOTO = Suppliers.memoize(S3Server::startMoto);
  private static final Supplier<S3Server> SIMULATOR = Suppliers.memoize(S3Server::startSimulator);

  private final URI endpoint;
  private final String bucket;
  private final S3Config.AccessKeyPair accessKeys;

  private S3Server(URI endpoint, String bucket, S3Config.AccessKeyPair accessKeys) {
    this.endpoint = endpoint;
    this.bucket = bucket;
    this.accessKeys = accessKeys;
  }

  /**
   * Returns moto, which is independent of Lakemark. It has {@link #BUCKET} and accepts any keys.
   */
  public static S3Server getShared() {
    return MOTO.get();
  }

  /** Returns Lakemark's own store without delays. Its start pays off only after many requests. */
  public static S3Server getSimulator() {
    return SIMULATOR.get();
  }

  private static S3Server startSimulator() {
    Path directory = SharedTestData.WORK_DIRECTORY.resolve("s3-" + UUID.randomUUID());
    SimulatedStoreConfig config = SimulatedStoreConfig.parse(ConfigSection.parse("test", "{}"));
    // The server exits with this JVM.
    S3Config s3 =
        new SimulatedStoreProcess(config, directory.resolve("lake"), directory).getAdminS3Config();
    return new S3Server(
        s3.endpoint().orElseThrow(), SimulatedStoreProcess.BUCKET, s3.accessKeys().orElseThrow());
  }

  private static S3Server startMoto() {
    int port = LocalServer.findFreePort();
    URI endpoint = URI.create("http://127.0.0.1:" + port);
    Path environment = Path.of(System.getenv().getOrDefault("LAKEMARK_TEST_MOTO", "target/moto"));
    Path program = environment.resolve("bin/moto_server");
    TestToolInstaller.installOnce(
        environment,
        List.of(
            List.of("python3", "-m", "venv", environment.toString()),
            List.of(
                environment.resolve("bin/pip").toString(),
                "install",
                "-q",
                "--no-compile",
                "--only-binary=:all:",
                "moto[s3]==5.2.7",
                "flask",
                "flask-cors")));
    LocalServer.start(
        List.of(program.toString(), "-H", "127.0.0.1", "-p", "" + port),
        port,
        Directories.create(SharedTestData.WORK_DIRECTORY).resolve("moto-" + port + ".log"));
    HttpRequest create =
        HttpRequest.newBuilder(endpoint.resolve("/" + BUCKET))
            .PUT(HttpRequest.BodyPublishers.noBody())
            .build();
    HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .build()
        .sendAsync(create, HttpResponse.BodyHandlers.discarding())
        .join();
    return new S3Server(endpoint, BUCKET, new S3Config.AccessKeyPair(KEY_ID, SECRET));
  }

  public URI getEndpoint() {
    return endpoint;
  }

  public S3Config.AccessKeyPair getAccessKeys() {
    return accessKeys;
  }

  /** Returns the catalog file lines for connecting to this server. */
  public String getCatalogYaml() {
    return "\ns3_endpoint: %s\ns3_access_key_id: %s\ns3_secret_access_key: %s\n"
        .formatted(endpoint, accessKeys.id(), accessKeys.secret());
  }

  /** Returns the directory {@code name} in the test bucket. */
  public Location getLocation(String name) {
    return new S3Location(S3Config.of(ConfigSection.parse("test", getCatalogYaml())), bucket, name);
  }
}
