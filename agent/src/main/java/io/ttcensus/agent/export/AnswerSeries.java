package io.ttcensus.agent.export;

import io.ttcensus.census.analysis.Answers;
import io.ttcensus.census.analysis.Chips;
import io.ttcensus.census.analysis.Group;
import io.ttcensus.census.analysis.Pace;
import io.ttcensus.census.fit.Family;
import java.util.Comparator;
import java.util.OptionalDouble;
import java.util.function.Consumer;

/** The answers of one window that are numbers to graph. */
final class AnswerSeries {
    private static final Metric TOKENS_PER_SECOND = Metric.gauge(
            "tokens_per_second", "Tokens over the time of the steps that made them.", "workload", "window");
    private static final Metric TOKEN_OPS = Metric.gauge(
            "token_descriptors", "Clean, unbatched descriptors for each token.", "workload", "window", "family");
    private static final Metric TOKEN_SECONDS = Metric.gauge(
            "token_seconds",
            "Time in clean, unbatched descriptors for each token, summed over chips.",
            "workload",
            "window",
            "family");
    private static final Metric TOKEN_SLOWEST = Metric.gauge(
            "token_slowest_device_seconds",
            "The slowest chip's time in descriptors for each token, with several chips.",
            "workload",
            "window");
    private static final Metric STEP = Metric.gauge(
            "step_duration_seconds", "A percentile of step time, within 1.6%.", "workload", "window", "percentile");
    private static final Metric SLOW = Metric.gauge(
            "device_slow",
            "1 for a chip that is slower than its peers across its compute rows.",
            "workload",
            "window",
            "device");
    private static final Metric SLOWDOWN = Metric.gauge(
            "device_slowdown_ratio",
            "The median, over a chip's compute rows, of its mean over its peers'.",
            "workload",
            "window",
            "device");
    private static final Metric GOOD = Metric.gauge(
            "good_fit_ratio", "The share of clean time that lies under a good line.", "workload", "window", "by");
    private static final Metric LEVER = Metric.gauge(
            "lever_saving_seconds",
            "What a change would save for each token.",
            "workload",
            "window",
            "lever",
            "target");
    private static final Metric COVERING = Metric.gauge(
            "covering_rows",
            "The fewest rows that cover this percentage of clean time.",
            "workload",
            "window",
            "coverage");

    /** Levers and functions follow rows in number, so only the largest are exported. */
    private static final int MOST_OF_A_KIND = 50;

    private final String workload;
    private final String window;
    private final Consumer<Series> out;

    private AnswerSeries(String workload, String window, Consumer<Series> out) {
        this.workload = workload;
        this.window = window;
        this.out = out;
    }

    static void add(Answers answers, String window, Consumer<Series> out) {
        new AnswerSeries(answers.workload().name(), window, out).add(answers);
        CauseSeries.addCauses(answers, window, out);
    }

    private void add(Answers answers) {
        Pace pace = answers.pace();
        add(TOKENS_PER_SECOND, pace.tokensPerSecond());
        Pace.PERCENTILES.forEach(percentile -> add(STEP, pace.stepSeconds(percentile), percentile.toString()));
        for (Family family : answers.families()) {
            FitSeries.add(workload, family, window, out);
            add(TOKEN_OPS, pace.perToken((double) family.total().ops()), family.name());
            add(TOKEN_SECONDS, pace.perToken(family.total().time()), family.name());
        }
        answers.functionsOfMixedFamilies().stream()
                .sorted(Comparator.comparing((Group group) -> group.total().time())
                        .reversed())
                .limit(MOST_OF_A_KIND)
                .forEach(group -> FitSeries.add(workload, group, window, out));
        add(GOOD, answers.goodShareByFamily(), "family");
        add(GOOD, Group.goodShare(answers.functions()), "function");
        answers.levers().stream()
                .limit(MOST_OF_A_KIND)
                .forEach(lever -> add(
                        LEVER, lever.saving().secondsPerToken(), lever.kind().label(), lever.target()));
        if (!answers.summary().total().isZero()) {
            answers.summary()
                    .rowsCovering()
                    .forEach((percent, rows) -> add(COVERING, OptionalDouble.of(rows), percent.toString()));
        }
        if (answers.chips().areSeveral() && !answers.chips().partial()) {
            add(TOKEN_SLOWEST, pace.perToken(answers.chips().slowest().time()));
        }
        for (Chips.Chip chip : answers.chips().all()) {
            if (chip.slowdown().isPresent()) {
                add(SLOWDOWN, chip.slowdown(), Long.toString(chip.device()));
                add(SLOW, OptionalDouble.of(chip.slow() ? 1 : 0), Long.toString(chip.device()));
            }
        }
    }

    private void add(Metric metric, OptionalDouble value, String... further) {
        if (value.isPresent()) {
            String[] labels = new String[2 + further.length];
            labels[0] = workload;
            labels[1] = window;
            System.arraycopy(further, 0, labels, 2, further.length);
            out.accept(metric.of(value.getAsDouble(), labels));
        }
    }
}
