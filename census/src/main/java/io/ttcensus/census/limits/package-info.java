/**
 * How fast an op could run on a chip, and why it takes the time that it does. {@code OpWork} and {@code ChipLimits} give an
 * op's {@code OpLimits}, from which each variant gets a {@code Cause}. {@code Causes} sums those for a workload.
 */
@NullMarked
package io.ttcensus.census.limits;

import org.jspecify.annotations.NullMarked;
