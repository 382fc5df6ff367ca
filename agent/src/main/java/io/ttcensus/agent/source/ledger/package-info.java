/** Collects segments into totals that never fall and never double, and into entries of the history. */
@NullMarked
package io.ttcensus.agent.source.ledger;

import org.jspecify.annotations.NullMarked;
