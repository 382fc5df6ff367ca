/** The last step of exact arithmetic: from integers to a double, with one rounding. */
@NullMarked
package io.ttcensus.exact;

import org.jspecify.annotations.NullMarked;
