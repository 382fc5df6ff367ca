/** Unpacks the native files that the jar carries. */
@NullMarked
package io.ttcensus.bundle;

import org.jspecify.annotations.NullMarked;
