/** Streams tt-metal's per-op profiles, as the profiler wrote them or as a spreadsheet saved them. */
@NullMarked
package io.ttcensus.agent.source.profile;

import org.jspecify.annotations.NullMarked;
