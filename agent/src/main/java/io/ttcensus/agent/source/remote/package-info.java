/** Fetches the report of a running agent. */
@NullMarked
package io.ttcensus.agent.source.remote;

import org.jspecify.annotations.NullMarked;
