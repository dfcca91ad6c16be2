package dev.lakemark.storage.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakemark.io.Json;
import dev.lakemark.io.TempDirectory;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The server's process. It runs until its standard input closes; see {@link ServerProcess}. */
final class ServerMain {
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

  private ServerMain() {}

  public static void main(String[] args) {
    int exitCode = 0;
    try {
      BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      String firstLine = commands.readLine();
      if (firstLine != null) {
        serve(Json.parse(firstLine, ServerSettings.class), commands);
      }
    } catch (Throwable e) {
      // Jetty's threads would keep the process alive after an uncaught error.
      Throwable cause = ExceptionUtils.getRootCause(e);
      System.err.println(cause.equals(e) ? e.toString() : e.getMessage() + ": " + cause);
      exitCode = 1;
    }
    Runtime.getRuntime().halt(exitCode);
  }

  /** The owner may be dead, so nothing else would end a server that hangs while it stops. */
  private static void haltAfterTimeout() {
    Clocks.sleepUntil(System.nanoTime() + STOP_TIMEOUT.toNanos());
    Runtime.getRuntime().halt(1);
  }

  private static void serve(ServerSettings settings, BufferedReader commands) throws Exception {
    DataOutputStream responses =
        new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    try (BucketLease _ = BucketLease.acquire(settings);
        TempDirectory temp = TempDirectory.createIn(settings.workDirectory());
        RequestRecorder recorder = new RequestRecorder(temp.getPath().resolve("requests"))) {
      Path counterFile = temp.getPath().resolve("step-counter");
      try (S3Server server =
          S3Server.start(settings, StepCounter.createFile(counterFile), recorder)) {
        responses.writeUTF(Json.toLine(new ServerSettings.Ready(server.getPort(), counterFile)));
        responses.flush();
        while (commands.readLine() != null) {
          recorder.drainTo(responses);
          responses.flush();
        }
        Thread.ofPlatform().daemon().start(ServerMain::haltAfterTimeout);
      }
    }
  }
}
