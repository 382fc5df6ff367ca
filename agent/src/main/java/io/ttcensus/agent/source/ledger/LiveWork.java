package io.ttcensus.agent.source.ledger;

import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.source.card.Holder;
import io.ttcensus.bindings.segment.ProcessId;
import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.steps.ActivityTracker;
import io.ttcensus.census.steps.Hang;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the running processes are doing now.
 *
 * @param steps the age of each workload's oldest unfinished step, in seconds
 */
public record LiveWork(List<InFlight> ops, Map<String, Double> steps, List<Running> running)
        implements ActivityTracker.Waits {
    public static final LiveWork NONE = new LiveWork(List.of(), Map.of(), List.of());

    /** A descriptor that has begun and not ended. */
    public record InFlight(String workload, DeviceKey deviceKey, double ageSeconds) {}

    /** A live process under one of the workloads that it has used. */
    public record Running(String workload, boolean stepped, ProcessId process) {}

    /** Finds the op, step or stopped process that makes a workload hang. */
    @Override
    public Optional<Hang> of(String workload, ActivityTracker.Inactivity inactivity) {
        // A chip in a collective is only waiting for another, so prefer an op that is not a collective.
        return ops.stream()
                .filter(op -> op.workload().equals(workload) && op.ageSeconds() > inactivity.mostSeconds())
                .max(Comparator.comparing(
                                (InFlight op) -> OpKind.of(op.deviceKey().key().family()) != OpKind.COLLECTIVE)
                        .thenComparingDouble(InFlight::ageSeconds))
                .map(op -> Hang.inOp(op.deviceKey(), op.ageSeconds()))
                .or(() -> Optional.ofNullable(steps.get(workload))
                        .filter(age -> age > inactivity.mostSeconds())
                        .map(Hang::inStep))
                .or(() -> inactivity.seconds() > inactivity.mostSeconds()
                                && running.stream()
                                        .anyMatch(each -> each.workload().equals(workload) && isStopped(each.process()))
                        ? Optional.of(Hang.stopped(inactivity.seconds()))
                        : Optional.empty());
    }

    /** Only a process in the agent's own pid namespace can be looked at. */
    private static boolean isStopped(ProcessId process) {
        return Holder.namespaceOf(Path.of("/proc/self")).equals(Optional.of(process.namespace()))
                && OptionalFiles.text(Path.of("/proc/" + process.pid() + "/status"))
                        .filter(status -> status.contains("\nState:\tT") || status.contains("\nState:\tt"))
                        .isPresent();
    }
}
