package io.ttcensus.bindings.segment;

import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.model.text.Names;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What can be known of a segment without memory for its rows.
 *
 * @param uncleanBytes the part of the records that counts replays and failures, which adds no rows
 * @param families of all its workloads together
 */
public record SegmentOutline(
        long recordBytes, long uncleanBytes, long timelineBytes, int families, List<WorkloadId> workloads) {

    /** Walks the records in place, each of them once. It checks only what it reads. */
    static final class Reader {
        /** Far more than a probe writes. */
        private static final int MAX_NAME_BYTES = 4096;

        private final ByteBuffer live;
        private final Set<Long> families = new HashSet<>();
        private final Set<WorkloadId> workloads = new LinkedHashSet<>();
        private long uncleanBytes;
        private int at = SegmentLayout.HEADER_BYTES;

        Reader(MemorySegment mapping) {
            live = mapping.asByteBuffer().order(ByteOrder.nativeOrder());
        }

        SegmentOutline read() throws BadSegmentException {
            long highWater = live.getLong(SegmentLayout.HEADER_HIGH_WATER);
            VarHandle.acquireFence();
            BadSegmentException.require(
                    highWater >= at && highWater <= live.capacity() && highWater % SegmentLayout.RECORD_ALIGNMENT == 0,
                    "its used size is impossible");
            while (at < highWater) {
                int bytes = Image.recordBytes(live.getLong(at), highWater - at);
                switch (live.getInt(at) & ~SegmentLayout.V1_WITHOUT_TILES) {
                    case SegmentLayout.KIND_WORKLOAD -> workloads.add(workload());
                    case SegmentLayout.KIND_CLEAN ->
                        families.add((long) live.getInt(at + SegmentLayout.OWNER) << Integer.SIZE
                                ^ live.getInt(follow(SegmentLayout.BLOCK_KEY) + SegmentLayout.KEY_FAMILY));
                    case SegmentLayout.KIND_UNCLEAN -> uncleanBytes += bytes;
                    default -> {}
                }
                BadSegmentException.require(
                        workloads.size() <= SegmentLayout.MAX_WORKLOADS, "it has too many workloads");
                at += bytes;
            }
            return new SegmentOutline(
                    highWater,
                    uncleanBytes,
                    Integer.toUnsignedLong(live.getInt(SegmentLayout.HEADER_STEP_PAGE_BYTES)),
                    families.size(),
                    List.copyOf(workloads));
        }

        private WorkloadId workload() throws BadSegmentException {
            int text = follow(SegmentLayout.WORKLOAD_NAME);
            int length = live.getInt(text + SegmentLayout.TEXT_LENGTH);
            int clock = live.getInt(at + SegmentLayout.WORKLOAD_CLOCK);
            BadSegmentException.require(
                    length >= 0 && length <= Math.min(MAX_NAME_BYTES, at - text - SegmentLayout.TEXT_BYTES),
                    "a text overruns its record");
            BadSegmentException.require(
                    clock >= 0 && clock < SegmentLayout.CLOCKS.size(), "a workload's clock is unknown");
            byte[] name = new byte[length];
            live.get(text + SegmentLayout.TEXT_BYTES, name);
            return WorkloadId.parse(
                    length == 0 ? Names.NONE : new String(name, StandardCharsets.UTF_8),
                    SegmentLayout.CLOCKS.get(clock));
        }

        /** The earlier record that a field of the present one refers to. */
        private int follow(int field) throws BadSegmentException {
            int record = live.getInt(at + field);
            BadSegmentException.require(
                    record >= SegmentLayout.HEADER_BYTES && record < at, "a record refers to one that is not there");
            return record;
        }
    }
}
