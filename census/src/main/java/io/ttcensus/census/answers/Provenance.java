package io.ttcensus.census.answers;

import io.ttcensus.census.model.Facts;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.steps.Pace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Says where a workload's times and tokens come from, and what they lack. */
public final class Provenance {
    private Provenance() {}

    public static List<String> sentences(Answers answers) {
        Facts facts = answers.workload().facts();
        List<String> sentences = new ArrayList<>();
        facts.times()
                .ifPresent(times -> sentences.add(
                        switch (times) {
                            case REALTIME_PROFILER -> "Op times are the card's, from its real-time profiler.";
                            case DEVICE_PROFILER -> "Op times are the card's, from the device profiler.";
                            case LENT -> "Op times are modelled, not measured.";
                            case NONE -> "There is no source of op times.";
                        }));
        Tally counted = answers.counted().total();
        long estimated = counted.untimedOps() - answers.total().untimedOps();
        if (answers.unestimated().isPresent() && counted.lacksTimes() && estimated > 0) {
            sentences.add("They were sampled: " + Units.percent((double) counted.ops() / (double) counted.plainOps())
                    + " of the ops were timed, and the others are taken to have the same means.");
        }
        if (answers.total().untimedOps() > 0) {
            sentences.add(Units.count(answers.total().untimedOps(), "descriptor") + " ran untimed, and "
                    + (answers.total().untimedOps() == 1 ? "is" : "are") + " in no time, mean or fit.");
        }
        sentences.addAll(facts.sentences());
        facts.tokens()
                .filter(tokens -> tokens != Facts.Tokens.ONE_USER)
                .ifPresent(tokens -> sentences.add(
                        tokens == Facts.Tokens.PARTIAL
                                ? "The count of tokens is partial, since some are made where they cannot be seen."
                                : "The batch size is unknown, so each step counts as one token."));
        return sentences;
    }

    /** "800 tokens a second, in 50 steps a second, which is one user's pace; step time p50 …". */
    public static Optional<String> pace(Answers answers) {
        Pace pace = answers.pace();
        return pace.tokensPerSecond().stream()
                .mapToObj(own -> {
                    double all = answers.throughputTokensPerSecond().orElse(own);
                    boolean several = Math.abs(all - own) > 0.01 * own;
                    StringBuilder text = new StringBuilder(Units.number(several ? all : own) + " tokens a second");
                    if (several) {
                        text.append(" in all, and ").append(Units.number(own)).append(" within one process's steps");
                    }
                    if (pace.isBatched()) {
                        pace.stepsPerSecond()
                                .ifPresent(rate -> text.append(", in ")
                                        .append(Units.number(rate))
                                        .append(" steps a second")
                                        .append(
                                                answers.userTokensPerSecond().equals(pace.stepsPerSecond())
                                                                && answers.workload()
                                                                                .id()
                                                                                .role()
                                                                        != WorkloadId.Role.PREFILL
                                                        ? ", which is one user's pace"
                                                        : ""));
                    }
                    String percentiles = Pace.PERCENTILES.stream()
                            .flatMap(percentile -> pace.stepSeconds(percentile).stream()
                                    .mapToObj(seconds -> "p" + percentile + " " + Units.time(seconds)))
                            .collect(Collectors.joining(", "));
                    text.append(percentiles.isEmpty() ? "" : "; step time " + percentiles);
                    pace.waitSeconds()
                            .ifPresent(seconds -> text.append("; a step waits ")
                                    .append(Units.time(seconds))
                                    .append(" for the card"));
                    pace.meanContext()
                            .ifPresent(context -> text.append("; mean context ").append(Units.number(context)));
                    return text.toString();
                })
                .findFirst();
    }
}
