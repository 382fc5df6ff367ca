/** Names each figure of a snapshot as a series. These names are a promise to users. */
@NullMarked
package io.ttcensus.series;

import org.jspecify.annotations.NullMarked;
