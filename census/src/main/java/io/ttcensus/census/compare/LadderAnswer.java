package io.ttcensus.census.compare;

import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What a ladder says of one workload: each row's line, and what batching each family is worth.
 *
 * @param families the greatest saving first, and those without a price last
 * @param price of all the priced rows together
 * @param sentences which family to batch first, what it saves, and why any row has no price
 */
public record LadderAnswer(
        List<LadderRow> rows, List<FamilyPrice> families, Optional<LadderPrice> price, List<String> sentences) {
    private static final int ROWS_NAMED = 3;

    /** Its price covers {@code pricedRows} of its {@code rows}. */
    public record FamilyPrice(String family, long rows, long pricedRows, Optional<LadderPrice> price) {
        static FamilyPrice of(List<LadderRow> rows, LadderPrice.Basis basis) {
            return new FamilyPrice(
                    rows.getFirst().key().family(),
                    rows.size(),
                    rows.stream().filter(row -> row.noPrice().isEmpty()).count(),
                    LadderPrice.of(rows, basis));
        }

        private double savingSeconds() {
            return price.map(known -> known.greatestSaving().seconds()).orElse(0.0);
        }
    }

    public static LadderAnswer of(List<LadderRun> runs) {
        List<LadderRow> rows = LadderRow.of(runs);
        if (rows.isEmpty()) {
            return new LadderAnswer(rows, List.of(), Optional.empty(), List.of("Nothing in it was batched."));
        }
        LadderPrice.Basis basis = LadderPrice.Basis.of(runs);
        List<FamilyPrice> families = rows.stream()
                .collect(Collectors.groupingBy(row -> row.key().family(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(ofFamily -> FamilyPrice.of(ofFamily, basis))
                .sorted(Comparator.comparingDouble(FamilyPrice::savingSeconds).reversed())
                .toList();
        Optional<LadderPrice> price = LadderPrice.of(rows, basis);
        List<String> sentences = new ArrayList<>();
        price.ifPresent(total -> sentences.addAll(sentences(families, total)));
        for (LadderRow.NoPrice reason : LadderRow.NoPrice.values()) {
            List<LadderRow> unpriced = rows.stream()
                    .filter(row -> row.noPrice().equals(Optional.of(reason)))
                    .toList();
            if (!unpriced.isEmpty()) {
                sentences.add("There is no price for "
                        + Units.few(unpriced.stream().map(LadderRow::key).toList(), ROWS_NAMED, "row")
                        + explanation(reason, unpriced));
            }
        }
        return new LadderAnswer(rows, families, price, List.copyOf(sentences));
    }

    private static List<String> sentences(List<FamilyPrice> families, LadderPrice total) {
        FamilyPrice first = families.getFirst();
        LadderPrice best = first.price().orElseThrow();
        List<String> sentences = new ArrayList<>();
        if (families.size() > 1) {
            sentences.add(
                    "%s, %s has the most to gain from batching: at most %s of a %s, with %d descriptors at a time."
                            .formatted(
                                    families.stream().allMatch(family -> family.pricedRows() == family.rows())
                                            ? "Of these families"
                                            : "Counting only the rows that have a price",
                                    first.family(),
                                    withShare(best.greatestSaving().seconds(), best),
                                    best.unit(),
                                    best.greatestSaving().depth()));
        }
        sentences.add(
                "A round trip of %s takes %s%s. That includes whatever else a bracket pays only once, such as a cold cache for its first copy."
                        .formatted(
                                first.family(),
                                Units.time(best.roundTripSeconds()),
                                best.standardError().isPresent()
                                        ? " ± "
                                                + Units.time(
                                                        best.standardError().getAsDouble())
                                        : ", with too few runs for a standard error"));
        sentences.add("All priced rows together have %s descriptors a %s, so %s of a %s is their round trips."
                .formatted(
                        Units.number(total.descriptors()),
                        total.unit(),
                        withShare(total.seconds(), total),
                        total.unit()));
        sentences.add(
                "Queueing different descriptors together, where none needs another's result on the host, would save at most %s at a time."
                        .formatted(total.savings().stream()
                                .map(saving -> withShare(saving.seconds(), total) + " with " + saving.depth())
                                .collect(Collectors.joining(", "))));
        return sentences;
    }

    private static String withShare(double seconds, LadderPrice price) {
        return price.share().isPresent()
                ? Units.time(seconds) + " (" + Units.percent(price.share().getAsDouble() * seconds / price.seconds())
                        + ")"
                : Units.time(seconds);
    }

    private static String explanation(LadderRow.NoPrice reason, List<LadderRow> rows) {
        return switch (reason) {
            case ONE_DEPTH -> ", since only one depth was run as asked: choose other --depths.";
            case DISTURBED ->
                ", since the host stalled a few brackets or kept the decode thread waiting for a CPU. Use an idle host, or give that thread a CPU of its own.";
            case SCATTERED ->
                ", since the runs were too noisy: two at one depth differ by up to %s. Use an idle host, raise --repeat, or let the program decode for longer."
                        .formatted(Units.percent(rows.stream()
                                .flatMapToDouble(row -> row.scatter().stream())
                                .max()
                                .orElseThrow()));
            case OFF_THE_LINE ->
                ". The runs agree with each other, but they show no clear round trip beside the cost of each copy: check that every depth runs on the same cores, or try smaller --depths.";
            case NOT_REPEATED ->
                ", since the runs were too noisy or their times lie on no line. Raise --repeat to tell which.";
        };
    }
}
