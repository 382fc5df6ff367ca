/** The store on disk, and the history of workloads that it holds. */
@NullMarked
package io.ttcensus.agent.source.history;

import org.jspecify.annotations.NullMarked;
