package io.ttcensus.census.advice;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.Verdict;
import io.ttcensus.census.limits.Cause;
import io.ttcensus.census.limits.Causes;
import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Facts;
import io.ttcensus.census.model.Layers;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.steps.Chips;
import io.ttcensus.census.steps.Cost;
import io.ttcensus.census.steps.Pace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds the levers and prices each by itself, so their savings do not simply add up. */
public final class Levers {
    /** Each change has its code, so those of thousands of variants would make a report too large to read back. */
    private static final int MAX_VARIANTS_CHANGED = 100;

    private final Chips chips;
    private final Pace pace;

    private Levers(Chips chips, Pace pace) {
        this.chips = chips;
        this.pace = pace;
    }

    /** The largest saving first. */
    public static List<Lever> ranked(Workload workload, List<Family> families, Causes causes, Chips chips, Pace pace) {
        if (chips.all().isEmpty() || chips.partial()) {
            return List.of();
        }
        Levers prices = new Levers(chips, pace);
        List<Lever> levers = new ArrayList<>();
        for (Family family : families) {
            family.fit()
                    .line()
                    .filter(line -> hasAFixedCost(line) && areAlike(family, causes))
                    .ifPresent(line -> levers.add(prices.merge(family, line)));
            family.rows().forEach(row -> levers.addAll(RetryLevers.of(row, family.fit(), chips, pace)));
            family.rows().stream()
                    .flatMap(row -> causes.variantsOf(row.key()).stream())
                    .flatMap(variant -> Remedy.of(variant).stream())
                    .collect(Collectors.groupingBy(
                            Remedy::cause, TreeMap::new, Collectors.partitioningBy(Remedy::isModelled)))
                    .forEach((cause, byBasis) -> levers.addAll(prices.removeCause(cause, family.name(), byBasis)));
        }
        levers.addAll(Imbalance.levers(families, causes, chips, pace));
        // On the host's clock, time outside descriptors is the host's own work and whatever was not timed.
        if (workload.clock() != Clock.HOST) {
            pace.outsideSecondsPerToken().ifPresent(seconds -> levers.add(prices.gaps(seconds)));
        }
        boolean timesAreModelled = workload.facts().times().equals(Optional.of(Facts.Times.LENT))
                || Layers.of(workload.facts()).isPresent();
        return levers.stream()
                .filter(lever -> lever.saving().seconds() > 0)
                .map(lever -> timesAreModelled ? lever.modelled() : lever)
                .sorted(Comparator.comparingDouble(
                                (Lever lever) -> lever.saving().seconds())
                        .reversed())
                .toList();
    }

    private static boolean hasAFixedCost(Fit.Line line) {
        return line.verdict() == Verdict.GOOD
                && line.standardErrors()
                        .filter(errors -> line.fixedSeconds() > 2 * errors.fixedSeconds())
                        .isPresent();
    }

    /** A line through ops that differ in more than their size has an intercept that is no fixed cost. */
    private static boolean areAlike(Family family, Causes causes) {
        boolean multiplies = OpKind.of(family.name()).multiplies();
        return family.rows().stream()
                        .flatMap(row -> causes.variantsOf(row.key()).stream()
                                .flatMap(variant -> variant.spec().stream())
                                .map(spec -> List.of(
                                        row.key().function(),
                                        spec.tensors()
                                                .map(tensor -> tensor.withShape(0, 0, 0))
                                                .toList(),
                                        spec.inputs().stream()
                                                .skip(1)
                                                .filter(_ -> multiplies)
                                                .toList(),
                                        spec.cores(),
                                        spec.fidelity(),
                                        spec.config())))
                        .distinct()
                        .count()
                <= 1;
    }

    /** Descriptors are merged in pairs and only within a step, so at least one remains in each step. */
    private Lever merge(Family family, Fit.Line line) {

        long steps = Math.max(1, Math.round(pace.stepCount()));
        double saving = chips.savingSeconds(device -> {
            long ops = family.rows().stream()
                    .filter(row -> row.key().hasTiles())
                    .mapToLong(row -> row.on(device).ops())
                    .sum();
            long pairs = Math.clamp(ops - steps, 0, ops / 2);
            return (double) pairs * line.fixedSeconds();
        });
        return new Lever(
                Lever.Kind.MERGE,
                family.name(),
                pace.cost(saving),
                Lever.Basis.MODELLED,
                List.of(),
                () -> "Merge the descriptors of %s in pairs: each merge saves the fixed cost of %s."
                        .formatted(family.name(), Units.time(line.fixedSeconds())));
    }

    private Lever gaps(double secondsPerToken) {
        return new Lever(
                Lever.Kind.GAPS,
                "between ops",
                new Cost(secondsPerToken * pace.tokenCount(), OptionalDouble.of(secondsPerToken)),
                Lever.Basis.AT_MOST,
                List.of(),
                () -> pace.isOfWallTime()
                        ? "Keep the card busy. This part of a step is in no op: the gaps between launches, and the host's sampling and scheduling. Sample on the device, read results asynchronously, and run decode in a trace."
                        : "Close the gaps between a step's ops. Each launch leaves one, so fuse small ops, for instance with activation= on ttnn.linear or activations= on a binary op. \"report --ops\" shows where a profile's long gaps are.");
    }

    /** Modelled prices and upper bounds are never added up, so they make two levers. */
    private List<Lever> removeCause(Cause cause, String family, Map<Boolean, List<Remedy>> byBasis) {
        List<List<Remedy>> groups =
                byBasis.values().stream().filter(group -> !group.isEmpty()).toList();
        return groups.stream()
                .map(group -> removeCause(
                        cause,
                        groups.size() > 1 && !group.getFirst().isModelled() ? family + ", not modelled" : family,
                        group))
                .toList();
    }

    private Lever removeCause(Cause cause, String target, List<Remedy> remedies) {
        List<Remedy> ranked = remedies.stream()
                .sorted(Comparator.comparingDouble((Remedy each) ->
                                each.share() * each.variant().total().time().seconds())
                        .reversed())
                .toList();
        List<Lever.Offer> offers = ranked.stream()
                .limit(MAX_VARIANTS_CHANGED)
                .flatMap(remedy -> remedy.changes().stream()
                        .map(change -> new Lever.Offer(
                                remedy.variant(),
                                change,
                                price(List.of(remedy), _ -> OptionalDouble.of(change.share())),
                                change.equals(remedy.changes().getFirst()))))
                .sorted(Comparator.comparing(offer -> !offer.isBest()))
                .toList();
        return new Lever(
                cause,
                target,
                price(ranked, each -> OptionalDouble.of(each.share())),
                offers.isEmpty() ? Lever.Basis.AT_MOST : Lever.Basis.MODELLED,
                ranked.stream().map(Remedy::variant).toList(),
                offers,
                () -> Advice.of(
                        ranked,
                        share -> Optional.of(price(ranked, share))
                                .filter(cost -> cost.seconds() > 0)
                                .map(pace::stepPhrase)));
    }

    /** The saving if each variant's time fell by the given share. */
    private Cost price(List<Remedy> remedies, Function<Remedy, OptionalDouble> share) {
        Map<Long, Double> saved = new HashMap<>();
        for (Remedy remedy : remedies) {
            share.apply(remedy)
                    .ifPresent(part -> remedy.variant()
                            .devices()
                            .forEach((device, tally) -> saved.merge(
                                    device, part * tally.asIfWarm().time().seconds(), Double::sum)));
        }
        return pace.cost(chips.savingSeconds(device -> saved.getOrDefault(device, 0.0)));
    }
}
