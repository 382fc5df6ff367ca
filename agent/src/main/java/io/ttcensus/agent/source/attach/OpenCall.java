package io.ttcensus.agent.source.attach;

/** A submit call that has not returned. */
record OpenCall(Subject subject, long startNanos) {}
