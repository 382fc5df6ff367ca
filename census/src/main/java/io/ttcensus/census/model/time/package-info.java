/** Exact durations, their sums and their histograms. */
@NullMarked
package io.ttcensus.census.model.time;

import org.jspecify.annotations.NullMarked;
