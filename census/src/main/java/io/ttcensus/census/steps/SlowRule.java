package io.ttcensus.census.steps;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * Which of a profile's steps are slow, and which step each is compared with. The probe has the same rules in
 * {@code usual_step.c} and {@code timelines.c}, and a property test holds the two together. A profile has one load.
 */
public final class SlowRule {
    private static final int REMEMBERED_TIMES = 7;
    private static final int MIN_TIMES = 2;
    private static final int WARM_UP_STEPS = 8;
    private static final int LONGEST_BURST = 32;
    private static final double MIN_FACTOR = 1.5;
    private static final double DEVIATIONS = 5;
    private static final double MAX_DEVIATION = 0.5;
    private static final double STEPS_IN_DEVIATION = 64;

    private final long[] nanos;

    /** For each step, the median of the latest steps before it that were not slow, or 0. */
    private final long[] usual;

    private final boolean[] isSlow;

    public SlowRule(long[] nanos) {
        this.nanos = nanos.clone();
        usual = new long[nanos.length];
        isSlow = new boolean[nanos.length];
        Deque<Long> latest = new ArrayDeque<>();
        double deviation = 0;
        int burst = 0;
        for (int step = 0; step < nanos.length; step++) {
            usual[step] = median(latest.stream().mapToLong(Long::longValue).toArray());
            boolean isJudged = step >= WARM_UP_STEPS && usual[step] > 0;
            double ratio = (double) nanos[step] / (double) usual[step];
            isSlow[step] = isJudged && ratio > Math.max(MIN_FACTOR, 1 + DEVIATIONS * deviation);
            burst = isSlow[step] ? burst + 1 : 0;
            if (burst == LONGEST_BURST) {
                latest.clear();
            } else if (burst == 0) {
                deviation +=
                        isJudged ? (Math.min(Math.abs(ratio - 1), MAX_DEVIATION) - deviation) / STEPS_IN_DEVIATION : 0;
                latest.addLast(nanos[step]);
                if (latest.size() > REMEMBERED_TIMES) {
                    latest.removeFirst();
                }
            }
        }
    }

    private static long median(long[] times) {
        Arrays.sort(times);
        return times.length < MIN_TIMES ? 0 : times[times.length / 2];
    }

    /**
     * The usual time, for a step that is slow. Because a profile is short, a step of the probe's warm-up is compared with
     * the others of the warm-up. The first is never slow.
     */
    public OptionalLong usualNanosIfSlow(int index) {
        if (index >= WARM_UP_STEPS) {
            return isSlow[index] ? OptionalLong.of(usual[index]) : OptionalLong.empty();
        }
        long median = median(IntStream.range(1, Math.min(nanos.length, WARM_UP_STEPS + 1))
                .filter(other -> other != index)
                .mapToLong(other -> nanos[other])
                .toArray());
        return index > 0 && median > 0 && (double) nanos[index] > MIN_FACTOR * (double) median
                ? OptionalLong.of(median)
                : OptionalLong.empty();
    }

    /**
     * The step that a probe would compare a slow one with. A step becomes the typical one when it is within 5% of its
     * usual time, or within 50% and no further from that time than the typical one so far. So does one that the
     * typical one is 50% slower than.
     */
    public OptionalInt typicalBefore(int index) {
        int typical = -1;
        for (int step = 0; index >= WARM_UP_STEPS && step < index; step++) {
            long off = Math.abs(nanos[step] - usual[step]);
            boolean isNearer = off <= usual[step] / 20 || typical < 0 || off <= Math.abs(nanos[typical] - usual[step]);
            if ((2 * off < usual[step] && isNearer) || (typical >= 0 && 3 * nanos[step] < 2 * nanos[typical])) {
                typical = step;
            }
        }
        return typical < 0 || nanos[typical] >= nanos[index] ? OptionalInt.empty() : OptionalInt.of(typical);
    }
}
