/** The live view in a terminal, on JLine. */
@NullMarked
package io.ttcensus.agent.view.top;

import org.jspecify.annotations.NullMarked;
