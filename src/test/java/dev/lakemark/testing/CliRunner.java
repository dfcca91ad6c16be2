package dev.lakemark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Directories;
import dev.lakemark.io.Json;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.file.PathUtils;

/** Runs the built jar as a subprocess in a working directory. */
public final class CliRunner {
  public static final String JAR = Path.of("target/benchmarks.jar").toAbsolutePath().toString();

  /** With -Dunpackaged, Maven's output directories replace the jar, which is slow to build. */
  public static final String WITH_TEST_PLUGINS =
      Boolean.getBoolean("unpackaged")
          ? System.getProperty("java.class.path")
          : JAR + File.pathSeparator + Path.of("target/test-classes").toAbsolutePath();

  /**
   * No test runs long enough to benefit from the optimizing compiler. Without it, the code cache
   * defaults to 48 MiB, at which the JVM evicts compiled code of Spark.
   */
  private static final List<String> DEFAULT_JVM_OPTIONS =
      List.of("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m");

  private final Path directory;
  private final List<String> jvmOptions = new ArrayList<>(DEFAULT_JVM_OPTIONS);
  private final Map<String, String> environment = new HashMap<>();
  private int processCount;

  public CliRunner(Path directory) {
    this.directory = directory;
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
  }

  /**
   * Starts with a copy of the suite's SF 0.01 data, which is generated once for all tests, and with
   * the drivers of {@link TestCache}.
   */
  public CliRunner withData(String suite) {
    return withDrivers().withDataOnly(suite);
  }

  /** Starts with the drivers of {@link TestCache}. */
  public CliRunner withDrivers() {
    TestCache.linkDrivers(resolvePath("work"));
    return this;
  }

