/** Exact arithmetic on integers of any size, faster than the JDK does it in general. */
@NullMarked
package io.ttcensus.exact;

import org.jspecify.annotations.NullMarked;
