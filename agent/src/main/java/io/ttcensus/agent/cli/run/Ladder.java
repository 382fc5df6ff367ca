package io.ttcensus.agent.cli.run;

import io.ttcensus.agent.report.LadderJson;
import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.bindings.posix.Environment;
import io.ttcensus.bindings.posix.Signal;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.compare.LadderAnswer;
import io.ttcensus.census.compare.LadderRow;
import io.ttcensus.census.compare.LadderRun;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Settings;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.NameList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Runs a program at each batch depth in turn, several times over. */
public final class Ladder {
    /** With these settings the pn_tt runtime waits for each descriptor, and runs it on one core at every depth. */
    private static final List<String> COMPARABLE =
            List.of("PN_TT_ELTWISE_CORES=1", "PN_TT_DISPATCH=0", "PN_TT_SPEC=0", "PN_TT_PREFILL=0");

    private final List<String> command;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final String families;
    private final Path segments;
    private final Consumer<String> messages;

    public sealed interface Outcome {
        record Measured(Report report) implements Outcome {}

        record Failed(String cause) implements Outcome {}

        record Interrupted(Signal signal) implements Outcome {}
    }

    /** {@code families} lists the families to batch, separated by commas. */
    public Ladder(List<String> command, String families, Path segments, Consumer<String> messages) {
        this.command = command;
        this.families = families;
        this.segments = segments;
        this.messages = messages;
    }

    public Outcome run(Child child, List<Integer> depths, int repeats) {
        chooseSettings(child.environment().toMap());
        Census all = Census.EMPTY;
        List<LadderRun> runs = new ArrayList<>();
        for (int turn = 0; turn < repeats * depths.size(); turn++) {
            int depth = depths.get(turn % depths.size());
            messages.accept("depth " + depth + ", round " + (turn / depths.size() + 1) + " of " + repeats);
            try (Recording recording = new Recording(segments)) {
                Child.Program program = program(child.environment(), recording, depth);
                Child.Exit exit = child.run(program);
                if (child.ending().isPresent()) {
                    return new Outcome.Interrupted(child.ending().get());
                }
                Recording.Result result = recording.read(exit);
                result.warnings().forEach(warning -> messages.accept("warning: " + warning));
                all = all.plus(result.census());
                result.census()
                        .withDistinctNames()
                        .workloads()
                        .forEach(workload -> runs.add(new LadderRun(depth, workload)));
                Optional<String> fault = exit.status() == 0
                        ? faultOf(all, program)
                        : Optional.of("the program ended with status " + exit.status() + " at depth " + depth
                                + ": run it by itself to see why");
                if (fault.isPresent()) {
                    return new Outcome.Failed(fault.get());
                }
            }
        }
        unmatched(all).forEach(name -> messages.accept("warning: " + name));
        return outcomeOf(all.withDistinctNames(), runs);
    }

    private void chooseSettings(Map<String, String> environment) {
        for (String setting : COMPARABLE) {
            String name = setting.substring(0, setting.indexOf('='));
            String value = setting.substring(name.length() + 1);
            if (!environment.containsKey(name)) {
                settings.put(name, value);
            } else if (!value.equals(environment.get(name))) {
                messages.accept(
                        "warning: your " + name + " is kept, but pn_tt's depths are comparable only with " + setting);
            }
        }
        if (!settings.isEmpty()) {
            messages.accept("setting "
                    + settings.entrySet().stream().map(Object::toString).collect(Collectors.joining(" "))
                    + ", so that the pn_tt runtime's depths are comparable");
        }
    }

    private Outcome outcomeOf(Census all, List<LadderRun> runs) {
        List<String> notes = depthsNotRun(runs);
        if (LadderRow.of(runs).isEmpty()) {
            return new Outcome.Failed(
                    "no batched bracket was seen at a depth that was asked for: the program must use ttc_submit, or queue ttc_batch_depth copies under ttc_key_batched, and its queue must hold that many");
        }
        notes.forEach(note -> messages.accept("warning: " + note));
        Map<String, LadderJson> ladders = new HashMap<>();
        for (Workload workload : all.workloads()) {
            LadderAnswer answer = LadderAnswer.of(runs.stream()
                    .filter(run -> run.workload().name().equals(workload.name()))
                    .toList());
            ladders.put(
                    workload.name(),
                    LadderJson.of(workload, answer, answer.rows().isEmpty() ? List.of() : notes));
        }
        return new Outcome.Measured(new Report(
                all,
                Origin.here(Origin.Kind.RUN, command.getFirst(), List.of(), List.of()),
                Optional.empty(),
                Map.of(),
                ladders,
                List.of(),
                Answers::of));
    }

    private static List<String> depthsNotRun(List<LadderRun> runs) {
        SortedMap<Long, SortedSet<Long>> used = new TreeMap<>();
        runs.stream()
                .filter(run -> run.depth() > 1)
                .forEach(run -> used.computeIfAbsent(run.depth(), _ -> new TreeSet<>())
                        .addAll(run.workload().batchDepths()));
        return used.entrySet().stream()
                .filter(asked -> !asked.getValue().contains(asked.getKey()))
                .map(
                        asked -> "Depth " + asked.getKey() + " is left out, since the program queued only "
                                + (asked.getValue().isEmpty()
                                        ? 1
                                        : asked.getValue().getLast())
                                + " at a time: that depth exceeds its queue's capacity, which for pn_tt is PN_TT_QUEUE_CAPACITY, 8 by default.")
                .toList();
    }

    private Child.Program program(Environment environment, Recording recording, int depth) {
        recording.join(environment);
        settings.forEach(environment::set);
        environment.set("PN_TT_ONCARD_BATCH", Integer.toString(depth));
        environment.set("PN_TT_ONCARD_BATCH_FAMILY", families);
        return new Child.Program(command, environment, true);
    }

    private Optional<String> faultOf(Census census, Child.Program program) {
        if (census.workloads().isEmpty()) {
            return Optional.of(Recording.whyEmpty(program));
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
