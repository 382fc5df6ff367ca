package io.ttcensus.census.steps;

import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Workload;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** Tells from successive totals whether each workload is running, and how fast. For one thread at a time. */
public final class ActivityTracker {
    private static final long WINDOW_NANOS = 5_000_000_000L;
    private static final long IDLE_NANOS = 3_000_000_000L;
    private static final int IDLE_STEPS = 3;

    private final Map<String, History> histories = new HashMap<>();

    /** The ops and steps that a workload's processes have begun and not ended. */
    public interface Waits {

        /** The most informative of the waits that have lasted too long. */
        Optional<Hang> of(String workload, Inactivity inactivity);
    }

    /** How long no op or step has ended, and the timeout after which that is a hang. */
    public record Inactivity(double seconds, double mostSeconds) {}

    /** A workload's steps, and the number of all its descriptors. */
    public record Progress(Steps steps, long ops) {
        public static Progress of(Workload workload) {
            return new Progress(workload.steps(), workload.countedOps());
        }

        public Progress plus(Progress other) {
            return new Progress(steps.plus(other.steps), ops + other.ops);
        }
    }

    private record Sample(long atNanos, Steps steps) {}

    private static final class History {
        final Deque<Sample> samples = new ArrayDeque<>();
        Progress latest;
        long changedNanos;
        boolean seenToChange;

        History(Progress progress, long nowNanos) {
            latest = progress;
            changedNanos = nowNanos;
        }

        Optional<Activity> observe(String name, Progress workload, long nowNanos, Waits waits) {
            if (workload.steps().steps() != latest.steps().steps()
                    || workload.steps().deliveredTokens() != latest.steps().deliveredTokens()
                    || workload.ops() != latest.ops()) {
                changedNanos = nowNanos;
                seenToChange = true;
            }
            latest = workload;
            long slowStepsNanos = (long) (IDLE_STEPS
                    * 1e9
                    * new Pace(workload.steps()).stepSeconds(50).orElse(0));
            while (samples.size() > 1
                    && nowNanos - samples.getFirst().atNanos() > Math.max(WINDOW_NANOS, slowStepsNanos)) {
                samples.removeFirst();
            }
            samples.add(new Sample(nowNanos, workload.steps()));
            Inactivity inactivity = new Inactivity(
                    (double) (nowNanos - changedNanos) / 1e9, (double) Math.max(IDLE_NANOS, slowStepsNanos) / 1e9);
            Optional<Hang> hang = waits.of(name, inactivity);
            if (inactivity.seconds > inactivity.mostSeconds || (hang.isPresent() && !seenToChange)) {
                return Optional.of(new Activity(
                        hang.isPresent() ? Activity.State.HUNG : Activity.State.IDLE, OptionalDouble.empty(), hang));
            }
            // The rate is over the steps' own time, so that it does not depend on the moment of the poll.
            Steps lately = workload.steps().minus(samples.getFirst().steps());
            OptionalDouble together = new Pace(lately).throughput();
            return seenToChange
                    ? Optional.of(new Activity(
                            Activity.State.RUNNING,
                            together.isPresent() ? together : new Pace(lately).tokensPerSecond(),
                            hang))
                    : Optional.empty();
        }
    }

    /** By name, for those that have been watched long enough to tell. */
    public Map<String, Activity> observe(Map<String, Progress> totals, long nowNanos, Waits waits) {
        Map<String, Activity> activities = new HashMap<>();
        histories.keySet().retainAll(totals.keySet());
        totals.forEach((name, progress) -> histories
                .computeIfAbsent(name, _ -> new History(progress, nowNanos))
                .observe(name, progress, nowNanos, waits)
                .ifPresent(activity -> activities.put(name, activity)));
        return Map.copyOf(activities);
    }
}
