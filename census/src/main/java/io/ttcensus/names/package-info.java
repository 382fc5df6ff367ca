/** Cutting names to the key width, and comma-separated name lists. */
@NullMarked
package io.ttcensus.names;

import org.jspecify.annotations.NullMarked;
