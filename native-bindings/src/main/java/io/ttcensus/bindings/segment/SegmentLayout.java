package io.ttcensus.bindings.segment;

import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.Loss;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The segment, version 2: the one place in Java that knows its bytes. {@code layout.h} is its twin and explains each
 * record. A test compares every constant here with the C compiler's value, except those that only version 1 has.
 *
 * <pre>
 *   0          128                         high water                                file bytes
 *   +----------+--------+--------+-- ... --+---------------------------+------------------+
 *   |  header  | record | record |         |  holes: never touch them  |  timeline pages  |
 *   +----------+--------+--------+-- ... --+---------------------------+------------------+
 *
 *   record:        | kind | bytes | fields ...                                  | a multiple of 64 bytes
 *   counter block: | kind | bytes | workload | key | sequence | copy 0 | copy 1 | the sequence's low bit picks the copy
 *   variant:       | kind | bytes | block | spec |    that clean block counts in the spec's variant as well as in its row
 * </pre>
 */
final class SegmentLayout {
    static final long MAGIC = 0x5355534E45435454L;
    static final int VERSION = 2;
    static final int HEADER_BYTES = 128;
    static final int RECORD_ALIGNMENT = 64;
    static final int ID_BYTES = 16;
    static final int OPEN_BRACKETS = 31;
    static final int EVENTS = 256;
    static final int SUCCESSIONS = 1024;
    static final int OPEN_STEPS = 62;
    static final int PERIODS = 256;
    static final int MAX_WORKLOADS = 256;
    static final int DURATION_BUCKETS = 23;
    static final int STEP_BUCKETS = 1026;
    static final int STEP_SLOTS = 20;
    static final int STEP_PAGE_BYTES = 4096;
    static final int MAX_SLOT_PAGES = 256;
    static final int STEP_RECORDS = 128;
    static final int GROWTH_SAMPLES = 42;
    static final int GAP_SLOTS = 72;

    static final int HEADER_MAGIC = 0;
    static final int HEADER_VERSION = HEADER_MAGIC + Long.BYTES;
    static final int HEADER_PID = HEADER_VERSION + Integer.BYTES;
    static final int HEADER_FILE_BYTES = HEADER_PID + Integer.BYTES;
    static final int HEADER_HIGH_WATER = HEADER_FILE_BYTES + Long.BYTES;
    static final int HEADER_ID = HEADER_HIGH_WATER + Long.BYTES;
    static final int HEADER_PID_NAMESPACE = HEADER_ID + ID_BYTES;
    static final int HEADER_STARTED_UNIX_NANOS = HEADER_PID_NAMESPACE + Long.BYTES;
    static final int HEADER_PRUNED = HEADER_STARTED_UNIX_NANOS + Long.BYTES;
    static final int HEADER_NAME_BYTES = HEADER_PRUNED + Integer.BYTES;
    static final int HEADER_BATCH_DEPTH = HEADER_NAME_BYTES + Integer.BYTES;
    static final int HEADER_BATCH_FAMILIES = HEADER_BATCH_DEPTH + Integer.BYTES;
    static final int HEADER_RECORDED_FAMILIES = HEADER_BATCH_FAMILIES + Integer.BYTES;
    static final int HEADER_OPTIONAL_BYTES = HEADER_RECORDED_FAMILIES + Integer.BYTES;
    static final int HEADER_STEP_PAGE_BYTES = HEADER_OPTIONAL_BYTES + Integer.BYTES;
    static final int HEADER_INVALID_BATCH_DEPTH = HEADER_STEP_PAGE_BYTES + Integer.BYTES;
    static final int HEADER_MONOTONIC_OFFSET_NANOS = HEADER_INVALID_BATCH_DEPTH + Integer.BYTES;
    static final int HEADER_BUILD = HEADER_MONOTONIC_OFFSET_NANOS + Long.BYTES;

    static final int KIND_TEXT = 1;
    static final int KIND_WORKLOAD = 2;
    static final int KIND_KEY = 3;
    static final int KIND_CLEAN = 4;
    static final int KIND_UNCLEAN = 5;
    static final int KIND_STEPS = 6;
    static final int KIND_DURATIONS = 7;
    static final int KIND_STEP_DURATIONS = 8;
    static final int KIND_V1_PREDECESSOR = 9;
    static final int KIND_FILTERED_FAMILY = 10;
    static final int KIND_BRACKETS = 11;
    static final int KIND_EVENTS = 12;
    static final int KIND_SPEC = 13;
    static final int KIND_VARIANT = 14;
    static final int KIND_UNTIMED = 15;
    static final int KIND_V1_MARKED_STEPS = 16;
    static final int KIND_OPEN_STEPS = 17;
    static final int KIND_PERIODS = 18;
    static final int KIND_FACT = 19;
    static final int KIND_V1_LOG = 20;
    static final int KIND_GROWTH = 21;
    static final int KIND_LOG = 22;
    static final int KIND_CHIP_STEPS = 23;
    static final int KIND_STREAMS = 24;
    static final int KIND_SUCCESSIONS = 25;
    static final int KIND_REQUESTS = 26;
    static final int KIND_LOAD = 27;

