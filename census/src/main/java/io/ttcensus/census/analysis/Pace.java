package io.ttcensus.census.analysis;

import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Scale;
import java.util.List;
import java.util.OptionalDouble;

/** Figures per token and per step. Each is absent when the steps that it needs were not counted or not timed. */
public record Pace(Steps steps) {
    public static final List<Integer> PERCENTILES = List.of(50, 90, 99);

    public OptionalDouble perToken(double total) {
        return steps.tokens() == 0 ? OptionalDouble.empty() : OptionalDouble.of(total / (double) steps.tokens());
    }

    public OptionalDouble perToken(Elapsed total) {
        return steps.tokens() == 0 ? OptionalDouble.empty() : OptionalDouble.of(total.secondsPer(steps.tokens()));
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

    /** Whether a step makes another number of tokens than one. */
    public boolean isBatched() {
        return hasTokens() && steps.steps() > 0 && steps.steps() != steps.tokens();
    }

    /** Step time for each token. */
    public OptionalDouble tokenSeconds() {
        return steps.timedTokens() == 0 || steps.time().isZero()
                ? OptionalDouble.empty()
                : OptionalDouble.of(steps.time().secondsPer(steps.timedTokens()));
    }

    public OptionalDouble tokensPerSecond() {
        return tokenSeconds().stream().map(seconds -> 1 / seconds).findFirst();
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
        return hasTokens() && steps.steps() > 0
                ? OptionalDouble.of(total / (double) steps.steps())
                : OptionalDouble.empty();
    }

    /** Where a step makes several tokens, a change is felt by the step: "447.0 µs a step". */
    public String stepPhrase(Cost cost) {
        return isBatched() ? Units.time(cost.seconds() / (double) steps.steps()) + " a step" : cost.phrase();
    }

    /** Where all steps share a bucket, their mean is nearer to each than the bucket's middle is. */
    public OptionalDouble stepSeconds(int percentile) {
        return steps.durations().counts().size() == 1
                ? meanStepSeconds()
                : steps.durations().quantileSeconds(Scale.STEPS, percentile / 100.0);
    }

    /** The share of step time that was spent in no descriptor. */
    public OptionalDouble outsideShare() {
        return steps.examinedTime().isZero()
                ? OptionalDouble.empty()
                : OptionalDouble.of(
                        steps.outsideTime().seconds() / steps.examinedTime().seconds());
    }

    public OptionalDouble outsideSecondsPerToken() {
        return tokenSeconds().stream()
                .flatMap(seconds -> outsideShare().stream().map(share -> share * seconds))
                .findFirst();
    }
}
