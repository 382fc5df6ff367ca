package io.ttcensus.bindings.segment;

import static io.ttcensus.bindings.segment.BadSegmentException.require;
import static io.ttcensus.bindings.segment.Fields.counterAt;
import static io.ttcensus.bindings.segment.SegmentLayout.COUNTS_COUNTS;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_GROWTH;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_LOG;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_OPEN_STEPS;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_PERIODS;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_STEPS;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_STEP_DURATIONS;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_V1_LOG;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_V1_MARKED_STEPS;
import static io.ttcensus.bindings.segment.SegmentLayout.OPEN_STEPS;
import static io.ttcensus.bindings.segment.SegmentLayout.PERIODS;
import static io.ttcensus.bindings.segment.SegmentLayout.PERIODS_BEGUN;
import static io.ttcensus.bindings.segment.SegmentLayout.PERIODS_RING;
import static io.ttcensus.bindings.segment.SegmentLayout.PERIOD_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.PERIOD_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.PERIOD_START_UNIX_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.PERIOD_TOKENS;
import static io.ttcensus.bindings.segment.SegmentLayout.STEP_BUCKETS;

import io.ttcensus.census.model.DecodePeriods;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Decodes the records about steps. */
final class StepDecoder {
    private final Image image;
    private final Fields fields;
    private final Records<WorkloadParts> workloads;
    final List<SegmentContents.OpenStep> open = new ArrayList<>();
    final LatencyDecoder latency;

    StepDecoder(Image image, Fields fields, Records<WorkloadParts> workloads) {
        this.image = image;
        this.fields = fields;
        this.workloads = workloads;
        latency = new LatencyDecoder(image, fields);
    }

    /** Ignores a record of any other kind. */
    void decode(int at) throws BadSegmentException {
        switch (image.kind(at)) {
            case KIND_STEPS -> add(at, counters(at, StepCounter.STEPS));
            case KIND_STEP_DURATIONS -> add(at, Steps.NONE.with(fields.histogram(at, STEP_BUCKETS)));
            case KIND_V1_MARKED_STEPS -> add(at, counters(at, StepCounter.CONTEXT_STEPS));
            case KIND_PERIODS -> add(at, Steps.NONE.with(periods(at)));
            case KIND_LOG, KIND_V1_LOG -> ownerOf(at).log = at;
            case KIND_GROWTH -> ownerOf(at).growthRecords.add(at);
            case SegmentLayout.KIND_STREAMS -> ownerOf(at).hasStreams = true;
            case SegmentLayout.KIND_CHIP_STEPS ->
                ownerOf(at)
                        .stepsWithOps
                        .merge(
                                image.uint32(at + SegmentLayout.CHIP_DEVICE),
                                fields.count(at + SegmentLayout.CHIP_COUNT),
                                Long::sum);
            case KIND_OPEN_STEPS -> addOpen(at);
            case SegmentLayout.KIND_LOAD -> latency.addLoad(at, ownerOf(at));
            case SegmentLayout.KIND_REQUESTS -> latency.addRequests(at, ownerOf(at));
            default -> {}
        }
    }

    private WorkloadParts ownerOf(int record) throws BadSegmentException {
        return fields.follow(workloads, record + SegmentLayout.OWNER);
    }

    private void add(int at, Steps steps) throws BadSegmentException {
        WorkloadParts workload = ownerOf(at);
        workload.steps = workload.steps.plus(steps);
    }

    /** A block from an older probe has fewer counters, and one from a newer probe may have more. */
    private Steps counters(int at, StepCounter first) throws BadSegmentException {
        Map<StepCounter, Object> counters = new EnumMap<>(StepCounter.class);
        int count = SegmentLayout.copyWords(image.int32(at + SegmentLayout.RECORD_BYTES));
        for (StepCounter counter : first.andLater()) {
            if (counters.size() < count) {
                counters.put(counter, fields.counter(counterAt(at, counters.size()), counter.unit()));
            }
        }
        return Steps.of(counters);
    }

    private DecodePeriods periods(int at) throws BadSegmentException {
        List<DecodePeriods.Period> all = new ArrayList<>();
        for (int slot = at + PERIODS_RING; slot < at + PERIODS_RING + PERIODS * PERIOD_BYTES; slot += PERIOD_BYTES) {
            long start = image.word(slot + PERIOD_START_UNIX_NANOS);
            long nanos = image.word(slot + PERIOD_NANOS);
            require(start >= 0 && nanos >= 0 && start + nanos >= 0, "a time is impossible");
            if (start > 0) {
                all.add(new DecodePeriods.Period(start, start + nanos, fields.count(slot + PERIOD_TOKENS), nanos));
            }
        }
        boolean hasWrapped = image.word(at + PERIODS_BEGUN) > PERIODS;
        return new DecodePeriods(
                all,
                hasWrapped
                        ? all.stream()
                                .mapToLong(DecodePeriods.Period::startNanos)
                                .min()
                                .orElse(0)
                        : 0);
    }

    private void addOpen(int at) throws BadSegmentException {
        WorkloadParts workload = ownerOf(at);
        for (int i = 0; i < OPEN_STEPS; i++) {
            long startNanos = image.word(at + COUNTS_COUNTS + i * Long.BYTES);
            if (startNanos > 0) {
                open.add(new SegmentContents.OpenStep(workload.id, fields.onOwnClock(startNanos)));
            }
        }
    }
}
