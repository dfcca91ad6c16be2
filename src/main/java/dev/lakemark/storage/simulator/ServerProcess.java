package dev.lakemark.storage.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakemark.io.Json;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.spi.storage.StoreRequest;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * The owner's side of one server JVM. It writes the settings and then one line per drain to the
 * server's standard input, and reads the responses from its standard output.
 */
final class ServerProcess {
  private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(10);
  static final String MAIN_CLASS = ServerProcess.class.getPackageName() + ".ServerMain";

  /** These hold options for the measured JVM, such as its collector, heap size and agents. */
  private static final List<String> JVM_OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private static final List<String> JVM_OPTIONS =
      List.of(
          // C2 would compile during the timed steps, and delay the responses.
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          "-XX:+ExitOnOutOfMemoryError",
          // Standard output carries the protocol.
          "-Xlog:disable",
          "-XX:+DisplayVMOutputToStderr",
          "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider",
          "-Dslf4j.internal.verbosity=ERROR",
          "-Duser.language=en",
          "-Dstderr.encoding=UTF-8");

  /** A blank line, a stack frame, or a line that the launcher adds to every failure. */
  private static final Pattern UNINFORMATIVE_LINE =
      Pattern.compile("\\s*|\t.*|Error: (Could not create the Java|A fatal exception).*");

  private final ServerSettings settings;
  private final StepCounter stepCounter;
  private final Process process;
  private final DataInputStream responses;
  private final CompletableFuture<String> lastErrorLine = new CompletableFuture<>();
  private int port;

  private ServerProcess(ServerSettings settings, StepCounter stepCounter, Process process) {
    this.settings = settings;
    this.stepCounter = stepCounter;
    this.process = process;
    responses = new DataInputStream(process.getInputStream());
  }

  static ServerProcess start(ServerSettings settings, List<Path> jars, StepCounter stepCounter) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(JVM_OPTIONS);
    command.add(MAIN_CLASS);
    // S3Proxy's jars come first, because Spark has older versions of two of them.
    StringJoiner classPath = new StringJoiner(File.pathSeparator);
    jars.forEach(jar -> classPath.add(jar.toString()));
    classPath.add(System.getProperty("java.class.path"));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeAll(JVM_OPTION_VARIABLES);
    builder.environment().put("CLASSPATH", classPath.toString());
    ServerProcess server;
    try {
      server = new ServerProcess(settings, stepCounter, builder.start());
    } catch (IOException e) {
      throw new LakemarkException("Cannot start the simulated store: " + e.getMessage() + ".", e);
    }
    Thread.ofPlatform().daemon().name("simulated-store-stderr").start(server::readErrors);
    try {
      server.send(Json.toLine(settings));
    } catch (IOException _) {
      // The server has exited, which waitForPort reports.
    }
    return server;
  }

  ServerSettings getSettings() {
    return settings;
  }

  ProcessHandle getHandle() {
    return process.toHandle();
  }

  /** Waits until the server listens. Throws if it has exited. */
  synchronized int waitForPort() {
    if (port == 0) {
      CompletableFuture<Void> started = killAfter(START_TIMEOUT);
      try {
        ServerSettings.Ready ready = Json.parse(responses.readUTF(), ServerSettings.Ready.class);
        stepCounter.moveTo(ready.stepCounterFile());
        port = ready.port();
      } catch (IOException e) {
        throw createFailure("Cannot start the simulated store", e);
      } finally {
        started.complete(null);
      }
    } else if (!process.isAlive()) {
      throw createFailure("The simulated store has stopped", new IOException("it was killed"));
    }
    return port;
  }

  synchronized List<StoreRequest> drainRequests() {
    waitForPort();
    try {
      send("drain");
      return RequestRecorder.Codec.readRequests(responses);
    } catch (IOException e) {
      throw createFailure("The simulated store has stopped", e);
    }
  }

  /** Returns the error message for a server that has exited unexpectedly. */
  String describeExit() {
    return String.valueOf(
        createFailure("The simulated store has stopped", new IOException("it was killed"))
            .getMessage());
  }

  /** Closes the server's standard input, and waits until it has deleted its files and exited. */
  void stop() {
    try {
      process.getOutputStream().close();
    } catch (IOException _) {
      // The server has exited.
    }
    CompletableFuture<Void> exited = killAfter(EXIT_TIMEOUT);
    process.onExit().join();
    exited.complete(null);
  }

  /** Kills the server after {@code timeout}, unless the caller has completed the result. */
  private CompletableFuture<Void> killAfter(Duration timeout) {
    CompletableFuture<Void> completion = new CompletableFuture<>();
    var _ =
        completion
            .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
            .exceptionally(_ -> {
              process.destroyForcibly();
              return null;
            });
    return completion;
  }

  private void send(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Keeps the last informative line, which is the root cause of a failure. */
  private void readErrors() {
    String lastLine = "";
    try (var reader = process.errorReader(UTF_8)) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        lastLine = UNINFORMATIVE_LINE.matcher(line).matches() ? lastLine : line;
      }
    } catch (IOException _) {
      // The server was killed.
    }
    lastErrorLine.complete(lastLine);
  }

  private LakemarkException createFailure(String problem, IOException cause) {
    stop();
    String reason = lastErrorLine.join();
    if (reason.isEmpty()) {
      reason =
          process.exitValue() == 0
              ? cause.toString()
              : "its process exited with code " + process.exitValue();
    }
    return new LakemarkException(problem + ": " + reason.replaceFirst("\\.$", "") + ".", cause);
  }
}
