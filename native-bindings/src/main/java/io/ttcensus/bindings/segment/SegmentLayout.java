package io.ttcensus.bindings.segment;

import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.Loss;
import java.util.List;

/**
 * The segment, version 1: the one place in Java that knows its bytes. {@code layout.h} is its twin and explains each
 * record. A test holds every constant here to the C compiler's value.
 *
 * <pre>
 *   0          128                         high water                                file bytes
 *   +----------+--------+--------+-- ... --+---------------------------+------------------+
 *   |  header  | record | record |         |  holes: never touch them  |  pages of steps  |
 *   +----------+--------+--------+-- ... --+---------------------------+------------------+
 *
 *   record:  | kind | bytes | fields ...                                     | a multiple of 64 bytes
 *   cell:    | kind | bytes | workload | key | sequence | copy 0 | copy 1 |    the sequence's low bit picks the copy
 *   variant: | kind | bytes | cell | spec |    that clean cell counts in the spec's variant as well as in its row
 * </pre>
 */
final class SegmentLayout {
    static final long MAGIC = 0x5355534E45435454L;
    static final int VERSION = 1;
    static final int HEADER_BYTES = 128;
    static final int RECORD_ALIGNMENT = 64;
    static final int ID_BYTES = 16;
    static final int CELL_WORDS = 6;
    static final int OPEN_BRACKETS = 31;
    static final int INCIDENTS = 256;
    static final int OPEN_STEPS = 62;
    static final int SPELLS = 256;
    static final int DURATION_BUCKETS = 23;
    static final int STEP_BUCKETS = 1026;
    static final int LATEST_SLOTS = 3;
    static final int TYPICAL_SLOTS = 2;
    static final int STEP_SLOTS = 13;
    static final int STEP_PAGE_BYTES = 4096;
    static final int MOST_SLOT_PAGES = 256;
    static final int STEP_TIMES = 128;
    static final int TREND_POINTS = 42;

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

    static final int KIND_TEXT = 1;
    static final int KIND_WORKLOAD = 2;
    static final int KIND_KEY = 3;
    static final int KIND_CLEAN = 4;
    static final int KIND_TROUBLE = 5;
    static final int KIND_STEPS = 6;
    static final int KIND_DURATIONS = 7;
    static final int KIND_STEP_DURATIONS = 8;
    static final int KIND_SUCCESSION = 9;
    static final int KIND_FILTERED_FAMILY = 10;
    static final int KIND_BRACKETS = 11;
    static final int KIND_INCIDENTS = 12;
    static final int KIND_SPEC = 13;
    static final int KIND_VARIANT = 14;
    static final int KIND_UNTIMED = 15;
    static final int KIND_MARKED_STEPS = 16;
    static final int KIND_OPEN_STEPS = 17;
    static final int KIND_SPELLS = 18;
    static final int KIND_FACT = 19;
    static final int KIND_LOG = 20;
    static final int KIND_TREND = 21;
    static final int WITHOUT_TILES = 0x100;

    static final int RECORD_KIND = 0;
    static final int RECORD_BYTES = RECORD_KIND + Integer.BYTES;
    private static final int FIELDS = RECORD_BYTES + Integer.BYTES;

    static final int TEXT_LENGTH = FIELDS;
    static final int TEXT_BYTES = TEXT_LENGTH + Integer.BYTES;

    static final int WORKLOAD_NAME = FIELDS;
    static final int WORKLOAD_CLOCK = WORKLOAD_NAME + Integer.BYTES;
    static final int WORKLOAD_DROPPED_NANOS = WORKLOAD_CLOCK + Integer.BYTES;
    static final int WORKLOAD_LOST = WORKLOAD_DROPPED_NANOS + Long.BYTES;

    static final List<Clock> CLOCKS = List.of(Clock.HOST, Clock.KERNEL, Clock.REALTIME);
    static final List<Loss> LOSSES = List.of(
            Loss.ZERO_TILES,
            Loss.NOT_FINITE,
            Loss.NEGATIVE,
            Loss.NO_REARM,
            Loss.TOO_LONG,
            Loss.TOO_WIDE,
            Loss.NO_DURATION,
            Loss.STALE_CLOCK,
            Loss.TABLE_FULL,
            Loss.SOURCE_LOST,
            Loss.UNJOINED,
            Loss.FILTERED);

