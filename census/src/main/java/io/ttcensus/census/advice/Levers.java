package io.ttcensus.census.advice;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.Verdict;
import io.ttcensus.census.limits.Cause;
import io.ttcensus.census.limits.Causes;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Facts;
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
            family.fit().line().filter(Levers::hasAFixedCost).ifPresent(line -> levers.add(prices.merge(family, line)));
            family.rows().forEach(row -> levers.addAll(RetryLevers.of(row, family.fit(), chips, pace)));
            family.rows().stream()
                    .flatMap(row -> causes.variantsOf(row.key()).stream())
                    .filter(variant -> variant.savingShare() > 0)
                    .collect(Collectors.groupingBy(VariantAnswer::cause, TreeMap::new, Collectors.toList()))
                    .forEach((cause, variants) -> levers.add(prices.removeCause(cause, family.name(), variants)));
        }
        levers.addAll(Imbalance.levers(families, causes, chips, pace));
        // On the host's clock, time outside descriptors is the host's own work and whatever was not timed.
        if (workload.clock() != Clock.HOST) {
            pace.outsideSecondsPerToken().ifPresent(seconds -> levers.add(prices.gaps(seconds)));
        }
        boolean timesAreModelled = workload.facts().times().equals(Optional.of(Facts.Times.LENT));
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

    private Lever removeCause(Cause cause, String family, List<VariantAnswer> variants) {
        List<VariantAnswer> ranked = variants.stream()
                .sorted(Comparator.comparingDouble((VariantAnswer each) ->
                                each.savingShare() * each.total().time().seconds())
                        .reversed())
                .toList();
        return new Lever(
                cause,
                family,
                price(ranked, each -> OptionalDouble.of(each.savingShare())),
                cause == Cause.AT_LIMIT ? Lever.Basis.MODELLED : Lever.Basis.AT_MOST,
                ranked,
                () -> Advice.of(
                        cause,
                        ranked,
                        share -> Optional.of(price(ranked, share))
                                .filter(cost -> cost.seconds() > 0)
                                .map(pace::stepPhrase)));
    }

    /** The saving if each variant's time fell by the given share. */
    private Cost price(List<VariantAnswer> variants, Function<VariantAnswer, OptionalDouble> share) {
        Map<Long, Double> saved = new HashMap<>();
        for (VariantAnswer variant : variants) {
            share.apply(variant)
                    .ifPresent(part -> variant.devices()
                            .forEach((device, tally) -> saved.merge(
                                    device, part * tally.asIfWarm().time().seconds(), Double::sum)));
        }
        return pace.cost(chips.savingSeconds(device -> saved.getOrDefault(device, 0.0)));
    }
}
