package io.ttcensus.bindings.segment;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.WorkloadId;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one segment holds.
 *
 * @param whole false when a row changed too fast to be read, and so has an earlier value
 */
public record SegmentContents(
        Census census,
        List<OpenBracket> open,
        List<OpenStep> openSteps,
        List<Requests> requests,
        ProcessId writer,
        Instant started,
        boolean whole) {
    /** A descriptor in flight. {@code startNanos} is on the clock of {@link System#nanoTime()}. */
    public record OpenBracket(WorkloadId workload, DeviceKey deviceKey, long startNanos) {}

    public record OpenStep(WorkloadId workload, long startNanos) {}

    /** A workload's requests at this moment. {@code progressNanos} is when a step last began or ended, or the first came. */
    public record Requests(WorkloadId workload, long running, long queued, long progressNanos) {}

    /** The workloads that have a descriptor or a step in flight. */
    public Set<WorkloadId> inFlight() {
        return Stream.concat(
                        open.stream().map(OpenBracket::workload),
                        openSteps.stream().map(OpenStep::workload))
                .collect(Collectors.toSet());
    }

    public SegmentContents with(Census other) {
        return new SegmentContents(other, open, openSteps, requests, writer, started, whole);
    }

    /** All of them together, in the order that their processes started. */
    public static Census sum(List<SegmentContents> segments) {
        return Census.sum(segments.stream()
                .sorted(Comparator.comparing(SegmentContents::started))
                .map(SegmentContents::census));
    }
}
