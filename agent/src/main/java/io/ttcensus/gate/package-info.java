/** The regression gate and the batch ladder, from reports to their results. */
@NullMarked
package io.ttcensus.gate;

import org.jspecify.annotations.NullMarked;
