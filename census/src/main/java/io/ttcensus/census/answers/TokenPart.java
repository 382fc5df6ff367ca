package io.ttcensus.census.answers;

import io.ttcensus.census.model.TimePart;
import io.ttcensus.census.steps.Chips;
import io.ttcensus.census.steps.Pace;
import java.util.Arrays;
import java.util.List;

/**
 * One family's time of one kind in a token, over all chips. These and the time outside descriptors add up to the token's
 * time, because time in which several chips worked at once is counted once.
 */
public record TokenPart(String family, TimePart part, double seconds) {
    /** Leaves out those without time. There are none without tokens, or if many descriptors have no time. */
    public static List<TokenPart> of(Answers answers) {
        Pace pace = answers.pace();
        if (!pace.hasTokens()
                || answers.total().lacksTimes()
                || answers.chips().sum().isZero()) {
            return List.of();
        }
        double scale = scale(answers);
        return answers.families().stream()
                .flatMap(family -> Arrays.stream(TimePart.values())
                        .map(part -> new TokenPart(
                                family.name(),
                                part,
                                scale
                                        * pace.perToken(part.of(family.total(), family.batchedTime()))
                                                .orElseThrow())))
                .filter(each -> each.seconds > 0)
                .toList();
    }

    /**
     * The steps' time in descriptors, divided by the sum of all chips' times. Chips that take turns give 1, and at the
     * other extreme the slowest chip's time covers that of all the others. Warm-up may lie in no step, so it is left out.
     */
    private static double scale(Answers answers) {
        Chips chips = answers.chips();
        double sum = answers.pace().perToken(chips.sum()).orElseThrow();
        double slowest = answers.chipPace().perToken(chips.slowest().time()).orElse(sum);
        double inSteps = answers.warmPace().tokenSeconds().orElse(0)
                - answers.warmPace().outsideSecondsPerToken().orElse(0);
        return Math.min(1, Math.max(slowest, inSteps) / sum);
    }
}
