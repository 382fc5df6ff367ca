package io.ttcensus.agent.report;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.answers.SettingWarnings;
import io.ttcensus.census.compare.BusyHost;
import io.ttcensus.census.compare.Change;
import io.ttcensus.census.compare.Diff;
import io.ttcensus.census.compare.Gate;
import io.ttcensus.census.compare.LatencyChange;
import io.ttcensus.census.compare.LostTimes;
import io.ttcensus.census.compare.Run;
import io.ttcensus.census.compare.SharedNameLimit;
import io.ttcensus.census.model.Facts;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.steps.Pace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * New reports against one or more baselines.
 *
 * @param warnings reasons to doubt the result
 */
public record Comparison(Gate gate, List<Side> sides, List<Diff> diffs, List<String> warnings) {
    private static final int ROWS_NAMED = 5;
    private static final double MIN_DIFFERENCE = 0.05;

    /** A report under the name that the user gave it. */
    public record Side(String name, Report report) {
        public List<Workload> workloads() {
            return report.census().workloads();
        }
    }

    /** Refuses where a pass could not be trusted. */
    public static Comparison of(List<Side> bases, List<Side> news, Gate gate) {
        Side base = bases.getFirst();
        List<Side> sides = Stream.concat(bases.stream(), news.stream()).toList();
        List<Diff> diffs = new ArrayList<>();
        Set<String> warnings = new LinkedHashSet<>();
        Set<Key> inSteps = new HashSet<>();
        for (Workload before : base.workloads().stream()
                .sorted(Comparator.comparing(Comparison::isOther))
                .toList()) {
            UnaryOperator<Workload> alike = withNamesAlike(before, sides, warnings);
            Run first = new Run(alike.apply(before));
            // Warm-up and partial runs repeat the ops of decode, whose own total gates them.
            Set<Key> elsewhere = isOther(before) ? Set.copyOf(inSteps) : Set.of();
            List<Run> baseRuns = new ArrayList<>(List.of(first));
            List<Run> runs = new ArrayList<>();
            Map<Run, Side> sources = new HashMap<>(Map.of(first, base));
            for (int i = 1; i < sides.size(); i++) {
                Side side = sides.get(i);
                Optional<Workload> after = counterpart(base, before, side);
                if (after.isEmpty()) {
                    if (!before.tallies().isEmpty()) {
                        warnings.add("the workload " + before.name() + " is not in " + side.name()
                                + ", and was not compared");
                    }
                    continue;
                }
                checkComparable(base, before, side, after.get());
                Run run = new Run(alike.apply(after.get()));
                sources.put(run, side);
                checkTimes(base, side, LostTimes.of(first, run, elsewhere), warnings);
                checkTimes(side, base, LostTimes.of(run, first, elsewhere), warnings);
                warnings.addAll(conditions(base, before, side, after.get()));
                (i < bases.size() ? baseRuns : runs).add(run);
                inSteps.addAll(after.get().steps().steps() > 0 ? run.keys() : Set.of());
            }
            inSteps.addAll(before.steps().steps() > 0 ? first.keys() : Set.of());
            diffs.add(Diff.of(baseRuns, runs, gate, elsewhere));
            BusyHost.behind(diffs.getLast(), baseRuns, runs, elsewhere).ifPresent(run -> {
                throw new BadInputException(
                        "%s cannot be judged, since its host was busy: the decode thread waited for a CPU for %s of its steps' time. Measure it again on a quiet host, or with a CPU of its own"
                                .formatted(sources.getOrDefault(run, base).name(), Units.percent(run.cpuWaitShare())));
            });
        }
        sides.forEach(side -> warnings.addAll(cautions(base, side)));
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
                    "there is nothing to compare, since " + (gate.scope() == Gate.Scope.TOTAL ? "no total" : "no row")
                            + " of " + base.name()
                            + " has a time in a workload of the same name on the other side: check that both recorded the same model");
        }
        return new Comparison(gate, sides, diffs, List.copyOf(warnings));
    }

    /** Cuts the names of {@code before} and its counterparts to one limit, if theirs differ where it matters. */
    private static UnaryOperator<Workload> withNamesAlike(Workload before, List<Side> sides, Set<String> warnings) {
        List<Workload> all = sides.stream()
                .flatMap(side -> counterpart(sides.getFirst(), before, side).stream())
                .toList();
        Optional<SharedNameLimit> limit = SharedNameLimit.of(all);
        if (limit.isEmpty()) {
            all.forEach(workload -> SettingWarnings.cutNames(workload).ifPresent(warnings::add));
            return UnaryOperator.identity();
        }
        warnings.add(
                "the names of %s are compared by their first %d bytes, since one side was recorded with that limit. Rows that are equal up to there count as one: record that side again to tell them apart"
                        .formatted(before.name(), limit.get().bytes()));
        return limit.get()::applyTo;
    }

    private static boolean isOther(Workload workload) {
        return workload.id().role() == WorkloadId.Role.OTHER;
    }

    private static void checkTimes(Side whole, Side lacking, LostTimes lost, Set<String> warnings) {
        String rows = lost.rows().stream().limit(ROWS_NAMED).map(Key::toString).collect(Collectors.joining(", "))
                + (lost.rows().size() > ROWS_NAMED
                        ? " and " + Units.count(lost.rows().size() - ROWS_NAMED, "other row")
                        : "");
        String text = "work that made " + Units.percent(lost.share()) + " of " + whole.name() + " has no time in "
                + lacking.name()
                + ", whose samples were invalid, dropped, filtered or untimed, so it may have run unseen (" + rows
                + ")";
        if (lost.share() >= LostTimes.MATERIAL) {
            throw new BadInputException(text + ": \"ttcensus report\" on that side says why. Then measure it again");
        }
        if (lost.share() > 0) {
            warnings.add(text);
        }
    }

    private static List<String> conditions(Side base, Workload before, Side side, Workload after) {
        Map<String, Function<Pace, OptionalDouble>> figures = new TreeMap<>(Map.of(
                "batch sizes",
                pace -> pace.hasTokens()
                        ? OptionalDouble.of((double) pace.steps().tokens()
                                / (double) pace.steps().steps())
                        : OptionalDouble.empty(),
                "mean contexts",
                Pace::meanContext));
        List<String> warnings = new ArrayList<>();
        figures.forEach((name, figure) -> {
            double was = figure.apply(new Pace(before.steps())).orElse(Double.NaN);
            double is = figure.apply(new Pace(after.steps())).orElse(Double.NaN);
            if (Math.abs(is - was) > MIN_DIFFERENCE * was || (name.startsWith("batch") && Math.abs(is - was) >= 1)) {
                warnings.add("the " + name + " of " + before.name() + " differ: " + Units.number(was) + " in "
                        + base.name() + ", and " + Units.number(is) + " in " + side.name());
            }
        });
        if (before.steps().steps() > 0 != after.steps().steps() > 0) {
            warnings.add("only one side of " + before.name()
                    + " has steps, so its total is the time in ops, and gaps are not compared");
        }
        return warnings;
    }

    /** "FAIL: a regression in the total and Matmul." */
    public String verdict() {
        if (passed()) {
            String rule = "over " + Units.number(100 * gate.threshold().doubleValue()) + "% and "
                    + Units.time(gate.floor()) + " slower";
            return switch (gate.scope()) {
                case BOTH -> "PASS: nothing is " + rule + ", and no replay rate rose.";
                case ROWS -> "PASS: no row is " + rule + ", and no replay rate rose. The total is not gated.";
                case TOTAL -> "PASS: no total is " + rule + ". Rows are not gated.";
            };
        }
        return Stream.concat(
                        diffs.stream()
                                .filter(Diff::totalFails)
                                .map(diff -> diffs.size() == 1 ? "the total" : "the total of " + diff.workload()),
                        diffs.stream()
                                .flatMap(diff -> diff.changes().stream().filter(diff::fails))
                                .map(Change::family))
                .distinct()
                .collect(Collectors.joining(", ", "FAIL: a regression in ", "."));
    }

    /** What the workload's users got, in the first baseline and in the last new run. */
    public List<LatencyChange> latencyOf(Diff diff) {
        Side base = sides.getFirst();
        return base.report().census().workload(diff.workload()).stream()
                .flatMap(before -> counterpart(base, before, sides.getLast()).stream()
                        .flatMap(after -> LatencyChange.between(before.steps(), after.steps()).stream()))
                .toList();
    }

    public boolean passed() {
        return diffs.stream().noneMatch(Diff::hasRegression);
    }

    /** Pairs workloads by name. If each side has one workload or is named after its file, it pairs them by position. */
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
        Origin origin = side.report().origin();
        if (origin.hasFailed()) {
            throw new BadInputException("the program of " + side.name() + " ended with status " + origin.exitStatus()
                    + ", so its run may be only a part: fix it, and measure again");
        }
        if (workload.facts().times().equals(Optional.of(Facts.Times.LENT))) {
            throw new BadInputException("the times of " + side.name()
                    + " were taken from a profile, and not measured: save its report without --times-from");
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
