package io.ttcensus.census.compare;

import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Key;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Decides whether waiting for a CPU has made a comparison worthless. */
public final class BusyHost {
    /** Every run waits a little, so a smaller difference between the sides is ignored. */
    private static final double MIN_DIFFERENCE = 0.01;

    private BusyHost() {}

    /**
     * The run that waited too long, if one did: for over a tenth of its time, or for so much longer than the other side
     * that the outcome depends on it.
     */
    public static Optional<Run> behind(Diff diff, List<Run> bases, List<Run> runs, Set<Key> elsewhere) {
        Gate gate = diff.gate();
        // The card's own times do not include the wait, though the time of a step does.
        if (runs.isEmpty() || (bases.getFirst().workload.clock() != Clock.HOST && gate.scope() == Gate.Scope.ROWS)) {
            return Optional.empty();
        }
        Comparator<Run> byWait = Comparator.comparingDouble(Run::cpuWaitShare);
        Run base = Collections.max(bases, byWait);
        Run best = Collections.min(runs, byWait);

        return Stream.concat(bases.stream(), runs.stream())
                .filter(run -> run.workload.steps().isHostBusy())
                .findFirst()
                .or(() -> {
                    double difference = (1 - base.cpuWaitShare()) / (1 - best.cpuWaitShare()) - 1;
                    if (Math.abs(difference) < MIN_DIFFERENCE) {
                        return Optional.empty();
                    }
                    double threshold = Math.max(0, (1 + gate.threshold().doubleValue()) * (1 + difference) - 1);
                    Gate corrected = new Gate(BigDecimal.valueOf(threshold), gate.floor(), gate.scope());
                    boolean isTheSame =
                            Diff.of(bases, runs, corrected, elsewhere).hasRegression() == diff.hasRegression();
                    return isTheSame ? Optional.empty() : Optional.of(difference > 0 ? best : base);
                });
    }
}
