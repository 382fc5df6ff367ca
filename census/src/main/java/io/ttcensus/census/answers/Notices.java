package io.ttcensus.census.answers;

import io.ttcensus.census.model.Facts;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The notices shown with a workload's figures, such as about the samples that were left out. */
public final class Notices {
    private Notices() {}

    /** One line with the counts of lost, replayed and failed samples, zeros included. */
    public static String losses(Workload workload) {
        Losses losses = workload.losses();
        Tally total = workload.total();
        return String.join(
                ", ",
                "dropped " + lost(losses, Loss.Kind.DROPPED)
                        + (losses.droppedTime().isZero() ? "" : " taking " + Units.time(losses.droppedTime())),
                "invalid " + lost(losses, Loss.Kind.INVALID),
                "re-arms " + Units.count(total.rearms()),
                "replayed " + Units.count(total.recoveredOps())
                        + (total.recoveredOps() == 0 ? "" : " taking " + Units.time(total.recoveredTime())),
                "failed " + Units.count(total.failedOps())
                        + (total.failedTime().isZero() ? "" : " taking " + Units.time(total.failedTime())),
                "filtered " + Units.count(losses.count(Loss.FILTERED)));
    }

    public static Optional<String> simulation(Workload workload) {
        return workload.facts()
                .times()
                .filter(Facts.Times.SIMULATED::equals)
                .map(_ -> "This is a simulation: no card is involved, and every time is made up.");
    }

    public static Optional<String> failedSteps(Steps steps) {
        long failed = steps.count(StepCounter.FAILED_STEPS);
        String template = failed == 1
                ? "%s failed after %s, and delivered nothing. The program's log has the error."
                : "%s failed after %s in all, and delivered nothing. The program's log has the errors.";
        return Optional.of(template.formatted(
                        Units.count(failed, "step"), Units.time(steps.time(StepCounter.FAILED_TIME))))
                .filter(_ -> failed > 0);
    }

    /** A sentence for each kind of loss that occurred. */
    public static List<String> lostSamples(Losses losses) {
        return Stream.of(Map.entry("Dropped", Loss.Kind.DROPPED), Map.entry("Invalid", Loss.Kind.INVALID))
                .filter(kind -> losses.count(kind.getValue()) > 0)
                .map(kind ->
                        kind.getKey() + " samples are in no figure here: " + reasons(losses, kind.getValue()) + ".")
                .toList();
    }

    /** Whether the figures per token are partial: at least one sample in a hundred steps reached no row. */
    public static boolean tokensArePartial(Workload workload) {
        double lost = workload.losses().total();
        return workload.steps().tokens() > 0
                && lost > 0
                && 100 * lost >= (double) workload.steps().steps();
    }

    private static String lost(Losses losses, Loss.Kind kind) {
        return Units.count(losses.count(kind)) + (losses.count(kind) == 0 ? "" : " (" + reasons(losses, kind) + ")");
    }

    private static String reasons(Losses losses, Loss.Kind kind) {
        return kind.reasons().stream()
                .filter(reason -> losses.count(reason) > 0)
                .map(reason -> reason.label() + " " + Units.count(losses.count(reason)))
                .collect(Collectors.joining(", "));
    }
}
