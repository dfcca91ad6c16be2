package dev.lakemark.report.chart;

import static dev.lakemark.result.TestExecutions.asWarmup;
import static dev.lakemark.result.TestExecutions.createFailed;
import static dev.lakemark.result.TestExecutions.createPassed;
import static dev.lakemark.result.TestExecutions.createQueryExecutions;
import static dev.lakemark.result.TestExecutions.createRun;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.lakemark.report.SimulatedRuns;
import dev.lakemark.result.Execution;
import dev.lakemark.result.InvocationDirectory;
import dev.lakemark.result.Run;
import dev.lakemark.result.Status;
import dev.lakemark.result.TestExecutions;
import dev.lakemark.result.store.ResultImporter;
import dev.lakemark.result.store.ResultStore;
import dev.lakemark.result.store.RunFilter;
import dev.lakemark.spi.LakemarkException;
import dev.lakemark.testing.TestPrerequisites;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunChartsTest {
  private static final int FIRST_COLOR = 0xFF0072B2;

  @TempDir Path dir;

  @Test
  void writesOneChartPerSuiteBenchmarkAndScale() throws IOException {
    List<Execution> executions =
        new ArrayList<>(List.of(createPassed(createRun("a", "load", ""), "load", 0, 0)));
    IntStream.range(0, 6)
        .forEach(i -> executions.addAll(createQueryExecutions(createRun("e" + i), 103)));
    List<Path> charts = Plotter.writeInvocationCharts(new InvocationDirectory(dir), executions);
    assertThat(charts)
        .containsExactly(dir.resolve("tpch-load-sf1.png"), dir.resolve("tpch-analytical-sf1.png"));
    assertThat(ImageIO.read(charts.get(1).toFile()).getWidth()).isBetween(1000, 1800);
  }

  @Test
  void barAreaFollowsMedianAndFailedStepHasNoBar() throws IOException {
    Run run = createRun("a");
    Execution tall = createPassed(run, "q01", 0, 100);
    Execution half = createPassed(run, "q02", 0, 50);
    double singleBarArea =
        measureBarArea(List.of(tall, half, asWarmup(createFailed(run, "q02", Status.WRONG, ""))));
    assertThat(measureBarArea(List.of(tall, half)) / singleBarArea)
        .isCloseTo(1.5, withinPercentage(3));
    assertThat(measureBarArea(List.of(createFailed(run, "q01", Status.ERROR, "")))).isLessThan(300);
  }

  @Test
  void simulatedRunIsItsOwnSeriesAndNamesItsProfile() {
    Execution real = createPassed(createRun("duckdb"), "q01", 0, 10);
    Execution simulated =
        SimulatedRuns.createExecution(SimulatedRuns.createRun("later", "lake"), "q01", 1, "");
    for (Execution execution : List.of(real, simulated)) {
      new ResultImporter(dir)
          .importResults(TestExecutions.appendToJournal(dir, List.of(execution)));
    }

    Chart chart = new Plotter(new ResultStore(dir), new RunFilter(Map.of())).plotResults().chart();

    assertThat(chart.legend().names())
        .containsExactly("duckdb 1.5 on lake", "duckdb 1.5 on lake (simulated store)");
    assertThat(chart.footnotes()).anyMatch(text -> text.contains("simulated (s3-standard)"));
    assertThat(TestExecutions.readStoredRuns(dir))
        .extracting(record -> record.otherColumns().get("store_profile"))
        .containsExactly(null, "s3-standard");
  }

  @Test
  void missingFontsGiveOneLineError() throws Exception {
    Path noFonts = Files.writeString(dir.resolve("fonts.conf"), "<fontconfig></fontconfig>");
    TestPrerequisites.assumeAvailable(
        System.getProperty("os.name").equals("Linux"), "fonts come from fontconfig on Linux");
    ProcessBuilder child =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Duser.home=" + dir,
            "-cp",
            System.getProperty("java.class.path"),
            getClass().getName(),
            dir.toString());
    child.environment().put("FONTCONFIG_FILE", noFonts.toString());
    String output = new String(child.start().getInputStream().readAllBytes(), UTF_8);
    assertThat(output).startsWith("Cannot draw charts").hasLineCount(1);
  }

  public static void main(String[] args) {
    try {
      Plotter.writeInvocationCharts(
          new InvocationDirectory(Path.of(args[0])), createQueryExecutions(createRun("a"), 1));
    } catch (LakemarkException e) {
      System.out.println(e.getMessage());
    }
  }

  private double measureBarArea(List<Execution> executions) throws IOException {
    BufferedImage image =
        ImageIO.read(
            Plotter.writeInvocationCharts(new InvocationDirectory(dir), executions)
                .get(0)
                .toFile());
    int[] pixels =
        image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
    return (double) Arrays.stream(pixels).filter(pixel -> pixel == FIRST_COLOR).count();
  }
}