    static final int RECORD_KIND = 0;
    static final int RECORD_BYTES = RECORD_KIND + Integer.BYTES;
    private static final int FIELDS = RECORD_BYTES + Integer.BYTES;

    /** The first field of each record that belongs to a workload is the offset of that workload's record. */
    static final int OWNER = FIELDS;

    static final int TEXT_LENGTH = FIELDS;
    static final int TEXT_BYTES = TEXT_LENGTH + Integer.BYTES;

    static final int WORKLOAD_NAME = FIELDS;
    static final int WORKLOAD_CLOCK = WORKLOAD_NAME + Integer.BYTES;
    static final int WORKLOAD_DROPPED_NANOS = WORKLOAD_CLOCK + Integer.BYTES;
    static final int WORKLOAD_LOST = WORKLOAD_DROPPED_NANOS + Long.BYTES;

    static final List<Clock> CLOCKS = List.of(Clock.values());
    static final List<Loss> LOSSES = List.of(Loss.values());

    static final int KEY_FAMILY = FIELDS;
    static final int KEY_FUNCTION = KEY_FAMILY + Integer.BYTES;
    static final int KEY_TILES = KEY_FUNCTION + Integer.BYTES;
    static final int KEY_DEVICE = KEY_TILES + Integer.BYTES;
    static final int KEY_DEPTH = KEY_DEVICE + Integer.BYTES;
    static final int KEY_IS_CUT = KEY_DEPTH + Integer.BYTES;

    static final int BLOCK_KEY = OWNER + Integer.BYTES;
    static final int BLOCK_SEQUENCE = BLOCK_KEY + Integer.BYTES;
    static final int BLOCK_COPIES = BLOCK_SEQUENCE + Long.BYTES;

    static final int VARIANT_BLOCK = FIELDS;
    static final int VARIANT_SPEC = VARIANT_BLOCK + Integer.BYTES;

    static final int CLEAN_OPS = 0;
    static final int CLEAN_TIME_LOW = 1;
    static final int CLEAN_TIME_HIGH = 2;
    static final int CLEAN_SQUARES = 3;
    static final int CLEAN_WARM_UP_FEMTOS = 4;
    static final int CLEAN_STALL_NANOS = 5;

    static final int UNCLEAN_RECOVERED = 0;
    static final int UNCLEAN_TIME_LOW = 1;
    static final int UNCLEAN_TIME_HIGH = 2;
    static final int UNCLEAN_REARMS = 3;
    static final int UNCLEAN_FAILED = 4;
    static final int UNCLEAN_FAILED_NANOS = 5;

    static final int CHIP_DEVICE = OWNER + Integer.BYTES;
    static final int CHIP_COUNT = CHIP_DEVICE + Integer.BYTES;

    static final int COUNTS_FAMILY = OWNER + Integer.BYTES;
    static final int COUNTS_COUNTS = COUNTS_FAMILY + Integer.BYTES;

    static final int SUCCESSIONS_SLOTS = FIELDS;
    static final int SUCCESSION_IDS = 0;
    static final int SUCCESSION_COUNT = SUCCESSION_IDS + Long.BYTES;
    static final int SUCCESSION_BYTES = SUCCESSION_COUNT + Long.BYTES;

    static final int BRACKETS_OPEN = FIELDS;
    static final int BRACKET_START_NANOS = 0;
    static final int BRACKET_IDS = BRACKET_START_NANOS + Long.BYTES;
    static final int BRACKET_BYTES = BRACKET_IDS + Long.BYTES;

    static final int EVENTS_RING = FIELDS + Long.BYTES;
    static final int EVENT_SEQUENCE = 0;
    static final int EVENT_UNIX_NANOS = EVENT_SEQUENCE + Long.BYTES;
    static final int EVENT_IDS = EVENT_UNIX_NANOS + Long.BYTES;
    static final int EVENT_OUTCOME = EVENT_IDS + Long.BYTES;
    static final int EVENT_NANOS = EVENT_OUTCOME + Long.BYTES;
    static final int EVENT_REARMS = EVENT_NANOS + Long.BYTES;
    static final int EVENT_BYTES = EVENT_REARMS + Long.BYTES;

    static final int UNTIMED_BLOCK = FIELDS;
    static final int UNTIMED_COUNT = UNTIMED_BLOCK + Long.BYTES;

