/** Reads the segments that probes write, trusting nothing in them. */
@NullMarked
package io.ttcensus.segment;

import org.jspecify.annotations.NullMarked;
