package io.ttcensus.fit;

import io.ttcensus.time.Elapsed;

/** One row as the fit sees it: its width, and its clean descriptors' count and total time. */
public record Point(long tiles, long ops, Elapsed time) {}
