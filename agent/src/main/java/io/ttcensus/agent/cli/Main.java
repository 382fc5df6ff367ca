package io.ttcensus.agent.cli;

import io.ttcensus.agent.daemon.Preload;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.ListenAddress;
import io.ttcensus.agent.io.Release;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. */
@Command(
        name = "ttcensus",
        description = "Times each descriptor submitted to a Tenstorrent card, and serves the census to Prometheus.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        usageHelpWidth = 100,
        sortOptions = false,
        scope = ScopeType.INHERIT,
        footer = {"", "Exit status: 0 done, 1 a check failed, 2 bad usage or input."})
public final class Main {
    static final int CHECK_FAILED = 1;
    static final int BAD_INPUT = 2;

    private Main() {}

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"ttcensus " + Release.version()};
        }
    }

    public static void main(String[] arguments) {
        if (arguments.length > 0 && arguments[0].equals("serve")) {
            Preload.start();
        }
        System.exit(run(Console.system(), arguments));
    }

    /** Returns the exit status. */
    public static int run(Console console, String... arguments) {
        CommandLine line = new CommandLine(new Main());
        Map<String, Function<Console, Object>> commands = commands();
        // Inspecting every command is a large part of start-up, and only the general help and completion need them all.
        if (arguments.length > 0 && commands.containsKey(arguments[0]) && !arguments[0].equals("completion")) {
            commands.keySet().retainAll(Set.of(arguments[0]));
        }
        commands.forEach((name, command) -> line.addSubcommand(name, command.apply(console)));
        line.registerConverter(Duration.class, Converters::duration)
                .registerConverter(ListenAddress.class, Converters::address)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setDefaultValueProvider(argument -> ServeOptions.fromEnvironment(console, argument))
                .setOut(console.out())
                .setErr(console.err())
                .setParameterExceptionHandler((wrong, _) -> refuse(console, explain(wrong)))
                .setExecutionExceptionHandler((thrown, _, _) -> switch (thrown) {
                    case BadInputException bad -> refuse(console, String.valueOf(bad.getMessage()));
                    case InvalidPathException path ->
                        refuse(
                                console,
                                path.getInput() + " is not a possible path here: use a UTF-8 locale, or rename it");
                    default -> throw thrown;
                });
        if (arguments.length == 0) {
            line.usage(console.err());
            return BAD_INPUT;
        }
        int status = line.execute(arguments);
        console.err().flush();
        // A reader that has seen enough, as head has, is no fault.
        return console.out().checkError() && !Console.leadsTo(1, "pipe:.*")
                ? refuse(console, "cannot write the results: check that standard output is open and has room")
                : status;
    }

    private static Map<String, Function<Console, Object>> commands() {
        Map<String, Function<Console, Object>> commands = new LinkedHashMap<>();
        commands.put("demo", DemoCommand::new);
        commands.put("serve", ServeCommand::new);
        commands.put("report", ReportCommand::new);
        commands.put("top", TopCommand::new);
        commands.put("run", console -> new CommandLine(new RunCommand(console)).setStopAtPositional(true));
        commands.put("diff", DiffCommand::new);
        commands.put("ladder", console -> new CommandLine(new LadderCommand(console)).setStopAtPositional(true));
        commands.put("attach", AttachCommand::new);
        commands.put("play", PlayCommand::new);
        commands.put("doctor", DoctorCommand::new);
        commands.put("selftest", SelftestCommand::new);
        commands.put("demo-decode", DemoDecodeCommand::new);
        commands.put("sdk", SdkCommand::new);
        commands.put("completion", CompletionCommand::new);
        return commands;
    }

    private static String explain(ParameterException wrong) {
        String hint = wrong instanceof UnmatchedArgumentException unmatched
                        && !unmatched.getSuggestions().isEmpty()
                ? "did you mean "
                        + String.join(
                                " or ",
                                unmatched.getSuggestions().stream().limit(3).toList()) + "? See"
                : "see";
        String cause = String.valueOf(wrong.getMessage())
                .replaceFirst("^Unmatched arguments? (at|from) index \\d+", "Unknown word");
        return cause + ": " + hint + " \""
                + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help\"";
    }

    private static int refuse(Console console, String message) {
        console.say(message);
        return BAD_INPUT;
    }
}
