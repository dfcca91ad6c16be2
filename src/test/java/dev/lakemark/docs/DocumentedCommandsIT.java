package dev.lakemark.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.lakemark.spi.ProgressListener;
import dev.lakemark.storage.azure.AzureSdk;
import dev.lakemark.storage.simulator.ServerJars;
import dev.lakemark.testing.CliRunner;
import dev.lakemark.testing.MockFileServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the documented commands in sequence, in one directory. */
@Tag("slow")
class DocumentedCommandsIT {
  @TempDir Path directory;
  @TempDir Path emptyDirectory;
  private CliRunner cli;
  private MockFileServer mockServer;

  /** The tutorial's run of two engines, for commands that take a run argument. */
  private String exampleRun = "none";

  /** The run on a simulated store, for commands that compare its request counts. */
  private String simulatedRun = "none";

  @BeforeEach
  void setUp() throws IOException, SQLException {
    // The commands resolve no host name, so they find only what the local repository has.
    AzureSdk.downloadJars();
    ServerJars.resolve(ProgressListener.SILENT);
    mockServer = new MockFileServer(emptyDirectory);
    cli = new CliRunner(directory).withOneCore().withDrivers();
    DocExampleFixtures.addFiles(cli);
    DocExampleFixtures.addAccounts(cli, mockServer.getUrl());
  }

  @AfterEach
  void tearDown() {
    mockServer.close();
  }

  @TestFactory
  Stream<DynamicTest> everyCommandInAFencedBlockWorks() {
    List<DocumentedCommand> commands = DocumentedCommand.listAll();
    assertThat(commands)
        .extracting(DocumentedCommand::getTestMode)
        .contains(DocumentedCommand.TestMode.values());
    return commands.stream()
        .map(command -> dynamicTest(command.toString(), () -> checkCommand(command)));
  }

  private void checkCommand(DocumentedCommand command) {
    String arguments = substitutePlaceholders(command.arguments());
    System.out.println(command.getTestMode() + " " + command);
    switch (command.getTestMode()) {
      case RUN -> assertSucceeds(command, reduceScale(command, arguments));
      case DRY_RUN ->
          assertThat(runCommand(command, arguments + " --dry-run").assertExitCode(0))
              .contains("dry run");
      case MOCK_CLOUD -> assertFailsAtMockServer(command, arguments);
      case MOCK_MIRROR ->
          assertFailsAtMockServer(command, arguments + " --mirror " + mockServer.getUrl());
    }
  }

  private void assertSucceeds(DocumentedCommand command, String arguments) {
    CliRunner.ProcessResult result = runCommand(command, arguments);
    if (command.hasArgument("^compare")) {
      // The times are real, so either exit code is valid.
      assertThat(result.exitCode()).as(result.output()).isIn(0, 1);
      assertThat(result.output()).contains("q06");
    } else {
      result.assertExitCode(0);
    }
    if (command.isTutorial() && command.hasArgument("engine=duckdb,spark")) {
      exampleRun = cli.findLastRun().toString();
    } else if (command.runsBenchmarks() && command.hasArgument("s3sim")) {
      simulatedRun = cli.findLastRun().toString();
    }
  }

  /** Asserts that the command reaches the mock server, which responds 404 to everything. */
  private void assertFailsAtMockServer(DocumentedCommand command, String arguments) {
    int initialRequestCount = mockServer.getRequests().size();
    CliRunner.ProcessResult result = runCommand(command, arguments);
    assertThat(mockServer.getRequests())
        .as(result.output())
        .hasSizeGreaterThan(initialRequestCount);
    assertThat(result.exitCode()).as(result.output()).isIn(1, 2);
    assertThat(result.output()).contains("404").doesNotContain("\tat ");
  }

  private CliRunner.ProcessResult runCommand(DocumentedCommand command, String arguments) {
    String program = command.program();
    if (program.endsWith("org.openjdk.jmh.Main")) {
      return cli.runStockJmh(arguments);
    }
    if (program.contains("mine.jar")) {
      String classPath =
          CliRunner.WITH_TEST_PLUGINS
              + File.pathSeparator
              + DocExampleFixtures.compileExamples(cli);
      return cli.startJava(classPath, StringUtils.substringAfterLast(program, " "), arguments)
          .await();
    }
    return cli.run(arguments);
  }

  /** Replaces placeholders, shell variables and example paths. */
  private String substitutePlaceholders(String arguments) {
    String run = arguments.contains("--metric store_") ? simulatedRun : exampleRun;
    return arguments
        .replaceAll("[\"\\[\\]]|~/", "")
        .replace("$SF", "1")
        .replace("--base base --new new", "--base duckdb --new spark")
        .replaceAll("/data/tpch\\b|data/sf=10", "data/tpch")
        .replace("/data/lake", "lake")
        .replace("/mnt/lakemark/", "")
        .replaceAll("\\b(old|new)\\.json", "RUN/jmh.json")
        .replaceAll("\\b(BASE|NEW|RUN)\\b|results/runs/\\*/", Matcher.quoteReplacement(run));
  }

  private static String reduceScale(DocumentedCommand command, String arguments) {
    String scaledArguments =
        arguments.replaceAll("\\b(sf[= ])[1-9]\\d*", "$10.01").replaceAll(" -w?i \\d+", "");
    return command.runsBenchmarks() ? scaledArguments + " -wi 0 -i 1" : scaledArguments;
  }
}
