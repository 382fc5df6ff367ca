package io.ttcensus.census.compare;

import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.Verdict;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.steps.Pace;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/**
 * What a ladder says of one workload: each row's line, and what batching is worth.
 *
 * @param sentences the price, or why there is none and what to do
 */
public record LadderAnswer(List<LadderRow> rows, Optional<Price> price, List<String> sentences) {
    private static final double MAX_RELATIVE_ERROR = 0.25;
    private static final double MAX_SCATTER_WITHOUT_NOISE = 0.1;

    /**
     * The batched rows' round trips, for a token or, without steps, for a run.
     *
     * @param roundTripSeconds of one descriptor
     * @param standardError of the round trip. The rows come from the same runs, so their errors are summed as correlated.
     * @param share of a token's time at depth 1
     */
    public record Price(
            double roundTripSeconds,
            OptionalDouble standardError,
            double descriptors,
            boolean perToken,
            double seconds,
            OptionalDouble share,
            List<Saving> savings) {}

    /** The most that could be saved by queueing this many different descriptors and waiting once. */
    public record Saving(long depth, double seconds) {}

    public static LadderAnswer of(List<LadderRun> runs) {
        List<LadderRow> rows = LadderRow.of(runs);
        List<LadderRow> lines =
                rows.stream().filter(row -> row.fit().line().isPresent()).toList();
        if (lines.isEmpty()) {
            return new LadderAnswer(
                    rows,
                    Optional.empty(),
                    List.of(
                            rows.isEmpty()
                                    ? "Nothing in it was batched."
                                    : "There is no line, since only one depth was run as asked: choose other --depths."));
        }
        Price price = price(lines, runs);
        boolean holds = lines.stream()
                .noneMatch(
                        row -> row.fit().verdict() == Verdict.POOR || row.fit().verdict() == Verdict.NEGATIVE);
        return holds
                        && price.roundTripSeconds > 0
                        && price.standardError.orElse(0) <= MAX_RELATIVE_ERROR * price.roundTripSeconds
                ? new LadderAnswer(rows, Optional.of(price), sentences(price))
                : new LadderAnswer(rows, Optional.empty(), List.of(whyNoPrice(lines)));
    }

    private static Price price(List<LadderRow> lines, List<LadderRun> runs) {
        long least =
                lines.stream().mapToLong(row -> row.depths().firstKey()).min().orElseThrow();
        List<Workload> shallowest = runs.stream()
                .filter(run -> run.depth() == least)
                .map(LadderRun::workload)
                .toList();
        Pace pace = new Pace(shallowest.stream().map(Workload::steps).reduce(Steps.NONE, Steps::plus));
        double ops = 0;
        double seconds = 0;
        double errors = 0;
        for (LadderRow row : lines) {
            Fit.Line line = row.fit().line().orElseThrow();
            double brackets =
                    (double) row.depths().getOrDefault(least, Tally.ZERO).ops();
            double count = pace.perToken(brackets).orElse(brackets / shallowest.size());
            ops += count;
            seconds += count * line.fixedSeconds();
            errors += count
                    * line.standardErrors()
                            .map(Fit.StandardErrors::fixedSeconds)
                            .orElse(Double.NaN);
        }
        double all = seconds;
        return new Price(
                all / ops,
                DoubleStream.of(errors / ops).filter(Double::isFinite).findFirst(),
                ops,
                pace.hasTokens(),
                all,
                pace.tokenSeconds().stream()
                        .filter(_ -> least == 1)
                        .map(token -> all / token)
                        .findFirst(),
                lines.stream()
                        .flatMap(row -> row.depths().keySet().stream())
                        .filter(depth -> depth > 1)
                        .distinct()
                        .sorted()
                        .map(depth -> new Saving(depth, all * (1 - 1.0 / (double) depth)))
                        .toList());
    }

    private static List<String> sentences(Price price) {
        String unit = price.perToken ? "token" : "run";
        DoubleFunction<String> withShare = seconds -> Units.time(seconds)
                + (price.share.isPresent()
                        ? " (" + Units.percent(price.share.orElseThrow() * seconds / price.seconds) + ")"
                        : "");
        return List.of(
                "A round trip takes " + Units.time(price.roundTripSeconds)
                        + (price.standardError.isPresent()
                                ? " ± " + Units.time(price.standardError.orElseThrow())
                                : ", with too few runs for a standard error")
                        + ". That includes whatever else a bracket pays only once, such as a cold cache for its first copy.",
                "These rows have " + Units.number(price.descriptors) + " descriptors a " + unit + ", so "
                        + withShare.apply(price.seconds) + " of a " + unit + " is their round trips.",
                "Queueing different descriptors together, where none needs another's result on the host, would save at most "
                        + price.savings.stream()
                                .map(saving -> withShare.apply(saving.seconds) + " with " + saving.depth)
                                .collect(Collectors.joining(", "))
                        + " at a time.");
    }

    private static String whyNoPrice(List<LadderRow> lines) {
        OptionalDouble scatter =
                lines.stream().flatMapToDouble(row -> row.scatter().stream()).max();
        if (scatter.isEmpty()) {
            return "There is no price, since the runs were too noisy or their times lie on no line. Raise --repeat to tell which.";
        }
        return scatter.orElseThrow() > MAX_SCATTER_WITHOUT_NOISE
                ? "There is no price, since the runs were too noisy: two at one depth differ by "
                        + Units.percent(scatter.orElseThrow())
                        + ". Use an idle host, raise --repeat, or let the program decode for longer."
                : "There is no price. The runs agree with each other, but they show no round trip plus a cost for each copy: check that every depth runs on the same cores, or try smaller --depths.";
    }
}
