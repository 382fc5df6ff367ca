package io.ttcensus.agent.export;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.TokenPart;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Group;
import io.ttcensus.census.steps.Chips;
import io.ttcensus.census.steps.Pace;
import java.util.Comparator;

/** The numeric answers of one window, as series. */
final class AnswerSeries {
    /** There can be as many levers and functions as rows, so only the largest are exported. */
    private static final int MAX_PER_KIND = 50;

    private AnswerSeries() {}

    /** {@code out} has the labels of the workload and the window. */
    static void add(Answers answers, SeriesWriter out) {
        addPace(answers, out);
        addTokenParts(answers, out);
        addFits(answers, out);
        addChips(answers, out);
        addCauses(answers, out);
        answers.levers().stream()
                .limit(MAX_PER_KIND)
                .forEach(lever -> out.with("lever", lever.kind().label())
                        .with("target", lever.target())
                        .gauge(
                                "lever_saving_seconds",
                                lever.saving().secondsPerToken(),
                                "The time per token that a suggested change would save."));
        if (!answers.summary().total().isZero()) {
            answers.summary()
                    .rowsCovering()
                    .forEach((percent, rows) -> out.with("coverage", percent)
                            .gauge(
                                    "covering_rows",
                                    rows,
                                    "The fewest rows that cover this percentage of all the time in descriptors."));
        }
    }

    private static void addPace(Answers answers, SeriesWriter out) {
        Pace pace = answers.pace();
        out.gauge(
                "tokens_per_second",
                pace.tokensPerSecond(),
                "Tokens divided by the time of the steps that produced them.");
        out.gauge("steps_per_second", pace.stepsPerSecond(), "One process's steps a second.");
        out.gauge(
                "throughput_tokens_per_second",
                answers.throughputTokensPerSecond(),
                "The tokens of all processes, divided by the wall time in which any had a user.");
        out.gauge(
                "step_limit_seconds",
                answers.limitStepSeconds(),
                "The lower bound that the chip's limits set on the time of a step's ops, for ops with known shapes.");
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
                    "Time in clean, unbatched descriptors for each token, without warm-up, summed over chips.");
        }
    }

    private static void addTokenParts(Answers answers, SeriesWriter out) {
        String name = "token_part_seconds";
        String help = "The parts that add up to a token's time. The part outside descriptors has no family.";
        for (TokenPart each : TokenPart.of(answers)) {
            out.with("family", each.family()).with("part", each.part().label()).gauge(name, each.seconds(), help);
        }
        out.with("family", "")
                .with("part", "outside")
                .gauge(name, answers.pace().outsideSecondsPerToken(), help);
    }

    private static void addFits(Answers answers, SeriesWriter out) {
        answers.families().forEach(family -> FitSeries.add(family.fit(), out.with("family", family.name())));
        answers.functionsOfMixedFamilies().stream()
                .sorted(Comparator.comparing((Group group) -> group.total().time())
                        .reversed())
                .limit(MAX_PER_KIND)
                .forEach(group -> FitSeries.addFunction(
                        group.fit(), out.with("family", group.family()).with("function", group.function())));
        String help = "The fraction of clean time that is covered by fits with a good verdict.";
        out.with("by", "family").gauge("good_fit_ratio", answers.goodShareByFamily(), help);
        out.with("by", "function").gauge("good_fit_ratio", Group.goodShare(answers.functions()), help);
    }

    /** A workload that has described no op has no causes. */
    private static void addCauses(Answers answers, SeriesWriter out) {
        if (answers.causes().areKnown()) {
            answers.counted()
                    .causes()
                    .shares()
                    .forEach(each -> out.with("cause", each.cause().label())
                            .gauge("cause_seconds", each.time().seconds(), "Clean time by cause, summed over chips."));
        }
    }

    private static void addChips(Answers answers, SeriesWriter out) {
        Chips chips = answers.chips();
        if (chips.areSeveral() && !chips.partial() && !answers.total().lacksTimes()) {
            out.gauge(
                    "token_slowest_device_seconds",
                    answers.chipPace().perToken(chips.slowest().time()),
                    "The slowest chip's time in descriptors for each token, without warm-up, with several chips.");
        }
        for (Chips.Chip chip : chips.all()) {
            if (chip.slowdown().isPresent()) {
                SeriesWriter each = out.with("device", chip.device());
                each.gauge(
                        "device_slowdown_ratio",
                        chip.slowdown(),
                        "The median, over a chip's compute rows, of its mean time divided by that of the other chips.");
                each.gauge(
                        "device_slow",
                        chip.slow() ? 1 : 0,
                        "1 for a chip that is slower than its peers across its compute rows.");
            }
        }
    }
}
