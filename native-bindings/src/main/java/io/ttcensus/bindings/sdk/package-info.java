/** Unpacks the native files that the jar carries. */
@NullMarked
package io.ttcensus.bindings.sdk;

import org.jspecify.annotations.NullMarked;
