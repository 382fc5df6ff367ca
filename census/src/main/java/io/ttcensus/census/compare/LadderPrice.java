package io.ttcensus.census.compare;

import io.ttcensus.census.answers.WarmUp;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.steps.Pace;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/**
 * Some rows' round trips, for a token or, without steps, for a run.
 *
 * @param roundTripSeconds the mean of a descriptor
 * @param standardError of the round trip. The rows come from the same runs, so their errors are summed as correlated.
 * @param share of a token's time at depth 1, without warm-up
 */
public record LadderPrice(
        double roundTripSeconds,
        OptionalDouble standardError,
        double descriptors,
        boolean perToken,
        double seconds,
        OptionalDouble share,
        List<Saving> savings) {

    /** A saved report is read back through this too. */
    public LadderPrice {
        if (savings.isEmpty()) {
            throw new IllegalArgumentException("a price needs a saving");
        }
    }

    /** The most that could be saved by queueing this many different descriptors and waiting once. */
    public record Saving(long depth, double seconds) {}

    /** The runs' number and steps at each depth, which turn a row's brackets into descriptors for a token or a run. */
    record Basis(Map<Long, Long> runs, Map<Long, Steps> steps) {
        static Basis of(List<LadderRun> runs) {
            return new Basis(
                    runs.stream().collect(Collectors.groupingBy(LadderRun::depth, Collectors.counting())),
                    runs.stream()
                            .collect(Collectors.toMap(
                                    LadderRun::depth,
                                    run -> WarmUp.removedFrom(run.workload()).steps(),
                                    Steps::plus)));
        }

        boolean perToken() {
            return steps.values().stream().allMatch(each -> each.tokens() > 0);
        }

        Pace paceAt(long depth) {
            return new Pace(steps.getOrDefault(depth, Steps.NONE));
        }

        double descriptorsOf(LadderRow row) {
            Map.Entry<Long, Tally> shallowest = row.depths().firstEntry();
            double brackets = (double) shallowest.getValue().ops();
            return perToken()
                    ? paceAt(shallowest.getKey()).perToken(brackets).orElseThrow()
                    : brackets / (double) runs.getOrDefault(shallowest.getKey(), 1L);
        }
    }

    /** Of those of the rows that have a price, if any has. */
    static Optional<LadderPrice> of(List<LadderRow> rows, Basis basis) {
        List<LadderRow> priced =
                rows.stream().filter(row -> row.noPrice().isEmpty()).toList();
        if (priced.isEmpty()) {
            return Optional.empty();
        }
        double descriptors = 0;
        double seconds = 0;
        double errors = 0;
        for (LadderRow row : priced) {
            Fit.Line line = row.fit().line().orElseThrow();
            double count = basis.descriptorsOf(row);
            descriptors += count;
            seconds += count * line.fixedSeconds();
            errors += count
                    * line.standardErrors()
                            .map(Fit.StandardErrors::fixedSeconds)
                            .orElse(Double.NaN);
        }
        double all = seconds;
        return Optional.of(new LadderPrice(
                all / descriptors,
                DoubleStream.of(errors / descriptors).filter(Double::isFinite).findFirst(),
                descriptors,
                basis.perToken(),
                all,
                basis.paceAt(1).tokenSeconds().stream()
                        .filter(_ -> basis.perToken())
                        .map(token -> all / token)
                        .findFirst(),
                priced.stream()
                        .flatMap(row -> row.depths().keySet().stream())
                        .filter(depth -> depth > 1)
                        .distinct()
                        .sorted()
                        .map(depth -> new Saving(depth, all * (1 - 1.0 / (double) depth)))
                        .toList()));
    }

    /** "token" or "run". */
    public String unit() {
        return perToken ? "token" : "run";
    }

    /** At the greatest depth. */
    public Saving greatestSaving() {
        return savings.getLast();
    }
}
