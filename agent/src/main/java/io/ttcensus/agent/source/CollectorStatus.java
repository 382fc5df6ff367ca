package io.ttcensus.agent.source;

/** How a collector's latest run went. */
public record CollectorStatus(String collector, boolean success, double durationSeconds) {}
