/** Exact durations, and their distributions. */
@NullMarked
package io.ttcensus.time;

import org.jspecify.annotations.NullMarked;
