/** The census as immutable values: keys, tallies, rows, families and workloads, and how they add up. */
@NullMarked
package io.ttcensus.census.model;

import org.jspecify.annotations.NullMarked;
