/** What the counts mean: where a token's time goes, why a fit is off, and what is worth fixing. */
@NullMarked
package io.ttcensus.census.analysis;

import org.jspecify.annotations.NullMarked;
