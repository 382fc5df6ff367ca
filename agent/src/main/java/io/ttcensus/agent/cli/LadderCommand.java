package io.ttcensus.agent.cli;

import io.ttcensus.agent.cli.run.Child;
import io.ttcensus.agent.cli.run.Recording;
import io.ttcensus.agent.view.text.LadderView;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Settings;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.NameList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ladder",
        description = "Runs a program at several batch depths, and splits each row into round trip and cost per copy.",
        showEndOfOptionsDelimiterInUsageHelp = true,
        footer = {
            "",
            "The program's own output goes to stderr.",
            "",
            "Example: ttcensus ladder --family eltwise -- ./ttcensus demo-decode"
        })
final class LadderCommand implements Callable<Integer> {
    private static final int DEEPEST = 64;

    private final Console console;

    @Option(
            names = "--family",
            required = true,
            paramLabel = "LIST",
            description = "The families to batch. Name only idempotent ones: copies of any other corrupt the answers.")
    private String families;

    @Option(
            names = "--depths",
            split = ",",
            defaultValue = "1,2,4,8",
            paramLabel = "K",
            description = "The depths, from 1 to 64. Default: ${DEFAULT-VALUE}")
    private List<Integer> depths;

    @Mixin
    private FormatOption format;

    @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "The program and its arguments.")
    private List<String> command = new ArrayList<>();

    LadderCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        NameList listed = NameList.parse(families);
        Converters.require(
                !listed.elements().isEmpty(), "--family", "a family's name, since an empty list would batch them all");
        Converters.require(
                depths.stream().distinct().count() >= 2
                        && depths.stream().allMatch(depth -> depth >= 1 && depth <= DEEPEST),
                "--depths",
                "two or more different depths from 1 to 64");
        Child child = new Child();
        Census all = Census.EMPTY;
        for (int depth : depths) {
            console.say("depth " + depth);
            try (Recording recording = new Recording(console.segmentFolder())) {
                int status = child.run(program(recording, depth));
                if (child.ending().isPresent()) {
                    return child.ending().get().exitStatus();
                }
                Recording.Result result = recording.read();
                result.warnings().forEach(warning -> console.say("warning: " + warning));
                all = all.plus(result.census());
                Optional<String> fault = status == 0
                        ? faultOf(all, listed)
                        : Optional.of("the program ended with status " + status + " at depth " + depth
                                + ": run it by itself to see why");
                if (fault.isPresent()) {
                    return fail(fault.get());
                }
            }
        }
        unmatched(all, listed).forEach(name -> console.say("warning: " + name));
        LadderView ladder = new LadderView(all.withDistinctNames());
        if (!ladder.sawABatch()) {
            return fail(
                    "no batched bracket was seen: the program must use ttc_submit, or queue ttc_batch_depth copies under ttc_key_batched");
        }
        console.print(format.chosen.write(ladder));
        return 0;
    }

    private ProcessBuilder program(Recording recording, int depth) {
        ProcessBuilder program = Child.of(command).redirectOutput(ProcessBuilder.Redirect.PIPE);
        recording.join(program.environment());
        program.environment().put("PN_TT_ONCARD_BATCH", Integer.toString(depth));
        program.environment().put("PN_TT_ONCARD_BATCH_FAMILY", families);
        return program;
    }

    private static Optional<String> faultOf(Census census, NameList listed) {
        if (census.workloads().isEmpty()) {
            return Optional.of(
                    "the program recorded nothing: it must use the probe, and TTCENSUS_DISABLE must be unset");
        }
        List<String> unmatched = unmatched(census, listed);
        return unmatched.size() == listed.elements().size()
                ? Optional.of("the filter matched nothing: " + String.join("; ", unmatched))
                : Optional.empty();
    }

    private static List<String> unmatched(Census census, NameList listed) {
        Settings all = census.workloads().stream().map(Workload::settings).reduce(Settings.NONE, Settings::plus);
        return listed.unmatched(all.familiesSeen(), all.nameBytes()).stream()
                .map(name -> "\"" + name.name() + "\" in --family matches no family (" + name.cause() + ")")
                .toList();
    }

    private int fail(String cause) {
        console.say(cause);
        return Main.CHECK_FAILED;
    }
}
