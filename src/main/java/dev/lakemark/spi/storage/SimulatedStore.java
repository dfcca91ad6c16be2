package dev.lakemark.spi.storage;

import java.util.List;
import java.util.Optional;

/**
 * An S3 endpoint on loopback, in a process that starts on first use. It delays and records requests
 * only while a timed step is active.
 */
public interface SimulatedStore extends AutoCloseable {
  SimulatedStoreConfig getConfig();

  /** Starts the server if necessary, without waiting until it listens. */
  void start();

  /** Returns why the server has exited, unless it is running, was never started or was closed. */
  Optional<String> findFailure();

  /** Starts the server if necessary, and returns the settings of an engine's client. */
  S3Config getEngineS3Config();

  /**
   * Like {@link #getEngineS3Config}, for the embedded catalog. Its reads are neither delayed nor
   * recorded, since a catalog can cache its immutable metadata files.
   */
  S3Config getCatalogS3Config();

  /** Marks a step as active. Steps may overlap. Makes no system call. */
  void beginStep();

  void endStep();

  /** Returns whether an engine's request is in flight, recorded or not. Makes no system call. */
  boolean hasPendingRequests();

  /** Blocks for one catalog round trip and records it, if a step is active. */
  void simulateCatalogCall(String operation);

  /** Waits for requests in flight, and returns those recorded since the previous call, by start. */
  List<StoreRequest> drainRequests();

  /** Returns the server's process, or empty if it is not running. */
  Optional<ProcessHandle> findProcess();

  /** Stops the server. The next use starts another. */
  @Override
  void close();
}
