package io.ttcensus.census.steps;

import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.Latency.Gap;
import io.ttcensus.census.model.Latency.Load;
import io.ttcensus.census.model.Latency.Phase;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Scale;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/**
 * Inter-token latency as users felt it, and where it went.
 *
 * @param longest the longest first
 */
public record InterTokenLatency(Load total, List<Gap> longest, List<AtLoad> byUsers) {
    /** A gap is worth a sentence when it is this many times the median. */
    private static final double NOTABLE = 2;

    private static final Map<Phase, String> MEANINGS = Map.of(
            Phase.DECODE, "in decode steps",
            Phase.PREFILL, "behind prefills",
            Phase.UNSCHEDULED, "left out of decode steps",
            Phase.HOST, "on the host between steps");

    /** What one process gave while it had this many users. */
    public record AtLoad(
            long users,
            long count,
            double throughputTokensPerSecond,
            OptionalDouble p50Seconds,
            OptionalDouble p99Seconds) {}

    /** There is none until some user has had a second delivery. */
    public static Optional<InterTokenLatency> of(Latency latency) {
        List<AtLoad> byUsers = latency.byUsers().entrySet().stream()
                .filter(each -> each.getValue().waits().total() > 0
                        && !each.getValue().time().isZero())
                .map(each -> atLoad(each.getKey(), each.getValue()))
                .toList();
        List<Gap> longest = latency.gaps().stream().limit(Latency.LONGEST).toList();
        return Optional.of(latency.total())
                .filter(total -> total.waits().total() > 0 && !total.waited().isZero())
                .map(total -> new InterTokenLatency(total, longest, byUsers));
    }

    private static AtLoad atLoad(long users, Load load) {
        return new AtLoad(
                users,
                load.waits().total(),
                (double) load.tokens() / load.time().seconds(),
                load.waits().quantileSeconds(Scale.STEPS, 0.5),
                load.waits().quantileSeconds(Scale.STEPS, 0.99));
    }

    public long count() {
        return total.waits().total();
    }

    public double meanSeconds() {
        return total.waited().secondsPer(count());
    }

    /** The tokens divided by the sum of all the waits. */
    public double userTokensPerSecond() {
        return (double) total.tokens() / total.waited().seconds();
    }

    /** The middle of a histogram's bucket, but never above the longest wait. */
    public OptionalDouble seconds(int percentile) {
        return total.waits().quantileSeconds(Scale.STEPS, percentile / 100.0).stream()
                .map(seconds -> Math.min(seconds, maxSeconds().orElse(seconds)))
                .findFirst();
    }

    /** Exact where the longest wait was kept, which a short window may not have done. */
    public OptionalDouble maxSeconds() {
        int top = total.waits().counts().lastKey();
        return !longest.isEmpty()
                        && Scale.STEPS.bucketOf(longest.getFirst().seconds().ceilNanos()) == top
                ? OptionalDouble.of(longest.getFirst().seconds().seconds())
                : total.waits().quantileSeconds(Scale.STEPS, 1);
    }

    public double shareOf(Phase phase) {
        return total.timeIn(phase).seconds() / total.waited().seconds();
    }

    /** "Inter-token latency: mean 31.00 ms, p50 25.00 ms, …, longest 823.0 ms." */
    public String summary() {
        return "Inter-token latency: mean %s%s%s."
                .formatted(
                        Units.time(meanSeconds()),
                        Pace.PERCENTILES.stream()
                                .map(percentile -> clause("p" + percentile, seconds(percentile)))
                                .collect(Collectors.joining()),
                        clause("longest", maxSeconds()));
    }

    private static String clause(String name, OptionalDouble seconds) {
        return seconds.isEmpty() ? "" : ", " + name + " " + Units.time(seconds.getAsDouble());
    }

    /** "The wait was 71.0% behind prefills, 28.0% in decode steps, …." */
    public String phasesSentence() {
        return Arrays.stream(Phase.values())
                .filter(phase -> !total.timeIn(phase).isZero())
                .sorted(Comparator.comparing(total::timeIn).reversed())
                .map(phase -> Units.percent(shareOf(phase)) + " " + MEANINGS.get(phase))
                .collect(Collectors.joining(", ", "The wait was ", "."));
    }

    /** The longest gaps that stand out from the usual wait. */
    public List<Gap> notable() {
        return longest.stream().filter(this::isNotable).toList();
    }

    public boolean isNotable(Gap gap) {
        return gap.seconds().seconds() > NOTABLE * seconds(50).orElse(0);
    }

    /** "a prefill of 8,000 prompt tokens held 4 users for 823.0 ms". */
    public static String sentence(Gap gap) {
        String users = Units.count(gap.users(), "user");
        String time = Units.time(gap.seconds());
        return switch (gap.phase()) {
            case DECODE -> "a decode step held %s for %s".formatted(users, time);
            case PREFILL ->
                "a prefill of %s held %s for %s"
                        .formatted(Units.count(gap.promptTokens(), "prompt token"), users, time);
            case UNSCHEDULED -> "decode went on without %s for %s, as after a preemption".formatted(users, time);
            case HOST -> "the host held %s for %s, mostly between steps".formatted(users, time);
        };
    }
}
