/** What the benchmarks run in a JVM, apart from the agent. */
@NullMarked
package io.ttcensus.bench;

import org.jspecify.annotations.NullMarked;
