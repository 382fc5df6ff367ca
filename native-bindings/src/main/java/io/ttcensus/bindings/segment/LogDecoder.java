package io.ttcensus.bindings.segment;

import static io.ttcensus.bindings.segment.BadSegmentException.require;
import static io.ttcensus.bindings.segment.SegmentLayout.GROWTH_KEY;
import static io.ttcensus.bindings.segment.SegmentLayout.GROWTH_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.GROWTH_SAMPLES;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_V1_LOG;
import static io.ttcensus.bindings.segment.SegmentLayout.LOG_SAMPLES;
import static io.ttcensus.bindings.segment.SegmentLayout.LOG_SLOW_STEPS;
import static io.ttcensus.bindings.segment.SegmentLayout.LOG_STEPS;
import static io.ttcensus.bindings.segment.SegmentLayout.LOG_TYPICAL_NUMBER;
import static io.ttcensus.bindings.segment.SegmentLayout.POINT_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.POINT_CONTEXT;
import static io.ttcensus.bindings.segment.SegmentLayout.POINT_STEP;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_END_UNIX_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_KEPT_OPS;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_LACKS_OPS;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_MEDIAN_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_NUMBER;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_OPS;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_SLOW_NUMBER;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_TYPICAL_NUMBER;
import static io.ttcensus.bindings.segment.SegmentLayout.TIMING_END_UNIX_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.TIMING_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.V1_CULPRIT_KINDS;
import static io.ttcensus.bindings.segment.SegmentLayout.V1_FIRST_SLOW_SLOT;
import static io.ttcensus.bindings.segment.SegmentLayout.V1_FIRST_TYPICAL_SLOT;
import static io.ttcensus.bindings.segment.SegmentLayout.V1_GROWTH_SLOW_STEPS;
import static io.ttcensus.bindings.segment.SegmentLayout.V1_LOG_SLOW_OUTSIDE;
import static io.ttcensus.bindings.segment.SegmentLayout.V1_LOG_SLOW_UNKNOWN;
import static io.ttcensus.bindings.segment.SegmentLayout.V1_SLOT_CULPRIT_KIND;
import static io.ttcensus.bindings.segment.SegmentLayout.V1_SLOT_DEVICE;
import static io.ttcensus.bindings.segment.SegmentLayout.V1_SLOT_EXTRA_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.V1_SLOT_KEY;

import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Growth;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.StepId;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.Trend;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.CulpritSearch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Decodes one workload's step log. The probe only counts slow steps, so their counts by family are carried from read to
 * read: each new one goes to its culprit's family, or to "unknown" if its timeline has already been overwritten.
 */
final class LogDecoder {
    private final Image image;
    private final Fields fields;
    private final Records<DeviceKey> keys;
    private final IntFunction<StepOps> opsOfSlot;
    private final int log;
    private final SegmentLayout.Log layout;
    private final boolean isVersion1;

    LogDecoder(Image image, Fields fields, Records<DeviceKey> keys, IntFunction<StepOps> opsOfSlot, int log) {
        this.image = image;
        this.fields = fields;
        this.keys = keys;
        this.opsOfSlot = opsOfSlot;
        this.log = log;
        layout = SegmentLayout.logOf(image.kind(log));
        isVersion1 = image.kind(log) == KIND_V1_LOG;
    }

    /** {@code earlier} is what the last read of the same log gave. */
    StepLog decode(List<Integer> growthRecords, StepLog earlier) throws BadSegmentException {
        Map<String, Long> counts = new TreeMap<>(isVersion1 ? version1Counts(growthRecords) : earlier.slowCounts());
        long counted = earlier.slowCount();
        long total = isVersion1 ? 0 : fields.count(log + LOG_SLOW_STEPS);
        long unknown = Math.max(0, total - counted);
        List<StepRecord> records = new ArrayList<>();
        for (int slot : layout.slots(log)
                .filter(at -> image.word(at + SLOT_NUMBER) != 0)
                .toArray()) {
            StepRecord step = isVersion1 ? version1Step(slot) : step(slot, earlier);
            long slowNumber = image.word(slot + SLOT_SLOW_NUMBER);
            if (slowNumber > counted && slowNumber <= total && unknown > 0) {
                counts.merge(step.slow().orElseThrow().culprit().family(), 1L, Long::sum);
                unknown--;
            }
            records.add(step);
        }
        counts.merge(Culprit.UNKNOWN, unknown, Long::sum);
        List<StepLog.Timing> timings = new ArrayList<>();
        for (int at : layout.ring(log)
                .filter(each -> image.word(each + TIMING_END_UNIX_NANOS) != 0)
                .toArray()) {
            timings.add(new StepLog.Timing(
                    idAt(at + TIMING_END_UNIX_NANOS),
                    fields.natural(at + TIMING_NANOS),
                    !isVersion1 && (image.word(at + SegmentLayout.TIMING_FLAGS) & SegmentLayout.SLOW_STEP_FLAG) != 0));
        }
        long[] nanos =
                timings.stream().mapToLong(StepLog.Timing::nanos).sorted().toArray();
        return new StepLog(
                counts,
                records,
                timings,
                nanos.length == 0 ? List.of() : growth(growthRecords, nanos[nanos.length / 2]));
    }

    private StepId idAt(int field) throws BadSegmentException {
        return new StepId(false, fields.natural(field));
    }

    private Key keyOf(int growthRecord) throws BadSegmentException {
        return fields.follow(keys, growthRecord + GROWTH_KEY).key();
    }

