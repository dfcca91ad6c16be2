package dev.lakemark.engine.spark;

import static dev.lakemark.engine.spark.dialect.HadoopStorageSettings.HADOOP_PREFIX;

import dev.lakemark.engine.spark.cluster.ExecutorMonitor;
import dev.lakemark.spi.engine.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;

/** Sessions of the Spark in this JVM. */
final class LocalTransport implements SparkTransport {

  private final SparkSession rootSession;
  private final Optional<ExecutorMonitor> monitor;
  private final SparkPlanListener planListener;
  private final Configuration hadoopConf;
  private final Configuration originalHadoopConf;
  private final List<Consumer<SparkSession>> sessionActions = new CopyOnWriteArrayList<>();
  private final List<LocalSession> sessions = new CopyOnWriteArrayList<>();

  LocalTransport(
      SparkSession rootSession,
      Map<String, String> settings,
      Optional<ExecutorMonitor> monitor,
      SparkPlanListener planListener) {
    this.planListener = planListener;
    this.monitor = monitor;
    this.rootSession = rootSession;
    hadoopConf = rootSession.sparkContext().hadoopConfiguration();
    originalHadoopConf = new Configuration(hadoopConf);
    addSettings(settings);
  }

  /** Applies {@code settings} to the open sessions, and to later ones. */
  void addSettings(Map<String, String> settings) {
    Map<String, String> sessionSettings = new HashMap<>();
    settings.forEach((key, value) -> {
      if (rootSession.sparkContext().conf().contains(key)) {
        return; // The engine file takes precedence.
      }
      if (key.startsWith(HADOOP_PREFIX)) {
        hadoopConf.set(key.substring(HADOOP_PREFIX.length()), value);
      } else {
        sessionSettings.put(key, value);
      }
    });
    configureSessions(spark -> sessionSettings.forEach(spark.conf()::set));
  }

  /** Applies {@code action} to the open sessions, and to later ones. */
  void configureSessions(Consumer<SparkSession> action) {
    sessions.forEach(session -> session.configure(action));
    sessionActions.add(action);
  }

  @Override
  public Session openSession() {
    LocalSession session = new LocalSession(rootSession.newSession(), planListener);
    sessions.add(session);
    sessionActions.forEach(session::configure);
    return monitor.map(present -> present.guardSession(session, this::cancel)).orElse(session);
  }

  /** Returns the session that was opened first, unless the executors are in other processes. */
  Optional<LocalSession> findLocalModeSession() {
    return monitor.isEmpty() ? Optional.of(sessions.getFirst()) : Optional.empty();
  }

  @Override
  public boolean isBroken() {
    return monitor.filter(ExecutorMonitor::hasLostExecutor).isPresent();
  }

  @Override
  public void cancel() {
    sessions.forEach(LocalSession::cancel);
  }

  @Override
  public void close() {
    DeltaLog.clearCache();
    rootSession.catalog().clearCache();
    hadoopConf.clear();
    originalHadoopConf.forEach(entry -> hadoopConf.set(entry.getKey(), entry.getValue()));
    try {
      // Hadoop caches one file system per bucket, with the credentials that it was opened with.
      FileSystem.closeAll();
      for (LocalSession session : sessions) {
        session.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot close Spark's connections", e);
    }
  }
}
