package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.census.limits.Cause;
import io.ttcensus.census.limits.Causes;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.Variant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A step's ops by column, since there may be tens of thousands. {@code kind} is an index into {@code kinds}. */
@SuppressWarnings("ArrayRecordComponent")
record TimelineJson(
        boolean hasStarts,
        List<Kind> kinds,
        long[] kind,
        long[] device,
        long[] startNanos,
        long[] nanos,
        long[] thread,
        long[] rearms,
        long[] failed) {
    private static final long MAX_NANOS = (long) (Limits.MAX_SECONDS * 1e9);

    record Kind(@JsonUnwrapped Key key, long depth, String spec, Optional<String> description, Optional<Cause> cause) {}

    TimelineJson {
        int ops = kind.length;
        if (ops > StepOps.MAX_OPS
                || Stream.of(device, startNanos, nanos, thread, rearms, failed)
                        .anyMatch(column -> column.length != ops)) {
            throw BadJsonException.isNot("", "of up to " + StepOps.MAX_OPS + " ops, with columns of one length");
        }
        if (!(allWithin(kind, kinds.size() - 1)
                && allWithin(device, Long.MAX_VALUE)
                && allWithin(startNanos, MAX_NANOS)
                && allWithin(nanos, MAX_NANOS)
                && allWithin(thread, Short.MAX_VALUE)
                && allWithin(rearms, Short.MAX_VALUE))) {
            throw BadJsonException.isNot("", "made of possible figures");
        }
    }

    private static boolean allWithin(long[] column, long most) {
        return Arrays.stream(column).allMatch(value -> value >= 0 && value <= most);
    }

    static TimelineJson of(StepOps ops, Optional<Causes> causes) {
        Map<Variant, Integer> places = new LinkedHashMap<>();
        long[] kind = column(
                ops,
                op -> places.computeIfAbsent(
                        new Variant(
                                new DeviceKey(
                                        op.deviceKey().key(), 0, op.deviceKey().depth()),
                                op.spec()),
                        _ -> places.size()));
        return new TimelineJson(
                ops.hasStarts(),
                places.keySet().stream()
                        .map(each -> {
                            Optional<VariantAnswer> answer = causes.flatMap(
                                    known -> known.variantOf(each.deviceKey().key(), each.spec()));
                            return new Kind(
                                    each.deviceKey().key(),
                                    each.deviceKey().depth(),
                                    each.spec(),
                                    answer.map(VariantAnswer::description),
                                    answer.map(VariantAnswer::cause));
                        })
                        .toList(),
                kind,
                column(ops, op -> op.deviceKey().device()),
                column(ops, StepOps.Op::startNanos),
                column(ops, StepOps.Op::nanos),
                column(ops, StepOps.Op::thread),
                column(ops, StepOps.Op::rearms),
                column(ops, op -> op.failed() ? 1 : 0));
    }

    private static long[] column(StepOps ops, ToLongFunction<StepOps.Op> figure) {
        return ops.stream().mapToLong(figure).toArray();
    }

    StepOps toOps() {
        StepOps.Builder ops = new StepOps.Builder(kind.length);
        Map<DeviceKey, DeviceKey> shared = new HashMap<>();
        for (int i = 0; i < kind.length; i++) {
            Kind what = kinds.get((int) kind[i]);
            DeviceKey deviceKey = shared.computeIfAbsent(
                    new DeviceKey(RowJson.restored(what.key), device[i], what.depth), same -> same);
            ops.add(new StepOps.Op(
                    deviceKey, what.spec, startNanos[i], nanos[i], (int) thread[i], (int) rearms[i], failed[i] != 0));
        }
        if (!hasStarts) {
            ops.lackStarts();
        }
        return ops.build();
    }
}
