/** Keeps the JVM's heap near the size of what is alive in it. */
@NullMarked
package io.ttcensus.agent.heap;

import org.jspecify.annotations.NullMarked;
