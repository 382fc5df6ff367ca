package io.ttcensus.census.analysis;

import io.ttcensus.census.model.Census;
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
    private static final long QUIET_NANOS = 3_000_000_000L;
    private static final int QUIET_STEPS = 3;

    private final Map<String, History> histories = new HashMap<>();

    /** What a workload's processes are in the middle of. */
    public interface Waits {

        /** The wait that tells most, of those that are too old. */
        Optional<Hang> of(String workload, Silence silence);
    }

    /** For how long nothing has ended, and from when that is too long. */
    public record Silence(double seconds, double mostSeconds) {}

    private record Sample(long atNanos, Steps steps) {}

    private static final class History {
        final Deque<Sample> samples = new ArrayDeque<>();
        Workload latest;
        long changedNanos;
        boolean seenToChange;

        History(Workload workload, long nowNanos) {
            latest = workload;
            changedNanos = nowNanos;
        }

        Optional<Activity> observe(Workload workload, long nowNanos, Waits waits) {
            if (!workload.steps().equals(latest.steps()) || !workload.cells().equals(latest.cells())) {
                changedNanos = nowNanos;
                seenToChange = true;
            }
            latest = workload;
            long slowStepsNanos = (long) (QUIET_STEPS
                    * 1e9
                    * new Pace(workload.steps()).stepSeconds(50).orElse(0));
            while (samples.size() > 1
                    && nowNanos - samples.getFirst().atNanos() > Math.max(WINDOW_NANOS, slowStepsNanos)) {
                samples.removeFirst();
            }
            samples.add(new Sample(nowNanos, workload.steps()));
            Silence silence = new Silence(
                    (double) (nowNanos - changedNanos) / 1e9, (double) Math.max(QUIET_NANOS, slowStepsNanos) / 1e9);
            Optional<Hang> hang = waits.of(workload.name(), silence);
            if (silence.seconds > silence.mostSeconds || (hang.isPresent() && !seenToChange)) {
                return Optional.of(new Activity(
                        hang.isPresent() ? Activity.State.HUNG : Activity.State.IDLE, OptionalDouble.empty(), hang));
            }
            // Over the steps' own time, so that the rate does not depend on when it was looked at.
            Steps lately = workload.steps().minus(samples.getFirst().steps());
            OptionalDouble together = lately.details().spells().tokensPerSecond();
            return seenToChange
                    ? Optional.of(new Activity(
                            Activity.State.RUNNING,
                            together.isPresent() ? together : new Pace(lately).tokensPerSecond(),
                            hang))
                    : Optional.empty();
        }
    }

    /** By name, for those that have been watched long enough to tell. The names must be distinct. */
    public Map<String, Activity> observe(Census totals, long nowNanos, Waits waits) {
        Map<String, History> before = new HashMap<>(histories);
        Map<String, Activity> activities = new HashMap<>();
        histories.clear();
        for (Workload workload : totals.workloads()) {
            History history = before.getOrDefault(workload.name(), new History(workload, nowNanos));
            histories.put(workload.name(), history);
            history.observe(workload, nowNanos, waits).ifPresent(activity -> activities.put(workload.name(), activity));
        }
        return Map.copyOf(activities);
    }
}
