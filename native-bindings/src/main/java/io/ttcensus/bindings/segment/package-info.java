/** Reads the segments that probes write, trusting nothing in them. */
@NullMarked
package io.ttcensus.bindings.segment;

import org.jspecify.annotations.NullMarked;
