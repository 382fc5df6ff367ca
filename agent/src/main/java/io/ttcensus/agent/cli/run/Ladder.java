package io.ttcensus.agent.cli.run;

import io.ttcensus.bindings.posix.Signal;
import io.ttcensus.census.compare.LadderRow;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Settings;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.NameList;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs a program once at each batch depth, and adds up what the runs recorded. */
public final class Ladder {
    private final List<String> command;
    private final String families;
    private final Path segments;
    private final Consumer<String> messages;

    public sealed interface Outcome {
        record Measured(Census allRuns) implements Outcome {}

        record Failed(String cause) implements Outcome {}

        record Interrupted(Signal signal) implements Outcome {}
    }

    /** {@code families} is the name list of those to batch. */
    public Ladder(List<String> command, String families, Path segments, Consumer<String> messages) {
        this.command = command;
        this.families = families;
        this.segments = segments;
        this.messages = messages;
    }

    public Outcome run(List<Integer> depths) {
        Child child = new Child();
        Census all = Census.EMPTY;
        for (int depth : depths) {
            messages.accept("depth " + depth);
            try (Recording recording = new Recording(segments)) {
                int status = child.run(program(recording, depth));
                if (child.ending().isPresent()) {
                    return new Outcome.Interrupted(child.ending().get());
                }
                Recording.Result result = recording.read();
                result.warnings().forEach(warning -> messages.accept("warning: " + warning));
                all = all.plus(result.census());
                Optional<String> fault = status == 0
                        ? faultOf(all)
                        : Optional.of("the program ended with status " + status + " at depth " + depth
                                + ": run it by itself to see why");
                if (fault.isPresent()) {
                    return new Outcome.Failed(fault.get());
                }
            }
        }
        unmatched(all).forEach(name -> messages.accept("warning: " + name));
        return all.workloads().stream()
                        .allMatch(workload -> LadderRow.of(workload).isEmpty())
                ? new Outcome.Failed(
                        "no batched bracket was seen: the program must use ttc_submit, or queue ttc_batch_depth copies under ttc_key_batched")
                : new Outcome.Measured(all.withDistinctNames());
    }

    private ProcessBuilder program(Recording recording, int depth) {
        ProcessBuilder program = Child.of(command).redirectOutput(ProcessBuilder.Redirect.PIPE);
        recording.join(program.environment());
        program.environment().put("PN_TT_ONCARD_BATCH", Integer.toString(depth));
        program.environment().put("PN_TT_ONCARD_BATCH_FAMILY", families);
        return program;
    }

    private Optional<String> faultOf(Census census) {
        if (census.workloads().isEmpty()) {
            return Optional.of(
                    "the program recorded nothing: it must use the probe, and TTCENSUS_DISABLE must be unset");
        }
        List<String> unmatched = unmatched(census);
        return unmatched.size() == NameList.parse(families).elements().size()
                ? Optional.of("the filter matched nothing: " + String.join("; ", unmatched))
                : Optional.empty();
    }

    private List<String> unmatched(Census census) {
        Settings all = census.workloads().stream().map(Workload::settings).reduce(Settings.NONE, Settings::plus);
        return NameList.parse(families).unmatched(all.familiesSeen(), all.nameBytes()).stream()
                .map(name -> "\"" + name.name() + "\" in --family matches no family (" + name.cause() + ")")
                .toList();
    }
}
