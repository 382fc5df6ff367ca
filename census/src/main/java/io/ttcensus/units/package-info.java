/** Figures as people read them. */
@NullMarked
package io.ttcensus.units;

import org.jspecify.annotations.NullMarked;
