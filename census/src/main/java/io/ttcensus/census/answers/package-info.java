/**
 * The figures and sentences of a workload's report. {@code Answers} gathers them once from the other packages, so that
 * every output shows the same ones.
 */
@NullMarked
package io.ttcensus.census.answers;

import org.jspecify.annotations.NullMarked;
