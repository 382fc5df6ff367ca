package io.ttcensus.census.advice;

import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.Verdict;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.Chips;
import io.ttcensus.census.steps.Pace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Prices a row's replays and its failures: their time, minus what the same descriptors would take if they ran clean. */
final class RetryLevers {
    private static final List<Outcome> OUTCOMES = List.of(
            new Outcome(Lever.Kind.END_REPLAYS, "replays", Tally::recoveredOps, Tally::recoveredTime),
            new Outcome(Lever.Kind.END_FAILURES, "failures", Tally::failedOps, Tally::failedTime));

    private record Outcome(Lever.Kind kind, String noun, ToLongFunction<Tally> ops, Function<Tally, Elapsed> time) {}

    /** What one descriptor takes when it runs clean, as far as that is known. */
    private record CleanCost(double seconds, Lever.Basis basis) {
        static CleanCost of(Row row, long depth, Fit fit) {
            Tally clean = row.atDepth(depth);
            if (clean.ops() > 0) {
                return new CleanCost(clean.meanSeconds(), Lever.Basis.MEASURED);
            }
            return fit.line()
                    .filter(line -> line.verdict() == Verdict.GOOD
                            && depth == 1
                            && row.key().hasTiles())
                    .map(line -> line.secondsAt(row.key().tiles()))
                    .filter(seconds -> seconds > 0)
                    .map(seconds -> new CleanCost(seconds, Lever.Basis.MODELLED))
                    .orElse(new CleanCost(0, Lever.Basis.AT_MOST));
        }

        String comparison() {
            return switch (basis) {
                case MEASURED -> " against %s clean".formatted(Units.time(seconds));
                case MODELLED -> " against %s by its family's line".formatted(Units.time(seconds));
                case AT_MOST -> ", and none has run clean to compare with";
            };
        }
    }

    private RetryLevers() {}

    /** {@code fit} is that of the row's family. */
    static List<Lever> of(Row row, Fit fit, Chips chips, Pace pace) {
        return row.total().uncleanOps() == 0
                ? List.of()
                : OUTCOMES.stream()
                        .flatMap(outcome -> leverFor(outcome, row, fit, chips, pace))
                        .toList();
    }

    private static Stream<Lever> leverFor(Outcome outcome, Row row, Fit fit, Chips chips, Pace pace) {
        Map<Long, Map<Long, Tally>> byDepth = new TreeMap<>(row.batches());
        byDepth.put(1L, row.devices());
        byDepth.keySet().removeIf(depth -> outcome.ops.applyAsLong(row.atDepth(depth)) == 0);
        Map<Long, Double> saved = new HashMap<>();
        Map<Long, CleanCost> costs = new HashMap<>();
        byDepth.forEach((depth, devices) -> {
            CleanCost clean = CleanCost.of(row, depth, fit);
            costs.put(depth, clean);
            devices.forEach((device, tally) -> saved.merge(
                    device,
                    outcome.time.apply(tally).seconds() - (double) outcome.ops.applyAsLong(tally) * clean.seconds,
                    Double::sum));
        });
        // The advice quotes the lowest depth, and the price is only as reliable as its weakest part.
        return byDepth.keySet().stream()
                .limit(1)
                .map(depth -> new Lever(
                        outcome.kind,
                        row.key().toString(),
                        pace.cost(chips.savingSeconds(device -> saved.getOrDefault(device, 0.0))),
                        costs.values().stream()
                                .map(CleanCost::basis)
                                .max(Enum::compareTo)
                                .orElseThrow(),
                        List.of(),
                        () -> advice(outcome, row, depth, CleanCost.of(row, depth, fit))));
    }

    private static String advice(Outcome outcome, Row row, long depth, CleanCost clean) {
        Tally tally = row.atDepth(depth);
        return "End the %s of %s: each takes %s%s."
                .formatted(
                        outcome.noun,
                        row.key(),
                        Units.time(outcome.time.apply(tally).secondsPer(outcome.ops.applyAsLong(tally))),
                        clean.comparison());
    }
}
