/** Asks Tenstorrent's kernel driver about a card through its device node, without changing the card's power state. */
@NullMarked
package io.ttcensus.bindings.driver;

import org.jspecify.annotations.NullMarked;
