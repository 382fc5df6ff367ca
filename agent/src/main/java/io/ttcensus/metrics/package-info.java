/** Turns snapshots into series, and series into a Prometheus scrape through Micrometer. */
@NullMarked
package io.ttcensus.metrics;

import org.jspecify.annotations.NullMarked;
