package io.ttcensus.probe;

import org.jspecify.annotations.Nullable;

/**
 * Times descriptors from Java, through the same library as C programs. No set-up is needed, and every method is
 * thread-safe.
 *
 * {@snippet :
 * Descriptor add = Probe.descriptor(0, "eltwise", "add", 128);
 * add.run(span -> {
 *     while (!card.submit()) {
 *         span.rearm();
 *         card.rearm();
 *     }
 * });
 * Probe.step(1);
 * }
 */
public final class Probe {
    private static final long MAX_TILES = 0xFFFF_FFFFL;

    private Probe() {}

    /** One kind of descriptor on one chip. Keep it and reuse it. Samples with tiles outside 1 to 2³² − 1 are invalid. */
    public static Descriptor descriptor(int device, String family, String function, long tiles) {
        int width = tiles < 0 || tiles > MAX_TILES ? 0 : (int) tiles;
        return new Descriptor(
                Library.call(Library.KEY_OF, device, family, function, width), device, batchDepth(family));
    }

    /** For a source that cannot know the width. The row has no tiles, and is in no fit. */
    public static Descriptor descriptorWithoutTiles(int device, String family, String function) {
        return new Descriptor(
                Library.call(Library.KEY_WITHOUT_TILES, device, family, function), device, batchDepth(family));
    }

    /** How many copies {@code PN_TT_ONCARD_BATCH} and {@code PN_TT_ONCARD_BATCH_FAMILY} ask for: 1 to 64. */
    public static int batchDepth(String family) {
        return Library.call(Library.BATCH_DEPTH, family);
    }

    /** Marks the beginning of a step, which shows as in flight until it ends. */
    public static Step beginStep() {
        return new Step();
    }

    /** One decode step is done. It began when the last one ended, or with its first descriptor after idle time. */
    public static void step(int tokens) {
        VirtualStream stream = VirtualStream.current();
        if (stream != null) {
            stream.endStep(tokens);
            return;
        }
        try {
            Library.STEP.invokeExact(Math.max(0, tokens));
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
    }

    /**
     * From now on there are this many users, and this many requests without a first token. The end of each decode step
     * delivers to those users, which gives their inter-token latency. Time is idle only when there is no request.
     */
    public static void requests(int running, int queued) {
        try {
            Library.SET_REQUESTS.invokeExact(Math.max(0, running), Math.max(0, queued));
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
    }

    /** Records a step timed elsewhere. With an invalid time, such as −1, it is counted but not timed. */
    public static void recordStep(int tokens, double seconds) {
        recordStep(tokens, seconds, -1);
    }

    /** The same, where descriptors overlap or chips take turns: some descriptor ran for {@code busySeconds} of it. */
    public static void recordStep(int tokens, double seconds, double busySeconds) {
        VirtualStream stream = VirtualStream.current();
        if (stream != null) {
            stream.recordStep(tokens, seconds, -1);
            return;
        }
        try {
            Library.RECORD_STEP.invokeExact(Math.max(0, tokens), seconds, busySeconds);
        } catch (Throwable e) {
            throw Library.unexpected(e);
        }
    }

    /** Counts samples that never reached the probe: "source_lost", "unjoined", or a reason for being invalid. */
    public static void recordLost(String reason, long count) {
        Library.call(Library.RECORD_LOST, reason, Math.max(0, count));
    }

    /**
     * Later samples of the whole process count under this name.
     *
     * @param clock "host" (also for null), "kernel" or "realtime"
     * @return false for an empty name or another clock, which change nothing, and for the process's 257th workload, whose samples are
     *     then counted as dropped
     */
    public static boolean setWorkload(String name, @Nullable String clock) {
        return Library.call(Library.SET_WORKLOAD, name, clock) == 0;
    }

    /** States a fact about the workload, as {@code ttc_set_fact} in {@code ttcensus.h} does. False if it was refused. */
    public static boolean setFact(String name, @Nullable String value) {
        return Library.call(Library.SET_FACT, name, value) == 0;
    }
}
