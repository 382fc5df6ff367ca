package io.ttcensus.agent.source.attach;

/** What was submitted, and to which chip. */
record Subject(int device, String family, String function, long tiles) {
    static final long UNKNOWN_TILES = -1;
}
