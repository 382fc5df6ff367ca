package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.Loss;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;

/** The runs of one trace. */
final class TraceRuns {
    private final Map<Long, Run> runs = new LinkedHashMap<>();
    private final Map<Long, Long> mostOpsByChip = new HashMap<>();
    private final LongSummaryStatistics calls = new LongSummaryStatistics();
    private long ops;
    private boolean hasStaleClock;
    private boolean hasDecodeOp;
    private boolean hasPrefillOp;

    /** One run's ops. */
    static final class Run {
        final Op.Run id;

        /** The index of its first op among the file's traced ops. */
        final long firstOpIndex;

        /** Its index among the runs of its trace. */
        final int ordinal;

        final Map<Long, Timeline> chips = new TreeMap<>();
        long ops;
        boolean allTimed = true;

        private Run(Op.Run id, long firstOpIndex, int ordinal) {
            this.ordinal = ordinal;
            this.id = id;
            this.firstOpIndex = firstOpIndex;
        }
    }

    /** Where an op lies in its run. Its start is counted from the start of its chip's first op. */
    record Place(int ordinal, boolean isFirstOfChip, OptionalLong startNanos) {}

    Place add(Op.Run id, long opIndex, Op op) {
        Run run = runs.computeIfAbsent(id.number(), _ -> new Run(id, opIndex, runs.size()));
        ops++;
        run.ops++;
        run.allTimed &= op.isTimed();
        hasStaleClock |= op.fault().equals(Optional.of(Loss.STALE_CLOCK));
        op.call().ifPresent(calls);
        Long device = op.deviceKey().device();
        Timeline chip = run.chips.computeIfAbsent(device, _ -> new Timeline());
        OptionalLong start = chip.add(op);
        if (chip.ops() > mostOpsByChip.getOrDefault(device, 0L)) {
            mostOpsByChip.put(device, chip.ops());
            hasDecodeOp |= OpNames.isOfDecode(op.deviceKey().key().family());
            hasPrefillOp |= OpNames.isOfPrefill(op.deviceKey().key().family());
        }
        return new Place(run.ordinal, chip.ops() == 1, start);
    }

    /** In the order of the file. */
    Collection<Run> runs() {
        return runs.values();
    }

    int count() {
        return runs.size();
    }

    long ops() {
        return ops;
    }

    LongSummaryStatistics calls() {
        return calls;
    }

    /** A buffer overflow or a truncated file only drops lines, so each chip's longest run has all the ops. */
    boolean isWhole(Run run) {
        long complete =
                mostOpsByChip.values().stream().mapToLong(Long::longValue).sum();
        return run.ops == complete && run.allTimed;
    }

    boolean hasStaleClock() {
        return hasStaleClock;
    }

    boolean looksLikeDecode() {
        return hasDecodeOp;
    }

    boolean looksLikePrefill() {
        return hasPrefillOp && !hasDecodeOp;
    }
}
