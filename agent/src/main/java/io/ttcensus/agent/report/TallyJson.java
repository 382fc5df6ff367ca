package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.time.Elapsed;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A tally, as the fields of whatever holds it. */
record TallyJson(
        Optional<Long> ops,
        Optional<Elapsed> seconds,
        long recoveredOps,
        Elapsed recoveredSeconds,
        long rearms,
        long failedOps,
        Optional<Elapsed> failedSeconds,
        Optional<Long> warmUpOps,
        Optional<Elapsed> warmUpSeconds,
        Optional<Elapsed> stallSeconds,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long untimedOps) {
    static TallyJson of(Tally tally) {
        return of(tally, true);
    }

    /** A mesh's report is mostly its chips' tallies, so these leave out four figures that are nearly always zero. */
    static TallyJson ofChip(Tally tally) {
        return of(tally, false);
    }

    private static TallyJson of(Tally tally, boolean withZeros) {
        Function<Elapsed, Optional<Elapsed>> time =
                value -> Optional.of(value).filter(_ -> withZeros || !value.isZero());
        return new TallyJson(
                Optional.of(tally.ops()),
                Optional.of(tally.time()),
                tally.recoveredOps(),
                tally.recoveredTime(),
                tally.rearms(),
                tally.failedOps(),
                time.apply(tally.failedTime()),
                Optional.of(tally.warmUpOps()).filter(count -> withZeros || count != 0),
                time.apply(tally.warmUpTime()),
                time.apply(tally.stallTime()),
                tally.untimedOps());
    }

    /** Only a family may leave its tally out, since its rows give it. */
    void require() {
        if (ops.isEmpty() || seconds.isEmpty()) {
            throw BadJsonException.at(ops.isEmpty() ? "ops" : "seconds", "is missing");
        }
        boolean hasTooMany = warmUpOps.orElse(0L) > ops.get();
        if (hasTooMany || warmUpSeconds.orElse(Elapsed.ZERO).compareTo(seconds.get()) > 0) {
            throw BadJsonException.at(
                    hasTooMany ? "warmUpOps" : "warmUpSeconds", "is more than the total that it is part of");
        }
    }

    Tally toTally(double squaredSeconds) {
        return new Tally(
                ops.orElse(0L),
                seconds.orElse(Elapsed.ZERO),
                squaredSeconds,
                recoveredOps,
                recoveredSeconds,
                rearms,
                failedOps,
                failedSeconds.orElse(Elapsed.ZERO),
                untimedOps,
                warmUpOps.orElse(0L),
                warmUpSeconds.orElse(Elapsed.ZERO),
                stallSeconds.orElse(Elapsed.ZERO));
    }

    /** Another program may have passed the times through doubles. */
    static boolean agree(Tally one, Tally other) {
        Tally difference = one.minus(other);
        double slack = 1e-12 * one.wholeTime().seconds() + 1e-12;
        return difference.isEmpty()
                && difference.rearms() == 0
                && Stream.of(
                                difference.time(),
                                difference.recoveredTime(),
                                difference.failedTime(),
                                difference.warmUpTime())
                        .allMatch(time -> Math.abs(time.seconds()) <= slack);
    }
}
