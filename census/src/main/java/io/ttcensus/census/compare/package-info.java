/** Comparisons between censuses: the regression gate and the batch ladder. */
@NullMarked
package io.ttcensus.census.compare;

import org.jspecify.annotations.NullMarked;
