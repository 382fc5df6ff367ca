/** Answers a Prometheus scrape. */
@NullMarked
package io.ttcensus.agent.export.prometheus;

import org.jspecify.annotations.NullMarked;