    private StepRecord step(int slot, StepLog earlier) throws BadSegmentException {
        Optional<Culprit> culprit = Optional.empty();
        if (image.word(slot + SLOT_SLOW_NUMBER) != 0) {
            culprit = earlier.culpritOf(idAt(slot + SLOT_END_UNIX_NANOS));
            culprit = Optional.of(culprit.isPresent() ? culprit.get() : findCulprit(slot));
        }
        return record(slot, image.word(slot + SLOT_NUMBER) == image.word(log + LOG_TYPICAL_NUMBER), culprit);
    }

    private StepRecord record(int slot, boolean isTypical, Optional<Culprit> culprit) throws BadSegmentException {
        long ops = fields.natural(slot + SLOT_OPS);
        Elapsed median = fields.nanos(slot + SLOT_MEDIAN_NANOS);
        return new StepRecord(
                idAt(slot + SLOT_END_UNIX_NANOS),
                fields.nanos(slot + SLOT_NANOS),
                isTypical,
                culprit.map(known -> new StepRecord.Slow(median, known)),
                ops,
                image.word(slot + SLOT_KEPT_OPS) < ops,
                opsOfSlot.apply(slot));
    }

    private Culprit findCulprit(int slot) throws BadSegmentException {
        CulpritSearch.Timeline slow = timeline(slot);
        long typical = image.word(slot + SLOT_TYPICAL_NUMBER);
        for (int other : layout.slots(log)
                .filter(at -> typical != 0 && image.word(at + SLOT_NUMBER) == typical)
                .toArray()) {
            CulpritSearch.Timeline usual = timeline(other);
            if (!usual.ops().isEmpty() && usual.nanos() < slow.nanos()) {
                return CulpritSearch.of(slow, usual);
            }
        }
        long median = Math.min(fields.natural(slot + SLOT_MEDIAN_NANOS), slow.nanos() - 1);
        return CulpritSearch.of(slow, new CulpritSearch.Timeline(median, List.of(), false, true, 0));
    }

    private CulpritSearch.Timeline timeline(int slot) throws BadSegmentException {
        StepOps ops = opsOfSlot.apply(slot);
        return new CulpritSearch.Timeline(
                fields.natural(slot + SLOT_NANOS),
                ops,
                ops.size() < image.word(slot + SLOT_OPS),
                image.word(slot + SLOT_LACKS_OPS) != 0,
                fields.natural(slot + SegmentLayout.SLOT_CPU_WAIT_NANOS));
    }

    /** A probe of version 1 found culprits itself, and counted slow steps by them. */
    private Map<String, Long> version1Counts(List<Integer> growthRecords) throws BadSegmentException {
        Map<String, Long> counts = new TreeMap<>();
        counts.put(Culprit.OUTSIDE_OPS, fields.count(log + V1_LOG_SLOW_OUTSIDE));
        counts.put(Culprit.UNKNOWN, fields.count(log + V1_LOG_SLOW_UNKNOWN));
        for (int at : growthRecords) {
            counts.merge(keyOf(at).family(), fields.count(at + V1_GROWTH_SLOW_STEPS), Long::sum);
        }
        return counts;
    }

    private StepRecord version1Step(int slot) throws BadSegmentException {
        int index = (slot - log - layout.slotsAt()) / SLOT_BYTES;
        if (index < V1_FIRST_SLOW_SLOT) {
            return record(slot, index >= V1_FIRST_TYPICAL_SLOT, Optional.empty());
        }
        long kind = fields.natural(slot + V1_SLOT_CULPRIT_KIND);
        require(kind < V1_CULPRIT_KINDS.size(), "a slow step's culprit is of no known kind");
        Culprit.Kind known = V1_CULPRIT_KINDS.get((int) kind);
        Culprit culprit = new Culprit(
                known,
                Optional.ofNullable(keys.get(image.int32(slot + V1_SLOT_KEY)))
                        .map(DeviceKey::key)
                        .filter(_ -> known != Culprit.Kind.LATE_CHIP),
                Optional.of(image.uint32(slot + V1_SLOT_DEVICE)).filter(_ -> image.word(slot + V1_SLOT_KEY) != 0),
                fields.nanos(slot + V1_SLOT_EXTRA_NANOS));
        return record(slot, false, Optional.of(culprit));
    }

    /** Samples are ordered by context where it is known, since a server's sequences come and go, and otherwise by step. */
    private List<Growth> growth(List<Integer> growthRecords, long stepNanos) throws BadSegmentException {
        IntToLongFunction step = point -> image.word(log + LOG_SAMPLES + point * POINT_BYTES + POINT_STEP);
        IntToLongFunction context = point -> image.word(log + LOG_SAMPLES + point * POINT_BYTES + POINT_CONTEXT);
        List<Integer> sampled = IntStream.range(0, GROWTH_SAMPLES)
                .filter(point -> step.applyAsLong(point) > 0)
                .boxed()
                .toList();
        boolean hasContext = sampled.stream().allMatch(point -> context.applyAsLong(point) > 0)
                && sampled.stream().mapToLong(context::applyAsLong).distinct().count() > 1;
        IntToLongFunction place = hasContext ? context : step;
        int[] points = sampled.stream()
                .sorted(Comparator.comparingLong(place::applyAsLong))
                .mapToInt(Integer::intValue)
                .toArray();
        double[] places = Arrays.stream(points)
                .mapToDouble(point -> (double) place.applyAsLong(point))
                .toArray();
        Trend trend = new Trend(
                places, hasContext ? places[places.length - 1] : (double) fields.natural(log + LOG_STEPS), (double)
                        stepNanos);
        List<Growth> growth = new ArrayList<>();
        double[] nanos = new double[points.length];
        for (int at : growthRecords) {
            Arrays.setAll(nanos, i -> (double) image.uint32(at + GROWTH_NANOS + points[i] * Integer.BYTES));
            trend.of(keyOf(at), nanos).ifPresent(growth::add);
        }
        return growth;
    }
}
