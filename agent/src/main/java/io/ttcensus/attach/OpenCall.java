package io.ttcensus.attach;

/** A submit call that has not returned. */
record OpenCall(Subject subject, long startNanos) {}
