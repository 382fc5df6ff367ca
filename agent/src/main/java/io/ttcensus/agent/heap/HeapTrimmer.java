package io.ttcensus.agent.heap;

import java.time.Duration;

/**
 * Asks for a full collection whenever the heap has grown.
 *
 * <p>JDK 25's serial collector makes room for survivors by enlarging the old generation, and collects that only at the
 * heap's limit, a quarter of the host's memory. A low limit would instead fail on a census that really is large.
 */
public final class HeapTrimmer {
    private static final Duration PERIOD = Duration.ofSeconds(1);

    private HeapTrimmer() {}

    /** For the rest of the JVM's life. */
    public static void start() {
        long startBytes = Runtime.getRuntime().totalMemory();
        Thread.ofPlatform().name("heap").daemon().start(() -> watch(startBytes));
    }

    private static void watch(long startBytes) {
        try {
            for (long trimmedBytes = startBytes; ; Thread.sleep(PERIOD)) {
                if (Runtime.getRuntime().totalMemory() > trimmedBytes) {
                    System.gc();
                    trimmedBytes = Runtime.getRuntime().totalMemory();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
