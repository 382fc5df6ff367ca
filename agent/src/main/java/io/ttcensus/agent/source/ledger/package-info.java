/** Collects segments into totals that never fall and never double. */
@NullMarked
package io.ttcensus.agent.source.ledger;

import org.jspecify.annotations.NullMarked;
