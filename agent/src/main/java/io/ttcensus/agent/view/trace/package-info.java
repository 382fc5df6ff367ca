/** Step records in the Trace Event JSON format, which Perfetto opens. */
@NullMarked
package io.ttcensus.agent.view.trace;

import org.jspecify.annotations.NullMarked;
