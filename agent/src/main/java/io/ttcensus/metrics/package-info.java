/** Series, and what is made of them: a Prometheus scrape, or the meters of a Micrometer registry. */
@NullMarked
package io.ttcensus.metrics;

import org.jspecify.annotations.NullMarked;
