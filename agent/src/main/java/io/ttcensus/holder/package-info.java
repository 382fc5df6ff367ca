/** Tells which workload, pod and container each holder of a card belongs to. */
@NullMarked
package io.ttcensus.holder;

import org.jspecify.annotations.NullMarked;
