/** The live view in a terminal, on JLine. */
@NullMarked
package io.ttcensus.top;

import org.jspecify.annotations.NullMarked;
