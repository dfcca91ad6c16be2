package dev.lakemark.result;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakemark.result.StatementRecord.Scope;
import dev.lakemark.spi.storage.StoreRequest;
import dev.lakemark.spi.storage.StoreRequest.FileKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreRequestLogTest {
  private static final long START_MICROS = 1_800_000_000_000_000L;

  private final Random random = new Random(1);
  private InvocationDirectory directory;
  private Path file;

  @BeforeEach
  void setUp(@TempDir Path path) {
    directory = new InvocationDirectory(path);
    file = path.resolve("requests.jsonl");
  }

  @Test
  void logsAreReadAsTheyWereWritten() {
    List<StoreRequestLog> logs = List.of(createLog(0), createLog(1), createLog(200));

    logs.forEach(log -> log.appendTo(directory));

    assertThat(StoreRequestLog.read(directory)).isEqualTo(logs);
  }

  @Test
  void lineIsBoundedAndKeepsTheTotalCount() throws IOException {
    createLog(50_000).appendTo(directory);

    StoreRequestLog log = StoreRequestLog.read(directory).getFirst();
    assertThat(log.requests()).hasSize(StoreRequestLog.MAX_REQUEST_COUNT);
    assertThat(log.requestCount()).isEqualTo(50_000);
    assertThat(Files.size(file)).isLessThan(60L * StoreRequestLog.MAX_REQUEST_COUNT);
  }

  @Test
  void missingFileHasNoLogs() {
    assertThat(StoreRequestLog.read(directory)).isEmpty();
  }

  @Test
  void truncatedLineIsSkippedBeforeAndAfterTheNextAppend() throws IOException {
    StoreRequestLog log = createLog(3);
    log.appendTo(directory);
    Files.writeString(file, Files.readString(file).substring(0, 150), APPEND);
    assertThat(StoreRequestLog.read(directory)).containsExactly(log);

    log.appendTo(directory);
    assertThat(StoreRequestLog.read(directory)).containsExactly(log, log);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ".+ | null",
        ".+ | {}",
        ".+ | [1]",
        "A 0 | A 7",
        "A 0 | B 0",
        "\\s[01]\"] | \"]",
        "\"requests\":\\[ | \"requests\":[null,",
        "\"keys\":\\[ | \"keys\":[null,",
        "\"start_us\":\\d+ | \"start_us\":\"x\""
      })
  void damagedLineIsSkipped(String pattern, String replacement) throws IOException {
    StoreRequestLog log = createLog(1);
    log.appendTo(directory);
    Files.writeString(file, Files.readString(file).replaceFirst(pattern, replacement));

    log.appendTo(directory);

    assertThat(StoreRequestLog.read(directory)).containsExactly(log);
  }

  private StoreRequestLog createLog(int requestCount) {
    List<StoreRequest> requests = Stream.generate(this::createRequest).limit(requestCount).toList();
    Scope scope = new Scope("queries", 2, "");
    return new StoreRequestLog(
        "run", "q01", scope, START_MICROS, START_MICROS + 2_000_000, requestCount, requests);
  }

  private StoreRequest createRequest() {
    long start = START_MICROS + random.nextInt(1_000_000);
    return new StoreRequest(
        random.nextBoolean() ? StoreRequest.Type.GET : StoreRequest.Type.CATALOG,
        "tpch/a \"b\"\n/ü" + random.nextInt(20) + ".parquet",
        random.nextBoolean() ? FileKind.DATA : FileKind.METADATA,
        start,
        start + random.nextInt(1000),
        start + 1000 + random.nextInt(1000),
        random.nextInt(1 << 20),
        random.nextBoolean() ? 206 : 503,
        random.nextBoolean());
  }
}
