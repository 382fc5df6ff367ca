package io.ttcensus.census.compare;

import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.steps.InterTokenLatency;
import io.ttcensus.census.steps.Pace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * One figure of what users got, on both sides of a comparison. It is never gated, since it follows the load as much as
 * the code.
 *
 * @param users the number of users that it was measured with, if it is not of the whole run
 */
public record LatencyChange(String figure, Optional<Long> users, boolean isTime, double before, double after) {
    private static final String THROUGHPUT = "throughput";

    public double change() {
        return after / before - 1;
    }

    /** Empty unless both sides know their users. */
    public static List<LatencyChange> between(Steps before, Steps after) {
        List<LatencyChange> all = new ArrayList<>();
        InterTokenLatency.of(before.latency())
                .ifPresent(was -> InterTokenLatency.of(after.latency()).ifPresent(is -> {
                    Adder whole = new Adder(all, Optional.empty());
                    whole.add(THROUGHPUT, false, new Pace(before).throughput(), new Pace(after).throughput());
                    addWhole(was, is, whole);
                    addByUsers(was, is, all);
                }));
        return all;
    }

    private static void addWhole(InterTokenLatency was, InterTokenLatency is, Adder out) {
        out.add("one user's speed", false, was.userTokensPerSecond(), is.userTokensPerSecond());
        out.add("mean", true, was.meanSeconds(), is.meanSeconds());
        Pace.PERCENTILES.forEach(each -> out.add("p" + each, true, was.seconds(each), is.seconds(each)));
        for (Latency.Phase phase : Latency.Phase.values()) {
            out.add(
                    "mean in " + phase.label(),
                    true,
                    was.shareOf(phase) * was.meanSeconds(),
                    is.shareOf(phase) * is.meanSeconds());
        }
    }

    private static void addByUsers(InterTokenLatency before, InterTokenLatency after, List<LatencyChange> all) {
        for (InterTokenLatency.AtLoad was : before.byUsers()) {
            after.byUsers().stream().filter(is -> is.users() == was.users()).forEach(is -> {
                Adder out = new Adder(all, Optional.of(was.users()));
                out.add(THROUGHPUT, false, was.throughputTokensPerSecond(), is.throughputTokensPerSecond());
                out.add("p50", true, was.p50Seconds(), is.p50Seconds());
                out.add("p99", true, was.p99Seconds(), is.p99Seconds());
            });
        }
    }

    private record Adder(List<LatencyChange> all, Optional<Long> users) {
        void add(String figure, boolean isTime, OptionalDouble before, OptionalDouble after) {
            before.ifPresent(was -> after.ifPresent(is -> add(figure, isTime, was, is)));
        }

        void add(String figure, boolean isTime, double before, double after) {
            if (before > 0 || after > 0) {
                all.add(new LatencyChange(figure, users, isTime, before, after));
            }
        }
    }
}
