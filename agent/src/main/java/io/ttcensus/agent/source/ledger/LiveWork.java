package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.source.card.Holder;
import io.ttcensus.bindings.segment.ProcessId;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.model.Card;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Placement;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.steps.ActivityTracker;
import io.ttcensus.census.steps.Hang;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * What the running processes are doing now.
 *
 * @param steps the age of each workload's oldest unfinished step, in seconds
 * @param requests of the workloads whose programs state them
 */
public record LiveWork(
        List<InFlight> ops, Map<String, Double> steps, Map<String, Requests> requests, List<Running> running)
        implements ActivityTracker.Waits {
    public static final LiveWork NONE = new LiveWork(List.of(), Map.of(), Map.of(), List.of());

    /** A descriptor that has begun and not ended. */
    public record InFlight(String workload, DeviceKey deviceKey, Optional<Card> card, double ageSeconds) {
        public static InFlight of(String workload, SegmentContents.OpenBracket open, Census counts, double ageSeconds) {
            Optional<Card> card = counts.workload(open.workload())
                    .flatMap(own -> own.placement().cardOf(open.deviceKey().device()));
            return new InFlight(workload, open.deviceKey(), card, ageSeconds);
        }
    }

    /** {@code stalledSeconds} is how long some of them have waited while no step ran, neither decode nor prefill. */
    public record Requests(long running, long queued, double stalledSeconds) {
        /** By workload, each as of its segment's moment. An engine's steps may run in another process. */
        public static Map<String, Requests> of(
                List<SegmentContents> segments,
                Function<WorkloadId, String> names,
                ToLongFunction<SegmentContents> nanos) {
            Set<String> stepping = segments.stream()
                    .flatMap(contents -> contents.openSteps().stream())
                    .map(open -> open.workload().base())
                    .collect(Collectors.toSet());
            Map<String, Requests> all = new HashMap<>();
            segments.forEach(contents -> contents.requests().forEach(each -> {
                boolean isStalled = each.running() + each.queued() > 0
                        && !stepping.contains(each.workload().base());
                double seconds = isStalled ? Math.max(0, nanos.applyAsLong(contents) - each.progressNanos()) / 1e9 : 0;
                all.merge(
                        names.apply(each.workload()),
                        new Requests(each.running(), each.queued(), seconds),
                        Requests::plus);
            }));
            return all;
        }

        private Requests plus(Requests other) {
            return new Requests(
                    running + other.running, queued + other.queued, Math.max(stalledSeconds, other.stalledSeconds));
        }
    }

    /** A live process under one of the workloads that it has used. */
    public record Running(String workload, boolean stepped, ProcessId process, Placement placement) {}

    /** Finds the op, step or stopped process that makes a workload hang. */
    @Override
    public Optional<Hang> of(String workload, ActivityTracker.Inactivity inactivity) {
        // A chip in a collective is only waiting for another, so prefer an op that is not a collective.
        return ops.stream()
                .filter(op -> op.workload().equals(workload) && op.ageSeconds() > inactivity.mostSeconds())
                .max(Comparator.comparing(
                                (InFlight op) -> OpKind.of(op.deviceKey().key().family()) != OpKind.COLLECTIVE)
                        .thenComparingDouble(InFlight::ageSeconds))
                .map(op -> Hang.inOp(op.deviceKey(), op.card(), op.ageSeconds()))
                .or(() -> Optional.ofNullable(steps.get(workload))
                        .filter(age -> age > inactivity.mostSeconds())
                        .map(Hang::inStep))
                .or(() -> inactivity.seconds() > inactivity.mostSeconds()
                                && running.stream()
                                        .anyMatch(each -> each.workload().equals(workload) && isStopped(each.process()))
                        ? Optional.of(Hang.stopped(inactivity.seconds()))
                        : Optional.empty())
                .or(() -> Optional.ofNullable(requests.get(workload))
                        .filter(waiting -> waiting.stalledSeconds > inactivity.mostSeconds())
                        .map(waiting -> Hang.ofRequests(waiting.running + waiting.queued, waiting.stalledSeconds)));
    }

    /** The age of the oldest unfinished step. While requests wait, the pause before a step is part of it. */
    public double stepSeconds(String workload) {
        Requests waiting = requests.get(workload);
        return Math.max(steps.getOrDefault(workload, 0.0), waiting == null ? 0 : waiting.stalledSeconds);
    }

    /** Only a process in the agent's own pid namespace can be looked at. */
    private static boolean isStopped(ProcessId process) {
        return Holder.namespaceOf(Path.of("/proc/self")).equals(Optional.of(process.namespace()))
                && OptionalFiles.text(Path.of("/proc/" + process.pid() + "/status"))
                        .filter(status -> status.contains("\nState:\tT") || status.contains("\nState:\tt"))
                        .isPresent();
    }
}
