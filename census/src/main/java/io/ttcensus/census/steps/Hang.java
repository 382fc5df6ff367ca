package io.ttcensus.census.steps;

import io.ttcensus.census.model.Card;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.text.Units;
import java.util.Optional;

/** An op or a step that has not ended within its timeout, or requests for which no step has begun. */
public record Hang(double seconds, Optional<String> family, Optional<Long> device, String sentence) {
    public static Hang inOp(DeviceKey deviceKey, Optional<Card> card, double seconds) {
        return new Hang(
                seconds,
                Optional.of(deviceKey.key().family()),
                Optional.of(deviceKey.device()),
                "It hangs: " + deviceKey.key() + " on chip " + Card.chipLabel(deviceKey.device(), card)
                        + " has not ended after " + Units.time(seconds) + ".");
    }

    public static Hang inStep(double seconds) {
        return outsideOps(
                seconds, "It hangs: a step has not ended after " + Units.time(seconds) + ", in no op that is timed.");
    }

    public static Hang ofRequests(long requests, double seconds) {
        return outsideOps(
                seconds,
                "It hangs: no step has run for %s, with %s waiting."
                        .formatted(Units.time(seconds), Units.count(requests, "request")));
    }

    public static Hang stopped(double seconds) {
        return outsideOps(
                seconds,
                "It hangs: its process is stopped, by a signal or a debugger, outside ops. Nothing has ended for "
                        + Units.time(seconds) + ".");
    }

    /** The sentence as a clause: "gdn/conv/8 on chip 1 has not ended after 3.1 s". */
    public String cause() {
        return sentence.replaceAll("^It hangs: |\\.$", "");
    }

    private static Hang outsideOps(double seconds, String sentence) {
        return new Hang(seconds, Optional.empty(), Optional.empty(), sentence);
    }
}
