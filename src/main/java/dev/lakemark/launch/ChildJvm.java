package dev.lakemark.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.gson.JsonObject;
import dev.lakemark.engine.EngineClassPath;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Directories;
import dev.lakemark.io.Json;
import dev.lakemark.io.JsonLines;
import dev.lakemark.io.Subprocesses;
import dev.lakemark.runtime.ChildEvent;
import dev.lakemark.runtime.Invocation;
import dev.lakemark.runtime.SecretProperties;
import dev.lakemark.spi.ProgressListener;
import dev.lakemark.spi.config.Secrets;
import dev.lakemark.spi.engine.EngineConfig;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The parent's handle to a child JVM, which exits when the parent does. */
public final class ChildJvm implements ChildMonitor.Child {
  /**
   * Makes reflection call into the JVM instead of generating method handles, which is slower for
   * each call but much faster for the first. Gson and picocli make many first calls.
   */
  public static final String NATIVE_REFLECTION_PROPERTY = "jdk.reflect.useNativeAccessorOnly";

  static final String CRASH_LOG_PREFIX = "jvm-crash-";
  private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(25);

  private final Process process;
  private final JsonLines<JsonObject> events;
  private final Path logFile;
  private final Thread logThread;
  private final Runnable onCleanExit;
  private final Semaphore wakeUps = new Semaphore(0);

  /**
   * Writes {@code request} to {@code directory} and starts the JVM.
   *
   * @param echo also receives each line of output, which is appended to {@code logFile}
   */
  public ChildJvm(
      List<String> command,
      Object request,
      Path directory,
      Path logFile,
      Consumer<String> echo,
      Runnable onCleanExit) {
    this.logFile = logFile;
    this.onCleanExit = onCleanExit;
    events = new JsonLines<>(getEventLog(directory), JsonObject.class);
    Path requestFile = directory.resolve("request.json");
    Json.write(requestFile, request);
    ProcessBuilder builder =
        SecretProperties.createProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put(Invocation.REQUEST_VARIABLE, requestFile.toString());
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start " + command.getFirst(), e);
    }
    var _ = process.onExit().thenRun(wakeUps::release);
    logThread = Thread.ofPlatform().name("lakemark-log").daemon().start(() -> copyOutput(echo));
  }

  public static Path getEventLog(Path directory) {
    return directory.resolve("events.jsonl");
  }

  public static String getJavaExecutable() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  /** Returns the options and class path of a JVM that runs {@code engine}. */
  public static List<String> buildArguments(
      EngineConfig engine, Path workDirectory, Path tempDirectory, ProgressListener progress) {
    List<String> arguments = new ArrayList<>(engine.factory().getJvmArguments(engine));
    arguments.add("--enable-native-access=ALL-UNNAMED");
    // JMH calls sun.misc.Unsafe, and Iceberg's shaded Netty fails without this option.
    arguments.add("--sun-misc-unsafe-memory-access=allow");
    // Holds unpacked native libraries, and jmh.lock, which then cannot conflict with other runs.
    arguments.add("-Djava.io.tmpdir=" + Directories.create(tempDirectory.resolve("tmp")));
    arguments.add("-Dlakemark.log=warn");
    // System properties of this JVM, such as trust stores and proxies, also apply to the engine.
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(argument -> argument.startsWith("-D") && !argument.startsWith("-Djava.io.tmpdir"))
        .forEach(arguments::add);
    StringJoiner classPath = new StringJoiner(File.pathSeparator);
    new EngineClassPath(engine, workDirectory)
        .resolve(progress)
        .forEach(jar -> classPath.add(jar.toString()));
    classPath.add(System.getProperty("java.class.path"));
    arguments.addAll(List.of("-cp", classPath.toString()));
    return arguments;
  }

  @Override
  public void sendStartSignal() {
    try {
      process.getOutputStream().write('\n');
      process.getOutputStream().flush();
    } catch (IOException _) {
      // The child has exited, which the supervisor detects.
    }
  }

  private boolean waitForExit(Duration timeout) {
    try {
      return process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return !process.isAlive();
    }
  }

  @Override
  public boolean waitForWakeUp(Duration timeout) {
    if (Uninterruptibles.tryAcquireUninterruptibly(wakeUps, timeout)) {
      wakeUps.drainPermits();
    }
    return !process.isAlive();
  }

  @Override
  public List<ChildEvent> readNewEvents() {
    return events.readNew().stream().map(ChildEvent::fromJson).toList();
  }

  @Override
  public ProcessHandle getProcessHandle() {
    return process.toHandle();
  }

  @Override
  public int getExitCode() {
    return process.exitValue();
  }

  @Override
  public void kill() {
    Subprocesses.killProcesses(process.toHandle());
    process.onExit().join();
  }

  @Override
  public void close() {
    try {
      process.getOutputStream().close();
    } catch (IOException _) {
      // The child has already exited.
    }
    if (!waitForExit(SHUTDOWN_TIMEOUT)) {
      kill();
    } else if (getExitCode() == 0) {
      onCleanExit.run();
    }
    Uninterruptibles.joinUninterruptibly(logThread, Duration.ofSeconds(2));
    redactCrashLogs();
  }

  /** Crash logs contain the JVM's options and some environment variables. */
  private void redactCrashLogs() {
    for (Path file : Directories.listChildren(logFile.resolveSibling(""))) {
      if (file.getFileName().toString().startsWith(CRASH_LOG_PREFIX)) {
        AtomicFiles.write(
            file,
            tempFile ->
                Files.writeString(
                    tempFile, Secrets.redact(new String(Files.readAllBytes(file), UTF_8))));
      }
    }
  }

  private void copyOutput(Consumer<String> echo) {
    InputStream filtered = new WakeUpFilter(process.getInputStream(), wakeUps::release);
    try (BufferedReader output = new BufferedReader(new InputStreamReader(filtered, UTF_8))) {
      try (Writer file = Files.newBufferedWriter(logFile, CREATE, APPEND)) {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
          String redacted = Secrets.redact(line);
          echo.accept(redacted);
          file.write(redacted + "\n");
          file.flush();
        }
      } catch (IOException _) {
        // Drains the output, so that the child does not block when the log cannot be written.
        output.transferTo(Writer.nullWriter());
      }
    } catch (IOException _) {
      // Killing the child closes the stream.
    }
  }
}