    static final int KEY_FAMILY = FIELDS;
    static final int KEY_FUNCTION = KEY_FAMILY + Integer.BYTES;
    static final int KEY_TILES = KEY_FUNCTION + Integer.BYTES;
    static final int KEY_DEVICE = KEY_TILES + Integer.BYTES;
    static final int KEY_DEPTH = KEY_DEVICE + Integer.BYTES;

    static final int CELL_WORKLOAD = FIELDS;
    static final int CELL_KEY = CELL_WORKLOAD + Integer.BYTES;
    static final int CELL_SEQUENCE = CELL_KEY + Integer.BYTES;
    static final int CELL_COPIES = CELL_SEQUENCE + Long.BYTES;
    static final int COPY_BYTES = CELL_WORDS * Long.BYTES;

    static final int VARIANT_CELL = FIELDS;
    static final int VARIANT_SPEC = VARIANT_CELL + Integer.BYTES;

    static final int CLEAN_OPS = 0;
    static final int CLEAN_TIME_LOW = 1;
    static final int CLEAN_TIME_HIGH = 2;
    static final int CLEAN_SQUARES = 3;

    static final int TROUBLE_RECOVERED = 0;
    static final int TROUBLE_TIME_LOW = 1;
    static final int TROUBLE_TIME_HIGH = 2;
    static final int TROUBLE_REARMS = 3;
    static final int TROUBLE_FAILED = 4;

    static final int STEPS_COUNT = 0;
    static final int STEPS_TOKENS = 1;
    static final int STEPS_TIMED_TOKENS = 2;
    static final int STEPS_NANOS = 3;
    static final int STEPS_OUTSIDE_NANOS = 4;
    static final int STEPS_EXAMINED_NANOS = 5;

    static final int COUNTS_WORKLOAD = FIELDS;
    static final int COUNTS_FAMILY = COUNTS_WORKLOAD + Integer.BYTES;
    static final int COUNTS_COUNTS = COUNTS_FAMILY + Integer.BYTES;

    static final int SUCCESSION_WORKLOAD = FIELDS;
    static final int SUCCESSION_KEY = SUCCESSION_WORKLOAD + Integer.BYTES;
    static final int SUCCESSION_AFTER = SUCCESSION_KEY + Integer.BYTES;
    static final int SUCCESSION_COUNT = SUCCESSION_AFTER + Long.BYTES;

    static final int BRACKETS_OPEN = FIELDS;
    static final int BRACKET_START_NANOS = 0;
    static final int BRACKET_SUBJECT = BRACKET_START_NANOS + Long.BYTES;
    static final int BRACKET_BYTES = BRACKET_SUBJECT + Long.BYTES;

    static final int INCIDENTS_RING = FIELDS + Long.BYTES;
    static final int INCIDENT_TICKET = 0;
    static final int INCIDENT_UNIX_NANOS = INCIDENT_TICKET + Long.BYTES;
    static final int INCIDENT_SUBJECT = INCIDENT_UNIX_NANOS + Long.BYTES;
    static final int INCIDENT_OUTCOME = INCIDENT_SUBJECT + Long.BYTES;
    static final int INCIDENT_NANOS = INCIDENT_OUTCOME + Long.BYTES;
    static final int INCIDENT_REARMS = INCIDENT_NANOS + Long.BYTES;
    static final int INCIDENT_BYTES = INCIDENT_REARMS + Long.BYTES;

    static final int UNTIMED_CELL = FIELDS;
    static final int UNTIMED_COUNT = UNTIMED_CELL + Long.BYTES;

    static final int MARKED_CONTEXT_STEPS = 0;
    static final int MARKED_CONTEXT_SUM = 1;
    static final int MARKED_WAITED_STEPS = 2;
    static final int MARKED_WAITED_NANOS = 3;

    static final int SPELLS_WORKLOAD = FIELDS;
    static final int SPELLS_LAST_STEP_NANOS = SPELLS_WORKLOAD + Long.BYTES;
    static final int SPELLS_BEGUN = SPELLS_LAST_STEP_NANOS + Long.BYTES;
    static final int SPELLS_RING = SPELLS_BEGUN + Long.BYTES;
    static final int SPELL_START_UNIX_NANOS = 0;
    static final int SPELL_NANOS = SPELL_START_UNIX_NANOS + Long.BYTES;
    static final int SPELL_TOKENS = SPELL_NANOS + Long.BYTES;
    static final int SPELL_BYTES = SPELL_TOKENS + Long.BYTES;

    static final int FACT_WORKLOAD = FIELDS;
    static final int FACT_NAME = FACT_WORKLOAD + Integer.BYTES;
    static final int FACT_VALUE = FACT_NAME + Integer.BYTES;

