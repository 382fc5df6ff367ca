package io.ttcensus.census.compare;

import io.ttcensus.census.answers.Estimate;
import io.ttcensus.census.answers.WarmUp;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Rate;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One side's workload, as a comparison sees it: its unbatched rows and their variants. */
public final class Run {
    final Workload workload;
    /** Its variants are compared without this. */
    final Hardware hardware;

    final Map<Key, Part> rows = new LinkedHashMap<>();
    final Map<Key, List<Part>> variants = new HashMap<>();
    final Map<Key, Map<Long, Tally>> batches = new LinkedHashMap<>();
    private @Nullable List<Family> families;

    /** A whole row, one of its variants, or its undescribed ops. Only a variant has a spec. */
    record Part(Key key, Optional<OpSpec> spec, Map<Long, Tally> chips) {
        Tally total() {
            return Tally.sum(chips.values().stream());
        }

        /** How often it ran. One call on a mesh is an op on each chip. */
        long calls() {
            return chips.values().stream().mapToLong(Tally::ops).max().orElse(0);
        }

        /** The variance of its mean. A steady difference between chips is no noise, so each chip's scatter is taken alone. */
        double meanVariance() {
            double squares = chips.values().stream()
                    .mapToDouble(tally -> (double) tally.ops()
                            * Math.pow(tally.deviationSeconds().orElse(0), 2))
                    .sum();
            return squares / Math.pow((double) total().ops(), 2);
        }

        Tally on(long chip) {
            return chips.getOrDefault(chip, Tally.ZERO);
        }
    }

    public Run(Workload counted) {
        workload = WarmUp.removedFrom(Estimate.of(counted));
        hardware = workload.variants().keySet().stream()
                .flatMap(variant -> variant.opSpec().stream())
                .map(OpSpec::hardware)
                .findFirst()
                .map(stated -> workload.placement().board().map(stated::on).orElse(stated))
                .orElse(Hardware.UNKNOWN);
        Map<Key, Map<Long, Tally>> tallies = new LinkedHashMap<>();
        workload.tallies().forEach((deviceKey, tally) -> {
            if (!deviceKey.isBatched()) {
                tallies.computeIfAbsent(deviceKey.key(), _ -> new HashMap<>())
                        .merge(deviceKey.device(), tally, Tally::plus);
            } else {
                batches.computeIfAbsent(deviceKey.key(), _ -> new HashMap<>())
                        .merge(deviceKey.device(), tally, Tally::plus);
            }
        });
        tallies.forEach((key, chips) -> rows.put(key, new Part(key, Optional.empty(), chips)));
        Map<String, Optional<OpSpec>> parsed = new HashMap<>();
        Map<Key, Map<Optional<OpSpec>, Map<Long, Tally>>> described = new HashMap<>();
        workload.variants().forEach((variant, tally) -> {
            Key key = variant.deviceKey().key();
            Optional<OpSpec> spec = parsed.computeIfAbsent(
                    variant.spec(),
                    _ -> variant.opSpec().map(whole -> whole.with(Hardware.UNKNOWN, OpSpec.Observed.NOTHING)));
            if (spec.isPresent() && tallies.containsKey(key)) {
                Map<Optional<OpSpec>, Map<Long, Tally>> parts =
                        described.computeIfAbsent(key, _ -> new LinkedHashMap<>());
                parts.computeIfAbsent(spec, _ -> new HashMap<>())
                        .merge(variant.deviceKey().device(), tally, Tally::plus);
                parts.computeIfAbsent(Optional.empty(), _ -> new HashMap<>(tallies.get(key)))
                        .computeIfPresent(variant.deviceKey().device(), (_, rest) -> rest.minus(tally));
            }
        });
        described.forEach((key, parts) -> variants.put(
                key,
                parts.entrySet().stream()
                        .map(part -> new Part(key, part.getKey(), part.getValue()))
                        .filter(part -> part.total().ops() > 0)
                        .toList()));
    }

    /** The families' rows with their fits. */
    List<Family> families() {
        if (families == null) {
            families = Family.allOf(workload);
        }
        return families;
    }

    /** A row's batched brackets, at all depths. */
    Part batched(Key key) {
        return new Part(key, Optional.empty(), batches.getOrDefault(key, Map.of()));
    }

    /** All its time in ops, on all chips. */
    double seconds() {
        return Tally.sum(workload.tallies().values().stream()).wholeTime().seconds();
    }

    /** Two runs of the same work differ a little in their counts, by their start and their end. */
    static boolean areAsMany(double one, double other) {
        return Math.abs(one - other) <= 0.05 * Math.max(one, other);
    }

    /** This run's length divided by the other's, by their steps if both have some. */
    double lengthRatioTo(Run other) {
        return steps() > 0 && other.steps() > 0 ? (double) steps() / (double) other.steps() : countRatioTo(other);
    }

    /** Its rows that ran unbatched. */
    public Set<Key> keys() {
        return rows.keySet();
    }

    /** A row that did not run has no chips. */
    Part row(Key key) {
        return rows.getOrDefault(key, new Part(key, Optional.empty(), Map.of()));
    }

    Tally tally(Key key) {
        return row(key).total();
    }

    /** It is 0 where the kernel does not say. */
    public double cpuWaitShare() {
        return workload.steps().cpuWaitShare().orElse(0);
    }

    long steps() {
        return workload.steps().steps();
    }

    /** This run's length divided by the other's: the median of the shared rows' count ratios, or 1. */
    double countRatioTo(Run other) {
        double[] ratios = other.keys().stream()
                .filter(rows::containsKey)
                .mapToDouble(key -> Rate.attempts(tally(key)) / Rate.attempts(other.tally(key)))
                .sorted()
                .toArray();
        return ratios.length == 0 ? 1 : (ratios[(ratios.length - 1) / 2] + ratios[ratios.length / 2]) / 2;
    }
}
