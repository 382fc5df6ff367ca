package io.ttcensus.census.answers;

import io.ttcensus.census.model.Facts;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.Pace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Says where a workload's times and tokens come from, and what they lack. */
public final class Provenance {
    private static final Map<Facts.Times, String> TIMES = Map.of(
            Facts.Times.REALTIME_PROFILER, "Op times are the card's, from its real-time profiler.",
            Facts.Times.DEVICE_PROFILER, "Op times are the card's, from the device profiler.",
            Facts.Times.LENT, "Op times are modelled, not measured.",
            Facts.Times.NONE, "There is no source of op times.");

    private static final Map<Facts.Tokens, String> TOKENS = Map.of(
            Facts.Tokens.PARTIAL, "The count of tokens is partial, since some are made where they cannot be seen.",
            Facts.Tokens.BATCH_UNKNOWN, "The batch size is unknown, so each step counts as one token.");

    private static final double MIN_WARM_UP_NOTED = 0.01;

    private Provenance() {}

    public static List<String> sentences(Answers answers) {
        Facts facts = answers.workload().facts();
        List<String> sentences = new ArrayList<>();
        facts.times().map(TIMES::get).ifPresent(sentences::add);
        WholeModel.of(answers.workload()).map(WholeModel::sentence).ifPresent(sentences::add);
        Tally counted = answers.counted().total();
        long estimated = counted.untimedOps() - answers.total().untimedOps();
        if (answers.unestimated().isPresent() && counted.lacksTimes() && estimated > 0) {
            sentences.add(
                    "They were sampled: %s of the ops were timed, and the others are taken to have the same means."
                            .formatted(Units.percent((double) counted.ops() / (double) counted.plainOps())));
        }
        long untimed = answers.total().untimedOps();
        if (untimed == 1) {
            sentences.add("1 descriptor ran untimed, and is in no time, mean or fit.");
        } else if (untimed > 1) {
            sentences.add(
                    "%s descriptors ran untimed, and are in no time, mean or fit.".formatted(Units.count(untimed)));
        }
        if (counted.warmUpTime().seconds() > MIN_WARM_UP_NOTED * counted.time().seconds()) {
            sentences.add("Warm-up took %s in %s, and is in no mean, fit or price."
                    .formatted(Units.time(counted.warmUpTime()), Units.count(counted.warmUpOps(), "first call")));
        }
        busyHost(answers.workload().steps()).ifPresent(sentences::add);
        Elapsed idle = answers.workload().steps().time(StepCounter.ASSUMED_IDLE_TIME);
        if (!idle.isZero() && answers.workload().id().role() == WorkloadId.Role.DECODE) {
            sentences.add(
                    "Pauses of a second or more, %s in all, were taken for idle time, since the program does not say who waits. It can, with ttc_set_requests or ttcensus.requests."
                            .formatted(Units.time(idle)));
        }
        if (!facts.hasSeenSteps().orElse(true)) {
            sentences.add(
                    "No step was seen, so there are no figures per token. If the model has no decode_forward, mark its steps with ttcensus.decode_step.");
        }
        sentences.addAll(facts.sentences());
        facts.tokens().map(TOKENS::get).ifPresent(sentences::add);
        return sentences;
    }

    static Optional<String> busyHost(Steps steps) {
        return Optional.of(steps)
                .filter(Steps::isHostBusy)
                .map(_ ->
                        "The host was busy: the decode thread waited for a CPU for %s of its steps' time. Times on the host's clock include that wait."
                                .formatted(Units.percent(steps.cpuWaitShare().orElseThrow())));
    }

    /** "800 tokens a second, and 50 for one user; step time p50 …". */
    public static Optional<String> pace(Answers answers) {
        Pace pace = answers.pace();
        Optional<String> speeds = speeds(answers, "");
        if (speeds.isEmpty()) {
            return Optional.empty();
        }
        StringJoiner clauses = new StringJoiner("; ").add(speeds.get());
        String percentiles = Pace.PERCENTILES.stream()
                .flatMap(percentile -> pace.stepSeconds(percentile).stream()
                        .mapToObj(seconds -> "p" + percentile + " " + Units.time(seconds)))
                .collect(Collectors.joining(", "));
        if (!percentiles.isEmpty()) {
            clauses.add("step time " + percentiles);
        }
        pace.waitSeconds().ifPresent(wait -> clauses.add("a step waits %s for the card".formatted(Units.time(wait))));
        pace.meanContext().ifPresent(context -> clauses.add("mean context " + Units.number(context)));
        return Optional.of(clauses.toString());
    }

    /** The server's speed, and one user's where that differs. {@code span} follows the first, as " overall" does. */
    public static Optional<String> speeds(Answers answers, String span) {
        OptionalDouble user = answers.userTokensPerSecond();
        return answers.serverTokensPerSecond().stream()
                .mapToObj(all -> {
                    if (answers.workload().id().role() == WorkloadId.Role.PREFILL) {
                        return Units.number(all) + " prompt tokens a second" + span;
                    }
                    return Math.abs(all - user.orElse(all)) > 0.01 * all
                            ? "%s tokens a second%s, and %s for one user"
                                    .formatted(Units.number(all), span, Units.number(user.orElseThrow()))
                            : Units.number(all) + " tokens a second" + span;
                })
                .findFirst();
    }
}
