package io.ttcensus.agent.report;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.answers.SettingWarnings;
import io.ttcensus.census.compare.Alignment;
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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * New reports against one or more baselines.
 *
 * @param renames by workload, the families that are compared under another name
 * @param uncompared the workloads that only a new report has
 * @param hangs a sentence for each workload of a new report that hung
 * @param warnings reasons to doubt the result
 */
public record Comparison(
        Gate gate,
        List<Side> sides,
        List<Diff> diffs,
        Map<String, List<Alignment.Rename>> renames,
        List<String> uncompared,
        List<String> hangs,
        List<String> warnings) {
    private static final int ROWS_NAMED = 5;
    /** The verdict gives the share of time that was compared when it is lower than this. */
    private static final double NEARLY_ALL = 0.95;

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
        for (Side side : bases) {
            hangsOf(side).findFirst().ifPresent(hang -> {
                throw new BadInputException("the baseline " + hang + " Its run is only a part: measure it again");
            });
        }
        List<String> hangs = news.stream().flatMap(Comparison::hangsOf).toList();
        if (!hangs.isEmpty()) {
            return new Comparison(gate, sides, List.of(), Map.of(), List.of(), hangs, List.of());
        }
        List<Diff> diffs = new ArrayList<>();
        Map<String, List<Alignment.Rename>> renames = new HashMap<>();
        Set<String> warnings = new LinkedHashSet<>();
        Set<Key> inSteps = new HashSet<>();
        for (Workload before : base.workloads().stream()
                .sorted(Comparator.comparing(Comparison::isOther))
                .toList()) {
            List<Workload> all = counterparts(base, before, sides);
            UnaryOperator<Workload> cut = withNamesCutAlike(all, warnings);
            Workload newest =
                    counterparts(base, before, news).stream().findFirst().orElse(before);
            Alignment alignment =
                    new Alignment(cut.apply(newest), all.stream().map(cut).toList());
            Function<Workload, Workload> alike = cut.andThen(alignment::applyTo);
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
                warnings.addAll(Conditions.ofWorkloads(base, before, side, after.get()));
                (i < bases.size() ? baseRuns : runs).add(run);
                inSteps.addAll(after.get().steps().steps() > 0 ? run.keys() : Set.of());
            }
            inSteps.addAll(before.steps().steps() > 0 ? first.keys() : Set.of());
            renames.put(before.name(), alignment.renames());
            diffs.add(Diff.of(baseRuns, runs, gate, elsewhere));
            BusyHost.behind(diffs.getLast(), baseRuns, runs, elsewhere).ifPresent(run -> {
                throw new BadInputException(
                        "%s cannot be judged, since its host was busy: the decode thread waited for a CPU for %s of its steps' time. Measure it again on a quiet host, or with a CPU of its own"
                                .formatted(sources.getOrDefault(run, base).name(), Units.percent(run.cpuWaitShare())));
            });
        }
        sides.forEach(side -> warnings.addAll(Conditions.ofSources(base, side)));
        List<String> uncompared = onlyIn(news, base, warnings);
        if (diffs.stream().noneMatch(Diff::comparedAnything)) {
            throw new BadInputException(
                    "there is nothing to compare, since " + (gate.scope() == Gate.Scope.TOTAL ? "no total" : "no row")
                            + " of " + base.name()
                            + " has a time in a workload of the same name on the other side: check that both recorded the same model");
        }
        return new Comparison(gate, sides, diffs, renames, uncompared, List.of(), List.copyOf(warnings));
    }

    private static List<String> onlyIn(List<Side> news, Side base, Set<String> warnings) {
        Set<String> uncompared = new LinkedHashSet<>();
        for (Side side : news) {
            Set<String> paired = base.workloads().stream()
                    .flatMap(before -> counterpart(base, before, side).stream())
                    .map(Workload::name)
                    .collect(Collectors.toSet());
            side.workloads().stream()
                    .filter(workload -> !paired.contains(workload.name()))
                    .forEach(workload -> {
                        uncompared.add(workload.name());
                        warnings.add("the workload " + workload.name() + " is only in " + side.name()
                                + ", and was not compared");
                    });
        }
        return List.copyOf(uncompared);
    }

    private static Stream<String> hangsOf(Side side) {
        return side.report().hangs().entrySet().stream()
                .map(hang -> "%s hung in %s: %s."
                        .formatted(side.name(), hang.getKey(), hang.getValue().cause()));
    }

    private static List<Workload> counterparts(Side base, Workload before, List<Side> sides) {
        return sides.stream()
                .flatMap(side -> counterpart(base, before, side).stream())
                .toList();
    }

    public List<Alignment.Rename> renamesIn(Diff diff) {
        return renames.getOrDefault(diff.workload(), List.of());
    }

    /** Cuts the workloads' names to one limit, if theirs differ where it matters. */
    private static UnaryOperator<Workload> withNamesCutAlike(List<Workload> all, Set<String> warnings) {
        Optional<SharedNameLimit> limit = SharedNameLimit.of(all);
        if (limit.isEmpty()) {
            all.forEach(workload -> SettingWarnings.cutNames(workload).ifPresent(warnings::add));
            return UnaryOperator.identity();
        }
        warnings.add(
                "the names of %s are compared by their first %d bytes, since one side was recorded with that limit. Rows that are equal up to there count as one: record that side again to tell them apart"
                        .formatted(all.getFirst().name(), limit.get().bytes()));
        return limit.get()::applyTo;
    }

    private static boolean isOther(Workload workload) {
        return workload.id().role() == WorkloadId.Role.OTHER;
    }

    private static void checkTimes(Side whole, Side lacking, LostTimes lost, Set<String> warnings) {
        String rows = Units.few(lost.rows(), ROWS_NAMED, "row");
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

    /** "FAIL: a regression in the total and Matmul." */
    public String verdict() {
        if (!hangs.isEmpty()) {
            return "FAIL: " + String.join(" ", hangs);
        }
        String shares = Stream.concat(
                        diffs.stream()
                                .filter(diff -> diff.comparedShare() < NEARLY_ALL && diff.hasOps())
                                .map(diff -> Units.percent(diff.comparedShare()) + " of the time"
                                        + (diffs.size() + uncompared.size() == 1 ? "" : " of " + diff.workload())),
                        uncompared.stream().map(name -> "none of " + name))
                .collect(Collectors.joining(", "));
        return shares.isEmpty() ? outcome() : "%s Compared op by op: %s.".formatted(outcome(), shares);
    }

    private String outcome() {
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

    /** Also with what was wrong with each source, for where that is not told separately. */
    public Comparison withSourceWarnings() {
        Stream<String> ofSources = sides.stream()
                .flatMap(side -> side.report().origin().warnings().stream().map(text -> side.name() + ": " + text));
        return new Comparison(
                gate,
                sides,
                diffs,
                renames,
                uncompared,
                hangs,
                Stream.concat(ofSources, warnings.stream()).toList());
    }

    /** A sentence for each side that is only a part of its source. */
    public List<String> windows() {
        return sides.stream()
                .flatMap(
                        side -> side.report().origin().windowSentence().map(text -> side.name() + ": " + text).stream())
                .toList();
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
        return hangs.isEmpty() && diffs.stream().noneMatch(Diff::hasRegression);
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
        if ((isOfMergedChips(before) && after.chipCount() > 1) || (isOfMergedChips(after) && before.chipCount() > 1)) {
            throw new BadInputException(
                    "one of " + base.name() + " and " + side.name()
                            + " has each chip's times, and the other tt-perf-report's, which are merged over the chips: pass two files of one kind");
        }
        checkWhole(base, before);
        checkWhole(side, after);
    }

    /** Only tt-perf-report describes ops without their shapes. */
    private static boolean isOfMergedChips(Workload workload) {
        return workload.chipCount() == 1
                && workload.variants().keySet().stream()
                        .anyMatch(variant -> variant.opSpec()
                                .filter(spec -> !spec.hasShapes())
                                .isPresent());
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
}