    static final int PERIODS_LAST_STEP_NANOS = OWNER + Long.BYTES;
    static final int PERIODS_BEGUN = PERIODS_LAST_STEP_NANOS + Long.BYTES;
    static final int PERIODS_RING = PERIODS_BEGUN + Long.BYTES;
    static final int PERIOD_START_UNIX_NANOS = 0;
    static final int PERIOD_NANOS = PERIOD_START_UNIX_NANOS + Long.BYTES;
    static final int PERIOD_TOKENS = PERIOD_NANOS + Long.BYTES;
    static final int PERIOD_BYTES = PERIOD_TOKENS + Long.BYTES;

    static final List<Latency.Phase> PHASES = List.of(Latency.Phase.values());
    static final int LOAD_USERS = OWNER + Integer.BYTES;
    static final int LOAD_NANOS = LOAD_USERS + Integer.BYTES;
    static final int LOAD_TOKENS = LOAD_NANOS + Long.BYTES;
    static final int LOAD_PHASE_NANOS = LOAD_TOKENS + Long.BYTES;
    static final int LOAD_COUNTS = LOAD_PHASE_NANOS + PHASES.size() * Long.BYTES;

    static final int REQUESTS_IS_STATED = OWNER + Long.BYTES;
    static final int REQUESTS_RUNNING = REQUESTS_IS_STATED + Long.BYTES;
    static final int REQUESTS_QUEUED = REQUESTS_RUNNING + Long.BYTES;
    static final int REQUESTS_PROGRESS_NANOS = REQUESTS_QUEUED + Long.BYTES;
    static final int REQUESTS_GAPS = REQUESTS_PROGRESS_NANOS + Long.BYTES;
    static final int GAP_END_UNIX_NANOS = 0;
    static final int GAP_NANOS = GAP_END_UNIX_NANOS + Long.BYTES;
    static final int GAP_USERS = GAP_NANOS + Long.BYTES;
    static final int GAP_PHASE = GAP_USERS + Long.BYTES;
    static final int GAP_PROMPT_TOKENS = GAP_PHASE + Long.BYTES;
    static final int GAP_BYTES = GAP_PROMPT_TOKENS + Long.BYTES;

    static final int FACT_NAME = OWNER + Integer.BYTES;
    static final int FACT_VALUE = FACT_NAME + Integer.BYTES;

    static final int OP_TIME_SHIFT = 22;
    static final int OP_THREAD_SHIFT = 10;
    static final int OP_REARMS_SHIFT = 1;
    static final int OP_WORDS = 2;

    static final int SLOT_NUMBER = 0;
    static final int SLOT_END_UNIX_NANOS = SLOT_NUMBER + Long.BYTES;
    static final int SLOT_NANOS = SLOT_END_UNIX_NANOS + Long.BYTES;
    static final int SLOT_OPS = SLOT_NANOS + Long.BYTES;
    static final int SLOT_KEPT_OPS = SLOT_OPS + Long.BYTES;
    static final int SLOT_MEDIAN_NANOS = SLOT_KEPT_OPS + Long.BYTES;
    static final int SLOT_SLOW_NUMBER = SLOT_MEDIAN_NANOS + Long.BYTES;
    static final int SLOT_TYPICAL_NUMBER = SLOT_SLOW_NUMBER + Long.BYTES;
    static final int SLOT_LACKS_OPS = SLOT_TYPICAL_NUMBER + Long.BYTES;
    static final int SLOT_CPU_WAIT_NANOS = SLOT_LACKS_OPS + Long.BYTES;
    static final int SLOT_PAGES = SLOT_CPU_WAIT_NANOS + Long.BYTES;
    static final int SLOT_BYTES = SLOT_PAGES + MAX_SLOT_PAGES * Short.BYTES;

    static final int TIMING_END_UNIX_NANOS = 0;
    static final int TIMING_NANOS = TIMING_END_UNIX_NANOS + Long.BYTES;
    static final int TIMING_FLAGS = TIMING_NANOS + Long.BYTES;
    static final int TIMING_BYTES = TIMING_FLAGS + Long.BYTES;
    static final long SLOW_STEP_FLAG = 1L << 32;

    static final int POINT_STEP = 0;
    static final int POINT_CONTEXT = POINT_STEP + Long.BYTES;
    static final int POINT_BYTES = POINT_CONTEXT + Long.BYTES;

    static final int LOG_STEPS = OWNER + Long.BYTES;
    static final int LOG_SLOW_STEPS = LOG_STEPS + Long.BYTES;
    static final int LOG_TYPICAL_NUMBER = LOG_SLOW_STEPS + Long.BYTES;
    static final int LOG_SAMPLES = LOG_TYPICAL_NUMBER + Long.BYTES;
    static final int LOG_RING = LOG_SAMPLES + GROWTH_SAMPLES * POINT_BYTES;

