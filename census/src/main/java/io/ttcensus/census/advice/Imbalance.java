package io.ttcensus.census.advice;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.limits.Cause;
import io.ttcensus.census.limits.Causes;
import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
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
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Prices the time that chips lose by not finishing together. It is counted once: as a balance lever where one chip is
 * late, slow or has more work, and otherwise as a lever for each collective in which the chips wait.
 */
final class Imbalance {
    private static final int ROWS_NAMED = 3;

    private final Chips chips;
    private final Pace pace;
    /** The chips' times without the collectives. */
    private final Chips computeOnly;

    private Imbalance(Chips chips, Chips computeOnly, Pace pace) {
        this.chips = chips;
        this.computeOnly = computeOnly;
        this.pace = pace;
    }

    static List<Lever> levers(List<Family> families, Causes causes, Chips chips, Pace pace) {
        if (!chips.workInParallel()) {
            return List.of();
        }
        Predicate<Family> isCollective = family -> OpKind.of(family.name()) == OpKind.COLLECTIVE;
        List<Family> collectives = families.stream().filter(isCollective).toList();
        List<Row> compute = families.stream()
                .filter(isCollective.negate())
                .flatMap(family -> family.rows().stream())
                .toList();
        Imbalance imbalance = new Imbalance(
                chips, collectives.isEmpty() ? chips : Chips.of(compute, Losses.NONE, chips.placement()), pace);
        Map<Long, Double> allWaits = new HashMap<>();
        List<Lever> waiting = new ArrayList<>();
        for (Family family : collectives) {
            Map<Long, Double> waits = new HashMap<>();
            family.rows().forEach(row -> addWaits(row, causes.variantsOf(row.key()), waits));
            waits.forEach((device, seconds) -> allWaits.merge(device, seconds, Double::sum));
            waiting.add(imbalance.collective(family, causes, waits));
        }
        double inCollectives = chips.savingSeconds(device -> allWaits.getOrDefault(device, 0.0));
        return imbalance
                .awaitedChip(allWaits, collectives)
                .or(imbalance::unevenWork)
                .filter(balance -> 2 * balance.saving().seconds() >= inCollectives)
                .map(List::of)
                .orElse(waiting);
    }

    /** A chip's wait is its time above the fastest chip's: call by call if a profile gives that, and otherwise on average. */
    private static void addWaits(Row row, List<VariantAnswer> variants, Map<Long, Double> waits) {
        double leastMean = row.devices().values().stream()
                .filter(tally -> tally.ops() > 0)
                .mapToDouble(Tally::meanSeconds)
                .min()
                .orElse(0);
        Map<Long, Double> floors = new HashMap<>();
        for (VariantAnswer variant : variants) {
            variant.spec().stream()
                    .flatMapToDouble(spec -> spec.observed().floorNanos().stream())
                    .forEach(nanos -> variant.devices()
                            .forEach((device, tally) -> floors.merge(
                                    device, (double) tally.ops() * (nanos / 1e9 - leastMean), Double::sum)));
        }
        row.devices()
                .forEach((device, tally) -> waits.merge(
                        device,
                        Math.max(
                                0,
                                tally.asIfWarm().time().seconds()
                                        - (double) tally.ops() * leastMean
                                        - floors.getOrDefault(device, 0.0)),
                        Double::sum));
    }

    private Lever collective(Family family, Causes causes, Map<Long, Double> waits) {
        return new Lever(
                Cause.COLLECTIVE,
                family.name(),
                pace.cost(chips.savingSeconds(device -> waits.getOrDefault(device, 0.0))),
                Lever.Basis.AT_MOST,
                family.rows().stream()
                        .flatMap(row -> causes.variantsOf(row.key()).stream())
                        .sorted(Comparator.comparing(
                                        (VariantAnswer each) -> each.total().time())
                                .reversed())
                        .toList(),
                () -> family.name()
                        + " takes longer on some chips than on the fastest, and no single chip delays the others. Divide its work evenly with the tensors' mesh_mapper, and run it in a trace, so that all chips start it together.");
    }

    /** The one chip that all the others wait for, which is the one that waits least. */
    private Optional<Lever> awaitedChip(Map<Long, Double> waits, List<Family> collectives) {
        List<Map.Entry<Long, Double>> leastFirst =
                waits.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList();
        double lead = leastFirst.size() < 2
                ? 0
                : leastFirst.get(1).getValue() - leastFirst.get(0).getValue();
        // If another chip delays the mesh nearly as much, no single chip is responsible.
        if (lead <= Chips.MIN_IMBALANCE * chips.slowest().time().seconds()
                || 2 * lead
                        < leastFirst.getLast().getValue()
                                - leastFirst.getFirst().getValue()) {
            return Optional.empty();
        }
        long device = leastFirst.getFirst().getKey();
        Optional<Chips.Chip> own = computeOnly.all().stream()
                .filter(chip -> chip.device() == device)
                .findFirst();
        double others = computeOnly.all().stream()
                .filter(chip -> chip.device() != device)
                .mapToDouble(chip -> chip.time().seconds())
                .max()
                .orElse(0);
        boolean worksLonger =
                own.filter(chip -> chip.time().seconds() - others >= lead / 2).isPresent();
        Cost saving = pace.cost(lead);
        String where = (leastFirst.size() == 2 ? "chip " + leastFirst.get(1).getKey() + " waits" : "the others wait")
                + " for it in "
                + collectives.stream()
                        .sorted(Comparator.comparing(
                                        (Family each) -> each.total().time())
                                .reversed())
                        .limit(ROWS_NAMED)
                        .map(Family::name)
                        .collect(Collectors.joining(", "));
        String advice;
        if (!worksLonger) {
            advice =
                    "Chip %s starts %s %s late, and %s. Its own ops are no slower, so look at how the host starts it: run the step as one trace on the whole mesh, with blocking=False."
                            .formatted(
                                    chips.label(device),
                                    pace.hasTokens() ? "each step" : "in all",
                                    Units.time(pace.perStep(lead).orElse(lead)),
                                    where);
        } else if (own.orElseThrow().slow()) {
            advice = "Chip %s is slow across its compute rows, and %s: fix it, or give it less of the work."
                    .formatted(chips.label(device), where);
        } else {
            advice = "Chip %s takes longer%s, and %s: give it less of the work."
                    .formatted(chips.label(device), because(), where);
        }
        return Optional.of(
                new Lever(Lever.Kind.BALANCE, "chip " + device, saving, Lever.Basis.MEASURED, List.of(), () -> advice));
    }

    private Optional<Lever> unevenWork() {
        if (!computeOnly.isUneven()) {
            return Optional.empty();
        }
        Chips.Chip slowest = computeOnly.slowest();
        String advice = slowest.slow()
                ? "Chip " + chips.label(slowest.device())
                        + " is slow across its compute rows: fix it, or give it less of the work."
                : "Even out the chips: chip " + chips.label(slowest.device()) + " finishes last"
                        + (because().isEmpty() ? "" : "," + because()) + ".";
        return Optional.of(new Lever(
                Lever.Kind.BALANCE,
                "chip " + slowest.device(),
                pace.cost(computeOnly.excessSeconds()),
                Lever.Basis.AT_MOST,
                List.of(),
                () -> advice));
    }

    private String because() {
        return computeOnly.differences().isEmpty()
                ? ""
                : computeOnly.differences().stream()
                        .limit(ROWS_NAMED)
                        .map(each -> each.key().toString())
                        .collect(Collectors.joining(", ", " because of ", ""));
    }
}
