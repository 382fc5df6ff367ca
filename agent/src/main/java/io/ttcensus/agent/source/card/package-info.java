/** Finds the cards and the processes that hold them, and polls their files without disturbing them. The results are plain records. */
@NullMarked
package io.ttcensus.agent.source.card;

import org.jspecify.annotations.NullMarked;
