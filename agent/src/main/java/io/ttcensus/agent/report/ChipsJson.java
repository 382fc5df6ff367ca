package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.Chips;
import io.ttcensus.census.steps.Pace;
import java.util.List;
import java.util.OptionalDouble;

/** How the work was divided among several chips. */
record ChipsJson(
        long slowestDevice,
        Elapsed slowestSeconds,
        long fastestDevice,
        Elapsed sumSeconds,
        boolean uneven,
        boolean partial,
        List<Device> devices,
        List<Difference> differences,
        List<String> sentences) {
    record Device(
            long device, Elapsed seconds, OptionalDouble secondsPerToken, OptionalDouble slowdown, boolean slow) {}

    record Difference(@JsonUnwrapped Key key, Elapsed extraSeconds) {}

    static ChipsJson of(Chips chips, Pace pace) {
        return new ChipsJson(
                chips.slowest().device(),
                chips.slowest().time(),
                chips.fastest().device(),
                chips.sum(),
                chips.isUneven(),
                chips.partial(),
                chips.all().stream()
                        .map(chip -> new Device(
                                chip.device(), chip.time(), pace.perToken(chip.time()), chip.slowdown(), chip.slow()))
                        .toList(),
                chips.differences().stream()
                        .map(each -> new Difference(each.key(), each.extra()))
                        .toList(),
                chips.sentences(pace));
    }
}
