/** Names each figure of the census and the cards as a series, and keeps Micrometer's meters equal to them. The names are a stable public interface. */
@NullMarked
package io.ttcensus.agent.export;

import org.jspecify.annotations.NullMarked;
