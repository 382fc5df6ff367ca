package io.ttcensus.census.steps;

import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.model.Card;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Placement;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.time.Elapsed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/**
 * How the work was divided among the chips. Unless they take turns they work in parallel, so a step waits for the slowest.
 *
 * <p>A chip that was given more work is not a slow chip. Slow means slower than its peers on the same rows, and across
 * them, leaving out the rows in which chips wait for each other.
 *
 * @param all by number. Times include recoveries, failures and batches, but not warm-up.
 * @param partial whether so much went unrecorded that the chips' times cannot be compared
 * @param differences the rows that set the slowest chip apart from the fastest, largest first
 */
public record Chips(
        List<Chip> all, boolean partial, List<Difference> differences, boolean takeTurns, Placement placement) {
    private static final double SLOW_IN_THE_MIDDLE = 1.05;
    private static final double SLOW_IN_A_ROW = 1.025;
    private static final double SLOW_SHARE_OF_ROWS = 0.75;
    private static final int MIN_ROWS = 2;
    private static final double MIN_SHARE_OF_GAP = 0.05;
    public static final double MIN_IMBALANCE = 0.02;
    private static final double MAX_UNSEEN = 0.01;
    private static final double MAX_OVERLAP_IN_TURNS = 0.1;

    /** {@code slowdown} is the median, over its compute rows, of its mean over its peers'. It needs two such rows. */
    public record Chip(long device, Elapsed time, OptionalDouble slowdown, boolean slow) {}

    public record Difference(Key key, Elapsed extra) {}

    public static Chips of(List<Row> rows, Losses losses, Placement placement) {
        SortedMap<Long, Elapsed> times = new TreeMap<>();
        Map<Long, DoubleStream.Builder> ratios = new HashMap<>();

        for (Row row : rows) {
            row.addBusyTimesTo(times);
            if (row.devices().size() > 1 && OpKind.of(row.key().family()) != OpKind.COLLECTIVE) {
                addRatios(row, ratios);
            }
        }
        List<Chip> all = times.entrySet().stream()
                .map(chip -> judge(
                        chip.getKey(),
                        chip.getValue(),
                        ratios.getOrDefault(chip.getKey(), DoubleStream.builder())
                                .build()
                                .toArray()))
                .toList();
        Chips chips = new Chips(all, all.size() > 1 && missesMuch(rows, all, losses), List.of(), false, placement);
        return chips.isUneven() ? new Chips(all, false, chips.differencesIn(rows), false, placement) : chips;
    }

    /** The chips take turns if the steps spent as long in descriptors as all of them together, as when one thread waits for each. */
    public Chips within(Pace pace) {
        if (!areSeveral()
                || pace.share() < 1
                || pace.outsideShare().isEmpty()
                || pace.tokenSeconds().isEmpty()) {
            return this;
        }
        double inSteps =
                pace.tokenSeconds().orElseThrow() * (1 - pace.outsideShare().orElseThrow()) * pace.tokenCount();
        double sum = sum().seconds();
        boolean isSerial =
                sum - inSteps < MAX_OVERLAP_IN_TURNS * (sum - slowest().time().seconds());
        return isSerial ? new Chips(all, partial, List.of(), true, placement) : this;
    }

    /** The chip's number, and its card where that is known. */
    public String label(long device) {
        return Card.chipLabel(device, placement.cardOf(device));
    }

    public boolean workInParallel() {
        return areSeveral() && !takeTurns;
    }

    public boolean areSeveral() {
        return all.size() > 1;
    }

    /** There must be a chip. */
    public Chip slowest() {
        return Collections.max(all, Comparator.comparing(Chip::time));
    }

    public Chip fastest() {
        return Collections.min(all, Comparator.comparing(Chip::time));
    }

    public Elapsed sum() {
        return all.stream().map(Chip::time).reduce(Elapsed.ZERO, Elapsed::plus);
    }

    /** How much longer the slowest chip took than an even share. */
    public double excessSeconds() {
        return slowest().time().seconds() - sum().secondsPer(all.size());
    }

    public boolean isUneven() {
        return workInParallel()
                && !partial
                && excessSeconds() > MIN_IMBALANCE * slowest().time().seconds();
    }

    /** The chips that take longer than the others, where they are uneven. */
    public List<Chip> longer() {
        return isUneven() ? ChipGroups.of(all).longer() : List.of();
    }

    /** Whether a chip is slow, in a sentence. */
    public String verdict() {
        String slow = all.stream()
                .filter(Chip::slow)
                .map(chip -> "chip " + label(chip.device()))
                .collect(Collectors.joining(", "));
        if (!slow.isEmpty()) {
            return "Slow across its compute rows: " + slow + ".";
        }
        return all.stream().anyMatch(chip -> chip.slowdown().isPresent())
                ? "No chip runs the same compute rows more slowly than its peers"
                        + (isUneven() ? ": this is imbalance." : ".")
                : "The chips share too few compute rows to tell whether one is slow.";
    }

    /** The report's sentences about several chips. */
    public List<String> sentences(Pace pace) {
        if (sum().isZero()) {
            return List.of(all.size() + " chips ran its ops, and none of those has a time.");
        }
        List<String> sentences = new ArrayList<>();
        if (partial) {
            sentences.add(
                    "Over 1% of the samples reached no row, so these times are incomplete and no lever is priced.");
        }
        if (isUneven()) {
            sentences.add(ChipGroups.of(all).sentence(pace));
        }
        sentences.add("The slowest is chip " + label(slowest().device()) + ", with "
                + pace.cost(slowest().time()).text() + (pace.hasTokens() ? " a token" : "") + "; the fastest is chip "
                + fastest().device() + ", with " + pace.cost(fastest().time()).text() + "; all " + all.size()
                + " sum to " + pace.cost(sum()).text() + ".");
        if (!differences.isEmpty()) {
            sentences.add(differences.stream()
                    .map(difference -> difference.key() + " (+"
                            + pace.cost(difference.extra()).text() + ")")
                    .collect(Collectors.joining(", ", "The difference between those two lies in ", ".")));
        }
        if (!differences.isEmpty() && OpKind.of(differences.getFirst().key().family()) == OpKind.COLLECTIVE) {
            sentences.add(differences.getFirst().key().family()
                    + " is a collective, so its time is both a chip's own work and its wait for the others.");
        }
        sentences.add(verdict());
        return sentences;
    }

    /** How much sooner the last chip would finish if each chip saved the given seconds. */
    public double savingSeconds(ToDoubleFunction<Long> spared) {
        if (takeTurns) {
            return all.stream()
                    .mapToDouble(chip -> spared.applyAsDouble(chip.device()))
                    .sum();
        }
        return slowest().time().seconds()
                - all.stream()
                        .mapToDouble(chip -> chip.time().seconds() - spared.applyAsDouble(chip.device()))
                        .max()
                        .orElseThrow();
    }

    private static boolean missesMuch(List<Row> rows, List<Chip> all, Losses losses) {
        double recorded =
                rows.stream().mapToDouble(row -> (double) row.total().allOps()).sum();
        double seconds =
                all.stream().mapToDouble(chip -> chip.time().seconds()).max().orElse(0);
        return losses.total() > MAX_UNSEEN * recorded || losses.droppedTime().seconds() > MAX_UNSEEN * seconds;
    }

    private static void addRatios(Row row, Map<Long, DoubleStream.Builder> ratios) {
        long[] devices = new long[row.devices().size()];
        double[] means = new double[devices.length];
        int count = 0;
        for (Map.Entry<Long, Tally> chip : row.devices().entrySet()) {
            Tally tally = chip.getValue();
            if (tally.ops() > 0 && tally.meanSeconds() > 0) {
                devices[count] = chip.getKey();
                means[count++] = tally.meanSeconds();
            }
        }
        double[] sorted = Arrays.copyOf(means, count);
        Arrays.sort(sorted);
        for (int i = 0; count > 1 && i < count; i++) {
            ratios.computeIfAbsent(devices[i], _ -> DoubleStream.builder())
                    .add(means[i] / middleWithout(sorted, Arrays.binarySearch(sorted, means[i])));
        }
    }

    private static Chip judge(long device, Elapsed time, double[] ratios) {
        if (ratios.length < MIN_ROWS) {
            return new Chip(device, time, OptionalDouble.empty(), false);
        }
        Arrays.sort(ratios);
        double median = (ratios[(ratios.length - 1) / 2] + ratios[ratios.length / 2]) / 2;
        double slowRows = (double)
                Arrays.stream(ratios).filter(ratio -> ratio > SLOW_IN_A_ROW).count();
        return new Chip(
                device,
                time,
                OptionalDouble.of(median),
                median > SLOW_IN_THE_MIDDLE && slowRows >= SLOW_SHARE_OF_ROWS * ratios.length);
    }

    /** The median of all but the one at {@code own}. */
    private static double middleWithout(double[] sorted, int own) {
        int lower = (sorted.length - 2) / 2;
        int upper = (sorted.length - 1) / 2;
        return (sorted[lower < own ? lower : lower + 1] + sorted[upper < own ? upper : upper + 1]) / 2;
    }

    private List<Difference> differencesIn(List<Row> rows) {
        Chip slowest = slowest();
        Chip fastest = fastest();
        double least = MIN_SHARE_OF_GAP * slowest.time().minus(fastest.time()).seconds();
        return rows.stream()
                .map(row -> {
                    Map<Long, Elapsed> busy = new HashMap<>();
                    row.addBusyTimesTo(busy);
                    Elapsed most = busy.getOrDefault(slowest.device(), Elapsed.ZERO);
                    return new Difference(row.key(), most.minus(busy.getOrDefault(fastest.device(), Elapsed.ZERO)));
                })
                .filter(difference -> difference.extra().seconds() >= least)
                .sorted(Comparator.comparing(Difference::extra).reversed())
                .toList();
    }
}
