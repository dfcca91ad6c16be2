package dev.lakemark.plan;

import dev.lakemark.cli.option.RunCommandOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;

/** Plans command lines without running them. */
final class TestPlans {
  private TestPlans() {}

  /**
   * {@code DIR} in {@code arguments} stands for {@code directory}, which holds the work directory.
   */
  static Plan createPlan(Path directory, String arguments) {
    RunCommandOptions options = new RunCommandOptions();
    String line = arguments + " --work-dir DIR/work";
    List<String> jmhArguments =
        new CommandLine(options)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setUnmatchedArgumentsAllowed(true)
            .parseArgs(line.replace("DIR", directory.toString()).split(" "))
            .unmatched();
    return Plan.of(options.toRequest(JmhArguments.parse(jmhArguments, Set.of())));
  }
}
