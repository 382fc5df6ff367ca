package io.ttcensus.agent.cli;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.Heap;
import io.ttcensus.agent.io.ListenAddress;
import io.ttcensus.agent.io.Release;
import io.ttcensus.agent.io.Signals;
import io.ttcensus.agent.source.remote.AgentClient;
import io.ttcensus.bindings.posix.Signal;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. */
@Command(
        name = "ttcensus",
        description = "Times each descriptor submitted to a Tenstorrent card, and serves the census to Prometheus.",
        mixinStandardHelpOptions = true,
        usageHelpWidth = 100,
        sortOptions = false,
        scope = ScopeType.INHERIT,
        footer = {"", "Exit status: 0 done, 1 a check failed, 2 bad usage or input, or no result."})
public final class Main {
    static final int CHECK_FAILED = 1;
    static final int BAD_INPUT = 2;

    /** The unit restarts the agent after any status but {@link #BAD_INPUT}. */
    static final int SERVICE_DIED = 3;

    /** What the process exits with in place of {@link #BAD_INPUT}. It is set ahead, since memory may have run out by then. */
    static volatile int errorStatus = BAD_INPUT;

    private Main() {}

    public static void main(String[] arguments) {
        int status = BAD_INPUT;
        try {
            if (takesAProgram(arguments)) {
                // The JVM would exit with 130, after which a shell's loop goes on.
                Signals.handle(List.of(Signal.INT), Signal::raise);
            }
            status = run(Console.system(), arguments);
        } catch (OutOfMemoryError e) {
            Console.system().say(Heap.shortage(e));
        } catch (RuntimeException | Error e) {
            Thread.currentThread().getThreadGroup().uncaughtException(Thread.currentThread(), e);
        } finally {
            // A JVM that cannot start exits with 1 too, so the launcher may ask for another status for a failed check.
            System.exit(
                    switch (status) {
                        case CHECK_FAILED -> Integer.getInteger("ttcensus.checkFailed", CHECK_FAILED);
                        case BAD_INPUT -> errorStatus;
                        default -> status;
                    });
        }
    }

    /** Returns the exit status. */
    public static int run(Console given, String... arguments) {
        Console console = arguments.length > 0 && arguments[0].equals("doctor") ? given.withServiceSettings() : given;
        CommandLine line = new CommandLine(new Main());
        line.getCommandSpec().version("ttcensus " + Release.version());
        for (Subcommand command : commandsFor(arguments.length == 0 ? "" : arguments[0])) {
            command.console = console;

            line.addSubcommand(new CommandLine(command).setStopAtPositional(takesAProgram(arguments)));
        }
        line.registerConverter(Duration.class, Converters::duration)
                .registerConverter(ListenAddress.class, Converters::address)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExitCodeExceptionMapper(_ -> BAD_INPUT)
                .setExpandAtFiles(false)
                .setDefaultValueProvider(argument -> ServeOptions.fromEnvironment(console, argument))
                .setOut(console.out())
                .setErr(console.err())
                .setParameterExceptionHandler((wrong, _) -> refuse(console, explain(wrong, console)))
                .setExecutionExceptionHandler((thrown, _, _) -> switch (thrown) {
                    case BadInputException bad -> refuse(console, String.valueOf(bad.getMessage()));
                    case InvalidPathException path ->
                        refuse(
                                console,
                                path.getInput()
                                        + " is not a valid path in this locale: use a UTF-8 locale, or rename it");
                    default -> throw thrown;
                });
        if (arguments.length == 0) {
            line.usage(console.err());
            return BAD_INPUT;
        }
        // Passwords are removed here, before any message or result can quote an address.
        int status = line.execute(
                takesAProgram(arguments)
                        ? arguments
                        : Stream.of(arguments)
                                .map(AgentClient::withoutCredentials)
                                .toArray(String[]::new));
        console.err().flush();
        // A closed pipe, as with "| head", is not an error.
        return console.out().checkError() && !Console.leadsTo(1, "pipe:.*")
                ? refuse(
                        console,
                        "cannot write the results: check that standard output is open and its disk is not full")
                : status;
    }

    private static boolean takesAProgram(String... arguments) {
        return arguments.length > 0 && List.of("run", "ladder").contains(arguments[0]);
    }

    /** Inspecting every command is a large part of start-up, and only the general help and completion need them all. */
    private static List<Subcommand> commandsFor(String name) {
        List<Subcommand> all = List.of(
                new DemoCommand(),
                new ServeCommand(),
                new ReportCommand(),
                new HistoryCommand(),
                new TopCommand(),
                new RunCommand(),
                new DiffCommand(),
                new LadderCommand(),
                new AttachCommand(),
                new PlayCommand(),
                new DoctorCommand(),
                new SelftestCommand(),
                new DemoDecodeCommand(),
                new SdkCommand(),
                new CompletionCommand());
        List<Subcommand> named = all.stream()
                .filter(each ->
                        each.getClass().getAnnotation(Command.class).name().equals(name))
                .toList();
        return named.isEmpty() || name.equals("completion") ? all : named;
    }

    private static String explain(ParameterException wrong, Console console) {
        String hint = wrong instanceof UnmatchedArgumentException unmatched
                        && !unmatched.getSuggestions().isEmpty()
                ? "did you mean "
                        + String.join(
                                " or ",
                                unmatched.getSuggestions().stream().limit(3).toList()) + "? See"
                : "see";
        String cause = String.valueOf(wrong.getMessage())
                .replaceFirst("^Unmatched arguments? (at|from) index \\d+", "Unknown argument");
        if (wrong.getArgSpec() instanceof OptionSpec option
                && wrong.getValue() != null
                && wrong.getValue().equals(ServeOptions.fromEnvironment(console, option))) {
            cause += " (from " + ServeOptions.variableOf(option) + ")";
        }
        return cause + ": " + hint + " \""
                + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help\"";
    }

    private static int refuse(Console console, String message) {
        console.say(message);
        return BAD_INPUT;
    }
}
