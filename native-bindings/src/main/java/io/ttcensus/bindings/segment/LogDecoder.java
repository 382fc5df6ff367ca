package io.ttcensus.bindings.segment;

import static io.ttcensus.bindings.segment.BadSegmentException.require;
import static io.ttcensus.bindings.segment.SegmentLayout.BLAMES;
import static io.ttcensus.bindings.segment.SegmentLayout.LATEST_SLOTS;
import static io.ttcensus.bindings.segment.SegmentLayout.LOG_POINTS;
import static io.ttcensus.bindings.segment.SegmentLayout.LOG_SLOTS;
import static io.ttcensus.bindings.segment.SegmentLayout.LOG_SLOW_OUTSIDE;
import static io.ttcensus.bindings.segment.SegmentLayout.LOG_SLOW_UNKNOWN;
import static io.ttcensus.bindings.segment.SegmentLayout.LOG_STEPS;
import static io.ttcensus.bindings.segment.SegmentLayout.LOG_TIMINGS;
import static io.ttcensus.bindings.segment.SegmentLayout.POINT_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.POINT_CONTEXT;
import static io.ttcensus.bindings.segment.SegmentLayout.POINT_STEP;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_BLAME;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_DEVICE;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_END_UNIX_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_EXTRA_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_KEPT_OPS;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_KEY;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_OPS;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_TICKET;
import static io.ttcensus.bindings.segment.SegmentLayout.SLOT_TYPICAL_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.STEP_SLOTS;
import static io.ttcensus.bindings.segment.SegmentLayout.TIMING_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.TIMING_END_UNIX_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.TIMING_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.TREND_KEY;
import static io.ttcensus.bindings.segment.SegmentLayout.TREND_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.TREND_POINTS;
import static io.ttcensus.bindings.segment.SegmentLayout.TREND_SLOW_STEPS;
import static io.ttcensus.bindings.segment.SegmentLayout.TYPICAL_SLOTS;

import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Growth;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.StepId;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.Trend;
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

/** Decodes a workload's log of steps, and the trends of its rows. */
final class LogDecoder {
    private final Image image;
    private final Fields fields;
    private final Records<DeviceKey> keys;
    private final IntFunction<StepOps> opsOfSlot;

    LogDecoder(Image image, Fields fields, Records<DeviceKey> keys, IntFunction<StepOps> opsOfSlot) {
        this.image = image;
        this.fields = fields;
        this.keys = keys;
        this.opsOfSlot = opsOfSlot;
    }

    StepLog decode(int log, List<Integer> trends) throws BadSegmentException {
        Map<String, Long> counts = new TreeMap<>();
        counts.put(Culprit.OUTSIDE_OPS, fields.count(log + LOG_SLOW_OUTSIDE));
        counts.put(Culprit.UNKNOWN, fields.count(log + LOG_SLOW_UNKNOWN));
        for (int trend : trends) {
            counts.merge(keyOf(trend).family(), fields.count(trend + TREND_SLOW_STEPS), Long::sum);
        }
        List<StepRecord> records = new ArrayList<>();
        for (int i = 0; i < STEP_SLOTS; i++) {
            if (image.word(log + LOG_SLOTS + i * SLOT_BYTES + SLOT_TICKET) != 0) {
                records.add(step(log + LOG_SLOTS + i * SLOT_BYTES, i));
            }
        }
        List<StepLog.Timing> timings = new ArrayList<>();
        for (int at = log + LOG_TIMINGS; at < log + LOG_SLOTS; at += TIMING_BYTES) {
            if (image.word(at + TIMING_END_UNIX_NANOS) != 0) {
                timings.add(new StepLog.Timing(idAt(at + TIMING_END_UNIX_NANOS), fields.natural(at + TIMING_NANOS)));
            }
        }
        long[] nanos =
                timings.stream().mapToLong(StepLog.Timing::nanos).sorted().toArray();
        return new StepLog(
                counts, records, timings, nanos.length == 0 ? List.of() : growth(log, trends, nanos[nanos.length / 2]));
    }

    private StepId idAt(int field) throws BadSegmentException {
        return new StepId(false, fields.natural(field));
    }

    private Key keyOf(int trend) throws BadSegmentException {
        return fields.follow(keys, trend + TREND_KEY).key();
    }

    private StepRecord step(int slot, int index) throws BadSegmentException {
        boolean isSlow = index >= LATEST_SLOTS + TYPICAL_SLOTS;
        long ops = fields.natural(slot + SLOT_OPS);
        return new StepRecord(
                idAt(slot + SLOT_END_UNIX_NANOS),
                fields.nanos(slot + SLOT_NANOS),
                index >= LATEST_SLOTS && !isSlow,
                isSlow
                        ? Optional.of(new StepRecord.Slow(fields.nanos(slot + SLOT_TYPICAL_NANOS), culprit(slot)))
                        : Optional.empty(),
                ops,
                image.word(slot + SLOT_KEPT_OPS) < ops,
                opsOfSlot.apply(slot));
    }

    private Culprit culprit(int slot) throws BadSegmentException {
        long blame = fields.natural(slot + SLOT_BLAME);
        require(blame < BLAMES.size(), "a slow step's culprit is of no known kind");
        Culprit.Kind kind = BLAMES.get((int) blame);
        return new Culprit(
                kind,
                Optional.ofNullable(keys.get(image.int32(slot + SLOT_KEY)))
                        .map(DeviceKey::key)
                        .filter(_ -> kind != Culprit.Kind.LATE_CHIP),
                Optional.of(image.uint32(slot + SLOT_DEVICE)).filter(_ -> image.word(slot + SLOT_KEY) != 0),
                fields.nanos(slot + SLOT_EXTRA_NANOS));
    }

    /** Along the users' context where that is known, since a server's sequences come and go. Otherwise along the steps. */
    private List<Growth> growth(int log, List<Integer> trends, long stepNanos) throws BadSegmentException {
        IntToLongFunction step = point -> image.word(log + LOG_POINTS + point * POINT_BYTES + POINT_STEP);
        IntToLongFunction context = point -> image.word(log + LOG_POINTS + point * POINT_BYTES + POINT_CONTEXT);
        List<Integer> noted = IntStream.range(0, TREND_POINTS)
                .filter(point -> step.applyAsLong(point) > 0)
                .boxed()
                .toList();
        boolean hasContext = noted.stream().allMatch(point -> context.applyAsLong(point) > 0)
                && noted.stream().mapToLong(context::applyAsLong).distinct().count() > 1;
        IntToLongFunction place = hasContext ? context : step;
        int[] points = noted.stream()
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
        for (int at : trends) {
            Arrays.setAll(nanos, i -> (double) image.uint32(at + TREND_NANOS + points[i] * Integer.BYTES));
            trend.of(keyOf(at), nanos).ifPresent(growth::add);
        }
        return growth;
    }
}
