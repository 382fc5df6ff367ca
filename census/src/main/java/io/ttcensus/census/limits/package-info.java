/** How fast an op could run on a chip, and the cause of the time that it takes. */
@NullMarked
package io.ttcensus.census.limits;

import org.jspecify.annotations.NullMarked;
