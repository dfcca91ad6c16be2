package dev.lakemark.report.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonArray;
import dev.lakemark.io.AtomicFiles;
import dev.lakemark.io.Json;
import dev.lakemark.spi.UsageException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BencherExportTest {
  @TempDir Path directory;

  @Test
  void namesIncludeParametersAndBoundsAreNumbers() {
    assertThat(
            exportJson(
                """
                [{"benchmark": "A.q01", "jvmArgs": ["-Dkey=x"], "params": {"sf": "1", "engine": "a"},
                  "primaryMetric": {"score": 2.5, "scoreError": "NaN", "scoreConfidence": ["NaN", "NaN"]},
                  "secondaryMetrics": {"cpu": {"score": "NaN"}}},
                 {"benchmark": "A.q01", "params": {"sf": "1", "engine": "b"},
                  "primaryMetric": {"score": 2, "scoreError": 1, "scoreConfidence": [1, 3]}}]
                """))
        .isEqualTo(
            Json.parse(
                """
                [{"benchmark": "A.q01[engine=a,sf=1]", "secondaryMetrics": {},
                  "primaryMetric": {"score": 2.5, "scoreError": 0, "scoreConfidence": [2.5, 2.5]}},
                 {"benchmark": "A.q01[engine=b,sf=1]", "secondaryMetrics": {},
                  "primaryMetric": {"score": 2, "scoreError": 1, "scoreConfidence": [1, 3]}}]
                """,
                JsonArray.class));
  }

  @Test
  void nameIncludesProfileOfSimulatedStore() {
    JsonArray exported =
        exportJson(
            """
            [{"benchmark": "A.q01", "params": {"catalog": "my.yml"}, "primaryMetric": {"score": 1},
              "secondaryMetrics": {"simulated_store": {"score": 1, "scoreUnit": "s3-express"}}}]
            """);
    assertThat(exported.get(0).getAsJsonObject().get("benchmark").getAsString())
        .isEqualTo("A.q01[catalog=my.yml,simulated_store=s3-express]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[]", "{}", "[1]", "[null]", "[{}]", "[{\"benchmark\": "})
  void invalidJmhJsonIsRejected(String text) {
    assertThatThrownBy(() -> exportJson(text)).isInstanceOf(UsageException.class);
  }

  @Test
  void replacesOnlyAnEarlierExport() {
    String input = "[{\"benchmark\": \"A.q01\", \"primaryMetric\": {\"score\": 1}}]";
    assertThat(exportJson(input)).isEqualTo(exportJson(input));
    AtomicFiles.writeString(directory.resolve("out.json"), input);

    assertThatThrownBy(() -> exportJson(input)).hasMessageContaining("is not an earlier export");
  }

  private JsonArray exportJson(String text) {
    AtomicFiles.writeString(directory.resolve("in.json"), text);
    BencherExport.write(directory.resolve("in.json"), directory.resolve("out.json"));
    return Json.read(directory.resolve("out.json"), JsonArray.class);
  }
}
