package io.ttcensus.census.steps;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The report's sentences about a workload's slow steps, and about the means that they have raised. */
public final class SlowSteps {
    private static final double MIN_MOVE = 0.05;

    private final List<StepRecord> slowestFirst;

    private final Steps steps;

    private final List<Family> families;

    /** Clean time alone, since a replay is in no mean. */
    private final Map<Key, Double> extraSeconds = new HashMap<>();

    /** The same by family, on the slowest chip. */
    private final Map<String, Double> extraOnSlowest = new HashMap<>();

    public SlowSteps(Steps steps, List<Family> families, Chips chips) {
        this.families = families;
        this.steps = steps;

        slowestFirst = steps.log().slowestFirst();

        slowestFirst.stream()
                .map(step -> step.slow().orElseThrow().culprit())
                .filter(culprit -> culprit.kind() == Culprit.Kind.OP)
                .forEach(culprit -> culprit.key().ifPresent(key -> {
                    extraSeconds.merge(key, culprit.extra().seconds(), Double::sum);
                    if (!chips.workInParallel()
                            || culprit.device()
                                    .equals(Optional.of(chips.slowest().device()))) {
                        extraOnSlowest.merge(key.family(), culprit.extra().seconds(), Double::sum);
                    }
                }));
    }

    public List<StepRecord> slowestFirst() {
        return slowestFirst;
    }

    /** "2 of 5,000 steps were slow". */
    public String summary() {
        long count = Math.max(slowestFirst.size(), steps.log().slowCount());
        if (count == 0 && steps.log().timings().isEmpty()) {
            return "no step has a record, so none is known to be slow";
        }
        return (count == 0 ? "none" : Units.count(count)) + " of " + Units.count(steps.steps(), "step")
                + (count > 1 ? " were" : " was") + " slow"
                + (count > slowestFirst.size() ? "; the slowest and the latest are kept" : "");
    }

    /** "2026-01-05 03:12:44.180 UTC: 731.2 ms, against 30.10 ms. It spent …". */
    public static String sentence(StepRecord step) {
        return step.id().label() + ": " + Units.time(step.time())
                + step.slow()
                        .map(slow -> ", against a typical " + Units.time(slow.typical()) + ". It spent "
                                + slow.culprit().phrase() + ".")
                        .orElse(step.isTypical() ? ", a typical step." : ".");
    }

    /** What a timeline of the step lacks. */
    public static Optional<String> caveat(StepRecord step) {
        String cut = step.isCut()
                ? "It is cut: it had " + Units.count(step.opCount(), "op") + ", which is more than fit. "
                : "";
        String starts =
                step.ops().hasStarts() ? "" : "Its source gave no starts, so each chip's ops are laid end to end.";
        String none = step.opCount() == 0 ? "None of its ops was timed." : "";
        return Optional.of((cut + starts + none).strip()).filter(text -> !text.isEmpty());
    }

    /** How much of the row's clean time is from slow steps, where that is enough to matter. */
    public Optional<String> shareOf(Row row) {
        return share(extraSeconds.getOrDefault(row.key(), 0.0), row.total().steadyTime());
    }

    public Optional<String> noteOn(Row row) {
        return note(extraSeconds.getOrDefault(row.key(), 0.0), row.total().steadyTime());
    }

    public Optional<String> noteOn(Family family) {
        double extra = extraSeconds.entrySet().stream()
                .filter(each -> each.getKey().family().equals(family.name()))
                .mapToDouble(Map.Entry::getValue)
                .sum();
        return note(extra, family.total().steadyTime());
    }

    public Optional<String> noteOn(Breakdown.Part part) {
        return part.kind() == Breakdown.Kind.FAMILY
                ? note(
                        extraOnSlowest.getOrDefault(part.name(), 0.0),
                        part.tally().steadyTime())
                : Optional.empty();
    }

    public Optional<String> noteOnCleanTime(Breakdown breakdown) {
        return note(
                extraOnSlowest.values().stream()
                        .mapToDouble(Double::doubleValue)
                        .sum(),
                breakdown.total().steadyTime());
    }

    public Optional<String> noteOnPace() {
        return note(slowestFirst.stream().mapToDouble(StepRecord::extraSeconds).sum(), steps.time());
    }

    /** One sentence that lists every mean that slow steps have raised. */
    public Optional<String> notice() {
        String moved = Stream.concat(
                        noteOnPace().map(_ -> "the mean step").stream(),
                        families.stream()
                                .flatMap(family -> family.rows().stream())
                                .filter(row -> noteOn(row).isPresent())
                                .map(row -> "the mean of " + row.key()))
                .collect(Collectors.joining(", "));
        return moved.isEmpty()
                ? Optional.empty()
                : Optional.of("Slow steps have raised " + moved + ". The figures that follow from means include them.");
    }

    private static Optional<String> note(double extraSeconds, Elapsed whole) {
        return share(extraSeconds, whole).map(share -> share + " is from slow steps");
    }

    private static Optional<String> share(double extraSeconds, Elapsed whole) {
        double share = Math.min(1, extraSeconds / whole.seconds());
        return share >= MIN_MOVE ? Optional.of(Units.percent(share)) : Optional.empty();
    }
}
