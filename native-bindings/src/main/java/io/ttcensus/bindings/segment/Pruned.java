package io.ttcensus.bindings.segment;

/**
 * What probes have given up, of segments that no agent had saved. They count it in tallies beside the segments.
 *
 * @param timelines how many segments lost their timelines
 */
public record Pruned(long segments, long timelines) {}