    static final int OP_TIME_SHIFT = 22;
    static final int OP_THREAD_SHIFT = 10;
    static final int OP_REARMS_SHIFT = 1;
    static final int OP_WORDS = 2;

    static final List<Culprit.Kind> BLAMES = List.of(
            Culprit.Kind.OP, Culprit.Kind.REPLAY, Culprit.Kind.LATE_CHIP, Culprit.Kind.OUTSIDE, Culprit.Kind.UNTIMED);

    static final int SLOT_TICKET = 0;
    static final int SLOT_END_UNIX_NANOS = SLOT_TICKET + Long.BYTES;
    static final int SLOT_NANOS = SLOT_END_UNIX_NANOS + Long.BYTES;
    static final int SLOT_OPS = SLOT_NANOS + Long.BYTES;
    static final int SLOT_KEPT_OPS = SLOT_OPS + Long.BYTES;
    static final int SLOT_TYPICAL_NANOS = SLOT_KEPT_OPS + Long.BYTES;
    static final int SLOT_BLAME = SLOT_TYPICAL_NANOS + Long.BYTES;
    static final int SLOT_EXTRA_NANOS = SLOT_BLAME + Long.BYTES;
    static final int SLOT_KEY = SLOT_EXTRA_NANOS + Long.BYTES;
    static final int SLOT_DEVICE = SLOT_KEY + Long.BYTES;
    static final int SLOT_PAGES = SLOT_DEVICE + Long.BYTES;
    static final int SLOT_BYTES = SLOT_PAGES + MOST_SLOT_PAGES * Short.BYTES;

    static final int TIMING_END_UNIX_NANOS = 0;
    static final int TIMING_NANOS = TIMING_END_UNIX_NANOS + Long.BYTES;
    static final int TIMING_BYTES = TIMING_NANOS + Long.BYTES;

    static final int POINT_STEP = 0;
    static final int POINT_CONTEXT = POINT_STEP + Long.BYTES;
    static final int POINT_BYTES = POINT_CONTEXT + Long.BYTES;

    static final int LOG_WORKLOAD = FIELDS;
    static final int LOG_STEPS = LOG_WORKLOAD + Long.BYTES;
    static final int LOG_SLOW_OUTSIDE = LOG_STEPS + Long.BYTES;
    static final int LOG_SLOW_UNKNOWN = LOG_SLOW_OUTSIDE + Long.BYTES;
    static final int LOG_POINTS = LOG_SLOW_UNKNOWN + Long.BYTES;
    static final int LOG_TIMINGS = LOG_POINTS + TREND_POINTS * POINT_BYTES;
    static final int LOG_SLOTS = LOG_TIMINGS + STEP_TIMES * TIMING_BYTES;

    static final int TREND_WORKLOAD = FIELDS;
    static final int TREND_KEY = TREND_WORKLOAD + Integer.BYTES;
    static final int TREND_SLOW_STEPS = TREND_KEY + Integer.BYTES;
    static final int TREND_NANOS = TREND_SLOW_STEPS + Long.BYTES;

    private SegmentLayout() {}

    /** The fewest bytes that a record of this kind has. */
    static int leastBytes(int kind) {
        return switch (kind) {
            case KIND_WORKLOAD -> WORKLOAD_LOST + LOSSES.size() * Long.BYTES;
            case KIND_OPEN_STEPS -> COUNTS_COUNTS + OPEN_STEPS * Long.BYTES;
            case KIND_LOG -> LOG_SLOTS + STEP_SLOTS * SLOT_BYTES;
            case KIND_TREND -> TREND_NANOS + TREND_POINTS * Integer.BYTES;
            case KIND_SPELLS -> SPELLS_RING + SPELLS * SPELL_BYTES;
            case KIND_CLEAN, KIND_TROUBLE, KIND_STEPS, KIND_MARKED_STEPS -> CELL_COPIES + 2 * COPY_BYTES;
            case KIND_DURATIONS -> COUNTS_COUNTS + DURATION_BUCKETS * Long.BYTES;
            case KIND_STEP_DURATIONS -> COUNTS_COUNTS + STEP_BUCKETS * Long.BYTES;
            case KIND_BRACKETS -> BRACKETS_OPEN + OPEN_BRACKETS * BRACKET_BYTES;
            case KIND_INCIDENTS -> INCIDENTS_RING + INCIDENTS * INCIDENT_BYTES;
            default -> RECORD_ALIGNMENT;
        };
    }
}
