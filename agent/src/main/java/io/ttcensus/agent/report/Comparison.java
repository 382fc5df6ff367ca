package io.ttcensus.agent.report;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.bindings.posix.Signal;
import io.ttcensus.census.compare.Diff;
import io.ttcensus.census.compare.Gate;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * New reports against a baseline.
 *
 * @param warnings why the result may mean less than it seems to
 */
public record Comparison(Gate gate, List<Diff> diffs, List<String> warnings) {
    /** A report under the name that the user gave it. */
    public record Side(String name, Report report) {
        public List<Workload> workloads() {
            return report.census().workloads();
        }
    }

    /** Refuses where a pass could not be trusted. */
    public static Comparison of(Side base, List<Side> news, Gate gate) {
        List<Diff> diffs = new ArrayList<>();
        Set<String> warnings = new LinkedHashSet<>();
        for (Workload before : base.workloads()) {
            List<Workload> runs = new ArrayList<>();
            news.forEach(side -> counterpart(base, before, side).ifPresent(after -> {
                checkComparable(base, before, side, after);
                runs.add(after);
            }));
            Diff diff = Diff.of(before, runs, gate);
            diffs.add(diff);
            if (!diff.missing().isEmpty()
                    && runs.stream().anyMatch(run -> !run.losses().counts().isEmpty())) {
                warnings.add("rows of " + before.name()
                        + " are missing, and the new side lost samples: they may have run unseen");
            }
        }
        Stream.concat(Stream.of(base), news.stream()).forEach(side -> warnings.addAll(cautions(base, side)));
        for (Side side : news) {
            Set<String> paired = base.workloads().stream()
                    .flatMap(before -> counterpart(base, before, side).stream())
                    .map(Workload::name)
                    .collect(Collectors.toSet());
            side.workloads().stream()
                    .filter(workload -> !paired.contains(workload.name()))
                    .forEach(workload -> warnings.add("the workload " + workload.name() + " is only in " + side.name()
                            + ", and was not compared"));
        }
        if (diffs.stream().noneMatch(Diff::comparedAnything)) {
            throw new BadInputException(
                    "there is nothing to compare, since no row of " + base.name()
                            + " ran clean in a workload of the same name on the other side: check that both recorded the same model");
        }
        return new Comparison(gate, diffs, List.copyOf(warnings));
    }

    public boolean passed() {
        return diffs.stream().noneMatch(Diff::hasRegression);
    }

    /** By name. Where the names say nothing, because each side has one workload or is named after its file, by place. */
    private static Optional<Workload> counterpart(Side base, Workload before, Side side) {
        boolean profiles = base.report().origin().kind() == Origin.Kind.PROFILE
                && side.report().origin().kind() == Origin.Kind.PROFILE;
        if (profiles || (base.workloads().size() == 1 && side.workloads().size() == 1)) {
            return side.workloads().stream()
                    .skip(base.workloads().indexOf(before))
                    .findFirst();
        }
        return side.report().census().workload(before.name());
    }

    private static void checkComparable(Side base, Workload before, Side side, Workload after) {
        if (before.clock() != after.clock()) {
            throw new BadInputException("the clocks differ: " + base.name() + " has "
                    + before.clock().label() + " times and " + side.name() + " "
                    + after.clock().label() + " times: measure both the same way");
        }
        checkWhole(base, before);
        checkWhole(side, after);
    }

    private static void checkWhole(Side side, Workload workload) {
        // A server is ended by a signal, and that is no crash.
        int status = side.report().origin().exitStatus();
        if (status != 0
                && Stream.of(Signal.TERM, Signal.INT, Signal.HUP).noneMatch(signal -> signal.exitStatus() == status)) {
            throw new BadInputException("the program of " + side.name() + " ended with status " + status
                    + ", so its run may be only a part: mend it, and measure again");
        }
        long dropped = workload.losses().count(Loss.TABLE_FULL);
        if (dropped > 0) {
            throw new BadInputException(
                    "the table of " + side.name() + " overflowed and dropped " + Units.count(dropped, "sample")
                            + ", so a slow row could be missing: measure again with a higher TTCENSUS_MAX_KEYS or --max-keys");
        }
    }

    private static List<String> cautions(Side base, Side side) {
        List<String> cautions = new ArrayList<>();
        if (side.report().origin().kind() == Origin.Kind.AGENT) {
            cautions.add(
                    side.name()
                            + " is an agent's running total, which blends every build that has run there: prefer \"ttcensus run --output\"");
        }
        Optional<String> before = base.report().origin().machine().map(Comparison::describe);
        Optional<String> after = side.report().origin().machine().map(Comparison::describe);
        if (before.isPresent() && after.isPresent() && !before.equals(after)) {
            cautions.add("the machines differ: " + base.name() + " is from " + before.get() + ", and " + side.name()
                    + " from " + after.get());
        }
        return cautions;
    }

    private static String describe(Origin.Machine machine) {
        String cards = machine.cards().stream()
                .map(card -> card.boardType() + " with firmware " + card.firmware() + " and driver " + card.driver())
                .collect(Collectors.groupingBy(card -> card, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(kind -> kind.getValue() + " × " + kind.getKey())
                .collect(Collectors.joining(", "));
        return machine.host() + (cards.isEmpty() ? "" : " (" + cards + ")");
    }
}
