/** Wires the collectors, the metrics and the server into the running agent. */
@NullMarked
package io.ttcensus.agent.daemon;

import org.jspecify.annotations.NullMarked;
