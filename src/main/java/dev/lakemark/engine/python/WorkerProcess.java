package dev.lakemark.engine.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Json;
import dev.lakemark.io.Subprocesses;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.ResourceLoader;
import dev.lakemark.spi.engine.ActiveStatement;
import dev.lakemark.spi.engine.EngineException;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** The process of {@code python/worker.py}. Its standard error goes to this JVM's log. */
final class WorkerProcess implements AutoCloseable {
  /** How delta-rs and PyIceberg reject a table's protocol before they commit. */
  private static final Pattern UNSUPPORTED_TABLE =
      Pattern.compile(
          "Unsupported table features required|Cannot write manifest for table version");

  private static final Duration CONTROL_REQUEST_TIMEOUT = Duration.ofMinutes(5);
  private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(5);

  /** The same constant is in adapters/sail.py. */
  private static final int CANCELLATION_CONFIRMED_EXIT_CODE = 75;

  private final Process process;
  private final BufferedReader responses;

  private final boolean hasRemoteServer;

  WorkerProcess(
      String interpreter,
      Path temporaryDirectory,
      Map<String, String> variables,
      boolean hasRemoteServer) {
    this.hasRemoteServer = hasRemoteServer;
    Path sourceDirectory = temporaryDirectory.resolve("worker");
    for (String directory : List.of("", "adapters/")) {
      for (String name : ResourceLoader.listBundled("python/" + directory)) {
        if (name.matches("\\w+\\.py")) {
          String source = ResourceLoader.readBundled("python/" + directory + name).orElseThrow();
          AtomicFiles.writeString(sourceDirectory.resolve(directory + name), source);
        }
      }
    }
    ProcessBuilder builder =
        new ProcessBuilder(interpreter, sourceDirectory.resolve("worker.py").toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    Map<String, String> environment = builder.environment();
    environment.putAll(Map.of("DO_NOT_TRACK", "true", "SCARF_NO_ANALYTICS", "true"));
    environment.putAll(Map.of("TZ", "UTC", "PYTHONUTF8", "1"));
    environment.put("TMPDIR", temporaryDirectory.toString());
    environment.putAll(variables);
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UsageException("Cannot start the Python interpreter " + interpreter + ".", e);
    }
    responses = process.inputReader(UTF_8);
  }

  ProcessHandle getProcessHandle() {
    return process.toHandle();
  }

  /** Sends a request and waits without a timeout. Only {@link #kill} interrupts it. */
  JsonElement call(String request, Map<String, Object> arguments) {
    return ActiveStatement.runCancellable(this::kill, () -> sendRequest(request, arguments));
  }

  private synchronized JsonElement sendRequest(String request, Map<String, Object> arguments) {
    Map<String, Object> message = new HashMap<>(arguments);
    message.put("request", request);
    String line;
    try {
      process.getOutputStream().write((Json.toLine(message) + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
      line = responses.readLine();
    } catch (IOException e) {
      throw createCrashException(e);
    }
    if (line == null) {
      throw createCrashException(new EOFException());
    }
    JsonObject response = Json.parse(line, JsonObject.class);
    if (response.has("error")) {
      String error = response.get("error").getAsString();
      Exception cause = new IOException(error);
      if (UNSUPPORTED_TABLE.matcher(error).find()) {
        throw new EngineException.NotImplemented(error, cause);
      }
      throw response.get("out_of_memory").getAsBoolean()
          ? new EngineException.OutOfMemory(error, cause)
          : new EngineException(error, cause);
    }
    return response.get("value");
  }

  /** Like {@link #call}, for control requests that no statement timeout covers. */
  JsonElement callWithTimeout(String request, Map<String, Object> arguments) {
    CompletableFuture<Boolean> completion = new CompletableFuture<>();
    var _ =
        completion
            .orTimeout(CONTROL_REQUEST_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
            .exceptionally(_ -> {
              kill();
              return false;
            });
    try {
      return call(request, arguments);
    } finally {
      completion.complete(true);
    }
  }

  /** Native code cannot be interrupted, so this is also how a statement is cancelled. */
  void kill() {
    if (hasRemoteServer) {
      // On SIGTERM the worker interrupts its statement on the server, and exits.
      process.toHandle().destroy();
      waitForExit();
    }
    Subprocesses.killProcesses(process.toHandle());
  }

  /** Returns whether the remote server ended the statement that {@link #kill} interrupted. */
  boolean confirmCancellation() {
    waitForExit();
    return !process.isAlive() && process.exitValue() == CANCELLATION_CONFIRMED_EXIT_CODE;
  }

  @Override
  public void close() {
    List<ProcessHandle> descendants = process.descendants().toList();
    IOUtils.closeQuietly(process.getOutputStream());
    waitForExit();
    kill();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  private EngineException createCrashException(IOException cause) {
    waitForExit();
    String exitCode = process.isAlive() ? "" : " with exit code " + process.exitValue();
    return new EngineException.Crashed(
        "The Python worker ended" + exitCode + "; see the engine's log.", cause);
  }

  private void waitForExit() {
    process.onExit().completeOnTimeout(process, EXIT_TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
  }
}
