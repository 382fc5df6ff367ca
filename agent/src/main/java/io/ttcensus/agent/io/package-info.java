/** Files, JSON, addresses and signals, and the wording of what is wrong with a user's input. */
@NullMarked
package io.ttcensus.agent.io;

import org.jspecify.annotations.NullMarked;