    static final int GROWTH_KEY = OWNER + Integer.BYTES;
    static final int GROWTH_NANOS = GROWTH_KEY + Integer.BYTES + Long.BYTES;

    // Version 1 set this bit in the kind of records without tiles, and had culprits in the place of some later fields.
    static final int V1_WITHOUT_TILES = 0x100;
    static final int V1_PREDECESSOR_KEY = OWNER + Integer.BYTES;
    static final int V1_PREDECESSOR_AFTER = V1_PREDECESSOR_KEY + Integer.BYTES;
    static final int V1_PREDECESSOR_COUNT = V1_PREDECESSOR_AFTER + Long.BYTES;
    static final int V1_FIRST_TYPICAL_SLOT = 3;
    static final int V1_FIRST_SLOW_SLOT = 5;
    static final int V1_SLOT_CULPRIT_KIND = SLOT_SLOW_NUMBER;
    static final int V1_SLOT_EXTRA_NANOS = V1_SLOT_CULPRIT_KIND + Long.BYTES;
    static final int V1_SLOT_KEY = V1_SLOT_EXTRA_NANOS + Long.BYTES;
    static final int V1_SLOT_DEVICE = V1_SLOT_KEY + Long.BYTES;
    static final int V1_LOG_SLOW_OUTSIDE = LOG_SLOW_STEPS;
    static final int V1_LOG_SLOW_UNKNOWN = LOG_TYPICAL_NUMBER;
    static final int V1_GROWTH_SLOW_STEPS = GROWTH_KEY + Integer.BYTES;
    static final List<Culprit.Kind> V1_CULPRIT_KINDS = List.of(
            Culprit.Kind.OP, Culprit.Kind.REPLAY, Culprit.Kind.LATE_CHIP, Culprit.Kind.OUTSIDE, Culprit.Kind.UNTIMED);

    /** The parts of a step log whose sizes differ between versions. */
    record Log(int timingBytes, int slotCount) {
        int slotsAt() {
            return LOG_RING + STEP_RECORDS * timingBytes;
        }

        IntStream ring(int log) {
            return IntStream.range(0, STEP_RECORDS).map(i -> log + LOG_RING + i * timingBytes);
        }

        IntStream slots(int log) {
            return IntStream.range(0, slotCount).map(i -> log + slotsAt() + i * SLOT_BYTES);
        }
    }

    private SegmentLayout() {}

    static Log logOf(int kind) {
        return kind == KIND_LOG ? new Log(TIMING_BYTES, STEP_SLOTS) : new Log(2 * Long.BYTES, 13);
    }

    /** How many counters each copy has in a counter block of this size. */
    static int copyWords(int blockBytes) {
        return (blockBytes - BLOCK_COPIES) / (2 * Long.BYTES);
    }

    /** The fewest bytes that a record of this kind has. */
    static int minBytes(int kind) {
        return switch (kind) {
            case KIND_WORKLOAD -> WORKLOAD_LOST + LOSSES.size() * Long.BYTES;
            case KIND_OPEN_STEPS -> COUNTS_COUNTS + OPEN_STEPS * Long.BYTES;
            case KIND_LOG, KIND_V1_LOG -> logOf(kind).slotsAt() + logOf(kind).slotCount * SLOT_BYTES;
            case KIND_REQUESTS -> REQUESTS_GAPS + GAP_SLOTS * GAP_BYTES;
            case KIND_LOAD -> LOAD_COUNTS + STEP_BUCKETS * Long.BYTES;
            case KIND_GROWTH -> GROWTH_NANOS + GROWTH_SAMPLES * Integer.BYTES;
            case KIND_PERIODS -> PERIODS_RING + PERIODS * PERIOD_BYTES;
            case KIND_CLEAN, KIND_UNCLEAN, KIND_STEPS, KIND_V1_MARKED_STEPS -> 2 * RECORD_ALIGNMENT;
            case KIND_DURATIONS -> COUNTS_COUNTS + DURATION_BUCKETS * Long.BYTES;
            case KIND_STEP_DURATIONS -> COUNTS_COUNTS + STEP_BUCKETS * Long.BYTES;
            case KIND_BRACKETS -> BRACKETS_OPEN + OPEN_BRACKETS * BRACKET_BYTES;
            case KIND_SUCCESSIONS -> SUCCESSIONS_SLOTS + SUCCESSIONS * SUCCESSION_BYTES;
            case KIND_EVENTS -> EVENTS_RING + EVENTS * EVENT_BYTES;
            default -> RECORD_ALIGNMENT;
        };
    }
}
