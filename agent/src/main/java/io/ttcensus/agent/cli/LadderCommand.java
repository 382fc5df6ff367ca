package io.ttcensus.agent.cli;

import io.ttcensus.agent.cli.run.Child;
import io.ttcensus.agent.cli.run.Ladder;
import io.ttcensus.agent.report.Report;
import io.ttcensus.bindings.posix.Signal;
import io.ttcensus.census.model.Settings;
import io.ttcensus.census.model.text.NameList;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ladder",
        description =
                "Runs a program at several batch depths, and says what each family's round trips to the card cost.",
        showEndOfOptionsDelimiterInUsageHelp = true,
        footer = {
            "",
            "The program's own output goes to stderr.",
            "",
            "Example: ttcensus ladder --family eltwise -- ./ttcensus demo-decode"
        })
final class LadderCommand extends Subcommand {

    private static final int MAX_REPEATS = 1000;

    @Option(
            names = "--family",
            required = true,
            paramLabel = "LIST",
            description =
                    "The families to batch. Name only idempotent ones: repeating any other corrupts the model's output.")
    private String families;

    @Option(
            names = "--depths",
            split = ",",
            defaultValue = "1,2,4,8",
            paramLabel = "K",
            description = "The depths, from 1 to 64. Default: ${DEFAULT-VALUE}")
    private List<Integer> depths;

    @Option(
            names = "--repeat",
            defaultValue = "3",
            paramLabel = "N",
            description = "How many times to go through the depths. Default: ${DEFAULT-VALUE}")
    private int repeats;

    @Mixin
    private OutputOptions output;

    @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "The program and its arguments.")
    private List<String> command = new ArrayList<>();

    @Override
    public Integer call() {
        NameList listed = NameList.parse(families);
        Converters.require(!listed.takesAll() && !listed.takesNone(), "--family", "the name of at least one family");
        Converters.require(
                depths.stream().distinct().count() >= 2
                        && depths.stream().allMatch(depth -> depth >= 1 && depth <= Settings.MAX_BATCH_DEPTH),
                "--depths",
                "two or more different depths from 1 to 64");
        Converters.require(repeats >= 1 && repeats <= MAX_REPEATS, "--repeat", "from 1 to " + MAX_REPEATS);
        output.check();
        output.checkDoesNotOverwrite(command);
        Child child = new Child();
        int status = switch (new Ladder(command, families, console.segmentFolder(), console::say)
                .run(child, depths.stream().distinct().toList(), repeats)) {
            case Ladder.Outcome.Measured(Report report) -> {
                output.deliver(report, console);
                yield 0;
            }
            case Ladder.Outcome.Failed(String cause) -> {
                console.say(cause);
                yield Main.CHECK_FAILED;
            }
            case Ladder.Outcome.Interrupted(Signal signal) -> signal.exitStatus();
        };
        child.ending().ifPresent(Signal::raise);
        return status;
    }
}
