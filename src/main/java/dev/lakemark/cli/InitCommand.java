package dev.lakemark.cli;

import dev.lakemark.admin.SuiteFileWriter;
import dev.lakemark.admin.TableFinder;
import dev.lakemark.cli.option.WorkDirectoryOption;
import dev.lakemark.config.RunOptions;
import dev.lakemark.dataset.custom.SourceSession;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.storage.Location;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "lakemark init",
    description = "Finds the tables at a path, and writes a suite file and a first query for them.")
final class InitCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "PATH",
      description = "A table, or a directory of tables, on this machine or in an object store.")
  String path = "";

  @Option(names = "--output", paramLabel = "FILE", description = "The suite file (suite.yml).")
  Path output = Path.of("suite.yml");

  @Mixin WorkDirectoryOption workDirectoryOption;

  @Override
  public Integer call() {
    if (!output.getFileName().toString().matches("(?i)[a-z][\\w-]{0,59}\\.ya?ml")) {
      throw new UsageException(
          "--output names the suite, so it must be a name such as shop.yml, but is \"%s\"."
              .formatted(output));
    }
    Path workDirectory = workDirectoryOption.getDirectory();
    RunOptions options = RunOptions.inWorkDir(workDirectory, workDirectory);
    SuiteFileWriter writer = new SuiteFileWriter(output, options);
    var tables = TableFinder.findTables(Location.of(path));
    try (SourceSession session = new SourceSession(options, new ConsoleProgress())) {
      for (SuiteFileWriter.Entry entry : writer.writeSuite(tables, session.getContext())) {
        String status = entry.firstQuery().isPresent() ? "" : "left out. ";
        System.out.println(entry.name() + ": " + status + entry.description());
      }
    }
    System.out.printf(
        "Wrote %s and %s. Run them with:%n  lakemark --suite %s -p catalog=source -p engine=duckdb,spark%n",
        output, RunSummaryPrinter.formatPath(writer.getQueryFile()), output);
    return 0;
  }
}
