package io.ttcensus.census.fit;

import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds the lines that describe the host's stalls and scheduling, and not what a descriptor costs. */
public record HostNoise(Clock clock, Steps steps) {
    /** For times that the host cannot disturb. */
    public static final HostNoise NONE = new HostNoise(Clock.KERNEL, Steps.NONE);

    private static final double MAX_STALL_SHARE = 0.05;

    public static HostNoise of(Workload workload) {
        return new HostNoise(workload.clock(), workload.steps());
    }

    /** Returns the fit itself if it was not disturbed. */
    public Fit judge(Fit fit, List<Row> rows) {
        if (clock != Clock.HOST || !(fit instanceof Fit.Line line)) {
            return fit;
        }
        List<Row> fitted = rows.stream()
                .filter(row -> row.key().hasTiles() && row.total().steadyOps() > 0)
                .toList();
        return busyHost().or(() -> stalls(fitted)).map(line::disturbed).orElse(line);
    }

    private Optional<FitDiagnosis> busyHost() {
        return Optional.of(steps)
                .filter(Steps::isHostBusy)
                .map(_ -> new FitDiagnosis(
                        "The decode thread waited for a CPU for %s of its steps' time, and descriptors' times include that wait."
                                .formatted(Units.percent(steps.cpuWaitShare().orElseThrow())),
                        "Give it a CPU of its own, or raise its container's CPU limit, and measure again."));
    }

    private static Optional<FitDiagnosis> stalls(List<Row> rows) {
        Optional<Row> worst = rows.stream()
                .filter(row -> !stallTime(row.total()).isZero())
                .max(Comparator.comparingDouble(HostNoise::stallShare));
        return worst.filter(row -> stallShare(row) > MAX_STALL_SHARE || stallsMoveTheLine(rows))
                .map(row -> new FitDiagnosis(
                        "A few stalls make %s of the time of %s, which moves the line."
                                .formatted(Units.percent(stallShare(row)), row.key()),
                        "Look at the slow steps for their cause, and fit a run or a recent window without them."));
    }

    /** A small share of a wide row's time can be a large share of a narrow row's. The fit is linear, so stalls add their own line. */
    private static boolean stallsMoveTheLine(List<Row> rows) {
        Fit.Line shift = LeastSquares.fit(Point.of(rows, Tally::steadyOps, HostNoise::stallTime))
                .line()
                .orElseThrow();
        return rows.stream()
                .anyMatch(row -> Math.abs(shift.secondsAt(row.key().tiles()))
                        > MAX_STALL_SHARE * row.total().meanSeconds());
    }

    private static double stallShare(Row row) {
        return stallTime(row.total()).seconds() / row.total().steadyTime().seconds();
    }

    /**
     * The probe counts stalls once it knows a row's mean. The sum of squares also shows one that came before that: it
     * gives the excess of the single sample that would cause all of the scatter.
     */
    private static Elapsed stallTime(Tally tally) {
        double ops = (double) tally.steadyOps();
        double excess = tally.deviationSeconds().orElse(0) * Math.sqrt(ops);
        double others = (tally.steadyTime().seconds() - excess) / ops;
        // Ordinary scatter gives an excess too, but it is below the mean in a small row, and a small share of a large
        // one.
        boolean isStall =
                excess > others && excess > MAX_STALL_SHARE * tally.steadyTime().seconds();
        return isStall && excess > tally.stallTime().seconds() ? Elapsed.ofSeconds(excess) : tally.stallTime();
    }
}
