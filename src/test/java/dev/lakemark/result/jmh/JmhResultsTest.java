package dev.lakemark.result.jmh;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakemark.plan.JmhArguments;
import dev.lakemark.spi.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.openjdk.jmh.results.format.ResultFormatType;

class JmhResultsTest {
  @ParameterizedTest
  @EnumSource(ResultFormatType.class)
  void resultFileReplacesOnlyJmhOutput(ResultFormatType format, @TempDir Path directory)
      throws IOException {
    Path file = directory.resolve("out");
    List<String> arguments = List.of("-rff", file.toString());
    JmhResults.write(List.of(), format, file);
    JmhArguments.parse(arguments, Set.of());
    Files.writeString(file, "run_id,engine\n");

    assertThatThrownBy(() -> JmhArguments.parse(arguments, Set.of()))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("is not a JMH result file");
  }
}
