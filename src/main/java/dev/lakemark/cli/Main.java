package dev.lakemark.cli;

import dev.lakemark.config.EnvironmentFlags;
import dev.lakemark.config.ErrorMessages;
import dev.lakemark.config.NativeEncoding;
import dev.lakemark.launch.ChildJvm;
import dev.lakemark.launch.aot.ParentRelauncher;
import dev.lakemark.runtime.EnvironmentFile;
import dev.lakemark.runtime.SecretProperties;
import dev.lakemark.spi.UsageException;
import dev.lakemark.spi.config.KnownNames;
import dev.lakemark.spi.config.Secrets;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.nio.file.InvalidPathException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Dispatches to a command, and maps any failure to a one-line message and an exit code. */
public final class Main {
  private Main() {}

  /** Only the selected command is instantiated, since picocli's reflection slows start-up. */
  private static Callable<Integer> createCommand(List<String> arguments) {
    return switch (arguments.isEmpty() ? "" : arguments.getFirst()) {
      case "init" -> new InitCommand();
      case "generate" -> new GenerateCommand();
      case "report" -> new ReportCommand();
      case "convert" -> new ConvertCommand();
      case "export" -> new ExportCommand();
      case "compare" -> new CompareCommand();
      case "history" -> new HistoryCommand();
      case "plot" -> new PlotCommand();
      case "sql" -> new SqlCommand();
      case "doctor" -> new DoctorCommand();
      case "clean" -> new CleanCommand();
      case "answers" -> new AnswersCommand();
      default -> new RunCommand();
    };
  }

  public static void main(String[] arguments) {
    System.setProperty(ChildJvm.NATIVE_REFLECTION_PROPERTY, "true");
    Callable<Integer> command = createCommand(List.of(arguments));
    if (startsRun(command, List.of(arguments))) {
      ParentRelauncher.relaunch(Main.class);
    }
    System.setProperty("java.awt.headless", "true");
    suppressUnsafeWarning();
    Secrets.redactStandardStreams();
    int exitCode;
    try {
      exitCode = runCommand(command, List.of(arguments));
    } catch (UsageException | InvalidPathException e) {
      exitCode = reportFailure(e, 2);
    } catch (Exception | OutOfMemoryError e) {
      exitCode = reportFailure(e, 1);
    }
    System.out.flush();
    ParentRelauncher.deleteRecordingFile();
    System.exit(exitCode);
  }

  /** For other commands, help and lists, starting another JVM costs more than its cache saves. */
  private static boolean startsRun(Callable<Integer> command, List<String> arguments) {
    return Collections.disjoint(arguments, List.of("-h", "--help", "--version", "-l", "-lp"))
        && command instanceof RunCommand;
  }

  /**
   * JMH calls {@code sun.misc.Unsafe}, for which the JVM prints a warning once. A manifest cannot
   * pass {@code --sun-misc-unsafe-memory-access=allow}, so the warning is marked as printed.
   */
  private static void suppressUnsafeWarning() {
    try {
      Field warned = Class.forName("sun.misc.Unsafe").getDeclaredField("memoryAccessWarned");
      warned.setAccessible(true);
      warned.setBoolean(null, true);
    } catch (ReflectiveOperationException | InaccessibleObjectException _) {
      // The warning is printed.
    }
  }

  private static int runCommand(Callable<Integer> command, List<String> arguments)
      throws Exception {
    NativeEncoding.checkDecodable(arguments);
    SecretProperties.setSystemProperties();
    CommandLine commandLine = new CommandLine(command);
    // Otherwise JMH's options, such as -wi, would be parsed as clustered short options.
    commandLine.setPosixClusteredShortOptionsAllowed(false).setExpandAtFiles(false);
    commandLine.setUsageHelpWidth(100).setCaseInsensitiveEnumValuesAllowed(true);
    CommandSpec spec = commandLine.getCommandSpec();
    spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
    spec.addOption(
        OptionSpec.builder("--version").versionHelp(true).description("Show the version.").build());
    int firstOption = command instanceof RunCommand ? 0 : 1;
    ParseResult parsed =
        parseArguments(commandLine, arguments.subList(firstOption, arguments.size()));
    if (parsed.isUsageHelpRequested()) {
      commandLine.usage(System.out);
      return 0;
    }
    if (parsed.isVersionHelpRequested()) {
      System.out.println("Lakemark " + EnvironmentFile.getLakemarkVersion());
      return 0;
    }
    return command.call();
  }

  private static ParseResult parseArguments(CommandLine commandLine, List<String> arguments) {
    try {
      return commandLine.parseArgs(arguments.toArray(String[]::new));
    } catch (UnmatchedArgumentException e) {
      var options = commandLine.getCommandSpec().optionsMap().keySet();
      throw KnownNames.createUnknownNameException("option", e.getUnmatched().getFirst(), options);
    } catch (ParameterException e) {
      throw new UsageException(e.getMessage() + ".", e);
    }
  }

  private static int reportFailure(Throwable failure, int exitCode) {
    System.err.println(ErrorMessages.format(failure));
    try {
      if (EnvironmentFlags.isEnabled("LAKEMARK_DEBUG")) {
        failure.printStackTrace();
      }
    } catch (UsageException invalidFlag) {
      System.err.println(ErrorMessages.format(invalidFlag));
    }
    return exitCode;
  }
}
