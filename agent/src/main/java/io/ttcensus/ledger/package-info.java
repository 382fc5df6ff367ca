/** Collects segments into totals that never fall and never double. */
@NullMarked
package io.ttcensus.ledger;

import org.jspecify.annotations.NullMarked;
