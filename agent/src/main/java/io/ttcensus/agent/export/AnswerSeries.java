package io.ttcensus.agent.export;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Group;
import io.ttcensus.census.steps.Chips;
import io.ttcensus.census.steps.Pace;
import java.util.Comparator;

/** The answers of one window that are numbers to graph. */
final class AnswerSeries {
    /** Levers and functions follow rows in number, so only the largest are exported. */
    private static final int MOST_OF_A_KIND = 50;

    private AnswerSeries() {}

    /** {@code out} has the labels of the workload and the window. */
    static void add(Answers answers, SeriesWriter out) {
        addPace(answers, out);
        addFits(answers, out);
        addChips(answers, out);
        CauseSeries.addCauses(answers, out);
        answers.levers().stream()
                .limit(MOST_OF_A_KIND)
                .forEach(lever -> out.with("lever", lever.kind().label())
                        .with("target", lever.target())
                        .gauge(
                                "lever_saving_seconds",
                                lever.saving().secondsPerToken(),
                                "What a change would save for each token."));
        if (!answers.summary().total().isZero()) {
            answers.summary()
                    .rowsCovering()
                    .forEach((percent, rows) -> out.with("coverage", percent)
                            .gauge("covering_rows", rows, "The fewest rows that cover this percentage of clean time."));
        }
    }

    private static void addPace(Answers answers, SeriesWriter out) {
        Pace pace = answers.pace();
        out.gauge("tokens_per_second", pace.tokensPerSecond(), "Tokens over the time of the steps that made them.");
        out.gauge("steps_per_second", pace.stepsPerSecond(), "One process's steps a second.");
        out.gauge(
                "throughput_tokens_per_second",
                answers.throughputTokensPerSecond(),
                "The tokens of all processes, over the wall time in which any was decoding.");
        out.gauge(
                "step_limit_seconds",
                answers.limitStepSeconds(),
                "The least time that a step's described ops could take.");
        out.gauge("context_tokens", pace.meanContext(), "The users' mean position in their sequences.");
        for (int percentile : Pace.PERCENTILES) {
            out.with("percentile", percentile)
                    .gauge(
                            "step_duration_seconds",
                            pace.stepSeconds(percentile),
                            "A percentile of step time, within 1.6%.");
        }
        for (Family family : answers.families()) {
            SeriesWriter each = out.with("family", family.name());
            each.gauge(
                    "token_descriptors",
                    pace.perToken((double) family.total().plainOps()),
                    "Clean, unbatched descriptors for each token.");
            each.gauge(
                    "token_seconds",
                    pace.secondsPerToken(family.total()),
                    "Time in clean, unbatched descriptors for each token, summed over chips.");
        }
    }

    private static void addFits(Answers answers, SeriesWriter out) {
        answers.families().forEach(family -> FitSeries.add(family.fit(), out.with("family", family.name())));
        answers.functionsOfMixedFamilies().stream()
                .sorted(Comparator.comparing((Group group) -> group.total().time())
                        .reversed())
                .limit(MOST_OF_A_KIND)
                .forEach(group -> FitSeries.addFunction(
                        group.fit(), out.with("family", group.family()).with("function", group.function())));
        String help = "The share of clean time that lies under a good line.";
        out.with("by", "family").gauge("good_fit_ratio", answers.goodShareByFamily(), help);
        out.with("by", "function").gauge("good_fit_ratio", Group.goodShare(answers.functions()), help);
    }

    private static void addChips(Answers answers, SeriesWriter out) {
        Chips chips = answers.chips();
        if (chips.areSeveral() && !chips.partial() && !answers.total().lacksTimes()) {
            out.gauge(
                    "token_slowest_device_seconds",
                    answers.chipPace().perToken(chips.slowest().time()),
                    "The slowest chip's time in descriptors for each token, with several chips.");
        }
        for (Chips.Chip chip : chips.all()) {
            if (chip.slowdown().isPresent()) {
                SeriesWriter each = out.with("device", chip.device());
                each.gauge(
                        "device_slowdown_ratio",
                        chip.slowdown(),
                        "The median, over a chip's compute rows, of its mean over its peers'.");
                each.gauge(
                        "device_slow",
                        chip.slow() ? 1 : 0,
                        "1 for a chip that is slower than its peers across its compute rows.");
            }
        }
    }
}
