package io.ttcensus.census.steps;

import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Scale;
import java.util.List;
import java.util.OptionalDouble;

/** Figures per token and per step. Each is absent when the steps that it needs were not counted or not timed.
 *
 * @param share the fraction of the steps that the given times cover. It is below 1 for one data-parallel rank's chip.
 */
public record Pace(Steps steps, double share) {
    public static final List<Integer> PERCENTILES = List.of(50, 90, 99);

    public Pace(Steps steps) {
        this(steps, 1);
    }

    public double tokenCount() {
        return (double) steps.tokens() * share;
    }

    public double stepCount() {
        return (double) steps.steps() * share;
    }

    public OptionalDouble perToken(double total) {
        return steps.tokens() == 0 ? OptionalDouble.empty() : OptionalDouble.of(total / tokenCount());
    }

    public OptionalDouble perToken(Elapsed total) {
        return steps.tokens() == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(total.secondsPer(steps.tokens()) / share);
    }

    /** The clean time without warm-up. It is empty when many of the descriptors have no time. */
    public OptionalDouble secondsPerToken(Tally tally) {
        return tally.lacksTimes() ? OptionalDouble.empty() : perToken(tally.steadyTime());
    }

    public Cost cost(Elapsed total) {
        return new Cost(total.seconds(), perToken(total));
    }

    public Cost cost(double totalSeconds) {
        return new Cost(totalSeconds, perToken(totalSeconds));
    }

    public boolean hasTokens() {
        return steps.tokens() > 0;
    }

    /** Whether the number of tokens differs from the number of steps. */
    public boolean isBatched() {
        return hasTokens() && steps.steps() > 0 && steps.steps() != steps.tokens();
    }

    /** Step time for each token. It includes the steps that failed, since their ops are in the rows. */
    public OptionalDouble tokenSeconds() {
        return perTimedToken(steps.time().plus(steps.time(StepCounter.FAILED_TIME)));
    }

    private OptionalDouble perTimedToken(Elapsed time) {
        return steps.timedTokens() == 0 || steps.time().isZero()
                ? OptionalDouble.empty()
                : OptionalDouble.of(time.secondsPer(steps.timedTokens()));
    }

    public OptionalDouble tokensPerSecond() {
        return tokenSeconds().stream().map(seconds -> 1 / seconds).findFirst();
    }

    /** All processes' tokens divided by the wall time in which any had a user. */
    public OptionalDouble throughput() {
        Elapsed active = steps.time(StepCounter.ACTIVE_TIME);
        // What was stored before these sums existed has only its periods.
        return active.isZero()
                ? steps.periods().tokensPerSecond()
                : OptionalDouble.of((double) steps.count(StepCounter.ACTIVE_TOKENS)
                        * steps.periods().concurrency()
                        / active.seconds());
    }

    /** The mean of the steps that were timed. */
    public OptionalDouble meanStepSeconds() {
        long timed = steps.durations().total();
        return timed == 0 || steps.time().isZero()
                ? OptionalDouble.empty()
                : OptionalDouble.of(steps.time().secondsPer(timed));
    }

    public OptionalDouble stepsPerSecond() {
        return meanStepSeconds().stream().map(seconds -> 1 / seconds).findFirst();
    }

    public OptionalDouble perStep(double total) {
        return hasTokens() && steps.steps() > 0 ? OptionalDouble.of(total / stepCount()) : OptionalDouble.empty();
    }

    /** Where a step makes several tokens, a saving is given per step: "447.0 µs a step". */
    public String stepPhrase(Cost cost) {
        return isBatched() ? Units.time(cost.seconds() / stepCount()) + " a step" : cost.phrase();
    }

    /** Where all steps share a bucket, their mean is nearer to each than the bucket's middle is. */
    public OptionalDouble stepSeconds(int percentile) {
        return steps.durations().counts().size() == 1
                ? meanStepSeconds()
                : steps.durations().quantileSeconds(Scale.STEPS, percentile / 100.0);
    }

    /** The users' mean position in their sequences. */
    public OptionalDouble meanContext() {
        long count = steps.count(StepCounter.CONTEXT_STEPS);
        return count <= 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(steps.sum(StepCounter.CONTEXT_SUM) / (double) count);
    }

    /** How long the host waited for the card in a step. */
    public OptionalDouble waitSeconds() {
        long count = steps.count(StepCounter.WAITED_STEPS);
        return count <= 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(steps.time(StepCounter.WAITED_TIME).secondsPer(count));
    }

    /** Whether steps were timed by the wall clock, with the host's part, and not from the card's own times. */
    public boolean isOfWallTime() {
        return throughput().isPresent();
    }

    /** The share of step time that was spent in no descriptor. */
    public OptionalDouble outsideShare() {
        return steps.examinedTime().isZero()
                ? OptionalDouble.empty()
                : OptionalDouble.of(
                        steps.outsideTime().seconds() / steps.examinedTime().seconds());
    }

    public OptionalDouble outsideSecondsPerToken() {
        return perTimedToken(steps.time()).stream()
                .flatMap(seconds -> outsideShare().stream().map(share -> share * seconds))
                .findFirst();
    }
}
