/**
 * Streams tt-metal's per-op profiles, as the profiler wrote them or as a spreadsheet saved them. {@code ProfileReader} turns
 * lines into ops, {@code OpCounts} counts them, {@code StepPlan} finds the steps, and {@code Profile} is the result.
 */
@NullMarked
package io.ttcensus.agent.source.profile;

import org.jspecify.annotations.NullMarked;
