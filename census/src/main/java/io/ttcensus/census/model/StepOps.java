package io.ttcensus.census.model;

import java.util.AbstractList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A step's ops, held by column, since there may be tens of thousands. Immutable. */
public final class StepOps extends AbstractList<StepOps.Op> {
    public static final StepOps NONE = new Builder(0).build();
    public static final long NO_START = -1;
    public static final int MAX_OPS = 65_536;
    private static final int MAX_REARMS = 0x7FFF;

    private final int size;
    private final long firstDevice;
    private @Nullable Consumer<Builder> source;
    private volatile @Nullable Builder columns;

    /**
     * One op of a step.
     *
     * @param spec empty for an op that was not described
     * @param startNanos after the step's start
     * @param thread from 1, in the order that threads first used the probe, or 0 in a profile
     */
    public record Op(
            DeviceKey deviceKey, String spec, long startNanos, long nanos, int thread, int rearms, boolean failed) {}

    /** An op with {@link #NO_START} is put right after the one before it on its chip. */
    public static final class Builder {
        private final DeviceKey[] tallies;
        private final String[] specs;
        private final long[] startNanos;
        private final long[] nanos;
        /** The thread in the upper half, then the re-arms, and in the lowest bit whether it failed. */
        private final int[] notes;

        private final Map<Long, Long> endsOfUnstarted = new HashMap<>();
        private boolean hasStarts = true;
        private int size;

        /** Exactly this many must be added. */
        public Builder(int count) {
            tallies = new DeviceKey[count];
            specs = new String[count];
            startNanos = new long[count];
            nanos = new long[count];
            notes = new int[count];
        }

        public void add(Op op) {
            tallies[size] = op.deviceKey;
            specs[size] = op.spec;
            nanos[size] = op.nanos;
            notes[size] = op.thread << Short.SIZE | Math.min(op.rearms, MAX_REARMS) << 1 | (op.failed ? 1 : 0);
            hasStarts &= op.startNanos != NO_START;
            startNanos[size++] = op.startNanos != NO_START
                    ? op.startNanos
                    : endsOfUnstarted.merge(op.deviceKey.device(), op.nanos, Long::sum) - op.nanos;
        }

        /** For ops that were laid end to end before they were added. */
        public void lackStarts() {
            hasStarts = false;
        }

        public StepOps build() {
            return new StepOps(tallies.length, tallies.length == 0 ? -1 : tallies[0].device(), null, this);
        }
    }

    private StepOps(int size, long firstDevice, @Nullable Consumer<Builder> source, @Nullable Builder columns) {
        this.size = size;
        this.firstDevice = firstDevice;
        this.source = source;
        this.columns = columns;
    }

    /** {@code source} adds the ops when they are first read. Most steps are never read. */
    public static StepOps onDemand(int size, long firstDevice, Consumer<Builder> source) {
        return new StepOps(size, firstDevice, source, null);
    }

    /** The first op's chip, or -1. It distinguishes the steps of data-parallel ranks. */
    long firstDevice() {
        return firstDevice;
    }

    private Builder columns() {
        Builder known = columns;
        return known == null ? fill() : known;
    }

    private synchronized Builder fill() {
        if (source != null) {
            Builder filled = new Builder(size);
            source.accept(filled);
            columns = filled;
            source = null;
        }
        return Objects.requireNonNull(columns);
    }

    /** False where the source gave only lengths, so that the gaps between ops are not known. */
    public boolean hasStarts() {
        return columns().hasStarts;
    }

    StepOps withSpecs(UnaryOperator<String> change) {
        Map<String, String> changed = new HashMap<>(Map.of("", ""));
        Builder builder = new Builder(size());
        builder.hasStarts = hasStarts();
        for (Op op : this) {
            String spec = changed.computeIfAbsent(op.spec, change);
            builder.add(new Op(op.deviceKey, spec, op.startNanos, op.nanos, op.thread, op.rearms, op.failed));
        }
        return builder.build();
    }

    @Override
    public Op get(int index) {
        Builder all = columns();
        int note = all.notes[index];
        return new Op(
                all.tallies[index],
                all.specs[index],
                all.startNanos[index],
                all.nanos[index],
                note >>> Short.SIZE,
                note >> 1 & MAX_REARMS,
                (note & 1) != 0);
    }

    @Override
    public int size() {
        return size;
    }
}
