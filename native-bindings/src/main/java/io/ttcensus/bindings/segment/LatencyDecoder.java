package io.ttcensus.bindings.segment;

import static io.ttcensus.bindings.segment.BadSegmentException.require;
import static io.ttcensus.bindings.segment.SegmentLayout.GAP_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.PHASES;

import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.model.time.Elapsed;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Decodes the records about users and their waits for tokens. */
final class LatencyDecoder {
    final List<SegmentContents.Requests> requests = new ArrayList<>();
    private final Image image;
    private final Fields fields;

    LatencyDecoder(Image image, Fields fields) {
        this.image = image;
        this.fields = fields;
    }

    void addLoad(int at, WorkloadParts workload) throws BadSegmentException {
        Map<Latency.Phase, Elapsed> phases = new EnumMap<>(Latency.Phase.class);
        int field = at + SegmentLayout.LOAD_PHASE_NANOS;
        for (Latency.Phase phase : PHASES) {
            phases.put(phase, fields.unsignedNanos(field));
            field += Long.BYTES;
        }
        Latency.Load load = new Latency.Load(
                fields.nanos(at + SegmentLayout.LOAD_NANOS),
                fields.count(at + SegmentLayout.LOAD_TOKENS),
                phases,
                fields.histogramAt(at + SegmentLayout.LOAD_COUNTS, SegmentLayout.STEP_BUCKETS));
        workload.loads.merge(image.uint32(at + SegmentLayout.LOAD_USERS), load, Latency.Load::plus);
    }

    void addRequests(int at, WorkloadParts workload) throws BadSegmentException {
        int first = at + SegmentLayout.REQUESTS_GAPS;
        for (int slot = first; slot < first + SegmentLayout.GAP_SLOTS * GAP_BYTES; slot += GAP_BYTES) {
            if (image.word(slot + SegmentLayout.GAP_END_UNIX_NANOS) != 0) {
                workload.gaps.add(gap(slot));
            }
        }
        if (image.word(at + SegmentLayout.REQUESTS_IS_STATED) != 0) {
            requests.add(requests(at, workload.id));
        }
    }

    private Latency.Gap gap(int slot) throws BadSegmentException {
        long phase = fields.natural(slot + SegmentLayout.GAP_PHASE);
        require(phase < PHASES.size(), "a wait's phase is unknown");
        return new Latency.Gap(
                Instant.EPOCH.plusNanos(fields.natural(slot + SegmentLayout.GAP_END_UNIX_NANOS)),
                fields.nanos(slot + SegmentLayout.GAP_NANOS),
                fields.count(slot + SegmentLayout.GAP_USERS),
                PHASES.get((int) phase),
                fields.count(slot + SegmentLayout.GAP_PROMPT_TOKENS));
    }

    private SegmentContents.Requests requests(int at, WorkloadId workload) throws BadSegmentException {
        return new SegmentContents.Requests(
                workload,
                fields.count(at + SegmentLayout.REQUESTS_RUNNING),
                fields.count(at + SegmentLayout.REQUESTS_QUEUED),
                fields.onOwnClock(image.word(at + SegmentLayout.REQUESTS_PROGRESS_NANOS)));
    }
}