  /** Like {@link #withData}, but Lakemark has to fetch and unpack the drivers. */
  public CliRunner withDataOnly(String suite) {
    try {
      Path copy = Directories.create(resolvePath("work/data/" + suite + "/sf0.01"));
      PathUtils.copyDirectory(SharedTestData.getDataset(suite).getDirectory(), copy);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Writes the suite file {@code lineitem.yml}, which has TPC-H's lineitem at SF 0.01 and its Q6.
   * Spark takes seconds to load each table, however small.
   */
  public CliRunner withLineitemSuite() {
    withDrivers();
    // The import loads DuckDB in the parent. The jar's manifest allows that only for java -jar.
    withJvmOptions("--enable-native-access=ALL-UNNAMED");
    Path table = SharedTestData.getDataset("tpch").getDirectory().resolve("lineitem");
    return writeFile("lineitem.yml", "tables:\n  lineitem: " + table + "\nqueries: sql")
        .writeFile(
            "sql/q06.sql",
            """
            select sum(l_extendedprice * l_discount) as revenue from lineitem
            where l_shipdate >= date '1994-01-01' and l_shipdate < date '1995-01-01'
              and l_discount between 0.05 and 0.07 and l_quantity < 24
            """);
  }

  /** Keeps the cached expected results in {@code sharedDirectory}, so that tests share them. */
  public CliRunner withAnswerCache(Path sharedDirectory) {
    try {
      Path link = Directories.create(resolvePath("work")).resolve("answers");
      Files.createSymbolicLink(link, sharedDirectory);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds options for every JVM. Setting the variable JAVA_TOOL_OPTIONS replaces all of them. */
  public CliRunner withJvmOptions(String options) {
    jvmOptions.add(options);
    return this;
  }

  /**
   * Makes every JVM use one core. At SF 0.01, DuckDB's second thread mostly spins, which adds 10 to
   * 35% of CPU time. Tests that depend on parallel execution or on CPU telemetry must not call
   * this.
   */
  public CliRunner withOneCore() {
    return withJvmOptions("-XX:ActiveProcessorCount=1");
  }

  public CliRunner withVariable(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public Path resolvePath(String relative) {
    return directory.resolve(relative);
  }

  public CliRunner writeFile(String relative, String text) {
    AtomicFiles.writeString(resolvePath(relative), text);
    return this;
  }

  /** Runs the CLI with space-separated {@code arguments}. */
  public ProcessResult run(String arguments) {
    return start(arguments).await();
  }

  public RunningProcess start(String arguments) {
    return startJava(WITH_TEST_PLUGINS, "dev.lakemark.cli.Main", arguments);
  }

  public ProcessResult runStockJmh(String arguments) {
    // Maven's other tests, or a developer's own JMH run, may hold jmh.lock.
    return startJava(WITH_TEST_PLUGINS, "-Djmh.ignoreLock=true org.openjdk.jmh.Main", arguments)
        .await();
  }

  public RunningProcess startJava(String classPath, String main, String arguments) {
    List<String> all = new ArrayList<>(List.of("-cp", classPath));
    all.addAll(List.of((main + " " + arguments).strip().split(" +")));
    return startJava(all);
  }

  public RunningProcess startJava(List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(arguments);
    Path output = resolvePath("output-" + processCount++ + ".txt");
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    List<String> options = new ArrayList<>(jvmOptions);
    options.addAll(TestCache.getArchiveOptions(arguments));
    builder.environment().put("JAVA_TOOL_OPTIONS", String.join(" ", options));
    builder.environment().putAll(environment);
    try {
      return new RunningProcess(
          builder.redirectErrorStream(true).redirectOutput(output.toFile()).start(), output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<Map<String, String>> readCsv(String name) {
    CSVFormat format = CSVFormat.DEFAULT.builder().setHeader().get();
    try (CSVParser parser =
        CSVParser.parse(resolvePath("results/" + name), StandardCharsets.UTF_8, format)) {
      return parser.stream().map(CSVRecord::toMap).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the given columns of each row of time.csv, joined by spaces. */
  public List<String> readTimeCsv(String... columns) {
    return readCsv("time.csv").stream()
        .map(row -> String.join(" ", List.of(columns).stream().map(row::get).toList()).strip())
        .toList();
  }

  public List<Path> listRunDirectories() {
    return Directories.listChildren(resolvePath("results/runs")).stream()
        .filter(Files::isDirectory)
        .toList();
  }

  public Path findLastRun() {
    return listRunDirectories().stream()
        .max(Comparator.comparingLong(run -> run.resolve("journal.jsonl").toFile().lastModified()))
        .orElseThrow();
  }

  public static List<JsonObject> readJmhResults(Path jmhJson) {
    return Json.read(jmhJson, JsonArray.class).asList().stream()
        .map(JsonElement::getAsJsonObject)
        .toList();
  }

  /** Returns the method and engine of each score: {@code q01 duckdb}. */
  public static List<String> readScoredBenchmarks(Path jmhJson) {
    return readJmhResults(jmhJson).stream()
        .map(score ->
            score.get("benchmark").getAsString().replaceAll(".*\\.", "")
                + " "
                + score.getAsJsonObject("params").get("engine").getAsString())
        .toList();
  }

  /** Waits until some run's journal contains the text. */
  public void awaitJournal(String text) {
    waitUntil(() ->
        listRunDirectories().stream()
            .map(run -> run.resolve("journal.jsonl"))
            .anyMatch(journal -> Files.exists(journal) && readFile(journal).contains(text)));
  }

  public static void waitUntil(BooleanSupplier condition) {
    long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime()).as("waited two minutes").isLessThan(deadline);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
  }

  public static String readFile(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public record RunningProcess(Process process, Path output) {
    public ProcessResult await() {
      try {
        process.onExit().orTimeout(6, TimeUnit.MINUTES).join();
      } finally {
        process.destroyForcibly();
      }
      return new ProcessResult(
          process.exitValue(),
          readFile(output).replaceAll("(?m)^Picked up JAVA_TOOL_OPTIONS.*\\R", ""));
    }
  }

  public record ProcessResult(int exitCode, String output) {
    /** Asserts the exit code and that there is no stack trace, and returns the output. */
    public String assertExitCode(int expected) {
      assertThat(exitCode).as(output).isEqualTo(expected);
      assertThat(output).doesNotContain("\tat ");
      return output;
    }
  }
}
