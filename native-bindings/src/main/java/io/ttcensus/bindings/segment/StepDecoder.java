package io.ttcensus.bindings.segment;

import static io.ttcensus.bindings.segment.BadSegmentException.require;
import static io.ttcensus.bindings.segment.Fields.cellWord;
import static io.ttcensus.bindings.segment.SegmentLayout.CELL_WORKLOAD;
import static io.ttcensus.bindings.segment.SegmentLayout.COUNTS_COUNTS;
import static io.ttcensus.bindings.segment.SegmentLayout.COUNTS_WORKLOAD;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_LOG;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_MARKED_STEPS;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_OPEN_STEPS;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_SPELLS;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_STEPS;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_STEP_DURATIONS;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_TREND;
import static io.ttcensus.bindings.segment.SegmentLayout.LOG_WORKLOAD;
import static io.ttcensus.bindings.segment.SegmentLayout.OPEN_STEPS;
import static io.ttcensus.bindings.segment.SegmentLayout.SPELLS;
import static io.ttcensus.bindings.segment.SegmentLayout.SPELLS_BEGUN;
import static io.ttcensus.bindings.segment.SegmentLayout.SPELLS_RING;
import static io.ttcensus.bindings.segment.SegmentLayout.SPELLS_WORKLOAD;
import static io.ttcensus.bindings.segment.SegmentLayout.SPELL_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.SPELL_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.SPELL_START_UNIX_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.SPELL_TOKENS;
import static io.ttcensus.bindings.segment.SegmentLayout.STEP_BUCKETS;
import static io.ttcensus.bindings.segment.SegmentLayout.TREND_WORKLOAD;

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
    private final List<SegmentContents.OpenStep> open = new ArrayList<>();

    StepDecoder(Image image, Fields fields, Records<WorkloadParts> workloads) {
        this.image = image;
        this.fields = fields;
        this.workloads = workloads;
    }

    List<SegmentContents.OpenStep> open() {
        return List.copyOf(open);
    }

    /** A record of any other kind is passed over. */
    void decode(int at) throws BadSegmentException {
        switch (image.kind(at)) {
            case KIND_STEPS -> add(at + CELL_WORKLOAD, counters(at, 0));
            case KIND_STEP_DURATIONS -> add(at + COUNTS_WORKLOAD, Steps.NONE.with(fields.histogram(at, STEP_BUCKETS)));
            case KIND_MARKED_STEPS -> add(at + CELL_WORKLOAD, counters(at, StepCounter.CONTEXT_STEPS.ordinal()));
            case KIND_SPELLS -> add(at + SPELLS_WORKLOAD, Steps.NONE.with(spells(at)));
            case KIND_LOG -> fields.follow(workloads, at + LOG_WORKLOAD).log = at;
            case KIND_TREND ->
                fields.follow(workloads, at + TREND_WORKLOAD).trends.add(at);
            case KIND_OPEN_STEPS -> addOpen(at);
            default -> {}
        }
    }

    private void add(int workloadField, Steps steps) throws BadSegmentException {
        WorkloadParts workload = fields.follow(workloads, workloadField);
        workload.steps = workload.steps.plus(steps);
    }

    private Steps counters(int at, int first) throws BadSegmentException {
        Map<StepCounter, Object> counters = new EnumMap<>(StepCounter.class);
        for (int i = 0; i < Math.min(6, StepCounter.values().length - first); i++) {
            StepCounter counter = StepCounter.values()[first + i];
            counters.put(counter, fields.counter(cellWord(at, i), counter.unit()));
        }
        return Steps.of(counters);
    }

    private DecodePeriods spells(int at) throws BadSegmentException {
        List<DecodePeriods.Period> all = new ArrayList<>();
        for (int slot = at + SPELLS_RING; slot < at + SPELLS_RING + SPELLS * SPELL_BYTES; slot += SPELL_BYTES) {
            long start = image.word(slot + SPELL_START_UNIX_NANOS);
            long nanos = image.word(slot + SPELL_NANOS);
            require(start >= 0 && nanos >= 0 && start + nanos >= 0, "a time is impossible");
            if (start > 0) {
                all.add(new DecodePeriods.Period(start, start + nanos, fields.count(slot + SPELL_TOKENS)));
            }
        }
        boolean hasForgotten = image.word(at + SPELLS_BEGUN) > SPELLS;
        return new DecodePeriods(
                all,
                hasForgotten
                        ? all.stream()
                                .mapToLong(DecodePeriods.Period::startNanos)
                                .min()
                                .orElse(0)
                        : 0);
    }

    private void addOpen(int at) throws BadSegmentException {
        WorkloadParts workload = fields.follow(workloads, at + COUNTS_WORKLOAD);
        for (int i = 0; i < OPEN_STEPS; i++) {
            long startNanos = image.word(at + COUNTS_COUNTS + i * Long.BYTES);
            if (startNanos > 0) {
                open.add(new SegmentContents.OpenStep(workload.id, startNanos));
            }
        }
    }
}
