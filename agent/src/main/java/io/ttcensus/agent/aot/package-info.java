/** A step in building a package, which prepares its jars for the JVM's ahead-of-time cache. */
@NullMarked
package io.ttcensus.agent.aot;

import org.jspecify.annotations.NullMarked;
