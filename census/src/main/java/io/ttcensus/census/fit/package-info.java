/** The line {@code fixed + perTile × tiles} and its verdict, in exact arithmetic. */
@NullMarked
package io.ttcensus.census.fit;

import org.jspecify.annotations.NullMarked;
