package io.ttcensus.agent.io;

/** This JVM's heap, for messages that say how to get more. */
public final class Heap {
    public static final String REMEDY = "raise -Xmx in TTCENSUS_JAVA_OPTS, or the container's memory limit";

    private Heap() {}

    public static long mostBytes() {
        return Runtime.getRuntime().maxMemory();
    }

    /** The cause and the remedy of an {@link OutOfMemoryError}. */
    public static String shortage(Throwable error) {
        return "memory ran out (" + error.getMessage() + ") with a heap of " + (mostBytes() >> 20) + " MiB: " + REMEDY;
    }
}
