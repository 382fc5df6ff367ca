/**
 * Changes that would make decode faster, and what each would save. {@code Levers} finds and ranks them, {@code Imbalance}
 * adds those between chips, and {@code Advice} says what to change in ttnn.
 */
@NullMarked
package io.ttcensus.census.advice;

import org.jspecify.annotations.NullMarked;
