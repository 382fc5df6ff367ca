package io.ttcensus.bindings.segment;

/** A process as it knows itself: its pid namespace's inode number, and its pid there. */
public record ProcessId(long namespace, long pid) {}
