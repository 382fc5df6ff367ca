/** The parts of a workload's report, each worked out once for every output. */
@NullMarked
package io.ttcensus.census.answers;

import org.jspecify.annotations.NullMarked;
